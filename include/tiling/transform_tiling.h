// The tilings and temporary sizes, in bytes, of Broadcast, Pad, UnPad, Transpose and TransData.
#pragma once

#include "ascsim/abi/library_transform.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tensor_types.h"

namespace AscendC {

ASCSIM_EXPORT void GetBroadCastMaxMinTmpSize(
    const platform_ascendc::PlatformAscendC& ascendcPlatform, const TensorShape& srcShape,
    const TensorShape& dstShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
    uint32_t& minValue);

ASCSIM_EXPORT void GetPadMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                       uint32_t& maxValue, uint32_t& minValue);
ASCSIM_EXPORT void PadTilingFunc(const TensorShape& srcShape, const TensorShape& oriSrcShape,
                                 uint32_t stackBufferSize, uint32_t typeSize,
                                 tiling::PadTiling& tiling);
ASCSIM_EXPORT void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform,
                                         const TensorShape& srcShape, uint32_t typeSize,
                                         uint32_t& maxValue, uint32_t& minValue);
ASCSIM_EXPORT void UnPadTilingFunc(const TensorShape& srcShape, uint32_t stackBufferSize,
                                   uint32_t typeSize, tiling::UnPadTiling& tiling);

ASCSIM_EXPORT void GetTransposeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                             uint32_t transposeTypeIn, uint32_t& maxValue,
                                             uint32_t& minValue);
ASCSIM_EXPORT void GetTransposeTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                          uint32_t typeSize, uint32_t transposeTypeIn,
                                          tiling::ConfusionTransposeTiling& tiling);

// False for a pair of formats, or a shape, that TransData does not take.
ASCSIM_EXPORT bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                                             const TensorShape& srcShape,
                                             const TensorShape& dstShape, TensorDataType dataType,
                                             const TransDataConfig& config, uint32_t& maxValue,
                                             uint32_t& minValue);

// The older names.
inline constexpr auto& GetConfusionTransposeMaxMinTmpSize = GetTransposeMaxMinTmpSize;
inline constexpr auto& GetConfusionTransposeTilingInfo = GetTransposeTilingInfo;
ASCSIM_EXPORT void GetConfusionTransposeOnlyTilingInfo(const TensorShape& srcShape,
                                                       uint32_t stackBufferSize, uint32_t typeSize,
                                                       tiling::ConfusionTransposeTiling& tiling);

}  // namespace AscendC
