// Duplicate: fills a tensor with one value.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "ascsim/interleave.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T>
ASCSIM_API void Duplicate(const LocalTensor<T>& dst, PrimT<T> scalarValue, int32_t count) {
  ascsim::abi::fill_lanes({ascsim::op::kDuplicate, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>},
                          dst.ref_, &scalarValue, ascsim::by_count(count), nullptr);
}

template <typename T, bool isSetMask = true>
ASCSIM_API void Duplicate(const LocalTensor<T>& dst, PrimT<T> scalarValue, uint64_t mask,
                          int32_t repeatTime, uint16_t dstBlockStride, uint8_t dstRepeatStride) {
  const ascsim::VectorStrides strides{dstBlockStride, dstRepeatStride};
  ascsim::abi::fill_lanes({ascsim::op::kDuplicate, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>},
                          dst.ref_, &scalarValue, ascsim::by_mask<isSetMask>(mask, repeatTime),
                          &strides);
}

template <typename T, bool isSetMask = true>
ASCSIM_API void Duplicate(const LocalTensor<T>& dst, PrimT<T> scalarValue, const uint64_t mask[],
                          int32_t repeatTime, uint16_t dstBlockStride, uint8_t dstRepeatStride) {
  const ascsim::VectorStrides strides{dstBlockStride, dstRepeatStride};
  ascsim::abi::fill_lanes({ascsim::op::kDuplicate, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>},
                          dst.ref_, &scalarValue,
                          ascsim::by_bits<isSetMask>(mask, repeatTime, sizeof(PrimT<T>)), &strides);
}

template <typename T>
ASCSIM_API void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) {
  ascsim::abi::fill_with_element(ascsim::kDTypeOf<T>, dst.ref_, src.ref_, count);
}

}  // namespace AscendC
