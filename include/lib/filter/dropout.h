// src / keepProb where the mask is set, and zero elsewhere. Manual: DropOut.
#pragma once

#include "ascsim/abi/filter.h"
#include "kernel_tensor.h"

namespace AscendC {

struct DropOutShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

template <typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
ASCSIM_API void DropOut(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal,
                        const LocalTensor<uint8_t>& maskLocal,
                        const LocalTensor<uint8_t>& sharedTmpBuffer, const float keepProb,
                        const DropOutShapeInfo& info) {
  ascsim::abi::drop_out(
      {ascsim::kDTypeOf<T>, &dstLocal.ref_, &srcLocal.ref_, &maskLocal.ref_, &sharedTmpBuffer.ref_,
       info.firstAxis, info.srcLastAxis, info.maskLastAxis},
      keepProb, dropOutMode);
}

template <typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
ASCSIM_API void DropOut(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal,
                        const LocalTensor<uint8_t>& maskLocal, const float keepProb,
                        const DropOutShapeInfo& info) {
  ascsim::abi::drop_out({ascsim::kDTypeOf<T>, &dstLocal.ref_, &srcLocal.ref_, &maskLocal.ref_,
                         nullptr, info.firstAxis, info.srcLastAxis, info.maskLastAxis},
                        keepProb, dropOutMode);
}

}  // namespace AscendC
