// VectorPadding, which no chip that ascsim runs has. Its table row refuses the call by name.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T>
ASCSIM_API void VectorPadding(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                              uint8_t /*padMode*/, bool /*padSide*/, uint32_t count) {
  ascsim::abi::compute_unary({ascsim::op::kVectorPadding, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>},
                             dst.ref_, src.ref_, ascsim::by_count(count), nullptr);
}

template <typename T, bool isSetMask = true, typename Mask>
ASCSIM_API void VectorPadding(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t padMode,
                              bool padSide, Mask /*mask*/, uint8_t /*repeatTime*/,
                              const UnaryRepeatParams& /*repeatParams*/) {
  VectorPadding(dst, src, padMode, padSide, 0);
}

}  // namespace AscendC
