// GatherMask: packs the elements whose bits are set.
#pragma once

#include "ascsim/abi/select.h"
#include "basic_api/kernel_struct_repeat.h"
#include "kernel_tensor.h"

namespace AscendC {

// Reserved by the manual: it changes nothing.
enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
inline constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

struct GatherMaskParams {
  constexpr GatherMaskParams() {}
  constexpr GatherMaskParams(uint8_t src0Blk, uint16_t repeats, uint16_t src0Rep, uint8_t src1Rep)
      : src0BlockStride(src0Blk),
        repeatTimes(repeats),
        src0RepeatStride(src0Rep),
        src1RepeatStride(src1Rep) {}

  uint8_t src0BlockStride = DEFAULT_BLK_STRIDE;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepeatStride = DEFAULT_REPEAT_STRIDE;
};

template <typename T, typename U, GatherMaskMode mode = defaultGatherMaskMode>
ASCSIM_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                           const LocalTensor<U>& src1Pattern, const bool reduceMode,
                           const uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt) {
  rsvdCnt = ascsim::abi::gather_by_mask({ascsim::kDTypeOf<T>,
                                         ascsim::kDTypeOf<U>,
                                         0,
                                         reduceMode,
                                         mask,
                                         params.repeatTimes,
                                         {params.src0BlockStride, params.src0RepeatStride},
                                         params.src1RepeatStride},
                                        dst.ref_, src0.ref_, &src1Pattern.ref_);
}

template <typename T, GatherMaskMode mode = defaultGatherMaskMode>
ASCSIM_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                           const uint8_t src1Pattern, const bool reduceMode, const uint32_t mask,
                           const GatherMaskParams& params, uint64_t& rsvdCnt) {
  rsvdCnt = ascsim::abi::gather_by_mask({ascsim::kDTypeOf<T>,
                                         ascsim::DType::kBit,
                                         src1Pattern,
                                         reduceMode,
                                         mask,
                                         params.repeatTimes,
                                         {params.src0BlockStride, params.src0RepeatStride},
                                         0},
                                        dst.ref_, src0.ref_, nullptr);
}

}  // namespace AscendC
