// System state, and lists of tensors.
#pragma once

#include "ascsim/abi/core.h"
#include "ascsim/abi/special_register.h"

namespace ascsim {

struct TensorList {
  std::byte* start;
  uint64_t pointers_offset_bytes;
  uint32_t count;
};

struct ListedTensor {
  void* data;
  uint64_t* shape;  // the program's own array
  uint32_t rank;
  uint32_t index;
};

namespace op {
inline constexpr Op kRuntimeUbSize{456};
inline constexpr Op kSsbufBase{457};
}  // namespace op

namespace abi {
ASCSIM_EXPORT void init_soc_state();
ASCSIM_EXPORT uint32_t runtime_ub_bytes();
ASCSIM_EXPORT int64_t system_cycle();
ASCSIM_EXPORT int64_t program_counter();
// Ends the launch unless these bytes of a kernel's tiling argument exist.
ASCSIM_EXPORT const void* tiling_bytes(const void* tiling, uint64_t offset_bytes,
                                       uint64_t size_bytes);

ASCSIM_EXPORT TensorList open_tensor_list(void* data, uint32_t size_bytes, uint32_t count);
ASCSIM_EXPORT void* listed_data(const TensorList& list, uint32_t index);
ASCSIM_EXPORT void read_listed_tensor(const TensorList& list, uint32_t index, ListedTensor& entry);
ASCSIM_EXPORT uint64_t listed_extent(const ListedTensor& entry, uint32_t dimension);
}  // namespace abi

}  // namespace ascsim
