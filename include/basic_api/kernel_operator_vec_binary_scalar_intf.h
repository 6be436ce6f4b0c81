// Element-wise calls with a tensor and a scalar.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "ascsim/binary_config.h"
#include "kernel_tensor.h"

namespace ascsim {

template <typename T>
inline constexpr bool kIsTensorSource = false;
template <typename T>
inline constexpr bool kIsTensorSource<AscendC::LocalTensor<T>> = true;

// kPlain is the op of the form that every chip has: a tensor, then a value.
template <Op kPlain, Op kFlexible, int kScalarIndex, typename T, typename Left, typename Right>
ASCSIM_API void compute_flexibly(const AscendC::LocalTensor<T>& dst, const Left& src0,
                                 const Right& src1, const VectorExtent& extent,
                                 const AscendC::UnaryRepeatParams* strides) {
  using Tensor = AscendC::LocalTensor<T>;
  constexpr DType kDType = kDTypeOf<T>;
  constexpr Arithmetic kScalarFirst{kFlexible, kDType, kDType, {}, true};
  static_assert(kIsTensorSource<Left> || kIsTensorSource<Right>,
                "one source must be a LocalTensor");
  static_assert(std::is_same_v<Left, Tensor> == kIsTensorSource<Left> &&
                    std::is_same_v<Right, Tensor> == kIsTensorSource<Right>,
                "the sources must have the element type of dst");
  if constexpr (!kIsTensorSource<Right>) {
    const auto scalar = static_cast<AscendC::PrimT<T>>(src1);
    abi::compute_with_scalar({kPlain, kDType, kDType}, dst.ref_, src0.ref_, &scalar, extent,
                             strides);
  } else if constexpr (!kIsTensorSource<Left>) {
    const auto scalar = static_cast<AscendC::PrimT<T>>(src0);
    abi::compute_with_scalar(kScalarFirst, dst.ref_, src1.ref_, &scalar, extent, strides);
  } else if constexpr (kScalarIndex == 0) {
    abi::compute_with_element(kScalarFirst, dst.ref_, src1.ref_, src0.ref_, extent, strides);
  } else {
    abi::compute_with_element({kFlexible, kDType, kDType}, dst.ref_, src0.ref_, src1.ref_, extent,
                              strides);
  }
}

// A parameter of this type leaves U to be named by the caller.
template <typename U>
using Named = typename std::remove_cv<U>::type;

}  // namespace ascsim

namespace AscendC {

// The scalar is a value or a tensor's first element, on either side. T is unused.
#define ASCSIM_FLEXIBLE_FORM(Name, plain, extent, strides, ...)                                \
  template <typename T = BinaryDefaultType, bool isSetMask = true,                             \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename U, typename S,        \
            typename V>                                                                        \
  ASCSIM_API void Name(const LocalTensor<U>& dst, const S& src0, const V& src1, __VA_ARGS__) { \
    ascsim::compute_flexibly<ascsim::op::plain, ascsim::op::kFlexible##Name,                   \
                             config.scalarTensorIndex>(dst, src0, src1, extent, strides);      \
  }

#define ASCSIM_FLEXIBLE(Name, plain)                                                              \
  ASCSIM_FLEXIBLE_FORM(Name, plain, ascsim::by_count<isSetMask>(count), nullptr, int32_t count)   \
  ASCSIM_FLEXIBLE_FORM(Name, plain, ascsim::by_mask<isSetMask>(mask, repeatTime), &repeatParams,  \
                       uint64_t mask, int32_t repeatTime, const UnaryRepeatParams& repeatParams)  \
  ASCSIM_FLEXIBLE_FORM(                                                                           \
      Name, plain, ascsim::by_bits<isSetMask>(mask, repeatTime, sizeof(PrimT<U>)), &repeatParams, \
      const uint64_t mask[], int32_t repeatTime, const UnaryRepeatParams& repeatParams)

ASCSIM_FLEXIBLE(Adds, kAdds)
ASCSIM_FLEXIBLE(Maxs, kMaxs)
ASCSIM_FLEXIBLE(Mins, kMins)
ASCSIM_FLEXIBLE(Muls, kMuls)
ASCSIM_FLEXIBLE(Ands, kFlexibleAnds)
ASCSIM_FLEXIBLE(Divs, kFlexibleDivs)
ASCSIM_FLEXIBLE(Ors, kFlexibleOrs)
ASCSIM_FLEXIBLE(Subs, kFlexibleSubs)

#undef ASCSIM_FLEXIBLE
#undef ASCSIM_FLEXIBLE_FORM

// The scalar is a value of type Scalar, after the tensor. What follows are the template parameters.
#define ASCSIM_SCALAR_FORMS(Name, Scalar, ...)                                                     \
  template <__VA_ARGS__, bool isSetMask = true>                                                    \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Scalar scalarValue,   \
                       int32_t count) {                                                            \
    ASCSIM_SCALAR_BODY(ascsim::op::k##Name, ascsim::by_count<isSetMask>(count), nullptr)           \
  }                                                                                                \
  template <__VA_ARGS__, bool isSetMask = true>                                                    \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Scalar scalarValue,   \
                       uint64_t mask, int32_t repeatTime, const UnaryRepeatParams& repeatParams) { \
    ASCSIM_SCALAR_BODY(ascsim::op::k##Name, ascsim::by_mask<isSetMask>(mask, repeatTime),          \
                       &repeatParams)                                                              \
  }                                                                                                \
  template <__VA_ARGS__, bool isSetMask = true>                                                    \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Scalar scalarValue,   \
                       const uint64_t mask[], int32_t repeatTime,                                  \
                       const UnaryRepeatParams& repeatParams) {                                    \
    ASCSIM_SCALAR_BODY(ascsim::op::k##Name,                                                        \
                       ascsim::by_bits<isSetMask>(mask, repeatTime, sizeof(PrimT<T>)),             \
                       &repeatParams)                                                              \
  }

