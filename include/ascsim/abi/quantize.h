// The high-level calls that quantise and dequantise. A null `tmp` is the stack's space.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim {

namespace op {
inline constexpr Op kAscendQuant{672};
inline constexpr Op kAscendDequant{673};
inline constexpr Op kAscendDequantByScalar{674};
inline constexpr Op kAscendAntiQuant{675};
}  // namespace op

// A scale or an offset: `scalar` if there is no tensor.
struct QuantFactor {
  const TensorRef* tensor = nullptr;
  float scalar = 0;
  uint32_t count_elements = 0;  // for AscendQuant
  uint32_t shape_number = 0;    // for AscendAntiQuant; see abi::kept_shape
};

struct DequantShape {
  uint32_t rows, columns, used_columns;
  bool folds_single_row;
};

struct AntiQuantShape {
  uint32_t k;
  bool transposed;
  uint32_t offset_rows, offset_columns, scale_rows, scale_columns;  // 0 if not given
};

namespace abi {

ASCSIM_EXPORT void ascend_quant(DType dtype, const TensorRef& dst, const TensorRef& src,
                                const TensorRef* tmp, const QuantFactor& scale,
                                const QuantFactor& offset, uint32_t count_elements);
ASCSIM_EXPORT void ascend_dequant(DType dst_dtype, DType scale_dtype, const TensorRef& dst,
                                  const TensorRef& src, const TensorRef* tmp,
                                  const QuantFactor& scale, const DequantShape& shape);
ASCSIM_EXPORT void ascend_anti_quant(DType dst_dtype, DType src_dtype, const TensorRef& dst,
                                     const TensorRef& src, const TensorRef* tmp,
                                     const QuantFactor& offset, const QuantFactor& scale,
                                     const AntiQuantShape& shape);

}  // namespace abi
}  // namespace ascsim
