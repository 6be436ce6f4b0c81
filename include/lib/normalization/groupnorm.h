// Normalises groups of channels.
#pragma once

#include "ascsim/abi/normalization.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T, bool isReuseSource = false>
ASCSIM_API void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean,
                          const LocalTensor<T>& outputVariance, const LocalTensor<T>& inputX,
                          const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
                          const LocalTensor<uint8_t>& sharedTmpBuffer, const T epsilon,
                          const GroupNormTiling& tiling) {
  ascsim::abi::group_norm(
      {ascsim::kDTypeOf<T>, isReuseSource, false, static_cast<float>(epsilon), inputX.shape_,
       &sharedTmpBuffer.ref_},
      {&output.ref_, &outputMean.ref_, &outputVariance.ref_, &inputX.ref_, &gamma.ref_, &beta.ref_},
      tiling);
}

template <typename T, bool isReuseSource = false>
ASCSIM_API void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean,
                          const LocalTensor<T>& outputVariance, const LocalTensor<T>& inputX,
                          const LocalTensor<T>& gamma, const LocalTensor<T>& beta, const T epsilon,
                          const GroupNormTiling& tiling) {
  ascsim::abi::group_norm(
      {ascsim::kDTypeOf<T>, isReuseSource, false, static_cast<float>(epsilon), inputX.shape_,
       nullptr},
      {&output.ref_, &outputMean.ref_, &outputVariance.ref_, &inputX.ref_, &gamma.ref_, &beta.ref_},
      tiling);
}

}  // namespace AscendC
