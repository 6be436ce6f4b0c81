// Gather and Gatherb: read elements or blocks at byte offsets.
#pragma once

#include "ascsim/abi/rearrange.h"
#include "basic_api/kernel_struct_repeat.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T>
ASCSIM_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const LocalTensor<uint32_t>& srcOffset, const uint32_t srcBaseAddr,
                       const uint32_t count) {
  ascsim::abi::gather(ascsim::kDTypeOf<T>, dst.ref_, src.ref_, srcOffset.ref_, srcBaseAddr,
                      ascsim::by_count(count), ascsim::kPacked.repeat);
}

template <typename T>
ASCSIM_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const LocalTensor<uint32_t>& srcOffset, const uint32_t srcBaseAddr,
                       const uint64_t mask, const uint8_t repeatTime, const uint16_t dstRepStride) {
  ascsim::abi::gather(ascsim::kDTypeOf<T>, dst.ref_, src.ref_, srcOffset.ref_, srcBaseAddr,
                      ascsim::by_mask(mask, repeatTime), dstRepStride);
}

template <typename T>
ASCSIM_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const LocalTensor<uint32_t>& srcOffset, const uint32_t srcBaseAddr,
                       const uint64_t mask[], const uint8_t repeatTime,
                       const uint16_t dstRepStride) {
  ascsim::abi::gather(ascsim::kDTypeOf<T>, dst.ref_, src.ref_, srcOffset.ref_, srcBaseAddr,
                      ascsim::by_bits(mask, repeatTime, sizeof(PrimT<T>)), dstRepStride);
}

struct GatherRepeatParams {
  constexpr GatherRepeatParams() {}
  constexpr GatherRepeatParams(uint8_t dstBlk, uint8_t dstRep)
      : dstBlkStride(dstBlk), dstRepStride(dstRep) {}

  uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  // The manual keeps the rest, which have no effect.
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE, src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE, src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false, strideSizeMode = false;
};

template <typename T>
ASCSIM_API void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<uint32_t>& offset, const uint8_t repeatTime,
                        const GatherRepeatParams& repeatParams) {
  ascsim::abi::gather_blocks(ascsim::kDTypeOf<T>, dst.ref_, src.ref_, offset.ref_, repeatTime,
                             {repeatParams.dstBlkStride, repeatParams.dstRepStride});
}

}  // namespace AscendC
