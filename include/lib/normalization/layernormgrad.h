// The gradients of LayerNorm.
#pragma once

#include "ascsim/abi/normalization.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T, bool isReuseSource = false>
ASCSIM_API void LayerNormGrad(const LocalTensor<T>& outputPdX, const LocalTensor<T>& resForGamma,
                              const LocalTensor<T>& inputDy, const LocalTensor<T>& inputX,
                              const LocalTensor<T>& inputVariance, const LocalTensor<T>& inputMean,
                              const LocalTensor<T>& inputGamma,
                              const LocalTensor<uint8_t>& sharedTmpBuffer, T epsilon,
                              const LayerNormGradTiling& tiling,
                              const LayerNormGradShapeInfo& shapeInfo = {}) {
  ascsim::abi::layer_norm_grad({ascsim::kDTypeOf<T>, isReuseSource, false,
                                static_cast<float>(epsilon), inputX.shape_, &sharedTmpBuffer.ref_},
                               {&outputPdX.ref_, &inputMean.ref_, &inputVariance.ref_, &inputX.ref_,
                                &inputGamma.ref_, nullptr},
                               resForGamma.ref_, inputDy.ref_, tiling, shapeInfo.dataFormat);
}

template <typename T, bool isReuseSource = false>
ASCSIM_API void LayerNormGrad(const LocalTensor<T>& outputPdX, const LocalTensor<T>& resForGamma,
                              const LocalTensor<T>& inputDy, const LocalTensor<T>& inputX,
                              const LocalTensor<T>& inputVariance, const LocalTensor<T>& inputMean,
                              const LocalTensor<T>& inputGamma, T epsilon,
                              const LayerNormGradTiling& tiling,
                              const LayerNormGradShapeInfo& shapeInfo = {}) {
  ascsim::abi::layer_norm_grad({ascsim::kDTypeOf<T>, isReuseSource, false,
                                static_cast<float>(epsilon), inputX.shape_, nullptr},
                               {&outputPdX.ref_, &inputMean.ref_, &inputVariance.ref_, &inputX.ref_,
                                &inputGamma.ref_, nullptr},
                               resForGamma.ref_, inputDy.ref_, tiling, shapeInfo.dataFormat);
}

template <typename T, bool isReuseSource = false>
ASCSIM_API void LayerNormGradBeta(const LocalTensor<T>& outputPdGamma,
                                  const LocalTensor<T>& outputPdBeta,
                                  const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                                  const LocalTensor<uint8_t>& sharedTmpBuffer,
                                  const LayerNormGradBetaTiling& tiling) {
  ascsim::abi::layer_norm_grad_beta(
      {ascsim::kDTypeOf<T>, isReuseSource, false, 0, inputDy.shape_, &sharedTmpBuffer.ref_},
      outputPdGamma.ref_, outputPdBeta.ref_, resForGamma.ref_, inputDy.ref_, tiling);
}

template <typename T, bool isReuseSource = false>
ASCSIM_API void LayerNormGradBeta(const LocalTensor<T>& outputPdGamma,
                                  const LocalTensor<T>& outputPdBeta,
                                  const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                                  const LayerNormGradBetaTiling& tiling) {
  ascsim::abi::layer_norm_grad_beta(
      {ascsim::kDTypeOf<T>, isReuseSource, false, 0, inputDy.shape_, nullptr}, outputPdGamma.ref_,
      outputPdBeta.ref_, resForGamma.ref_, inputDy.ref_, tiling);
}

}  // namespace AscendC
