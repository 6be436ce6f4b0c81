// The temporary sizes of the high-level reductions, in bytes. None is 0, so that each can go
// straight to InitBuffer.
#pragma once

#include "ascsim/abi/types.h"
#include "ascsim/reduce_pattern.h"
#include "tiling/tensor_types.h"

namespace AscendC {

ASCSIM_EXPORT void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool isReuseSource,
                                       uint32_t& maxSize, uint32_t& minSize);
ASCSIM_EXPORT void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize,
                                        bool isReuseSource, uint32_t& maxSize, uint32_t& minSize);
ASCSIM_EXPORT void GetMeanTmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount,
                                              uint32_t& extraBuffer);
ASCSIM_EXPORT void GetReduceXorSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                                bool isReuseSource, uint32_t& maxValue,
                                                uint32_t& minValue);

#define ASCSIM_AXIS_TMP_SIZE(Name)                                                       \
  ASCSIM_EXPORT void Name(const TensorShape& srcShape, TensorDataType dataType,          \
                          ReducePattern pattern, bool isSrcInnerPad, bool isReuseSource, \
                          uint32_t& maxValue, uint32_t& minValue);

ASCSIM_AXIS_TMP_SIZE(GetReduceSumMaxMinTmpSize)
ASCSIM_AXIS_TMP_SIZE(GetReduceMaxMaxMinTmpSize)
ASCSIM_AXIS_TMP_SIZE(GetReduceMinMaxMinTmpSize)
ASCSIM_AXIS_TMP_SIZE(GetReduceMeanMaxMinTmpSize)
ASCSIM_AXIS_TMP_SIZE(GetReduceProdMaxMinTmpSize)
ASCSIM_AXIS_TMP_SIZE(GetReduceAnyMaxMinTmpSize)
ASCSIM_AXIS_TMP_SIZE(GetReduceAllMaxMinTmpSize)

#undef ASCSIM_AXIS_TMP_SIZE

}  // namespace AscendC
