// Cast, and the vector calls that end in one.
#pragma once

#include "ascsim/abi/cast.h"
#include "ascsim/number_types.h"
#include "basic_api/kernel_struct_repeat.h"
#include "kernel_tensor.h"

namespace ascsim {

template <typename T>
ASCSIM_API CastOperand cast_operand(const AscendC::LocalTensor<T>& tensor,
                                    uint32_t block_stride = kPacked.block,
                                    uint32_t repeat_stride = kPacked.repeat) {
  return {&tensor.ref_, kDTypeOf<T>, {block_stride, repeat_stride}};
}

template <typename T, typename U>
inline constexpr size_t kWiderBytes = (kBitsOf<T> > kBitsOf<U> ? kBitsOf<T> : kBitsOf<U>) / 8;

}  // namespace ascsim

namespace AscendC {

// The two forms that take a mask differ only in the mask's type and in how it becomes an extent.
#define ASCSIM_FOR_BOTH_MASKS(DEFINE, Name)                                         \
  DEFINE(Name, const uint64_t mask, (ascsim::by_mask<isSetMask>(mask, repeatTime))) \
  DEFINE(Name, const uint64_t mask[],                                               \
         (ascsim::by_bits<isSetMask>(mask, repeatTime, ascsim::kWiderBytes<T, U>)))

#define ASCSIM_STRIDED(tensor) \
  ascsim::cast_operand(tensor, repeatParams.tensor##BlkStride, repeatParams.tensor##RepStride)

template <typename T, typename U>
ASCSIM_API void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                     const RoundMode& roundMode, const uint32_t count) {
  ascsim::abi::cast(ascsim::op::kCast, ascsim::cast_operand(dst), ascsim::cast_operand(src),
                    roundMode, ascsim::by_count(count));
}

#define ASCSIM_MASKED_CAST(Name, mask_parameter, extent)                                      \
  template <typename T, typename U, bool isSetMask = true>                                    \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src,                  \
                       const RoundMode& roundMode, mask_parameter, const uint8_t repeatTime,  \
                       const UnaryRepeatParams& repeatParams) {                               \
    ascsim::abi::cast(ascsim::op::kCast, ASCSIM_STRIDED(dst), ASCSIM_STRIDED(src), roundMode, \
                      extent);                                                                \
  }
ASCSIM_FOR_BOTH_MASKS(ASCSIM_MASKED_CAST, Cast)

template <typename T, RoundMode roundMode>
ASCSIM_API void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                         const uint32_t count) {
  ascsim::abi::cast(ascsim::op::kTruncate, ascsim::cast_operand(dst), ascsim::cast_operand(src),
                    roundMode, ascsim::by_count(count));
}

#define ASCSIM_MASKED_COMBINE(Name, mask_parameter, extent)                                       \
  template <typename T, typename U, bool isSetMask = true>                                        \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0,                     \
                       const LocalTensor<U>& src1, mask_parameter, const uint8_t repeatTime,      \
                       const BinaryRepeatParams& repeatParams) {                                  \
    ascsim::abi::combine_and_cast(ascsim::op::k##Name, ASCSIM_STRIDED(dst), ASCSIM_STRIDED(src0), \
                                  ASCSIM_STRIDED(src1), extent);                                  \
  }

#define ASCSIM_COMBINE(Name, Count)                                                       \
  template <typename T, typename U>                                                       \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0,             \
                       const LocalTensor<U>& src1, const Count count) {                   \
    ascsim::abi::combine_and_cast(ascsim::op::k##Name, ascsim::cast_operand(dst),         \
                                  ascsim::cast_operand(src0), ascsim::cast_operand(src1), \
                                  ascsim::by_count(count));                               \
  }                                                                                       \
  ASCSIM_FOR_BOTH_MASKS(ASCSIM_MASKED_COMBINE, Name)

ASCSIM_COMBINE(AddReluCast, uint32_t)
ASCSIM_COMBINE(SubReluCast, uint32_t)
ASCSIM_COMBINE(MulCast, uint32_t)
ASCSIM_COMBINE(AddDeqRelu, int32_t)

// AddDeqRelu<false>(...): the form whose only template argument is isSetMask.
template <bool isSetMask, typename Mask>
ASCSIM_API void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0,
                           const LocalTensor<int32_t>& src1, const Mask& mask,
                           const uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, repeatParams);
}

template <typename T, typename U, bool isVecDeq = true, bool halfBlock = true>
ASCSIM_API void CastDequant(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                            const uint32_t count) {
  ascsim::abi::cast_dequant(ascsim::cast_operand(dst), ascsim::cast_operand(src), isVecDeq,
                            halfBlock, ascsim::by_count(count));
}

#define ASCSIM_MASKED_DEQUANT(Name, mask_parameter, extent)                                  \
  template <typename T, typename U, bool isSetMask = true, bool isVecDeq = true,             \
            bool halfBlock = true>                                                           \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, mask_parameter, \
                       uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {          \
    ascsim::abi::cast_dequant(ASCSIM_STRIDED(dst), ASCSIM_STRIDED(src), isVecDeq, halfBlock, \
                              extent);                                                       \
  }
ASCSIM_FOR_BOTH_MASKS(ASCSIM_MASKED_DEQUANT, CastDequant)

#undef ASCSIM_COMBINE
#undef ASCSIM_FOR_BOTH_MASKS
#undef ASCSIM_MASKED_CAST
#undef ASCSIM_MASKED_COMBINE
#undef ASCSIM_MASKED_DEQUANT
#undef ASCSIM_STRIDED

struct VdeqInfo {
  VdeqInfo() = default;
  VdeqInfo(const float* scales, const int16_t* offsets, const bool* signModes) {
    __builtin_memcpy(vdeqScale, scales, sizeof vdeqScale);
    __builtin_memcpy(vdeqOffset, offsets, sizeof vdeqOffset);
    __builtin_memcpy(vdeqSignMode, signModes, sizeof vdeqSignMode);
  }

  float vdeqScale[ascsim::kDeqTableEntries] = {};
  int16_t vdeqOffset[ascsim::kDeqTableEntries] = {};
  bool vdeqSignMode[ascsim::kDeqTableEntries] = {};
};

ASCSIM_API void SetDeqScale(half scale) { ascsim::abi::set_deq_half_scale(scale.bits); }

ASCSIM_API void SetDeqScale(float scale, int16_t offset, bool signMode) {
  ascsim::abi::set_deq_scale(scale, offset, signMode);
}

template <typename T>
ASCSIM_API void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& vdeqInfo) {
  static_assert(ascsim::kDTypeOf<T> == ascsim::DType::kUint64,
                "SetDeqScale takes a tensor of uint64_t");
  ascsim::abi::set_deq_table(vdeq.ref_, vdeqInfo.vdeqScale, vdeqInfo.vdeqOffset,
                             vdeqInfo.vdeqSignMode);
}

}  // namespace AscendC
