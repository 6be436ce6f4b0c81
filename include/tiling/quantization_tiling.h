// The temporary space of the quantisation calls, in bytes.
#pragma once

#include "ascsim/abi/types.h"
#include "tiling/tensor_types.h"

namespace AscendC {

ASCSIM_EXPORT void GetAscendQuantMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                               uint32_t& maxValue, uint32_t& minValue);
ASCSIM_EXPORT void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount,
                                                     uint32_t& extraBuf);

ASCSIM_EXPORT void GetAscendDequantMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                                 uint32_t& maxValue, uint32_t& minValue);
ASCSIM_EXPORT void GetAscendDequantTmpBufferFactorSize(const TensorShape& srcShape,
                                                       uint32_t& maxLiveNodeCount,
                                                       uint32_t& extraBuf);

ASCSIM_EXPORT uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& srcShape,
                                                    const TensorShape& scaleShape, bool isTranspose,
                                                    TensorDataType inputDataType,
                                                    TensorDataType outputDataType);
ASCSIM_EXPORT uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& srcShape,
                                                    const TensorShape& scaleShape, bool isTranspose,
                                                    TensorDataType inputDataType,
                                                    TensorDataType outputDataType);
ASCSIM_EXPORT void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& srcShape,
                                                   const TensorShape& scaleShape, bool isTranspose,
                                                   TensorDataType inputDataType,
                                                   TensorDataType outputDataType,
                                                   uint32_t& maxValue, uint32_t& minValue);
ASCSIM_EXPORT void GetAscendAntiQuantTmpBufferFactorSize(
    const TensorShape& srcShape, const TensorShape& scaleShape, bool isTranspose,
    TensorDataType inputDataType, TensorDataType outputDataType, uint32_t& maxLiveNodeCount,
    uint32_t& extraBuf);

}  // namespace AscendC
