// The normalisations that subtract a mean, and RmsNorm.
#include "library/norm/norm_contract.h"

namespace ascsim::library::norm {
namespace {

// `gamma` and `beta` are empty if they are left out. `sublayer` is DeepNorm's second input.
struct NormOperands {
  Tile output, input, gamma, beta;
  PerRow mean, spread;
  Tile sublayer = {};
  float alpha = 1;
};

struct NormNames {
  const char *output, *mean, *spread, *input, *gamma, *beta;
};

constexpr NormNames kVarianceNames{"output", "outputMean", "outputVariance",
                                   "inputX", "gamma",      "beta"};
constexpr NormNames kRstdNames{"output", "outputMean", "outputRstd", "inputX", "gamma", "beta"};
constexpr NormNames kDeepNames{"dstLocal", "meanLocal",  "rstdLocal",
                               "srcLocal", "gammaLocal", "betaLocal"};

struct NormShape {
  DType dtype, statistic_dtype, gamma_dtype;
  uint64_t count, statistic_count, gamma_count;
};

NormShape uniform_shape(DType dtype, const Layout& layout) {
  return {dtype, dtype, dtype, layout.count(), layout.rows, layout.columns};
}

NormOperands norm_operands(LibraryCall& call, const NormNames& names, const NormTensors& tensors,
                           const NormShape& shape) {
  const auto optional = [&](const char* name, const TensorRef* tensor) {
    return tensor != nullptr ? call.operand(name, *tensor, shape.gamma_dtype, shape.gamma_count)
                             : Tile{};
  };
  const auto statistic = [&](const char* name, const TensorRef* tensor) {
    return per_row_operand(call, name, tensor, shape.statistic_dtype, shape.statistic_count);
  };
  const NormOperands operands{call.operand(names.output, *tensors.output, shape.dtype, shape.count),
                              call.operand(names.input, *tensors.input, shape.dtype, shape.count),
                              optional(names.gamma, tensors.gamma),
                              optional(names.beta, tensors.beta),
                              statistic(names.mean, tensors.mean),
                              statistic(names.spread, tensors.spread)};
  for (const Tile& other :
       {operands.gamma, operands.beta, operands.mean.tile, operands.spread.tile})
    call.require_apart(operands.output, other);
  call.require_apart(operands.mean.tile, operands.spread.tile);
  call.require_apart(operands.mean.tile, operands.input);
  call.require_apart(operands.spread.tile, operands.input);
  return operands;
}

// What the [A, R] form of LayerNorm has in common with Normalize.
template <typename Config, typename Para>
Layout start_ar(LibraryCall& call, DType dtype, DType gamma_dtype, const Config& config,
                const Para& para) {
  call.set_dtype(dtype);
  if (gamma_dtype != dtype && gamma_dtype != DType::kFloat) {
    call.reject(
        Kind::kBadParameter,
        fmt::format("was given a gamma of {} for an input of {}; use float or the input's type",
                    name_of(gamma_dtype), name_of(dtype)));
  }
  if (config.isOnlyOutput) call.reject(Kind::kBadParameter, "takes only isOnlyOutput = false");
  const Layout layout{para.aLength, para.rLength, para.rLengthWithPadding};
  if (layout.stride == 0) call.require({"rLength", "elements", {0, 0}}, para.rLength);
  check_layout(call, layout, dtype, "rLengthWithPadding", "rLength");
  return layout;
}

template <typename Config>
NormOperands ar_operands(LibraryCall& call, const NormNames& names, NormTensors tensors,
                         DType dtype, DType gamma_dtype, const Config& config,
                         const Layout& layout) {
  if (config.isNoGamma) tensors.gamma = nullptr;
  if (config.isNoBeta) tensors.beta = nullptr;
  const NormOperands operands = norm_operands(
      call, names, tensors,
      {dtype, DType::kFloat, gamma_dtype, layout.count(), layout.rows, layout.columns});
  call.require_apart(operands.output, operands.input);
  return operands;
}

// Two rows of floats: the input if it has to be staged, and one for anything else.
struct RowPair {
  Tile staging, work;
};

Tile load_input(const Rows& rows, const NormOperands& operands, uint64_t row, const RowPair& pair) {
  const Tile x = rows.load(operands.input, row, pair.staging);
  if (operands.sublayer.count == 0) return x;
  with_scalar(op::kMuls, pair.staging, x, operands.alpha);
  binary(op::kAdd, pair.staging, pair.staging, rows.load(operands.sublayer, row, pair.work));
  return pair.staging;
}

void normalize_group(const Rows& rows, const NormOperands& operands, RowGroup group,
                     const Tile& means, const Tile& rstds, const RowPair& pair) {
  for (uint64_t i = 0; i < group.count; ++i) {
    const uint64_t row = group.first + i;
    const Tile y = rows.target(operands.output, row, pair.staging);
    with_element(op::kSub, y, load_input(rows, operands, row, pair), means, i);
    with_element(op::kMul, y, y, rstds, i);
    if (operands.gamma.count != 0) binary(op::kMul, y, y, widened(operands.gamma, pair.work));
    if (operands.beta.count != 0) binary(op::kAdd, y, y, widened(operands.beta, pair.work));
    rows.store(operands.output, row, y);
  }
}

// Manual: NormalizeConfig. With aLength = 1, dav-3510 takes statistics that start no block.
constexpr uint32_t kLoneStatisticAlignment[kArchCount] = {kBlockBytes, sizeof(float)};

void move_statistics(const Tile& dst, const Tile& src) {
  if (dst.count == 1) return move_element(dst, src);
  copy(dst, src);
}

void layer_norm_rows(Rows& rows, const NormOperands& operands, float epsilon, bool gives_rstd) {
  const RowPair pair{operands.sublayer.count != 0 ? rows.take_row() : rows.take_staging(),
                     rows.take_row()};
  const Tile space[] = {rows.take_statistics(), rows.take_statistics(), rows.take_statistics()};
  const double scale = 1.0 / static_cast<double>(rows.layout().columns);
  for_each_group(rows.layout().rows, kGroupRows, [&](RowGroup group) {
    const Tile means = space[0].first(group.count);
    const Tile variances = space[1].first(group.count);
    const Tile rstds = space[2].first(group.count);
    for (uint64_t i = 0; i < group.count; ++i) {
      const Tile x = load_input(rows, operands, group.first + i, pair);
      scaled_sum(means, i, x, scale, pair.work);
      with_element(op::kSub, pair.work, x, means, i);
      binary(op::kMul, pair.work, pair.work, pair.work);
      scaled_sum(variances, i, pair.work, scale, pair.work);
    }
    rows.store(operands.mean, group.first, means);
    if (!gives_rstd) rows.store(operands.spread, group.first, variances);
    reciprocal_deviation(rstds, variances, epsilon);
    if (gives_rstd) rows.store(operands.spread, group.first, rstds);
    normalize_group(rows, operands, group, means, rstds, pair);
  });
}

// A row is one channel, and the statistics are those of each `channels_per_group` rows.
void group_norm_rows(Rows& rows, const NormOperands& operands, uint64_t channels_per_group,
                     float epsilon) {
  const Tile staging = rows.take_row();
  const Tile totals = rows.take_row();
  const Tile space[] = {rows.take_statistics(), rows.take_statistics(), rows.take_statistics()};
  const Tile factor = rows.take_statistics();
  const double scale = 1.0 / static_cast<double>(channels_per_group * rows.layout().columns);
  for_each_group(operands.mean.tile.count, kGroupRows, [&](RowGroup groups) {
    const Tile means = space[0].first(groups.count);
    const Tile variances = space[1].first(groups.count);
    const Tile rstds = space[2].first(groups.count);
    const auto for_each_channel = [&](uint64_t i, const auto& visit) {
      const uint64_t first = (groups.first + i) * channels_per_group;
      for (uint64_t row = first; row < first + channels_per_group; ++row)
        visit(row, rows.load(operands.input, row, staging));
    };
    for (uint64_t i = 0; i < groups.count; ++i) {
      duplicate(totals, 0);
      for_each_channel(i, [&](uint64_t, const Tile& x) { binary(op::kAdd, totals, totals, x); });
      scaled_sum(means, i, totals, scale, totals);
      duplicate(totals, 0);
      for_each_channel(i, [&](uint64_t, const Tile& x) {
        with_element(op::kSub, staging, x, means, i);
        binary(op::kMulAddDst, totals, staging, staging);
      });
      scaled_sum(variances, i, totals, scale, totals);
    }
    rows.store(operands.mean, groups.first, means);
    rows.store(operands.spread, groups.first, variances);
    reciprocal_deviation(rstds, variances, epsilon);
    for (uint64_t i = 0; i < groups.count; ++i) {
      for_each_channel(i, [&](uint64_t row, const Tile& x) {
        const uint64_t channel = row % operands.gamma.count;
        const Tile y = rows.target(operands.output, row, staging);
        with_element(op::kSub, y, x, means, i);
        with_element(op::kMul, y, y, rstds, i);
        with_element(op::kMul, y, y, widened_element(operands.gamma, channel, factor), 0);
        with_element(op::kAdd, y, y, widened_element(operands.beta, channel, factor), 0);
        rows.store(operands.output, row, y);
      });
    }
  });
}

// BatchNorm: the statistics are those of columns, and gamma and beta have a value for each row.
void batch_norm_strips(Strips& strips, const NormOperands& operands, const Layout& layout,
                       float epsilon) {
  const Tile space[] = {strips.take_strip(), strips.take_strip(), strips.take_strip()};
  const double scale = 1.0 / static_cast<double>(layout.rows);
  strips.for_each([&](uint64_t first, uint64_t count) {
    const Tile means = space[0].first(count);
    const Tile spreads = space[1].first(count);
    const Tile work = space[2].first(count);
    const auto input = [&](uint64_t row) {
      return widened(operands.input.slice(row * layout.stride + first, count), work);
    };
    duplicate(means, 0);
    for (uint64_t row = 0; row < layout.rows; ++row)
      with_scalar(op::kAxpy, means, input(row), scale);
    duplicate(spreads, 0);
    for (uint64_t row = 0; row < layout.rows; ++row) {
      binary(op::kSub, work, input(row), means);
      binary(op::kMul, work, work, work);
      with_scalar(op::kAxpy, spreads, work, scale);
    }
    convert(operands.mean.tile.slice(first, count), means);
    convert(operands.spread.tile.slice(first, count), spreads);
    with_scalar(op::kAdds, spreads, spreads, epsilon);
    unary(op::kSqrt, spreads, spreads);
    for (uint64_t row = 0; row < layout.rows; ++row) {
      binary(op::kSub, work, input(row), means);
      binary(op::kDiv, work, work, spreads);
      with_element(op::kMul, work, work, widened_element(operands.gamma, row, strips.statistics()),
                   0);
      with_element(op::kAdd, work, work, widened_element(operands.beta, row, strips.statistics()),
                   0);
      convert(operands.output.slice(row * layout.stride + first, count), work);
    }
  });
}

}  // namespace
}  // namespace ascsim::library::norm

