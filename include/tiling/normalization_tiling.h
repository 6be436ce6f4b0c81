// The host calls of the normalisations. Sizes are in bytes, and each maximum equals its minimum.
#pragma once

#include "ascsim/abi/types.h"
#include "kernel_tiling/normalization_tiling.h"
#include "tiling/tensor_types.h"

namespace AscendC {

ASCSIM_EXPORT void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                             bool isReuseSource, uint32_t& maxValue,
                                             uint32_t& minValue);
ASCSIM_EXPORT void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                             bool isReuseSource, bool isComputeRstd,
                                             bool isOnlyOutput, uint32_t& maxValue,
                                             uint32_t& minValue);
ASCSIM_EXPORT void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                            uint32_t typeSize, bool isReuseSource,
                                            LayerNormTiling& tiling);
ASCSIM_EXPORT void GetLayerNormNDTillingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                             uint32_t typeSize, bool isReuseSource,
                                             LayerNormTiling& tiling);
ASCSIM_EXPORT void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                            uint32_t typeSize, bool isReuseSource,
                                            bool isComputeRstd, LayerNormSeparateTiling& tiling);
ASCSIM_EXPORT void GetNormalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSizeU,
                                             uint32_t typeSizeT, bool isReuseSource,
                                             bool isComputeRstd, bool isOnlyOutput,
                                             uint32_t& maxValue, uint32_t& minValue);
ASCSIM_EXPORT bool GetDeepNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                            bool isReuseSource, bool isBasicBlock,
                                            uint32_t& maxValue, uint32_t& minValue);
ASCSIM_EXPORT bool GetDeepNormTilingInfo(const TensorShape& srcShape,
                                         const TensorShape& originSrcShape,
                                         uint32_t stackBufferSize, uint32_t typeSize,
                                         bool isReuseSource, bool isBasicBlock,
                                         DeepNormTiling& tiling);
ASCSIM_EXPORT bool GetRmsNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                           uint32_t& maxValue, uint32_t& minValue,
                                           bool isBasicBlock = false);
ASCSIM_EXPORT bool GetRmsNormTilingInfo(const TensorShape& srcShape,
                                        const TensorShape& originSrcShape,
                                        uint32_t stackBufferByteSize, uint32_t typeSize,
                                        RmsNormTiling& tiling, bool isBasicBlock = false);
ASCSIM_EXPORT bool GetBatchNormMaxMinTmpSize(const TensorShape& srcShape,
                                             const TensorShape& originSrcShape, uint32_t typeSize,
                                             bool isReuseSource, uint32_t& maxValue,
                                             uint32_t& minValue, bool isBasicBlock = false);
ASCSIM_EXPORT bool GetBatchNormNDTilingInfo(const TensorShape& srcShape,
                                            const TensorShape& originSrcShape,
                                            uint32_t stackBufferByteSize, uint32_t typeSize,
                                            bool isReuseSource, BatchNormTiling& tiling,
                                            bool isBasicBlock = false);
ASCSIM_EXPORT void GetGroupNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                             bool isReuseSource, uint32_t groupNum,
                                             uint32_t& maxValue, uint32_t& minValue);
ASCSIM_EXPORT void GetGroupNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                            uint32_t typeSize, bool isReuseSource,
                                            uint32_t groupNum, GroupNormTiling& tiling);
ASCSIM_EXPORT void GetLayerNormGradMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                                 bool isReuseSource, uint32_t& maxValue,
                                                 uint32_t& minValue);
ASCSIM_EXPORT void GetLayerNormGradNDTilingInfo(const TensorShape& srcShape,
                                                uint32_t stackBufferSize, uint32_t typeSize,
                                                bool isReuseSource, LayerNormGradTiling& tiling);
ASCSIM_EXPORT void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                                     bool isReuseSource, uint32_t& maxValue,
                                                     uint32_t& minValue);
ASCSIM_EXPORT void GetLayerNormGradBetaNDTilingInfo(const TensorShape& srcShape,
                                                    uint32_t stackBufferSize, uint32_t typeSize,
                                                    bool isReuseSource,
                                                    LayerNormGradBetaTiling& tiling);
ASCSIM_EXPORT void GetWelfordUpdateMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSizeT,
                                                 uint32_t typeSizeU, bool isReuseSource,
                                                 bool isInplace, uint32_t& maxValue,
                                                 uint32_t& minValue);
ASCSIM_EXPORT void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                                   bool isReuseSource, uint32_t& maxValue,
                                                   uint32_t& minValue);

}  // namespace AscendC
