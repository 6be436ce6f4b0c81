// The normalisations among the high-level APIs.
#pragma once

#include "ascsim/abi/tensor.h"
#include "ascsim/reduce_pattern.h"
#include "kernel_tiling/normalization_tiling.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};

struct LayerNormPara {
  uint32_t aLength = 0;
  uint32_t rLength = 0;
  uint32_t rLengthWithPadding = 0;
};

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};

struct NormalizePara {
  uint32_t aLength = 0;
  uint32_t rLength = 0;
  uint32_t rLengthWithPadding = 0;
};

struct WelfordUpdateConfig {
  bool isInplace = false;
};

struct WelfordUpdateParam {
  uint32_t rnLength = 0;
  uint32_t abLength = 0;
  uint32_t abComputeLength = 0;
  float nRec = 0;
};

struct WelfordFinalizeConfig {
  bool isCorrection = false;
};

struct WelfordFinalizePara {
  uint32_t rnLength = 0;
  uint32_t abLength = 0;
  uint32_t headCount = 0;
  uint32_t headCountLength = 0;
  uint32_t tailCount = 0;
  uint32_t tailCountLength = 0;
  float abRec = 0;
  float rRec = 0;
  float rRecWithCorrection = 0;
};

inline constexpr LayerNormConfig LNCFG_NORM{};
inline constexpr NormalizeConfig NLCFG_NORM{};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG{};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG{};

}  // namespace AscendC

namespace ascsim {

namespace op {
inline constexpr Op kLayerNorm{848};
inline constexpr Op kLayerNormRstd{849};
inline constexpr Op kLayerNormVariance{850};
inline constexpr Op kNormalize{851};
inline constexpr Op kDeepNorm{852};
inline constexpr Op kRmsNorm{853};
inline constexpr Op kBatchNorm{854};
inline constexpr Op kGroupNorm{855};
inline constexpr Op kLayerNormGrad{856};
inline constexpr Op kLayerNormGradBeta{857};
inline constexpr Op kWelfordUpdate{858};
inline constexpr Op kWelfordFinalize{859};
inline constexpr Op kWelfordFinalizeCorrected{860};
}  // namespace op

struct NormSetup {
  DType dtype;
  bool reuse_source;
  bool basic_block;
  float epsilon;
  uint32_t source_shape;  // the number of the source's ShapeInfo
  const TensorRef* tmp;   // null for the stack
};

// `spread` is the variance, or the reciprocal of the standard deviation.
struct NormTensors {
  const TensorRef *output, *mean, *spread, *input, *gamma, *beta;
};

struct WelfordTensors {
  const TensorRef *mean, *variance, *in_mean, *in_variance, *tmp;
};

namespace abi {

ASCSIM_EXPORT void layer_norm(const NormSetup& setup, const NormTensors& tensors,
                              const LayerNormTiling& tiling);
ASCSIM_EXPORT void layer_norm_rstd(const NormSetup& setup, const NormTensors& tensors,
                                   DType gamma_dtype, const AscendC::LayerNormConfig& config,
                                   const AscendC::LayerNormPara& para);
ASCSIM_EXPORT void normalize(const NormSetup& setup, const NormTensors& tensors,
                             const TensorRef& rstd, DType gamma_dtype,
                             const AscendC::NormalizeConfig& config,
                             const AscendC::NormalizePara& para);
ASCSIM_EXPORT void deep_norm(const NormSetup& setup, const NormTensors& tensors,
                             const TensorRef& sublayer, float alpha, const DeepNormTiling& tiling);
ASCSIM_EXPORT void rms_norm(const NormSetup& setup, const TensorRef& dst, const TensorRef& src,
                            const TensorRef& gamma, const RmsNormTiling& tiling);
ASCSIM_EXPORT void batch_norm(const NormSetup& setup, const NormTensors& tensors,
                              const BatchNormTiling& tiling);
ASCSIM_EXPORT void group_norm(const NormSetup& setup, const NormTensors& tensors,
                              const GroupNormTiling& tiling);
ASCSIM_EXPORT void layer_norm_grad(const NormSetup& setup, const NormTensors& tensors,
                                   const TensorRef& normalized, const TensorRef& dy,
                                   const LayerNormGradTiling& tiling, AscendC::DataFormat format);
ASCSIM_EXPORT void layer_norm_grad_beta(const NormSetup& setup, const TensorRef& gamma_grad,
                                        const TensorRef& beta_grad, const TensorRef& normalized,
                                        const TensorRef& dy, const LayerNormGradBetaTiling& tiling);
ASCSIM_EXPORT void welford_update(const WelfordTensors& tensors, DType statistic_dtype,
                                  const TensorRef& input, DType dtype, bool reuse_source,
                                  AscendC::WelfordUpdateConfig config,
                                  const AscendC::WelfordUpdateParam& para);
// `counts` may be null.
ASCSIM_EXPORT void welford_finalize(const WelfordTensors& tensors, const TensorRef* counts,
                                    AscendC::WelfordFinalizeConfig config,
                                    const AscendC::WelfordFinalizePara& para);

}  // namespace abi
}  // namespace ascsim
