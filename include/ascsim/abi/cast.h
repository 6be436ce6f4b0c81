// Calls that change an element's type.
#pragma once

#include "ascsim/abi/vector.h"

namespace AscendC {

enum class RoundMode {
  CAST_NONE = 0,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
};

}  // namespace AscendC

namespace ascsim {

namespace op {
inline constexpr Op kCast{192};
inline constexpr Op kTruncate{193};
inline constexpr Op kSetDeqScale{194};
inline constexpr Op kCastDequant{195};
inline constexpr Op kAddDeqRelu{196};
inline constexpr Op kAddReluCast{197};
inline constexpr Op kSubReluCast{198};
inline constexpr Op kMulCast{199};
inline constexpr Op kMulsCast{200};
}  // namespace op

struct CastOperand {
  const TensorRef* tensor;
  DType dtype;
  VectorStrides strides;
};

inline constexpr int kDeqTableEntries = 16;

namespace abi {

// Cast or Truncate.
ASCSIM_EXPORT void cast(Op op, const CastOperand& dst, const CastOperand& src,
                        AscendC::RoundMode mode, const VectorExtent& extent);
// AddDeqRelu, AddReluCast, SubReluCast or MulCast.
ASCSIM_EXPORT void combine_and_cast(Op op, const CastOperand& dst, const CastOperand& src0,
                                    const CastOperand& src1, const VectorExtent& extent);
// The factor is the first element of `factor_tensor`, or `factor` if that is null.
ASCSIM_EXPORT void scale_and_cast(const CastOperand& dst, const CastOperand& src, float factor,
                                  const TensorRef* factor_tensor, const VectorExtent& extent);
ASCSIM_EXPORT void cast_dequant(const CastOperand& dst, const CastOperand& src, bool by_table,
                                bool second_half, const VectorExtent& extent);

ASCSIM_EXPORT void set_deq_half_scale(uint16_t half_bits);
ASCSIM_EXPORT void set_deq_scale(float scale, int16_t offset, bool is_signed);
// Each array has kDeqTableEntries elements.
ASCSIM_EXPORT void set_deq_table(const TensorRef& table, const float* scales,
                                 const int16_t* offsets, const bool* is_signed);

// The bits of `value` as a `to`. This one also works outside a kernel.
ASCSIM_EXPORT uint32_t cast_scalar(float value, DType to, AscendC::RoundMode mode);

}  // namespace abi
}  // namespace ascsim
