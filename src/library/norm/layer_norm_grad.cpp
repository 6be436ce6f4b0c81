// The gradients of LayerNorm.
#include "library/norm/norm_contract.h"

namespace ascsim::library::norm {
namespace {

struct GradOperands {
  Tile dx, normalized, dy, input, gamma;
  PerRow mean, variance;
};

// With g = dy * gamma and n = (x - mean) * rstd, the manual's formula comes to
// dx = rstd * (g - mean(g) - (n - mean(n)) * mean(g * n)).
void layer_norm_grad_rows(Rows& rows, const GradOperands& operands, float epsilon) {
  const Tile g = rows.take_row();
  const Tile n = rows.take_row();
  const Tile work = rows.take_row();
  const Tile space[] = {rows.take_statistics(), rows.take_statistics(), rows.take_statistics()};
  const Tile averages = rows.take_statistics();
  enum Average : uint8_t { kOfG, kOfN, kOfProduct };
  const double scale = 1.0 / static_cast<double>(rows.layout().columns);
  for_each_group(rows.layout().rows, kGroupRows, [&](RowGroup group) {
    const Tile means = space[0].first(group.count);
    const Tile variances = space[1].first(group.count);
    const Tile rstds = space[2].first(group.count);
    rows.load(means, operands.mean, group.first);
    rows.load(variances, operands.variance, group.first);
    reciprocal_deviation(rstds, variances, epsilon);
    for (uint64_t i = 0; i < group.count; ++i) {
      const uint64_t row = group.first + i;
      const Tile dy = rows.load(operands.dy, row, g);
      binary(op::kMul, g, dy, widened(operands.gamma, work));
      with_element(op::kSub, n, rows.load(operands.input, row, n), means, i);
      with_element(op::kMul, n, n, rstds, i);
      scaled_sum(averages, kOfG, g, scale, work);
      scaled_sum(averages, kOfN, n, scale, work);
      binary(op::kMul, work, g, n);
      scaled_sum(averages, kOfProduct, work, scale, work);
      with_element(op::kSub, work, n, averages, kOfN);
      with_element(op::kMul, work, work, averages, kOfProduct);
      with_element(op::kSub, g, g, averages, kOfG);
      binary(op::kSub, g, g, work);
      with_element(op::kMul, g, g, rstds, i);
      rows.store(operands.dx, row, g);
      rows.store(operands.normalized, row, n);
    }
  });
}

}  // namespace
}  // namespace ascsim::library::norm

namespace ascsim {

void abi::layer_norm_grad(const NormSetup& setup, const NormTensors& tensors,
                          const TensorRef& normalized, const TensorRef& dy,
                          const LayerNormGradTiling& tiling, AscendC::DataFormat format) {
  using namespace library::norm;
  library::LibraryCall call(op::kLayerNormGrad, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const Layout layout = start_bsh(call, setup, tiling);
  if (format != AscendC::DataFormat::ND)
    call.reject(Kind::kBadParameter, "takes only DataFormat::ND");
  if (layout.empty()) return;
  const DType dtype = setup.dtype;
  const GradOperands operands{
      call.operand("outputPdX", *tensors.output, dtype, layout.count()),
      call.operand("resForGamma", normalized, dtype, layout.count()),
      call.operand("inputDy", dy, dtype, layout.count()),
      call.operand("inputX", *tensors.input, dtype, layout.count()),
      call.operand("inputGamma", *tensors.gamma, dtype, layout.columns),
      per_row_operand(call, "inputMean", tensors.mean, dtype, layout.rows),
      per_row_operand(call, "inputVariance", tensors.spread, dtype, layout.rows)};
  call.require_apart(operands.dx, operands.normalized);
  for (const library::Tile& result : {operands.dx, operands.normalized}) {
    call.require_same_or_apart(result, operands.dy);
    call.require_same_or_apart(result, operands.input);
  }
  Rows rows(call, setup.tmp, kLayerNormGradSpace, layout, dtype);
  layer_norm_grad_rows(rows, operands, setup.epsilon);
  spoil_reused_source(call, setup, "inputX", operands.input, {operands.dx, operands.normalized});
}

void abi::layer_norm_grad_beta(const NormSetup& setup, const TensorRef& gamma_grad,
                               const TensorRef& beta_grad, const TensorRef& normalized,
                               const TensorRef& dy, const LayerNormGradBetaTiling& tiling) {
  using namespace library;
  LibraryCall call(op::kLayerNormGradBeta, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const norm::Layout layout = norm::start_bsh(call, setup, tiling);
  if (layout.empty()) return;
  const Tile out_gamma = call.operand("outputPdGamma", gamma_grad, setup.dtype, layout.stride);
  const Tile out_beta = call.operand("outputPdBeta", beta_grad, setup.dtype, layout.stride);
  const Tile values = call.operand("resForGamma", normalized, setup.dtype, layout.count());
  const Tile gradients = call.operand("inputDy", dy, setup.dtype, layout.count());
  call.require_apart(out_gamma, out_beta);
  norm::Strips strips(call, setup.tmp, norm::kLayerNormGradBetaSpace, layout.stride);
  const Tile space[] = {strips.take_strip(), strips.take_strip(), strips.take_strip(),
                        strips.take_strip()};
  strips.for_each([&](uint64_t first, uint64_t count) {
    const Tile gamma_sums = space[0].first(count);
    const Tile beta_sums = space[1].first(count);
    duplicate(gamma_sums, 0);
    duplicate(beta_sums, 0);
    // The sums of padding stay 0.
    const uint64_t used = std::min(count, layout.columns - std::min(first, layout.columns));
    for (uint64_t row = 0; row < layout.rows; ++row) {
      const uint64_t start = row * layout.stride + first;
      const Tile gradient = norm::widened(gradients.slice(start, used), space[2]);
      binary(op::kAdd, beta_sums.first(used), beta_sums, gradient);
      binary(op::kMulAddDst, gamma_sums.first(used), gradient,
             norm::widened(values.slice(start, used), space[3]));
    }
    convert(out_gamma.slice(first, count), gamma_sums);
    convert(out_beta.slice(first, count), beta_sums);
  });
  norm::spoil_reused_source(call, setup, "inputDy", gradients, {out_gamma, out_beta});
}

}  // namespace ascsim
