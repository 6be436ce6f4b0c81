// Brcb: fills a block with each element.
#pragma once

#include "ascsim/abi/rearrange.h"
#include "basic_api/kernel_struct_repeat.h"
#include "kernel_tensor.h"

namespace AscendC {

struct BrcbRepeatParams {
  constexpr BrcbRepeatParams() {}
  constexpr BrcbRepeatParams(uint16_t dstBlk, uint16_t dstRep)
      : dstBlkStride(dstBlk), dstRepStride(dstRep) {}

  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE, dstRepStride = DEFAULT_REPEAT_STRIDE;
  // The manual keeps the rest, which have no effect.
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE, src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE, src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false, strideSizeMode = false;
};

template <typename T>
ASCSIM_API void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint8_t repeatTime,
                     const BrcbRepeatParams& repeatParams) {
  ascsim::abi::broadcast_blocks(ascsim::kDTypeOf<T>, dst.ref_, src.ref_, repeatTime,
                                {repeatParams.dstBlkStride, repeatParams.dstRepStride});
}

}  // namespace AscendC
