// The high-level reductions. A null `tmp` means the space that PopStackBuffer gives.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim {

namespace op {
inline constexpr Op kRowSum{896};
inline constexpr Op kRowMean{897};
inline constexpr Op kXorSum{898};
inline constexpr Op kAxisSum{899};
inline constexpr Op kAxisMax{900};
inline constexpr Op kAxisMin{901};
inline constexpr Op kAxisMean{902};
inline constexpr Op kAxisProd{903};
inline constexpr Op kAxisAny{904};
inline constexpr Op kAxisAll{905};
}  // namespace op

struct RowReduction {
  Op op;
  DType dtype;
  DType sum_dtype;
  uint32_t rows, stride_elements, columns;
};

struct AxisReduction {
  Op op;
  DType dtype;
  bool along_rows;  // the pattern AR: one result for each row
  bool reuses_source;
  bool rows_are_padded;
};

namespace abi {

ASCSIM_EXPORT void sum_rows(const RowReduction& how, const TensorRef& dst, const TensorRef& src,
                            const TensorRef* tmp);
ASCSIM_EXPORT void sum_xors(DType dtype, const TensorRef& dst, const TensorRef& src0,
                            const TensorRef& src1, const TensorRef* tmp, uint32_t count,
                            bool reuses_source);
ASCSIM_EXPORT void reduce_axis(const AxisReduction& how, const TensorRef& dst, const TensorRef& src,
                               const TensorRef* tmp, const uint32_t* shape);

}  // namespace abi
}  // namespace ascsim
