// How much temporary space the element-wise functions and CumSum need. The sizes are ascsim's own,
// as the manual gives none. isReuseSource never changes them.
#pragma once

#include "ascsim/abi/math.h"
#include "lib/math/math_configs.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tensor_types.h"

namespace ascsim {

inline void give_temporary_range(const TemporarySize& size, uint32_t& max, uint32_t& min) {
  max = size.max_bytes;
  min = size.min_bytes;
}

inline void give_temporary_range(Op op, const AscendC::TensorShape& shape, uint32_t element_bytes,
                                 uint32_t& max, uint32_t& min) {
  give_temporary_range(abi::function_temporary_size(op, element_bytes, shape.GetShapeSize()), max,
                       min);
}

}  // namespace ascsim

namespace AscendC {

// The last argument is any parameter that comes first, with its comma.
#define ASCSIM_RANGE_CALL(Call, Function, ...)                                               \
  inline void Call(__VA_ARGS__ const TensorShape& srcShape, uint32_t typeSize, bool,         \
                   uint32_t& maxValue, uint32_t& minValue) {                                 \
    ascsim::give_temporary_range(ascsim::math_op::k##Function, srcShape, typeSize, maxValue, \
                                 minValue);                                                  \
  }
#define ASCSIM_FACTOR_CALL(Name, ...)                                                          \
  inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ uint32_t typeSize,                    \
                                             uint32_t& maxLiveNodeCount, uint32_t& extraBuf) { \
    maxLiveNodeCount =                                                                         \
        ascsim::abi::function_temporary_size(ascsim::math_op::k##Name, typeSize, 0).factor;    \
    extraBuf = 0;                                                                              \
  }
#define ASCSIM_SIZE_CALLS(Name, ...)                             \
  ASCSIM_RANGE_CALL(Get##Name##MaxMinTmpSize, Name, __VA_ARGS__) \
  ASCSIM_FACTOR_CALL(Name, __VA_ARGS__)
#define ASCSIM_PLAIN_SIZE_CALLS(Name, ...) ASCSIM_SIZE_CALLS(Name, )
#define ASCSIM_PLATFORM_SIZE_CALLS(Name) \
  ASCSIM_SIZE_CALLS(Name, const platform_ascendc::PlatformAscendC&, )

ASCSIM_PLAIN_FUNCTIONS(ASCSIM_PLAIN_SIZE_CALLS)
ASCSIM_SIZE_CALLS(Atan, )
ASCSIM_SIZE_CALLS(Clamp, )
ASCSIM_SIZE_CALLS(Cos, )
ASCSIM_SIZE_CALLS(Erf, )
ASCSIM_SIZE_CALLS(Floor, )
ASCSIM_SIZE_CALLS(Fmod, )
ASCSIM_SIZE_CALLS(GeGLU, )
ASCSIM_SIZE_CALLS(Hypot, )
ASCSIM_SIZE_CALLS(Sign, )
ASCSIM_SIZE_CALLS(Sin, )
ASCSIM_SIZE_CALLS(Tanh, )
ASCSIM_SIZE_CALLS(Xor, )
ASCSIM_SIZE_CALLS(Axpy, )
ASCSIM_PLATFORM_SIZE_CALLS(BitwiseAnd)
ASCSIM_PLATFORM_SIZE_CALLS(BitwiseNot)
ASCSIM_PLATFORM_SIZE_CALLS(BitwiseOr)
ASCSIM_PLATFORM_SIZE_CALLS(BitwiseXor)
ASCSIM_PLATFORM_SIZE_CALLS(Fma)
ASCSIM_PLATFORM_SIZE_CALLS(IsInf)
ASCSIM_PLATFORM_SIZE_CALLS(IsNan)
ASCSIM_PLATFORM_SIZE_CALLS(LogicalAnd)
ASCSIM_PLATFORM_SIZE_CALLS(LogicalAnds)
ASCSIM_PLATFORM_SIZE_CALLS(LogicalNot)
ASCSIM_PLATFORM_SIZE_CALLS(LogicalOr)
ASCSIM_PLATFORM_SIZE_CALLS(LogicalOrs)
ASCSIM_PLATFORM_SIZE_CALLS(LogicalXor)
ASCSIM_PLATFORM_SIZE_CALLS(Rint)
ASCSIM_PLATFORM_SIZE_CALLS(Round)
ASCSIM_PLATFORM_SIZE_CALLS(SinCos)
ASCSIM_PLATFORM_SIZE_CALLS(Where)
ASCSIM_SIZE_CALLS(Cos, const CosConfig&, )
ASCSIM_SIZE_CALLS(Sin, const SinConfig&, )
ASCSIM_RANGE_CALL(GetReGluMaxMinTmpSize, ReGlu, )
ASCSIM_RANGE_CALL(GetSigmoidMaxMinTmpSize, Sigmoid, )
ASCSIM_RANGE_CALL(GetSiluTmpSize, Silu, )
ASCSIM_RANGE_CALL(GetSwishTmpSize, Swish, )
ASCSIM_FACTOR_CALL(Exp, )
ASCSIM_FACTOR_CALL(SwiGLU, )

#undef ASCSIM_FACTOR_CALL
#undef ASCSIM_PLAIN_SIZE_CALLS
#undef ASCSIM_PLATFORM_SIZE_CALLS
#undef ASCSIM_RANGE_CALL
#undef ASCSIM_SIZE_CALLS

inline bool GetExpMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {
  ascsim::give_temporary_range(ascsim::math_op::kExp, srcShape, typeSize, maxValue, minValue);
  return typeSize == 2 || typeSize == 4;
}

inline void GetSwiGLUMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                   uint32_t& maxValue, uint32_t& minValue, bool /*isReuseSource*/) {
  ascsim::give_temporary_range(ascsim::math_op::kSwiGLU, srcShape, typeSize, maxValue, minValue);
}

inline void GetGeluMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                 uint32_t& minValue) {
  // Of the three functions that this call serves, this one needs the most.
  ascsim::give_temporary_range(ascsim::math_op::kFasterGeluV2, srcShape, typeSize, maxValue,
                               minValue);
}