#define ASCSIM_SCALAR_BODY(op, extent, strides)                                              \
  const PrimT<T> scalar = scalarValue;                                                       \
  ascsim::abi::compute_with_scalar({op, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>}, dst.ref_, \
                                   src.ref_, &scalar, extent, strides);

#define ASCSIM_ROUNDED_SHIFT(Scalar, ...)                                                   \
  template <__VA_ARGS__, bool isSetMask = true>                                             \
  ASCSIM_API void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src,          \
                             Scalar scalarValue, uint64_t mask, int32_t repeatTime,         \
                             const UnaryRepeatParams& repeatParams, bool roundEn) {         \
    ASCSIM_SCALAR_BODY(roundEn ? ascsim::op::kShiftRightRounded : ascsim::op::kShiftRight,  \
                       ascsim::by_mask<isSetMask>(mask, repeatTime), &repeatParams)         \
  }                                                                                         \
  template <__VA_ARGS__, bool isSetMask = true>                                             \
  ASCSIM_API void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src,          \
                             Scalar scalarValue, const uint64_t mask[], int32_t repeatTime, \
                             const UnaryRepeatParams& repeatParams, bool roundEn) {         \
    ASCSIM_SCALAR_BODY(roundEn ? ascsim::op::kShiftRightRounded : ascsim::op::kShiftRight,  \
                       ascsim::by_bits<isSetMask>(mask, repeatTime, sizeof(PrimT<T>)),      \
                       &repeatParams)                                                       \
  }

ASCSIM_SCALAR_FORMS(LeakyRelu, PrimT<T>, typename T)
ASCSIM_SCALAR_FORMS(ShiftLeft, PrimT<T>, typename T)
ASCSIM_SCALAR_FORMS(ShiftRight, PrimT<T>, typename T)
ASCSIM_ROUNDED_SHIFT(PrimT<T>, typename T)

// For callers that name the scalar's type too, as in Adds<T, U, false>.
ASCSIM_SCALAR_FORMS(Adds, ascsim::Named<U>, typename T, typename U)
ASCSIM_SCALAR_FORMS(LeakyRelu, ascsim::Named<U>, typename T, typename U)
ASCSIM_SCALAR_FORMS(Maxs, ascsim::Named<U>, typename T, typename U)
ASCSIM_SCALAR_FORMS(Mins, ascsim::Named<U>, typename T, typename U)
ASCSIM_SCALAR_FORMS(Muls, ascsim::Named<U>, typename T, typename U)
ASCSIM_SCALAR_FORMS(ShiftLeft, ascsim::Named<U>, typename T, typename U)
ASCSIM_SCALAR_FORMS(ShiftRight, ascsim::Named<U>, typename T, typename U)
ASCSIM_ROUNDED_SHIFT(ascsim::Named<U>, typename T, typename U)

#undef ASCSIM_ROUNDED_SHIFT
#undef ASCSIM_SCALAR_BODY
#undef ASCSIM_SCALAR_FORMS

template <typename T>
ASCSIM_API void Mull(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                     const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint32_t count) {
  ascsim::abi::multiply_wide(ascsim::kDTypeOf<T>, dst0.ref_, dst1.ref_, src0.ref_, src1.ref_,
                             count);
}

}  // namespace AscendC
