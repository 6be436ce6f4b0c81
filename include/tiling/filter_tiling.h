// The temporary space of Select, DropOut and Arange, in bytes.
#pragma once

#include "ascsim/abi/types.h"
#include "tiling/tensor_types.h"

namespace AscendC {

ASCSIM_EXPORT uint32_t GetSelectMinTmpSize(const TensorShape& src0Shape,
                                           const TensorShape& src1Shape, uint32_t srcTypeSize,
                                           const TensorShape& maskShape, uint32_t maskTypeSize,
                                           bool isReuseMask);
ASCSIM_EXPORT uint32_t GetSelectMaxTmpSize(const TensorShape& src0Shape,
                                           const TensorShape& src1Shape, uint32_t srcTypeSize,
                                           const TensorShape& maskShape, uint32_t maskTypeSize,
                                           bool isReuseMask);
ASCSIM_EXPORT void GetSelectMaxMinTmpSize(const TensorShape& src0Shape,
                                          const TensorShape& src1Shape, uint32_t srcTypeSize,
                                          const TensorShape& maskShape, uint32_t maskTypeSize,
                                          bool isReuseMask, uint32_t& maxValue, uint32_t& minValue);

ASCSIM_EXPORT uint32_t GetDropOutMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                            bool isReuseSource);
ASCSIM_EXPORT uint32_t GetDropOutMaxTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                            bool isReuseSource);
ASCSIM_EXPORT void GetDropOutMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                           bool isReuseSource, uint32_t& maxValue,
                                           uint32_t& minValue);

inline void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue = 0;
}

// The older names.
inline constexpr auto& GetSelectWithBytesMaskMinTmpSize = GetSelectMinTmpSize;
inline constexpr auto& GetSelectWithBytesMaskMaxTmpSize = GetSelectMaxTmpSize;
inline constexpr auto& GetSelectWithBytesMaskMaxMinTmpSize = GetSelectMaxMinTmpSize;
inline constexpr auto& GetArithProgressionMaxMinTmpSize = GetArangeMaxMinTmpSize;

}  // namespace AscendC
