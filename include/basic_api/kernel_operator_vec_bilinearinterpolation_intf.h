// BilinearInterpolation: weighted sums of gathered blocks.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T>
ASCSIM_API void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                                      const LocalTensor<uint32_t>& src0Offset,
                                      const LocalTensor<T>& src1, uint64_t mask, int32_t hRepeat,
                                      bool repeatMode, uint16_t dstBlkStride, uint16_t vROffset,
                                      int32_t vRepeat,
                                      const LocalTensor<uint8_t>& sharedTmpBuffer) {
  ascsim::abi::interpolate_bilinear(ascsim::kDTypeOf<T>, dst.ref_, src0.ref_, src0Offset.ref_,
                                    src1.ref_, sharedTmpBuffer.ref_, ascsim::by_mask(mask, vRepeat),
                                    {hRepeat, dstBlkStride, vROffset, repeatMode});
}

template <typename T>
ASCSIM_API void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                                      const LocalTensor<uint32_t>& src0Offset,
                                      const LocalTensor<T>& src1, const uint64_t mask[],
                                      int32_t hRepeat, bool repeatMode, uint16_t dstBlkStride,
                                      uint16_t vROffset, int32_t vRepeat,
                                      const LocalTensor<uint8_t>& sharedTmpBuffer) {
  ascsim::abi::interpolate_bilinear(ascsim::kDTypeOf<T>, dst.ref_, src0.ref_, src0Offset.ref_,
                                    src1.ref_, sharedTmpBuffer.ref_,
                                    ascsim::by_bits(mask, vRepeat, sizeof(PrimT<T>)),
                                    {hRepeat, dstBlkStride, vROffset, repeatMode});
}

}  // namespace AscendC
