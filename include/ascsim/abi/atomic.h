// Atomic copies to GM, and scalar atomics.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim {

namespace op {
inline constexpr Op kSetAtomicAdd{432};
inline constexpr Op kSetAtomicMax{433};
inline constexpr Op kSetAtomicMin{434};
inline constexpr Op kSetAtomicType{435};
inline constexpr Op kAtomicAdd{440};
inline constexpr Op kAtomicMax{441};
inline constexpr Op kAtomicMin{442};
inline constexpr Op kAtomicExch{443};
inline constexpr Op kAtomicCas{444};
}  // namespace op

namespace abi {

struct StoreAtomicConfig {
  uint16_t type, operation;
};

// `setter` is one of the kSetAtomic ops.
ASCSIM_EXPORT void set_dma_atomic(Op setter, DType dtype);
ASCSIM_EXPORT void disable_dma_atomic();
ASCSIM_EXPORT StoreAtomicConfig& store_atomic_config();

// Each pointer is to one element. `value` is replaced by what GM held; only kAtomicCas reads
// `expected`.
ASCSIM_EXPORT void scalar_atomic(Op op, DType dtype, void* address, void* value,
                                 const void* expected);

}  // namespace abi
}  // namespace ascsim
