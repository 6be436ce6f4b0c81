#include "ascsim/abi/normalization.h"
#include "ascsim/abi/softmax.h"
#include "isa/api_table.h"

namespace ascsim {
namespace norm_rows {
namespace {

using enum DType;

constexpr DTypeSet kFloats{kHalf, kFloat};
constexpr ProductSet kUsual = kOnBothArchs | kOn310P;

constexpr ApiRow row(const char* name, const char* variant, Op op, ProductSet products,
                     DTypeSet dtypes = kFloats) {
  return {.name = name, .variant = variant, .op = op, .support = {{{products, dtypes}}}};
}

constexpr ApiRow with_bfloat16(const char* name, const char* variant, Op op) {
  return {.name = name,
          .variant = variant,
          .op = op,
          .support = {{{kUsual, kFloats}, {kOn3510, {kBfloat16}}}}};
}

constexpr ApiRow kSoftmaxRows[] = {
    row("SoftMax", "", op::kSoftMax, kUsual | kOn310B),
    row("SimpleSoftMax", "", op::kSimpleSoftMax, kUsual | kOn310B),
    row("LogSoftMax", "", op::kLogSoftMax, kUsual),
    row("AdjustSoftMaxRes", "", op::kAdjustSoftMaxRes, kUsual),
    row("SoftmaxFlash", "", op::kSoftmaxFlash, kUsual),
    row("SoftmaxFlashV2", "", op::kSoftmaxFlashV2, kUsual | kOn310B),
    row("SoftmaxFlashV2", "with outReduceMax", op::kSoftmaxFlashV2WithMax, kOnBothArchs),
    row("SoftmaxFlashV3", "", op::kSoftmaxFlashV3, kOnBothArchs, {kHalf}),
    row("SoftmaxGrad", "", op::kSoftmaxGrad, kUsual | kOn310B),
    row("SoftmaxGradFront", "", op::kSoftmaxGradFront, kUsual | kOn310B),
};

constexpr ApiRow kNormRows[] = {
    row("LayerNorm", "[B, S, H]", op::kLayerNorm, kUsual),
    with_bfloat16("LayerNorm", "[A, R]", op::kLayerNormRstd),
    row("LayerNorm", "[A, R] with isOutputRstd = false", op::kLayerNormVariance, kOn3510,
        {kHalf, kBfloat16, kFloat}),
    with_bfloat16("Normalize", "", op::kNormalize),
    row("DeepNorm", "", op::kDeepNorm, kUsual),
    row("RmsNorm", "", op::kRmsNorm, kUsual),
    row("BatchNorm", "", op::kBatchNorm, kUsual),
    row("GroupNorm", "", op::kGroupNorm, kOnBothArchs),
    row("LayerNormGrad", "", op::kLayerNormGrad, kUsual),
    row("LayerNormGradBeta", "", op::kLayerNormGradBeta, kUsual),
    with_bfloat16("WelfordUpdate", "", op::kWelfordUpdate),
    row("WelfordFinalize", "", op::kWelfordFinalize, kUsual, {kFloat}),
    row("WelfordFinalize", "with isCorrection", op::kWelfordFinalizeCorrected, kOn3510, {kFloat}),
};

const ApiGroup kSoftmaxGroup("High-level: softmax", kSoftmaxRows);
const ApiGroup kNormGroup("High-level: normalisation", kNormRows);

}  // namespace
}  // namespace norm_rows
}  // namespace ascsim
