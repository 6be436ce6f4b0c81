// The softmax family of high-level APIs.
#pragma once

#include "ascsim/abi/types.h"
#include "kernel_tiling/softmax_tiling.h"

namespace AscendC {

struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375F;
};

enum class SoftmaxMode { SOFTMAX_NORMAL = 0, SOFTMAX_OUTPUT_WITHOUT_BRC = 1 };

struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};

inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{};

}  // namespace AscendC

namespace ascsim {

namespace op {
inline constexpr Op kSoftMax{832};
inline constexpr Op kSimpleSoftMax{833};
inline constexpr Op kLogSoftMax{834};
inline constexpr Op kAdjustSoftMaxRes{835};
inline constexpr Op kSoftmaxFlash{836};
inline constexpr Op kSoftmaxFlashV2{837};
inline constexpr Op kSoftmaxFlashV2WithMax{838};
inline constexpr Op kSoftmaxFlashV3{839};
inline constexpr Op kSoftmaxGrad{840};
inline constexpr Op kSoftmaxGradFront{841};
}  // namespace op

struct SoftmaxSetup {
  DType dtype;
  DType statistic_dtype;  // of the sums and maxima
  bool basic_block;
  bool nz;
  AscendC::SoftmaxConfig config;
  AscendC::SoftMaxShapeInfo shape;
  uint32_t source_shape;  // the number of the source's ShapeInfo
  uint32_t tiling_rows;
  uint32_t tiling_columns;
  const TensorRef* tmp;  // null for the stack
};

struct FlashTensors {
  const TensorRef *dst, *sum, *max, *src, *exp_max, *in_sum, *in_max;
};

namespace abi {

// SoftMax, whose `sum` and `max` may both be null, SimpleSoftMax or LogSoftMax.
ASCSIM_EXPORT void softmax(Op op, const SoftmaxSetup& setup, const TensorRef& dst,
                           const TensorRef* sum, const TensorRef* max, const TensorRef& src);
ASCSIM_EXPORT bool adjust_softmax(const SoftmaxSetup& setup, const TensorRef& result,
                                  const TensorRef& max, bool packed_max, uint32_t from_bits,
                                  float to);
// SoftmaxFlash or SoftmaxFlashV2. `piece_max` may be null.
ASCSIM_EXPORT void softmax_flash(Op op, const SoftmaxSetup& setup, const FlashTensors& tensors,
                                 const TensorRef* piece_max, bool update);
// SoftmaxFlashV3.
ASCSIM_EXPORT void softmax_flash_shifted(const SoftmaxSetup& setup, const FlashTensors& tensors,
                                         const TensorRef& mean, const TensorRef& in_mean,
                                         const AscendC::SoftMaxParams& params, bool update);
ASCSIM_EXPORT void softmax_grad(Op op, const SoftmaxSetup& setup, const TensorRef& dst,
                                const TensorRef& grad, const TensorRef& src, bool front);

}  // namespace abi
}  // namespace ascsim
