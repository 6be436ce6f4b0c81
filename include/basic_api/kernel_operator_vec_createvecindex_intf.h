// CreateVecIndex: fills a tensor with consecutive values.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T>
ASCSIM_API void CreateVecIndex(const LocalTensor<T>& dst, PrimT<T> firstValue, uint32_t count) {
  ascsim::abi::fill_lanes({ascsim::op::kCreateVecIndex, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>},
                          dst.ref_, &firstValue, ascsim::by_count(count), nullptr);
}

template <typename T>
ASCSIM_API void CreateVecIndex(const LocalTensor<T>& dst, PrimT<T> firstValue, uint64_t mask,
                               int32_t repeatTime, uint16_t dstBlkStride, uint8_t dstRepStride) {
  const ascsim::VectorStrides strides{dstBlkStride, dstRepStride};
  ascsim::abi::fill_lanes({ascsim::op::kCreateVecIndex, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>},
                          dst.ref_, &firstValue, ascsim::by_mask(mask, repeatTime), &strides);
}

template <typename T>
ASCSIM_API void CreateVecIndex(const LocalTensor<T>& dst, PrimT<T> firstValue,
                               const uint64_t mask[], int32_t repeatTime, uint16_t dstBlkStride,
                               uint8_t dstRepStride) {
  const ascsim::VectorStrides strides{dstBlkStride, dstRepStride};
  ascsim::abi::fill_lanes({ascsim::op::kCreateVecIndex, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>},
                          dst.ref_, &firstValue,
                          ascsim::by_bits(mask, repeatTime, sizeof(PrimT<T>)), &strides);
}

}  // namespace AscendC
