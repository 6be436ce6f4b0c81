// Element-wise calls with one source. Here and in the other arithmetic headers repeatTime is wider
// than the vendor's uint8_t, so that the library can report a value that would be cut short.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "kernel_tensor.h"

namespace AscendC {

enum class ExpAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LnAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class ReciprocalAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class SqrtAlgo {
  INTRINSIC,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE,
};
enum class RsqrtAlgo {
  INTRINSIC,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE,
};

}  // namespace AscendC

namespace ascsim {

// The algorithms that all five share are one instruction. The rest are `by_inverse`.
template <typename Algo>
constexpr Arithmetic configured(Algo algo, DType dtype, Op op, Op by_inverse) {
  if (algo == Algo::INTRINSIC) return {op, dtype, dtype};
  if (algo == Algo::PRECISION_1ULP_FTZ_TRUE) return {op, dtype, dtype, Subnormals::kFlush};
  return {algo == Algo::PRECISION_1ULP_FTZ_FALSE ? op : by_inverse, dtype, dtype,
          Subnormals::kKeep};
}

}  // namespace ascsim

namespace AscendC {

// What follows `what` is the end of each template's parameter list.
#define ASCSIM_UNARY_FORMS(Name, what, ...)                                                    \
  template <typename T, __VA_ARGS__>                                                           \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) {  \
    constexpr ascsim::Arithmetic kWhat = what;                                                 \
    ascsim::abi::compute_unary(kWhat, dst.ref_, src.ref_, ascsim::by_count(count), nullptr);   \
  }                                                                                            \
  template <typename T, bool isSetMask = true, __VA_ARGS__>                                    \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t mask,    \
                       int32_t repeatTime, const UnaryRepeatParams& repeatParams) {            \
    constexpr ascsim::Arithmetic kWhat = what;                                                 \
    ascsim::abi::compute_unary(kWhat, dst.ref_, src.ref_,                                      \
                               ascsim::by_mask<isSetMask>(mask, repeatTime), &repeatParams);   \
  }                                                                                            \
  template <typename T, bool isSetMask = true, __VA_ARGS__>                                    \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                   \
                       const uint64_t mask[], int32_t repeatTime,                              \
                       const UnaryRepeatParams& repeatParams) {                                \
    constexpr ascsim::Arithmetic kWhat = what;                                                 \
    ascsim::abi::compute_unary(kWhat, dst.ref_, src.ref_,                                      \
                               ascsim::by_bits<isSetMask>(mask, repeatTime, sizeof(PrimT<T>)), \
                               &repeatParams);                                                 \
  }

#define ASCSIM_UNARY(Name)                                                                       \
  ASCSIM_UNARY_FORMS(                                                                            \
      Name, (ascsim::Arithmetic{ascsim::op::k##Name, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>}), \
      typename = void)

#define ASCSIM_CONFIGURED_UNARY(Name, DEFAULT, by_inverse)                                     \
  struct Name##Config {                                                                        \
    Name##Algo algo = Name##Algo::INTRINSIC;                                                   \
  };                                                                                           \
  inline constexpr Name##Config DEFAULT = {};                                                  \
  ASCSIM_UNARY_FORMS(Name,                                                                     \
                     ascsim::configured(config.algo, ascsim::kDTypeOf<T>, ascsim::op::k##Name, \
                                        ascsim::op::by_inverse),                               \
                     const Name##Config& config = DEFAULT)

ASCSIM_UNARY(Abs)
ASCSIM_UNARY(Not)
ASCSIM_UNARY(Relu)
ASCSIM_CONFIGURED_UNARY(Exp, DEFAULT_EXP_CONFIG, kExp)
ASCSIM_CONFIGURED_UNARY(Ln, DEFAULT_LN_CONFIG, kLn)
ASCSIM_CONFIGURED_UNARY(Reciprocal, DEFAULT_RECIPROCAL_CONFIG, kReciprocal)
ASCSIM_CONFIGURED_UNARY(Rsqrt, DEFAULT_RSQRT_CONFIG, kRsqrtByInverse)
ASCSIM_CONFIGURED_UNARY(Sqrt, DEFAULT_SQRT_CONFIG, kSqrtByInverse)

#undef ASCSIM_CONFIGURED_UNARY
#undef ASCSIM_UNARY
#undef ASCSIM_UNARY_FORMS

template <typename T, typename U, std::enable_if_t<!std::is_same_v<T, U>, int> = 0>
ASCSIM_API void Abs(const LocalTensor<T>& dst, const LocalTensor<U>& src, int32_t count) {
  ascsim::abi::compute_unary({ascsim::op::kComplexAbs, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<U>},
                             dst.ref_, src.ref_, ascsim::by_count(count), nullptr);
}

template <typename T>
ASCSIM_API void Neg(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  ascsim::abi::compute_unary({ascsim::op::kNeg, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>}, dst.ref_,
                             src.ref_, ascsim::by_count(count), nullptr);
}

}  // namespace AscendC
