// The high-level element-wise functions, activations among them, and CumSum.
#pragma once

#include "ascsim/abi/math.h"
#include "kernel_tensor.h"
#include "lib/math/math_configs.h"

namespace ascsim {

template <typename T>
ASCSIM_API FunctionOperand
tensor_operand(const AscendC::LocalTensor<T>& tensor,
               FunctionOperand::Form form = FunctionOperand::Form::kTensor) {
  return {&tensor.ref_, 0, kDTypeOf<T>, form};
}

// For a parameter that is a tensor or a scalar. A scalar is converted to T.
template <typename T, typename U>
ASCSIM_API FunctionOperand any_operand(const U& value) {
  if constexpr (std::is_base_of_v<TensorData, U>) {
    return tensor_operand(value);
  } else {
    const auto scalar = static_cast<AscendC::PrimT<T>>(value);
    FunctionOperand operand{nullptr, 0, kDTypeOf<T>, FunctionOperand::Form::kScalar};
    __builtin_memcpy(&operand.bits, &scalar, sizeof scalar < 8 ? sizeof scalar : 8);
    return operand;
  }
}

// Of two tensors, number `scalar_index` stands for its first element.
template <typename U, typename S>
ASCSIM_API void combine_with_scalar(Op op, const FunctionOperand& dst, const U& src0, const S& src1,
                                    int scalar_index, uint32_t count) {
  FunctionOperand sides[] = {any_operand<U>(src0), any_operand<S>(src1)};
  if (sides[0].form == sides[1].form && sides[0].tensor != nullptr)
    sides[scalar_index == 0 ? 0 : 1].form = FunctionOperand::Form::kElement;
  abi::apply_function({op}, nullptr, count, dst, sides[0], sides[1]);
}

}  // namespace ascsim

