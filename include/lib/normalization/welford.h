// The mean and variance of a row that arrives in pieces.
#pragma once

#include "ascsim/abi/normalization.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T, typename U, bool isReuseSource = false,
          const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
ASCSIM_API void WelfordUpdate(const LocalTensor<U>& outputMean,
                              const LocalTensor<U>& outputVariance, const LocalTensor<U>& inputMean,
                              const LocalTensor<U>& inputVariance, const LocalTensor<T>& inputX,
                              const LocalTensor<uint8_t>& sharedTmpBuffer,
                              const WelfordUpdateParam& para) {
  ascsim::abi::welford_update({&outputMean.ref_, &outputVariance.ref_, &inputMean.ref_,
                               &inputVariance.ref_, &sharedTmpBuffer.ref_},
                              ascsim::kDTypeOf<U>, inputX.ref_, ascsim::kDTypeOf<T>, isReuseSource,
                              config, para);
}

template <typename T, typename U, bool isReuseSource = false,
          const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
ASCSIM_API void WelfordUpdate(const LocalTensor<U>& outputMean,
                              const LocalTensor<U>& outputVariance, const LocalTensor<U>& inputMean,
                              const LocalTensor<U>& inputVariance, const LocalTensor<T>& inputX,
                              const WelfordUpdateParam& para) {
  ascsim::abi::welford_update(
      {&outputMean.ref_, &outputVariance.ref_, &inputMean.ref_, &inputVariance.ref_, nullptr},
      ascsim::kDTypeOf<U>, inputX.ref_, ascsim::kDTypeOf<T>, isReuseSource, config, para);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
ASCSIM_API void WelfordFinalize(const LocalTensor<float>& outputMean,
                                const LocalTensor<float>& outputVariance,
                                const LocalTensor<float>& inputMean,
                                const LocalTensor<float>& inputVariance,
                                const LocalTensor<uint8_t>& sharedTmpBuffer,
                                const WelfordFinalizePara& para) {
  ascsim::abi::welford_finalize({&outputMean.ref_, &outputVariance.ref_, &inputMean.ref_,
                                 &inputVariance.ref_, &sharedTmpBuffer.ref_},
                                nullptr, config, para);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
ASCSIM_API void WelfordFinalize(const LocalTensor<float>& outputMean,
                                const LocalTensor<float>& outputVariance,
                                const LocalTensor<float>& inputMean,
                                const LocalTensor<float>& inputVariance,
                                const WelfordFinalizePara& para) {
  ascsim::abi::welford_finalize(
      {&outputMean.ref_, &outputVariance.ref_, &inputMean.ref_, &inputVariance.ref_, nullptr},
      nullptr, config, para);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
ASCSIM_API void WelfordFinalize(const LocalTensor<float>& outputMean,
                                const LocalTensor<float>& outputVariance,
                                const LocalTensor<float>& inputMean,
                                const LocalTensor<float>& inputVariance,
                                const LocalTensor<int32_t>& counts,
                                const LocalTensor<uint8_t>& sharedTmpBuffer,
                                const WelfordFinalizePara& para) {
  ascsim::abi::welford_finalize({&outputMean.ref_, &outputVariance.ref_, &inputMean.ref_,
                                 &inputVariance.ref_, &sharedTmpBuffer.ref_},
                                &counts.ref_, config, para);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
ASCSIM_API void WelfordFinalize(const LocalTensor<float>& outputMean,
                                const LocalTensor<float>& outputVariance,
                                const LocalTensor<float>& inputMean,
                                const LocalTensor<float>& inputVariance,
                                const LocalTensor<int32_t>& counts,
                                const WelfordFinalizePara& para) {
  ascsim::abi::welford_finalize(
      {&outputMean.ref_, &outputVariance.ref_, &inputMean.ref_, &inputVariance.ref_, nullptr},
      &counts.ref_, config, para);
}

}  // namespace AscendC