inline uint32_t GetGeluMaxTmpSize(const TensorShape& srcShape, uint32_t typeSize) {
  uint32_t maxValue = 0;
  uint32_t minValue = 0;
  GetGeluMaxMinTmpSize(srcShape, typeSize, maxValue, minValue);
  return maxValue;
}

inline uint32_t GetGeluMinTmpSize(const TensorShape& srcShape, uint32_t typeSize) {
  uint32_t maxValue = 0;
  uint32_t minValue = 0;
  GetGeluMaxMinTmpSize(srcShape, typeSize, maxValue, minValue);
  return minValue;
}

inline void GetPowerMaxMinTmpSize(const TensorShape& srcShape1, const TensorShape& srcShape2,
                                  bool typeIsInt, uint32_t typeSize, bool /*isReuseSource*/,
                                  uint32_t& maxValue, uint32_t& minValue) {
  const int64_t bases = srcShape1.GetShapeSize();
  const int64_t exponents = srcShape2.GetShapeSize();
  ascsim::give_temporary_range(
      ascsim::abi::function_temporary_size(ascsim::math_op::kPower, typeSize,
                                           bases > exponents ? bases : exponents, typeIsInt),
      maxValue, minValue);
}

inline void GetPowerTmpBufferFactorSize(bool /*baseIsTensor*/, bool /*expIsTensor*/, bool typeIsInt,
                                        uint32_t typeSize, uint32_t& maxLiveNodeCount,
                                        uint32_t& extraBuffer) {
  maxLiveNodeCount =
      ascsim::abi::function_temporary_size(ascsim::math_op::kPower, typeSize, 0, typeIsInt).factor;
  extraBuffer = 0;
}

inline void GetCumSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/,
                                   bool /*isLastAxis*/, bool /*isReuseSource*/, uint32_t& maxValue,
                                   uint32_t& minValue) {
  ascsim::give_temporary_range(
      ascsim::abi::cumulative_sum_temporary_size(srcShape.GetDim(0), srcShape.GetDim(1)), maxValue,
      minValue);
}

}  // namespace AscendC
