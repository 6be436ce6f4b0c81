// Element-wise calls with two tensor sources.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "kernel_tensor.h"

namespace AscendC {

enum class DivAlgo {
  INTRINSIC,
  DIFF_COMPENSATION,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE,
};

struct DivConfig {
  DivAlgo algo = DivAlgo::INTRINSIC;
};

inline constexpr DivConfig DEFAULT_DIV_CONFIG = {};

}  // namespace AscendC

namespace ascsim {

// Our quotients are correctly rounded, so the algorithms differ only in this.
constexpr Subnormals subnormals_of(AscendC::DivAlgo algo) {
  if (algo == AscendC::DivAlgo::INTRINSIC) return Subnormals::kChipDefault;
  return algo >= AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE ? Subnormals::kKeep
                                                            : Subnormals::kFlush;
}

// The right-hand side of `dst = src0 + src1`, which covers the whole of dst. It computes on
// elements of type Lane.
template <Op kOp, typename T, typename Lane = AscendC::PrimT<T>>
struct TensorExpression {
  TensorRef src0;
  TensorRef src1;

  ASCSIM_API void assign_to(const AscendC::LocalTensor<T>& dst) const {
    abi::compute_binary({kOp, kDTypeOf<Lane>, kDTypeOf<Lane>}, dst.ref_, src0, src1,
                        by_count(static_cast<int64_t>(dst.ref_.size_bytes / sizeof(Lane))),
                        nullptr);
  }
};

// The operators & and | take 32-bit integers on every chip, though And and Or may not.
template <typename T>
using BitwiseLane =
    std::conditional_t<kDTypeOf<T> == DType::kInt32 || kDTypeOf<T> == DType::kUint32, uint16_t,
                       AscendC::PrimT<T>>;

}  // namespace ascsim

namespace AscendC {

// Source is the sources' element type. What follows `subnormals` ends the template's parameters.
#define ASCSIM_BINARY_BY_COUNT(Name, Source, subnormals, ...)                                   \
  template <__VA_ARGS__>                                                                        \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0,              \
                       const LocalTensor<Source>& src1, int32_t count) {                        \
    constexpr ascsim::Arithmetic kWhat{ascsim::op::k##Name, ascsim::kDTypeOf<T>,                \
                                       ascsim::kDTypeOf<Source>, subnormals};                   \
    ascsim::abi::compute_binary(kWhat, dst.ref_, src0.ref_, src1.ref_, ascsim::by_count(count), \
                                nullptr);                                                       \
  }

#define ASCSIM_BINARY_BY_MASK(Name, Source, subnormals, ...)                                       \
  template <__VA_ARGS__>                                                                           \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0,                 \
                       const LocalTensor<Source>& src1, uint64_t mask, int32_t repeatTime,         \
                       const BinaryRepeatParams& repeatParams) {                                   \
    constexpr ascsim::Arithmetic kWhat{ascsim::op::k##Name, ascsim::kDTypeOf<T>,                   \
                                       ascsim::kDTypeOf<Source>, subnormals};                      \
    ascsim::abi::compute_binary(kWhat, dst.ref_, src0.ref_, src1.ref_,                             \
                                ascsim::by_mask<isSetMask>(mask, repeatTime), &repeatParams);      \
  }                                                                                                \
  template <__VA_ARGS__>                                                                           \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0,                 \
                       const LocalTensor<Source>& src1, const uint64_t mask[], int32_t repeatTime, \
                       const BinaryRepeatParams& repeatParams) {                                   \
    constexpr ascsim::Arithmetic kWhat{ascsim::op::k##Name, ascsim::kDTypeOf<T>,                   \
                                       ascsim::kDTypeOf<Source>, subnormals};                      \
    ascsim::abi::compute_binary(kWhat, dst.ref_, src0.ref_, src1.ref_,                             \
                                ascsim::by_bits<isSetMask>(mask, repeatTime, sizeof(PrimT<T>)),    \
                                &repeatParams);                                                    \
  }

#define ASCSIM_BINARY(Name)                       \
  ASCSIM_BINARY_BY_COUNT(Name, T, {}, typename T) \
  ASCSIM_BINARY_BY_MASK(Name, T, {}, typename T, bool isSetMask = true)

ASCSIM_BINARY(Add)
ASCSIM_BINARY(AddRelu)
ASCSIM_BINARY(And)
ASCSIM_BINARY(FusedMulAdd)
ASCSIM_BINARY(Max)
ASCSIM_BINARY(Min)
ASCSIM_BINARY(Mul)
ASCSIM_BINARY(MulAddRelu)
ASCSIM_BINARY(Or)
ASCSIM_BINARY(Sub)
ASCSIM_BINARY(SubRelu)
ASCSIM_BINARY_BY_COUNT(AbsSub, T, {}, typename T)
ASCSIM_BINARY_BY_COUNT(ExpSub, U, {}, typename T, typename U)
ASCSIM_BINARY_BY_COUNT(Prelu, T, {}, typename T)
ASCSIM_BINARY_BY_COUNT(MulAddDst, U, {}, typename T, typename U)
ASCSIM_BINARY_BY_MASK(MulAddDst, U, {}, typename T, typename U, bool isSetMask = true)
ASCSIM_BINARY_BY_COUNT(Div, T, ascsim::subnormals_of(config.algo), typename T,
                       const DivConfig& config = DEFAULT_DIV_CONFIG)
ASCSIM_BINARY_BY_MASK(Div, T, ascsim::subnormals_of(config.algo), typename T, bool isSetMask = true,
                      const DivConfig& config = DEFAULT_DIV_CONFIG)

#undef ASCSIM_BINARY
#undef ASCSIM_BINARY_BY_MASK
#undef ASCSIM_BINARY_BY_COUNT

#define ASCSIM_SHIFT_BY_LANES(Name)                                                         \
  template <typename T, typename U>                                                         \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0,               \
                       const LocalTensor<U>& src1, int32_t count) {                         \
    static_assert(sizeof(PrimT<T>) == sizeof(PrimT<U>) && std::is_integral_v<PrimT<U>>,     \
                  #Name " needs src1 to hold integers as wide as those of src0");           \
    ascsim::abi::compute_binary(                                                            \
        {ascsim::op::k##Name##ByLanes, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>}, dst.ref_, \
        src0.ref_, src1.ref_, ascsim::by_count(count), nullptr);                            \
  }

ASCSIM_SHIFT_BY_LANES(ShiftLeft)
ASCSIM_SHIFT_BY_LANES(ShiftRight)

#undef ASCSIM_SHIFT_BY_LANES

#define ASCSIM_TENSOR_OPERATOR(symbol, Name, Lane)                                      \
  template <typename T>                                                                 \
  ASCSIM_API ascsim::TensorExpression<ascsim::op::k##Name, T, Lane<T>> operator symbol( \
      const LocalTensor<T>& src0, const LocalTensor<T>& src1) {                         \
    return {src0.ref_, src1.ref_};                                                      \
  }

ASCSIM_TENSOR_OPERATOR(+, Add, PrimT)
ASCSIM_TENSOR_OPERATOR(-, Sub, PrimT)
ASCSIM_TENSOR_OPERATOR(*, Mul, PrimT)
ASCSIM_TENSOR_OPERATOR(/, Div, PrimT)
ASCSIM_TENSOR_OPERATOR(&, And, ascsim::BitwiseLane)
ASCSIM_TENSOR_OPERATOR(|, Or, ascsim::BitwiseLane)

#undef ASCSIM_TENSOR_OPERATOR

}  // namespace AscendC
