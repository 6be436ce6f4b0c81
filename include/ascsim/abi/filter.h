// The high-level Select, DropOut and Arange.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim {

namespace op {
inline constexpr Op kSelectByBytes{680};
inline constexpr Op kDropOut{681};
inline constexpr Op kArange{682};
}  // namespace op

struct MaskedRows {
  DType dtype;
  const TensorRef *dst, *src, *mask;
  const TensorRef* tmp;  // null for the stack's space
  uint32_t rows, src_columns, mask_columns;
};

namespace abi {

ASCSIM_EXPORT void select_by_bytes(const MaskedRows& rows, DType mask_dtype, float scalar,
                                   bool scalar_is_src0, bool may_change_mask);
ASCSIM_EXPORT void drop_out(const MaskedRows& rows, float keep_probability, uint32_t mode);
// `first` and `step` each point to one element.
ASCSIM_EXPORT void arange(DType dtype, const TensorRef& dst, const void* first, const void* step,
                          int32_t count_elements);

}  // namespace abi
}  // namespace ascsim