namespace AscendC {

// In these macros an argument in parentheses is a list: the template's parameters, the rest of the
// FunctionChoice, the parameters between dst and sharedTmpBuffer, and the sources that they make.
#define ASCSIM_LIST(...) __VA_ARGS__
#define ASCSIM_TENSOR const LocalTensor<T>&
#define ASCSIM_TMP const LocalTensor<uint8_t>& sharedTmpBuffer
#define ASCSIM_OF ascsim::tensor_operand

#define ASCSIM_FORM(Name, head, choice, parameters, sources, tmp, count)                    \
  template <ASCSIM_LIST head>                                                               \
  ASCSIM_API void Name(ASCSIM_TENSOR dst, ASCSIM_LIST parameters) {                         \
    ascsim::abi::apply_function({ascsim::math_op::k##Name, ASCSIM_LIST choice}, tmp, count, \
                                ASCSIM_OF(dst), ASCSIM_LIST sources);                       \
  }
#define ASCSIM_COUNTED_FORMS(Name, head, choice, parameters, sources)                            \
  ASCSIM_FORM(Name, head, choice, (ASCSIM_LIST parameters, ASCSIM_TMP, uint32_t count), sources, \
              &sharedTmpBuffer.ref_, count)                                                      \
  ASCSIM_FORM(Name, head, choice, (ASCSIM_LIST parameters, uint32_t count), sources, nullptr, count)
#define ASCSIM_ALL_FORMS(Name, head, choice, parameters, sources)                \
  ASCSIM_COUNTED_FORMS(Name, head, choice, parameters, sources)                  \
  ASCSIM_FORM(Name, head, choice, (ASCSIM_LIST parameters, ASCSIM_TMP), sources, \
              &sharedTmpBuffer.ref_, ascsim::kWholeTensor)                       \
  ASCSIM_FORM(Name, head, choice, parameters, sources, nullptr, ascsim::kWholeTensor)

#define ASCSIM_HEAD typename T, bool isReuseSource = false
#define ASCSIM_ALGO isReuseSource, static_cast<uint8_t>(config.algo)
#define ASCSIM_TWO_TENSORS ASCSIM_TENSOR src0, ASCSIM_TENSOR src1
#define ASCSIM_TWO_SOURCES (ASCSIM_OF(src0), ASCSIM_OF(src1))

#define ASCSIM_OF_ONE(Name, ...) \
  ASCSIM_ALL_FORMS(Name, (ASCSIM_HEAD), (isReuseSource), (ASCSIM_TENSOR src), (ASCSIM_OF(src)))
#define ASCSIM_OF_TWO(Name) \
  ASCSIM_ALL_FORMS(Name, (ASCSIM_HEAD), (isReuseSource), (ASCSIM_TWO_TENSORS), ASCSIM_TWO_SOURCES)
#define ASCSIM_CONFIGURED(Name, default_config)                                      \
  ASCSIM_ALL_FORMS(Name, (ASCSIM_HEAD, const Name##Config& config = default_config), \
                   (ASCSIM_ALGO), (ASCSIM_TENSOR src), (ASCSIM_OF(src)))
#define ASCSIM_POWER(base_type, exponent_type)                                           \
  ASCSIM_ALL_FORMS(Power, (ASCSIM_HEAD, const PowerConfig& config = defaultPowerConfig), \
                   (ASCSIM_ALGO), (base_type src0, exponent_type src1),                  \
                   (ascsim::any_operand<T>(src0), ascsim::any_operand<T>(src1)))
#define ASCSIM_CLAMP(Name)                                                                        \
  ASCSIM_FORM(Name, (ASCSIM_HEAD), (isReuseSource, 0, static_cast<float>(scalar)),                \
              (ASCSIM_TENSOR src, ASCSIM_TMP, PrimT<T> scalar, uint32_t count), (ASCSIM_OF(src)), \
              &sharedTmpBuffer.ref_, count)                                                       \
  ASCSIM_FORM(Name, (ASCSIM_HEAD), (isReuseSource, 0, static_cast<float>(scalar)),                \
              (ASCSIM_TENSOR src, PrimT<T> scalar, uint32_t count), (ASCSIM_OF(src)), nullptr,    \
              count)
#define ASCSIM_GELU(Name)                                                                      \
  ASCSIM_COUNTED_FORMS(Name,                                                                   \
                       (typename T, bool highPrecision = false, bool highPerformance = false), \
                       (false), (ASCSIM_TENSOR src), (ASCSIM_OF(src)))

ASCSIM_PLAIN_FUNCTIONS(ASCSIM_OF_ONE)
ASCSIM_OF_ONE(Floor, )
ASCSIM_OF_ONE(Round, )
ASCSIM_OF_ONE(Sign, )
ASCSIM_OF_ONE(Sigmoid, )
ASCSIM_OF_TWO(Hypot)
ASCSIM_OF_TWO(Xor)
ASCSIM_OF_TWO(GeGLU)
ASCSIM_OF_TWO(ReGlu)
ASCSIM_CONFIGURED(Atan, defaultAtanConfig)
ASCSIM_CONFIGURED(Cos, defaultCosConfig)
ASCSIM_CONFIGURED(Erf, defaultErfConfig)
ASCSIM_CONFIGURED(Sin, defaultSinConfig)
ASCSIM_CONFIGURED(Tanh, DEFAULT_TANH_CONFIG)
ASCSIM_POWER(ASCSIM_TENSOR, ASCSIM_TENSOR)
ASCSIM_POWER(ASCSIM_TENSOR, const PrimT<T>&)
ASCSIM_POWER(const PrimT<T>&, ASCSIM_TENSOR)
ASCSIM_CLAMP(ClampMax)
ASCSIM_CLAMP(ClampMin)
ASCSIM_GELU(Gelu)
ASCSIM_GELU(FasterGelu)
ASCSIM_GELU(FasterGeluV2)

ASCSIM_ALL_FORMS(Fmod, (ASCSIM_HEAD, const FmodConfig& config = DEFAULT_FMOD_CONFIG),
                 (ASCSIM_ALGO, static_cast<float>(config.iterationNum)), (ASCSIM_TWO_TENSORS),
                 ASCSIM_TWO_SOURCES)
ASCSIM_ALL_FORMS(SwiGLU, (ASCSIM_HEAD), (isReuseSource, 0, scalarValue),
                 (ASCSIM_TWO_TENSORS, const float& scalarValue), ASCSIM_TWO_SOURCES)
ASCSIM_COUNTED_FORMS(Exp, (typename T, uint8_t taylorExpandLevel, bool isReuseSource = false),
                     (isReuseSource, 0, taylorExpandLevel), (ASCSIM_TENSOR src), (ASCSIM_OF(src)))
ASCSIM_FORM(Axpy, (typename T, typename U, bool isReuseSource = false),
            (isReuseSource, 0, static_cast<float>(scalarValue)),
            (const LocalTensor<U>& src, PrimT<U> scalarValue, ASCSIM_TMP, uint32_t count),
            (ASCSIM_OF(src), ASCSIM_OF(dst)), &sharedTmpBuffer.ref_, count)
ASCSIM_FORM(Silu, (ASCSIM_HEAD), (isReuseSource), (ASCSIM_TENSOR src, uint32_t count),
            (ASCSIM_OF(src)), nullptr, count)
ASCSIM_FORM(Swish, (ASCSIM_HEAD), (isReuseSource, 0, static_cast<float>(scalarValue)),
            (ASCSIM_TENSOR src, uint32_t count, PrimT<T> scalarValue), (ASCSIM_OF(src)), nullptr,
            count)

// The rest of the element-wise functions exist only on dav-3510.
#define ASCSIM_HEAD_3510(Name, NAME) \
  const Name##Config &config = DEFAULT_##NAME##_CONFIG, typename T
#define ASCSIM_WITHOUT_TMP(Name, head, parameters, sources)                                    \
  ASCSIM_FORM(Name, head, (false), (ASCSIM_LIST parameters, uint32_t count), sources, nullptr, \
              count)
#define ASCSIM_BITWISE(Name, NAME) \
  ASCSIM_WITHOUT_TMP(Name, (ASCSIM_HEAD_3510(Name, NAME)), (ASCSIM_TWO_TENSORS), ASCSIM_TWO_SOURCES)
#define ASCSIM_LOGICAL(Name, NAME)                                     \
  ASCSIM_WITHOUT_TMP(Name, (ASCSIM_HEAD_3510(Name, NAME), typename U), \
                     (const LocalTensor<U>& src0, const LocalTensor<U>& src1), ASCSIM_TWO_SOURCES)
#define ASCSIM_LOGICAL_WITH_SCALAR(Name, NAME)                                            \
  template <ASCSIM_HEAD_3510(Name, NAME), typename U, typename S>                         \
  ASCSIM_API void Name(ASCSIM_TENSOR dst, const U& src0, const S& src1, uint32_t count) { \
    ascsim::combine_with_scalar(ascsim::math_op::k##Name, ASCSIM_OF(dst), src0, src1,     \
                                config.scalarTensorIndex, count);                         \
  }
#define ASCSIM_CLASSIFY(Name, NAME)                                               \
  ASCSIM_COUNTED_FORMS(Name, (ASCSIM_HEAD_3510(Name, NAME), typename U), (false), \
                       (const LocalTensor<U>& src), (ASCSIM_OF(src)))

ASCSIM_BITWISE(BitwiseAnd, BITWISE_AND)
ASCSIM_BITWISE(BitwiseOr, BITWISE_OR)
ASCSIM_BITWISE(BitwiseXor, BITWISE_XOR)
ASCSIM_LOGICAL(LogicalAnd, LOGICAL_AND)
ASCSIM_LOGICAL(LogicalOr, LOGICAL_OR)
ASCSIM_LOGICAL(LogicalXor, LOGICAL_XOR)
ASCSIM_LOGICAL_WITH_SCALAR(LogicalAnds, LOGICAL_ANDS)
ASCSIM_LOGICAL_WITH_SCALAR(LogicalOrs, LOGICAL_ORS)
ASCSIM_CLASSIFY(IsInf, IS_INF)
ASCSIM_CLASSIFY(IsNan, IS_NAN)

ASCSIM_WITHOUT_TMP(BitwiseNot, (ASCSIM_HEAD_3510(BitwiseNot, BITWISE_NOT)), (ASCSIM_TENSOR src),
                   (ASCSIM_OF(src)))
ASCSIM_WITHOUT_TMP(LogicalNot, (ASCSIM_HEAD_3510(LogicalNot, LOGICAL_NOT), typename U),
                   (const LocalTensor<U>& src), (ASCSIM_OF(src)))
ASCSIM_WITHOUT_TMP(IsFinite, (typename Source, typename T), (const LocalTensor<Source>& src),
                   (ASCSIM_OF(src)))
ASCSIM_WITHOUT_TMP(Clamp, (ASCSIM_HEAD_3510(Clamp, CLAMP), typename U, typename S),
                   (ASCSIM_TENSOR src, const U& min, const S& max),
                   (ASCSIM_OF(src), ascsim::any_operand<T>(min), ascsim::any_operand<T>(max)))
ASCSIM_WITHOUT_TMP(Where, (typename T, typename U, typename S, typename V),
                   (const U& src0, const S& src1, const LocalTensor<V>& condition),
                   (ascsim::any_operand<T>(src0), ascsim::any_operand<T>(src1),
                    ASCSIM_OF(condition)))
ASCSIM_COUNTED_FORMS(Rint, (ASCSIM_HEAD_3510(Rint, RINT)), (false), (ASCSIM_TENSOR src),
                     (ASCSIM_OF(src)))
ASCSIM_COUNTED_FORMS(Fma, (ASCSIM_HEAD_3510(Fma, FMA)), (false),
                     (ASCSIM_TWO_TENSORS, ASCSIM_TENSOR src2),
                     (ASCSIM_OF(src0), ASCSIM_OF(src1), ASCSIM_OF(src2)))
ASCSIM_COUNTED_FORMS(SinCos, (ASCSIM_HEAD_3510(SinCos, SINCOS)), (false),
                     (ASCSIM_TENSOR dst1, ASCSIM_TENSOR src),
                     (ASCSIM_OF(src), ASCSIM_OF(dst1, ascsim::FunctionOperand::Form::kResult)))

#define ASCSIM_CUMSUM(parameters, tmp)                                                             \
  template <typename T, const CumSumConfig& config = defaultCumSumConfig>                          \
  ASCSIM_API void CumSum(ASCSIM_TENSOR dst, ASCSIM_TENSOR lastRow, ASCSIM_LIST parameters,         \
                         const CumSumInfo& info) {                                                 \
    ascsim::abi::cumulative_sum(ascsim::kDTypeOf<T>, dst.ref_, lastRow.ref_, src.ref_, tmp,        \
                                {info.outter, info.inner, config.isLastAxis, config.outputLastRow, \
                                 static_cast<uint8_t>(config.algorithm)});                         \
  }
ASCSIM_CUMSUM((ASCSIM_TENSOR src, ASCSIM_TMP), &sharedTmpBuffer.ref_)
ASCSIM_CUMSUM((ASCSIM_TENSOR src), nullptr)

#undef ASCSIM_ALGO
#undef ASCSIM_ALL_FORMS
#undef ASCSIM_BITWISE
#undef ASCSIM_CLAMP
#undef ASCSIM_CLASSIFY
#undef ASCSIM_CONFIGURED
#undef ASCSIM_COUNTED_FORMS
#undef ASCSIM_CUMSUM
#undef ASCSIM_FORM
#undef ASCSIM_GELU
#undef ASCSIM_HEAD
#undef ASCSIM_HEAD_3510
#undef ASCSIM_LIST
#undef ASCSIM_LOGICAL
#undef ASCSIM_LOGICAL_WITH_SCALAR
#undef ASCSIM_OF
#undef ASCSIM_OF_ONE
#undef ASCSIM_OF_TWO
#undef ASCSIM_POWER
#undef ASCSIM_TENSOR
#undef ASCSIM_TMP
#undef ASCSIM_TWO_SOURCES
#undef ASCSIM_TWO_TENSORS
#undef ASCSIM_WITHOUT_TMP

}  // namespace AscendC
