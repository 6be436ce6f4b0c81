// The host calls of the softmax family. Sizes are in bytes, and each maximum equals its minimum.
#pragma once

#include "ascsim/abi/types.h"
#include "kernel_tiling/softmax_tiling.h"
#include "tiling/tensor_types.h"

namespace AscendC {

ASCSIM_EXPORT uint32_t GetSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize,
                                            bool isReuseSource);
ASCSIM_EXPORT uint32_t GetSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize,
                                            bool isReuseSource);
ASCSIM_EXPORT void SoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize,
                                     uint32_t localWorkSpaceSize, SoftMaxTiling& softmaxTiling);
ASCSIM_EXPORT uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize,
                                               bool isReuseSource);
ASCSIM_EXPORT uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize,
                                               bool isReuseSource);
ASCSIM_EXPORT void LogSoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize,
                                        uint32_t localWorkSpaceSize,
                                        LogSoftMaxTiling& softmaxTiling);
ASCSIM_EXPORT uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize,
                                                 bool isUpdate, bool isReuseSource);
ASCSIM_EXPORT uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize,
                                                 bool isUpdate, bool isReuseSource);
ASCSIM_EXPORT void SoftMaxFlashTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize,
                                          uint32_t localWorkSpaceSize,
                                          SoftMaxTiling& softmaxFlashTiling, bool isUpdate = false);
ASCSIM_EXPORT uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& srcShape,
                                                   uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                                   bool isUpdate, bool isBasicBlock = false,
                                                   bool isFlashOutputBrc = false);
ASCSIM_EXPORT uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& srcShape,
                                                   uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                                   bool isUpdate, bool isBasicBlock = false,
                                                   bool isFlashOutputBrc = false);
ASCSIM_EXPORT void SoftMaxFlashV2TilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize1,
                                            uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                            SoftMaxTiling& softmaxFlashTiling, bool isUpdate,
                                            bool isBasicBlock = false,
                                            bool isFlashOutputBrc = false);
ASCSIM_EXPORT void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& srcShape,
                                                  uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                                  uint32_t& maxValue, uint32_t& minValue,
                                                  bool isUpdate, bool isBasicBlock = false);
ASCSIM_EXPORT void SoftMaxFlashV3TilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize1,
                                            uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                            SoftMaxTiling& softmaxFlashV3Tiling, bool isUpdate,
                                            bool isBasicBlock = false);
ASCSIM_EXPORT uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize,
                                                bool isFront, bool isReuseSource);
ASCSIM_EXPORT uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize,
                                                bool isFront, bool isReuseSource);
ASCSIM_EXPORT void SoftMaxGradTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize,
                                         uint32_t localWorkSpaceSize,
                                         SoftMaxTiling& softmaxGradTiling, bool isFront = false);
ASCSIM_EXPORT bool IsBasicBlockInSoftMax(const SoftMaxTiling& tiling, uint32_t dataTypeSize = 2);

}  // namespace AscendC