namespace ascsim {

void abi::layer_norm(const NormSetup& setup, const NormTensors& tensors,
                     const LayerNormTiling& tiling) {
  using namespace library::norm;
  library::LibraryCall call(op::kLayerNorm, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const Layout layout = start_bsh(call, setup, tiling);
  if (layout.empty()) return;
  const NormOperands operands =
      norm_operands(call, kVarianceNames, tensors, uniform_shape(setup.dtype, layout));
  call.require_same_or_apart(operands.output, operands.input);
  Rows rows(call, setup.tmp, kLayerNormSpace, layout, setup.dtype);
  layer_norm_rows(rows, operands, setup.epsilon, false);
  spoil_reused_source(call, setup, "inputX", operands.input, {operands.output});
}

void abi::layer_norm_rstd(const NormSetup& setup, const NormTensors& tensors, DType gamma_dtype,
                          const AscendC::LayerNormConfig& config,
                          const AscendC::LayerNormPara& para) {
  using namespace library::norm;
  library::LibraryCall call(config.isOutputRstd ? op::kLayerNormRstd : op::kLayerNormVariance,
                            ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const Layout layout = start_ar(call, setup.dtype, gamma_dtype, config, para);
  if (layout.empty()) return;
  const NormOperands operands =
      ar_operands(call, kRstdNames, tensors, setup.dtype, gamma_dtype, config, layout);
  Rows rows(call, setup.tmp, kLayerNormSpace, layout, setup.dtype);
  layer_norm_rows(rows, operands, setup.epsilon, config.isOutputRstd);
}

void abi::normalize(const NormSetup& setup, const NormTensors& tensors, const TensorRef& rstd,
                    DType gamma_dtype, const AscendC::NormalizeConfig& config,
                    const AscendC::NormalizePara& para) {
  using namespace library::norm;
  library::LibraryCall call(op::kNormalize, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const Layout layout = start_ar(call, setup.dtype, gamma_dtype, config, para);
  if (config.reducePattern != AscendC::ReducePattern::AR)
    call.reject(Kind::kBadParameter, "takes only ReducePattern::AR");
  if (config.aLength != -1 && int64_t{config.aLength} != para.aLength) {
    call.reject(Kind::kBadParameter,
                fmt::format("was given aLength = {} in its config and {} in para; make them agree, "
                            "or use -1 in the config",
                            config.aLength, para.aLength));
  }
  if (layout.empty()) return;
  const uint32_t alignment_bytes =
      config.aLength == 1 ? kLoneStatisticAlignment[static_cast<size_t>(call.arch())] : kBlockBytes;
  const auto statistic = [&](const char* name, const TensorRef& tensor) {
    return call.operand(name, tensor, DType::kFloat, layout.rows, alignment_bytes);
  };
  const library::Tile means = statistic("inputMean", *tensors.mean);
  const library::Tile in_variances = statistic("inputVariance", *tensors.spread);
  const library::Tile out_rstds = statistic("outputRstd", rstd);
  const NormOperands operands =
      ar_operands(call, kRstdNames,
                  {tensors.output, nullptr, nullptr, tensors.input, tensors.gamma, tensors.beta},
                  setup.dtype, gamma_dtype, config, layout);
  Rows rows(call, setup.tmp, kNormalizeSpace, layout, setup.dtype);
  const RowPair pair{rows.take_staging(), rows.take_staging()};
  const library::Tile space[] = {rows.take_statistics(), rows.take_statistics()};
  for_each_group(layout.rows, kGroupRows, [&](RowGroup group) {
    const library::Tile variances = space[0].first(group.count);
    const library::Tile rstds = space[1].first(group.count);
    move_statistics(variances, in_variances.slice(group.first, group.count));
    reciprocal_deviation(rstds, variances, setup.epsilon);
    normalize_group(rows, operands, group, means.slice(group.first, group.count), rstds, pair);
    move_statistics(out_rstds.slice(group.first, group.count), rstds);
  });
}

void abi::deep_norm(const NormSetup& setup, const NormTensors& tensors, const TensorRef& sublayer,
                    float alpha, const DeepNormTiling& tiling) {
  using namespace library::norm;
  library::LibraryCall call(op::kDeepNorm, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const Layout layout = start_bsh(call, setup, tiling);
  if (layout.empty()) return;
  call.require({"originalHLength", "elements", {1, kDeepNormColumns}},
               static_cast<int64_t>(layout.columns));
  NormOperands operands =
      norm_operands(call, kDeepNames, tensors, uniform_shape(setup.dtype, layout));
  operands.sublayer = call.operand("gxLocal", sublayer, setup.dtype, layout.count());
  operands.alpha = alpha;
  setup.reuse_source ? call.require_same_or_apart(operands.output, operands.input)
                     : call.require_apart(operands.output, operands.input);
  call.require_same_or_apart(operands.output, operands.sublayer);
  Rows rows(call, setup.tmp, kDeepNormSpace, layout, setup.dtype);
  // Despite its name, rstdLocal holds the variance in the manual's own example.
  layer_norm_rows(rows, operands, setup.epsilon, false);
  spoil_reused_source(call, setup, "srcLocal", operands.input, {operands.output});
}

void abi::rms_norm(const NormSetup& setup, const TensorRef& dst, const TensorRef& src,
                   const TensorRef& gamma, const RmsNormTiling& tiling) {
  using namespace library;
  LibraryCall call(op::kRmsNorm, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const norm::Layout layout = norm::start_bsh(call, setup, tiling);
  if (layout.empty()) return;
  const Tile output = call.operand("dstLocal", dst, setup.dtype, layout.count());
  const Tile input = call.operand("srcLocal", src, setup.dtype, layout.count());
  const Tile factors = call.operand("gammaLocal", gamma, setup.dtype, layout.columns);
  call.require_same_or_apart(output, input);
  call.require_apart(output, factors);
  norm::Rows rows(call, setup.tmp, norm::kRmsNormSpace, layout, setup.dtype);
  const Tile staging = rows.take_staging();
  const Tile work = rows.take_row();
  const Tile root = rows.spare();
  for (uint64_t row = 0; row < layout.rows; ++row) {
    const Tile x = rows.load(input, row, staging);
    const Tile y = rows.target(output, row, staging);
    binary(op::kMul, work, x, x);
    norm::scaled_sum(root, 0, work, 1.0 / static_cast<double>(layout.columns), work);
    with_scalar(op::kAdds, root, root, setup.epsilon);
    unary(op::kSqrt, root, root);
    norm::with_element(op::kDiv, y, x, root, 0);
    binary(op::kMul, y, y, norm::widened(factors, work));
    rows.store(output, row, y);
  }
}

void abi::batch_norm(const NormSetup& setup, const NormTensors& tensors,
                     const BatchNormTiling& tiling) {
  using namespace library::norm;
  library::LibraryCall call(op::kBatchNorm, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(setup.dtype);
  const Layout layout{tiling.originalBLength, tiling.meanVarSize, tiling.meanVarSize};
  if (layout.empty()) reject_empty_tiling(call);
  check_layout(call, layout, setup.dtype, "S * H", "S * H");
  if (setup.basic_block) check_basic_block(call, layout);
  const NormOperands operands = norm_operands(
      call, kVarianceNames, tensors,
      {setup.dtype, setup.dtype, setup.dtype, layout.count(), layout.columns, layout.rows});
  call.require_same_or_apart(operands.output, operands.input);
  Strips strips(call, setup.tmp, kBatchNormSpace, layout.columns);
  batch_norm_strips(strips, operands, layout, setup.epsilon);
}

void abi::group_norm(const NormSetup& setup, const NormTensors& tensors,
                     const GroupNormTiling& tiling) {
  using namespace library::norm;
  library::LibraryCall call(op::kGroupNorm, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(setup.dtype);
  // The manual is silent on ragged channels. Its tiling has an hwAlignSize, so we pad each one.
  const Layout layout{uint64_t{tiling.n} * tiling.c, tiling.hw,
                      library::round_up(tiling.hw, library::per_block(setup.dtype))};
  if (layout.empty()) reject_empty_tiling(call);
  check_layout(call, layout, setup.dtype, "H * W", "H * W");
  call.require({"groupNum", "groups", {1, tiling.c}}, tiling.g);
  call.require_multiple("C", tiling.c, tiling.g);
  const NormOperands operands =
      norm_operands(call, kVarianceNames, tensors,
                    {setup.dtype, setup.dtype, setup.dtype, layout.count(),
                     uint64_t{tiling.n} * tiling.g, tiling.c});
  call.require_same_or_apart(operands.output, operands.input);
  Rows rows(call, setup.tmp, kGroupNormSpace, layout, setup.dtype);
  group_norm_rows(rows, operands, tiling.c / tiling.g, setup.epsilon);
  spoil_reused_source(call, setup, "inputX", operands.input, {operands.output});
}

}  // namespace ascsim
