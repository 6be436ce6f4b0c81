// Divides each row by its root mean square.
#pragma once

#include "ascsim/abi/normalization.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T, bool isBasicBlock = false>
ASCSIM_API void RmsNorm(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal,
                        const LocalTensor<T>& gammaLocal,
                        const LocalTensor<uint8_t>& sharedTmpBuffer, const T epsilon,
                        const RmsNormTiling& tiling) {
  ascsim::abi::rms_norm({ascsim::kDTypeOf<T>, false, isBasicBlock, static_cast<float>(epsilon),
                         srcLocal.shape_, &sharedTmpBuffer.ref_},
                        dstLocal.ref_, srcLocal.ref_, gammaLocal.ref_, tiling);
}

template <typename T, bool isBasicBlock = false>
ASCSIM_API void RmsNorm(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal,
                        const LocalTensor<T>& gammaLocal, const T epsilon,
                        const RmsNormTiling& tiling) {
  ascsim::abi::rms_norm({ascsim::kDTypeOf<T>, false, isBasicBlock, static_cast<float>(epsilon),
                         srcLocal.shape_, nullptr},
                        dstLocal.ref_, srcLocal.ref_, gammaLocal.ref_, tiling);
}

}  // namespace AscendC
