// Welford's running mean and variance, one for each column, and their merging into one.
#include "library/norm/norm_contract.h"

namespace ascsim::library::norm {
namespace {

// Manual: WelfordFinalize. Only dav-3510 takes a tail of columns that had no sample.
constexpr Range kEmptyTailRange{
    "tailCountLength", "elements when tailCount is 0", {0, 0}, {0, UINT32_MAX}};

// How many samples each column had.
void fill_weights(const Tile& weights, const Tile& counts,
                  const AscendC::WelfordFinalizePara& para) {
  if (counts.count != 0) return cast(weights, counts, RoundMode::CAST_RINT);
  if (para.tailCountLength == 0) return duplicate(weights, para.rnLength);
  duplicate(weights, para.tailCount);
  duplicate(weights.first(para.headCountLength), para.headCount);
}

}  // namespace
}  // namespace ascsim::library::norm

namespace ascsim {

void abi::welford_update(const WelfordTensors& tensors, DType statistic_dtype,
                         const TensorRef& input, DType dtype, bool reuse_source,
                         AscendC::WelfordUpdateConfig config,
                         const AscendC::WelfordUpdateParam& para) {
  using namespace library;
  LibraryCall call(op::kWelfordUpdate, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  if (statistic_dtype != DType::kFloat) {
    call.reject(Kind::kBadParameter,
                fmt::format("was given U = {}; it takes only float", name_of(statistic_dtype)));
  }
  call.require({"rnLength", "", {1, 1}}, para.rnLength);
  call.require_multiple("abLength", para.abLength, per_block(dtype));
  call.require({"abComputeLength", "elements", {1, para.abLength}}, para.abComputeLength);
  const uint64_t length = config.isInplace ? para.abLength : para.abComputeLength;
  const Tile means = call.operand("outputMean", *tensors.mean, DType::kFloat, length);
  const Tile squares = call.operand("outputVariance", *tensors.variance, DType::kFloat, length);
  const Tile in_means = call.operand("inputMean", *tensors.in_mean, DType::kFloat, length);
  const Tile in_squares =
      call.operand("inputVariance", *tensors.in_variance, DType::kFloat, length);
  const Tile samples = call.operand("inputX", input, dtype, para.abComputeLength);
  // The manual forbids all overlap, yet describes isInplace as the results reusing their inputs.
  // So updating in place is accepted.
  call.require_same_or_apart(means, in_means);
  call.require_same_or_apart(squares, in_squares);
  for (const Tile& other : {squares, in_squares, samples}) call.require_apart(means, other);
  for (const Tile& other : {in_means, samples}) call.require_apart(squares, other);

  norm::Strips strips(call, tensors.tmp, norm::kWelfordUpdateSpace, para.abComputeLength);
  const Tile space[] = {strips.take_strip(), strips.take_strip(), strips.take_strip()};
  if (length != para.abComputeLength) {
    const uint64_t first = round_down(para.abComputeLength, per_block(DType::kFloat));
    copy(means.slice(first, length - first), in_means.slice(first, length - first));
    copy(squares.slice(first, length - first), in_squares.slice(first, length - first));
  }
  strips.for_each([&](uint64_t first, uint64_t count) {
    const Tile x = norm::widened(samples.slice(first, count), space[0]);
    const Tile before = space[1].first(count);
    const Tile step = space[2].first(count);
    const Tile mean = means.slice(first, count);
    binary(op::kSub, before, x, in_means.slice(first, count));
    with_scalar(op::kMuls, step, before, para.nRec);
    binary(op::kAdd, mean, in_means.slice(first, count), step);
    binary(op::kSub, step, x, mean);
    binary(op::kMul, step, step, before);
    binary(op::kAdd, squares.slice(first, count), in_squares.slice(first, count), step);
  });
  if (reuse_source) call.clobber("inputX", samples);
}

void abi::welford_finalize(const WelfordTensors& tensors, const TensorRef* counts,
                           AscendC::WelfordFinalizeConfig config,
                           const AscendC::WelfordFinalizePara& para) {
  using namespace library;
  LibraryCall call(config.isCorrection ? op::kWelfordFinalizeCorrected : op::kWelfordFinalize,
                   ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const uint64_t length = para.abLength;
  call.require({"abLength", "elements", {1, UINT32_MAX}}, para.abLength);
  call.require_multiple("abLength", length, per_block(DType::kFloat));
  if (counts == nullptr) {
    call.require({"headCountLength + tailCountLength", "elements", {para.abLength, para.abLength}},
                 int64_t{para.headCountLength} + para.tailCountLength);
    if (para.tailCount == 0) call.require(norm::kEmptyTailRange, para.tailCountLength);
  }
  const Tile out_mean = call.operand("outputMean", *tensors.mean, DType::kFloat, 1);
  const Tile out_variance = call.operand("outputVariance", *tensors.variance, DType::kFloat, 1);
  const Tile means = call.operand("inputMean", *tensors.in_mean, DType::kFloat, length);
  const Tile squares = call.operand("inputVariance", *tensors.in_variance, DType::kFloat, length);
  const Tile given_counts =
      counts != nullptr ? call.operand("counts", *counts, DType::kInt32, length) : Tile{};
  call.require_apart(out_mean, out_variance);
  for (const Tile& source : {means, squares, given_counts}) {
    call.require_apart(out_mean, source);
    call.require_apart(out_variance, source);
  }

  norm::Rows rows(call, tensors.tmp, norm::kWelfordFinalizeSpace, {1, length, length},
                  DType::kFloat);
  const Tile weights = rows.take_row();
  const Tile work = rows.take_row();
  norm::fill_weights(weights, given_counts, para);
  if (counts == nullptr && para.tailCountLength == 0) {
    norm::scaled_sum(out_mean, 0, means, para.abRec, work);
  } else {
    binary(op::kMul, work, means, weights);
    norm::scaled_sum(out_mean, 0, work, para.rRec, work);
  }
  norm::with_element(op::kSub, work, means, out_mean, 0);
  binary(op::kMul, work, work, work);
  binary(op::kMul, work, work, weights);
  binary(op::kAdd, work, work, squares);
  norm::scaled_sum(out_variance, 0, work, config.isCorrection ? para.rRecWithCorrection : para.rRec,
                   work);
}

}  // namespace ascsim
