// Scatter: writes elements at byte offsets.
#pragma once

#include "ascsim/abi/rearrange.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T>
ASCSIM_API void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<uint32_t>& dstOffset, const uint32_t dstBaseAddr,
                        const uint32_t count) {
  ascsim::abi::scatter(ascsim::kDTypeOf<T>, dst.ref_, src.ref_, dstOffset.ref_, dstBaseAddr,
                       ascsim::by_count(count), ascsim::kPacked.repeat);
}

template <typename T>
ASCSIM_API void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<uint32_t>& dstOffset, const uint32_t dstBaseAddr,
                        const uint64_t mask, const uint8_t repeatTime, const uint8_t srcRepStride) {
  ascsim::abi::scatter(ascsim::kDTypeOf<T>, dst.ref_, src.ref_, dstOffset.ref_, dstBaseAddr,
                       ascsim::by_mask(mask, repeatTime), srcRepStride);
}

template <typename T>
ASCSIM_API void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<uint32_t>& dstOffset, const uint32_t dstBaseAddr,
                        const uint64_t mask[], const uint8_t repeatTime,
                        const uint8_t srcRepStride) {
  ascsim::abi::scatter(ascsim::kDTypeOf<T>, dst.ref_, src.ref_, dstOffset.ref_, dstBaseAddr,
                       ascsim::by_bits(mask, repeatTime, sizeof(PrimT<T>)), srcRepStride);
}

}  // namespace AscendC
