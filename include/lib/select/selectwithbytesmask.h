// Takes src0 where an element of the mask is zero, and src1 elsewhere. Manual: high-level Select.
#pragma once

#include "ascsim/abi/filter.h"
#include "kernel_tensor.h"

namespace AscendC {

struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

template <typename T, typename U, bool isReuseMask = true>
ASCSIM_API void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, T src1,
                       const LocalTensor<U>& mask, const LocalTensor<uint8_t>& sharedTmpBuffer,
                       const SelectWithBytesMaskShapeInfo& info) {
  ascsim::abi::select_by_bytes(
      {ascsim::kDTypeOf<T>, &dst.ref_, &src0.ref_, &mask.ref_, &sharedTmpBuffer.ref_,
       info.firstAxis, info.srcLastAxis, info.maskLastAxis},
      ascsim::kDTypeOf<U>, static_cast<float>(src1), false, isReuseMask);
}

template <typename T, typename U, bool isReuseMask = true>
ASCSIM_API void Select(const LocalTensor<T>& dst, T src0, const LocalTensor<T>& src1,
                       const LocalTensor<U>& mask, const LocalTensor<uint8_t>& sharedTmpBuffer,
                       const SelectWithBytesMaskShapeInfo& info) {
  ascsim::abi::select_by_bytes(
      {ascsim::kDTypeOf<T>, &dst.ref_, &src1.ref_, &mask.ref_, &sharedTmpBuffer.ref_,
       info.firstAxis, info.srcLastAxis, info.maskLastAxis},
      ascsim::kDTypeOf<U>, static_cast<float>(src0), true, isReuseMask);
}

}  // namespace AscendC
