// The temporary sizes, in bytes, of Sort and TopK, and the tiling of TopK.
#pragma once

#include "ascsim/abi/library_sort.h"
#include "kernel_tiling/topk_tiling.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tensor_types.h"

namespace AscendC {

ASCSIM_EXPORT uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform,
                                        uint32_t elemCount, uint32_t dataTypeSize);
ASCSIM_EXPORT uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform,
                                      uint32_t elemCount, uint32_t dataTypeSize);
ASCSIM_EXPORT void GetSortMaxMinTmpSize(const TensorShape& srcShape, TensorDataType valueType,
                                        TensorDataType indexType, bool isReuseSource,
                                        const SortConfig& config, uint32_t& maxValue,
                                        uint32_t& minValue);

// These return false for a shape that TopK does not take.
ASCSIM_EXPORT bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform,
                                        int32_t inner, int32_t outter, bool isReuseSource,
                                        bool isInitIndex, TopKMode mode, bool isLargest,
                                        uint32_t dataTypeSize, uint32_t& maxValue,
                                        uint32_t& minValue);
ASCSIM_EXPORT bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outter, int32_t k,
                                        bool isReuseSource, bool isInitIndex, TopKMode mode,
                                        bool isLargest, TensorDataType dataType,
                                        const TopKConfig& config, uint32_t& maxValue,
                                        uint32_t& minValue);
ASCSIM_EXPORT bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& ascendcPlatform,
                                  int32_t inner, int32_t outter, int32_t k, uint32_t dataTypeSize,
                                  bool isInitIndex, TopKMode mode, bool isLargest,
                                  tiling::TopkTiling& topKTiling);

}  // namespace AscendC
