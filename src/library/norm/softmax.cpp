// The softmax family. Each follows the formula of its page in the manual, in float.
#include "ascsim/abi/softmax.h"

#include <fmt/core.h>

#include <numbers>

#include "library/norm/rows.h"

namespace ascsim::library::norm {
namespace {

using AscendC::SoftmaxMode;

// Kernels often pass a tiling that is zeroed or meant for another shape, so it is the last resort.
Layout find_softmax_layout(const LibraryCall& call, const SoftmaxSetup& setup) {
  const auto& [rows, stride, original_rows, columns] = setup.shape;
  if (rows != 0 || stride != 0) return {rows, columns, stride, setup.nz};
  const AscendC::SoftmaxConfig& config = setup.config;
  if (config.oriSrcM != 0 && config.oriSrcK != 0) {
    const uint64_t unit = setup.nz ? kFractalColumns : per_block(setup.dtype);
    return {config.oriSrcM, config.oriSrcK, round_up(config.oriSrcK, unit), setup.nz};
  }
  if (const Layout kept = layout_of_shape(setup.source_shape, setup.nz); !kept.empty()) return kept;
  if (setup.tiling_columns == 0) {
    call.reject(Kind::kBadParameter,
                "was given no shape; pass a SoftMaxShapeInfo, or call SetShapeInfo on the source");
  }
  return {setup.tiling_rows, setup.tiling_columns, setup.tiling_columns, setup.nz};
}

// Checks what every call of the family has in common.
Layout start_softmax(LibraryCall& call, const SoftmaxSetup& setup) {
  call.set_dtype(setup.dtype);
  const Layout layout = find_softmax_layout(call, setup);
  if (layout.empty()) return layout;
  check_layout(call, layout, setup.dtype, "srcK", "oriSrcK");
  call.require({"oriSrcM", "rows", {0, static_cast<int64_t>(layout.rows)}}, setup.shape.oriSrcM);
  const AscendC::SoftmaxConfig& config = setup.config;
  if (config.oriSrcM == 0 || config.oriSrcK == 0) {
    if (setup.basic_block) check_basic_block(call, layout, per_repeat(setup.dtype));
  } else if (config.oriSrcK != layout.columns) {
    call.report(Kind::kBadParameter, Severity::kWarning, [&] {
      return fmt::format(
          "was given oriSrcK = {} in its config and {} in its shape; the chip may use either, so "
          "make them agree",
          config.oriSrcK, layout.columns);
    });
  }
  return layout;
}

// y = exp(x - maxima[index]), and its sum goes to sums[index].
void exponentiate(const Tile& y, const Tile& x, const Tile& maxima, const Tile& sums,
                  uint64_t index) {
  with_element(op::kSub, y, x, maxima, index);
  unary(op::kExp, y, y);
  reduce_row(Reduction::kSum, sums, index, y);
}

struct SoftmaxOperands {
  Tile dst, src;
  PerRow sum, max;
};

void softmax_rows(Rows& rows, const SoftmaxOperands& operands, bool logarithm) {
  const Tile staging = rows.take_staging();
  const Tile inverse = rows.spare();
  // Statistics that are not stored share one block, as the checker pays for each that is part full.
  const bool stored = operands.sum.given();
  const Tile maxima = stored ? rows.take_statistics() : inverse.slice(1, 1);
  const Tile sums = stored ? rows.take_statistics() : inverse.slice(2, 1);
  for_each_group(rows.layout().rows, stored ? kGroupRows : 1, [&](RowGroup group) {
    for (uint64_t i = 0; i < group.count; ++i) {
      const Tile x = rows.load(operands.src, group.first + i, staging);
      const Tile y = rows.target(operands.dst, group.first + i, staging);
      reduce_row(Reduction::kMax, maxima, i, x);
      exponentiate(y, x, maxima, sums, i);
      // The sum is at least 1, so its reciprocal is safe, and multiplying by that is much faster.
      invert_element(inverse, sums, i);
      with_element(op::kMul, y, y, inverse, 0);
      if (logarithm) {
        unary(op::kLn, y, y);
        with_scalar(op::kMuls, y, y, std::numbers::log10e);  // the manual's base is 10
      }
      rows.store(operands.dst, group.first + i, y);
    }
    if (!stored) return;
    rows.store(operands.max, group.first, maxima.first(group.count));
    rows.store(operands.sum, group.first, sums.first(group.count));
  });
}

void simple_softmax_rows(Rows& rows, const SoftmaxOperands& operands) {
  const Tile staging = rows.take_staging();
  const Tile maxima = rows.take_statistics();
  const Tile sums = rows.take_statistics();
  for_each_group(rows.layout().rows, kGroupRows, [&](RowGroup group) {
    rows.load(maxima.first(group.count), operands.max, group.first);
    rows.load(sums.first(group.count), operands.sum, group.first);
    for (uint64_t i = 0; i < group.count; ++i) {
      const Tile y = rows.target(operands.dst, group.first + i, staging);
      with_element(op::kSub, y, rows.load(operands.src, group.first + i, staging), maxima, i);
      unary(op::kExp, y, y);
      with_element(op::kDiv, y, y, sums, i);
      rows.store(operands.dst, group.first + i, y);
    }
  });
}

// The last three are given only for an update.
struct FlashOperands : SoftmaxOperands {
  PerRow exp_max, in_sum, in_max;
};

FlashOperands flash_operands(LibraryCall& call, const SoftmaxSetup& setup, const Layout& layout,
                             const FlashTensors& tensors, bool update) {
  const bool in_blocks = setup.config.mode == SoftmaxMode::SOFTMAX_NORMAL;
  const bool first_version = call.instruction.op == op::kSoftmaxFlash;
  const auto statistic = [&](const char* name, const TensorRef* tensor, DType dtype) {
    return per_row_operand(call, name, tensor, dtype, layout.rows, in_blocks);
  };
  FlashOperands operands;
  operands.dst = call.operand("dstTensor", *tensors.dst, setup.dtype, layout.count());
  operands.src = call.operand("srcTensor", *tensors.src, setup.dtype, layout.count());
  operands.sum =
      statistic(first_version ? "sumTensor" : "expSumTensor", tensors.sum, setup.statistic_dtype);
  operands.max = statistic("maxTensor", tensors.max, setup.statistic_dtype);
  call.require_same_or_apart(operands.dst, operands.src);
  call.require_apart(operands.sum.tile, operands.max.tile);
  if (!update) return operands;
  operands.exp_max = statistic("expMaxTensor", tensors.exp_max, setup.dtype);
  operands.in_sum = statistic(first_version ? "inSumTensor" : "inExpSumTensor", tensors.in_sum,
                              setup.statistic_dtype);
  operands.in_max = statistic("inMaxTensor", tensors.in_max, setup.statistic_dtype);
  call.require_same_or_apart(operands.sum.tile, operands.in_sum.tile);
  call.require_same_or_apart(operands.max.tile, operands.in_max.tile);
  return operands;
}

// Carries the sum of the earlier pieces over to the new maximum. `decay` comes in as the old
// maximum and leaves as exp(old - new).
void carry_sum(const Rows& rows, const FlashOperands& operands, uint64_t first_row,
               const Tile& maxima, const Tile& decay, const Tile& carried) {
  binary(op::kMax, maxima, maxima, decay);
  binary(op::kSub, decay, decay, maxima);
  unary(op::kExp, decay, decay);
  rows.load(carried, operands.in_sum, first_row);
  binary(op::kMul, carried, carried, decay);
}

// SoftmaxFlash divides a row by its updated sum, so it finishes each row before the next.
void flash_rows(Rows& rows, const FlashOperands& operands, const PerRow& piece_max, bool divides) {
  const bool update = operands.in_max.given();
  const Tile staging = rows.take_staging();
  const Tile space[] = {rows.take_statistics(), rows.take_statistics(), rows.take_statistics(),
                        rows.take_statistics()};
  for_each_group(rows.layout().rows, divides ? 1 : kGroupRows, [&](RowGroup group) {
    const Tile maxima = space[0].first(group.count);
    const Tile sums = space[1].first(group.count);
    const Tile decay = space[2].first(group.count);
    const Tile carried = space[3].first(group.count);
    for (uint64_t i = 0; i < group.count; ++i)
      reduce_row(Reduction::kMax, maxima, i, rows.load(operands.src, group.first + i, staging));
    if (update) {
      rows.load(decay, operands.in_max, group.first);
      rows.store(piece_max, group.first, maxima);
      carry_sum(rows, operands, group.first, maxima, decay, carried);
    }
    for (uint64_t i = 0; i < group.count; ++i) {
      const Tile y = rows.target(operands.dst, group.first + i, staging);
      exponentiate(y, rows.load(operands.src, group.first + i, staging), maxima, sums, i);
      if (!divides) rows.store(operands.dst, group.first + i, y);
    }
    if (update) binary(op::kAdd, sums, sums, carried);
    if (divides) {
      const Tile y = rows.target(operands.dst, group.first, staging);
      with_element(op::kDiv, y, y, sums, 0);
      rows.store(operands.dst, group.first, y);
      if (update) binary(op::kDiv, decay, carried, sums);
    }
    rows.store(operands.exp_max, group.first, decay);
    rows.store(operands.max, group.first, maxima);
    rows.store(operands.sum, group.first, sums);
  });
}

constexpr uint64_t kSegments = 8;
constexpr uint64_t kRepeatFloats = per_repeat(DType::kFloat);

void sum_blocks(const Tile& sums, const Tile& values) {
  const GroupReduction reduction{.api = "ReduceDataBlock",
                                 .op = op::kReduceBlocks,
                                 .reduction = Reduction::kSum,
                                 .layout = ExtremeLayout::kValue,
                                 .dst_dtype = DType::kFloat,
                                 .src_dtype = DType::kFloat,
                                 .dst_repeat_stride = 1,
                                 .src_block_stride = 1,
                                 .src_repeat_stride = kRepeatBytes / kBlockBytes};
  abi::reduce_groups(reduction, sums.ref, values.ref,
                     by_mask(kRepeatFloats, static_cast<int32_t>(values.count / kRepeatFloats)));
}

// Moves each eighth of the row by its own mean's distance from the row's, times `gain`, and leaves
// the row's mean in `mean`. Past 512 columns, the manual's sums are not those of the eighths.
void shift_segments(const Tile& x, const Tile& mean, const Tile& partial, const Tile& shifts,
                    float gain) {
  const uint64_t length = x.count / kSegments;
  sum_blocks(partial, x.first(kSegments * kRepeatFloats));
  for (uint64_t first = kSegments * kRepeatFloats; first < x.count; first += kRepeatFloats)
    binary(op::kAdd, partial, partial, x.slice(first, kRepeatFloats));
  sum_blocks(shifts, partial);
  with_scalar(op::kMuls, shifts, shifts, 1.0 / static_cast<double>(length));
  reduce_row(Reduction::kSum, mean, 0, shifts);
  with_scalar(op::kMuls, mean, mean, 1.0 / kSegments);
  with_element(op::kSub, shifts, shifts, mean, 0);
  with_scalar(op::kMuls, shifts, shifts, gain);
  for (uint64_t i = 0; i < kSegments; ++i) {
    const Tile segment = x.slice(i * length, length);
    with_element(op::kAdd, segment, segment, shifts, i);
  }
}

void shifted_flash_rows(Rows& rows, const FlashOperands& operands, const PerRow& means,
                        const PerRow& in_means, const AscendC::SoftMaxParams& params) {
  const float gain = params.alpha / (1 - params.alpha);
  const Tile staging = rows.take_staging();
  const Tile partial = rows.take_statistics(kRepeatFloats);
  const Tile shifts = rows.take_statistics(kSegments);
  const auto take = [&] { return rows.take_statistics(1); };
  const Tile piece_mean = take(), mean = take(), old_shift = take(), shift = take();
  const Tile max = take(), sum = take(), decay = take(), carried = take();
  for (uint64_t row = 0; row < rows.layout().rows; ++row) {
    const Tile x = rows.load(operands.src, row, staging);
    shift_segments(x, piece_mean, partial, shifts, gain);
    reduce_row(Reduction::kMax, max, 0, x);
    if (in_means.given()) {
      rows.load(old_shift, in_means, row);
      with_scalar(op::kMuls, mean, old_shift, params.loopCnt - 1);
      binary(op::kAdd, mean, mean, piece_mean);
      with_scalar(op::kMuls, mean, mean, 1.0 / params.loopCnt);
      binary(op::kSub, shift, piece_mean, mean);
      with_scalar(op::kMuls, shift, shift, gain);
      binary(op::kSub, old_shift, old_shift, mean);
      with_scalar(op::kMuls, old_shift, old_shift, gain);
      binary(op::kAdd, max, max, shift);
      rows.load(decay, operands.in_max, row);
      binary(op::kAdd, decay, decay, old_shift);
      carry_sum(rows, operands, row, max, decay, carried);
      binary(op::kSub, shift, max, shift);
      exponentiate(x, x, shift, sum, 0);
      binary(op::kAdd, sum, sum, carried);
    } else {
      exponentiate(x, x, max, sum, 0);
    }
    rows.store(operands.dst, row, x);
    rows.store(operands.exp_max, row, decay);
    rows.store(means, row, in_means.given() ? mean : piece_mean);
    rows.store(operands.max, row, max);
    rows.store(operands.sum, row, sum);
  }
}

// With `front` given, only the sums of grad * src are wanted.
void softmax_grad_rows(Rows& rows, const Tile& dst, const PerRow& front, const Tile& grad,
                       const Tile& src) {
  const Tile work = rows.take_row();
  const Tile staging = rows.take_staging();
  const Tile sums = rows.take_statistics();
  for_each_group(rows.layout().rows, kGroupRows, [&](RowGroup group) {
    for (uint64_t i = 0; i < group.count; ++i) {
      const uint64_t row = group.first + i;
      const Tile x = rows.load(src, row, staging);
      binary(op::kMul, work, rows.load(grad, row, work), x);
      reduce_row(Reduction::kSum, sums, i, work);
      if (front.given()) continue;
      with_element(op::kSub, work, rows.load(grad, row, work), sums, i);
      const Tile y = rows.target(dst, row, work);
      binary(op::kMul, y, work, x);
      rows.store(dst, row, y);
    }
    rows.store(front, group.first, sums.first(group.count));
  });
}

}  // namespace
}  // namespace ascsim::library::norm

namespace ascsim {

void abi::softmax(Op op, const SoftmaxSetup& setup, const TensorRef& dst, const TensorRef* sum,
                  const TensorRef* max, const TensorRef& src) {
  using namespace library::norm;
  library::LibraryCall call(op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const Layout layout = start_softmax(call, setup);
  if (layout.empty()) return;
  if (setup.config.mode != AscendC::SoftmaxMode::SOFTMAX_NORMAL) {
    call.report(Kind::kBadParameter, Severity::kWarning, [] {
      return std::string("ignores the mode of its config, which only SoftmaxFlashV2 takes");
    });
  }
  const bool simple = op == op::kSimpleSoftMax;
  const DType statistic_dtype = setup.statistic_dtype;
  const SoftmaxOperands operands{call.operand("dstTensor", dst, setup.dtype, layout.count()),
                                 call.operand("srcTensor", src, setup.dtype, layout.count()),
                                 per_row_operand(call, simple ? "inSumTensor" : "sumTensor", sum,
                                                 statistic_dtype, layout.rows, true),
                                 per_row_operand(call, simple ? "inMaxTensor" : "maxTensor", max,
                                                 statistic_dtype, layout.rows, true)};
  op == op::kLogSoftMax ? call.require_apart(operands.dst, operands.src)
                        : call.require_same_or_apart(operands.dst, operands.src);
  if (!simple) call.require_apart(operands.sum.tile, operands.max.tile);
  Rows rows(call, setup.tmp, kSoftmaxSpace, layout, setup.dtype);
  simple ? simple_softmax_rows(rows, operands)
         : softmax_rows(rows, operands, op == op::kLogSoftMax);
}

bool abi::adjust_softmax(const SoftmaxSetup& setup, const TensorRef& result, const TensorRef& max,
                         bool packed_max, uint32_t from_bits, float to) {
  using namespace library::norm;
  library::LibraryCall call(op::kAdjustSoftMaxRes, ASCSIM_CALL_SITE);
  if (call.skipped()) return false;
  call.set_dtype(setup.statistic_dtype);
  const Layout layout = start_softmax(call, setup);
  if (layout.empty()) return false;
  if (packed_max && layout.nz)
    call.reject(Kind::kBadParameter, "takes only stepSizeMode = 0 with isDataFormatNZ");
  const library::Tile matrix = call.operand("softMaxRes", result, setup.dtype, layout.count());
  // Rows of padding may be unwritten, and must not decide what is returned.
  const uint64_t rows = setup.shape.oriSrcM != 0 ? setup.shape.oriSrcM : layout.rows;
  const PerRow maxima =
      per_row_operand(call, "maxTensor", &max, setup.statistic_dtype, rows, !packed_max);
  const uint64_t step = maxima.tile.count / rows;
  // Our choice: a half is compared with the low 16 bits.
  const uint32_t wanted = setup.statistic_dtype == DType::kHalf ? from_bits & 0xFFFF : from_bits;
  bool found = false;
  for (uint64_t row = 0; row < rows; ++row) {
    if (get_bits(maxima.tile, row * step) != wanted) continue;
    fill_row(layout, matrix, row, to);
    found = true;
  }
  return found;
}

void abi::softmax_flash(Op op, const SoftmaxSetup& setup, const FlashTensors& tensors,
                        const TensorRef* piece_max, bool update) {
  using namespace library::norm;
  library::LibraryCall call(op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const Layout layout = start_softmax(call, setup);
  if (layout.empty()) return;
  const bool packed = setup.config.mode != AscendC::SoftmaxMode::SOFTMAX_NORMAL;
  if (piece_max != nullptr && !packed) {
    call.reject(Kind::kBadParameter,
                "with outReduceMax does nothing in SOFTMAX_NORMAL; set the config's mode to "
                "SOFTMAX_OUTPUT_WITHOUT_BRC");
  }
  if (packed && layout.nz)
    call.reject(Kind::kBadParameter, "takes only SOFTMAX_NORMAL with isDataFormatNZ");
  const FlashOperands operands = flash_operands(call, setup, layout, tensors, update);
  const PerRow piece_maxima =
      per_row_operand(call, "outReduceMax", update ? piece_max : nullptr, setup.dtype, layout.rows);
  Rows rows(call, setup.tmp, kFlashSpace, layout, setup.dtype);
  flash_rows(rows, operands, piece_maxima, op == op::kSoftmaxFlash);
}

void abi::softmax_flash_shifted(const SoftmaxSetup& setup, const FlashTensors& tensors,
                                const TensorRef& mean, const TensorRef& in_mean,
                                const AscendC::SoftMaxParams& params, bool update) {
  using namespace library::norm;
  library::LibraryCall call(op::kSoftmaxFlashV3, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const Layout layout = start_softmax(call, setup);
  if (layout.empty()) return;
  if (setup.statistic_dtype != DType::kFloat) {
    call.reject(Kind::kBadParameter, fmt::format("was given U = {}; it takes only float",
                                                 name_of(setup.statistic_dtype)));
  }
  const auto stride = static_cast<int64_t>(layout.stride);
  call.require({"srcK", "elements", {kSegments * kRepeatFloats, UINT32_MAX}}, stride);
  call.require_multiple("srcK", layout.stride, kRepeatFloats);
  call.require_multiple("srcM", layout.rows, 8);
  call.require({"oriSrcK", "elements", {stride, stride}}, static_cast<int64_t>(layout.columns));
  call.require({"oriSrcM", "rows", {params.srcM, params.srcM}}, params.oriSrcM);
  call.require({"splitMeanCnt", "", {kSegments, kSegments}}, params.splitMeanCnt);
  if (update) call.require({"loopCnt", "", {1, UINT32_MAX}}, params.loopCnt);
  const FlashOperands operands = flash_operands(call, setup, layout, tensors, update);
  const PerRow means = per_row_operand(call, "meanTensor", &mean, DType::kFloat, layout.rows, true);
  const PerRow in_means = per_row_operand(call, "inMeanTensor", update ? &in_mean : nullptr,
                                          DType::kFloat, layout.rows, true);
  call.require_same_or_apart(means.tile, in_means.tile);
  Rows rows(call, setup.tmp, kShiftedFlashSpace, layout, setup.dtype);
  shifted_flash_rows(rows, operands, means, in_means, params);
}

void abi::softmax_grad(Op op, const SoftmaxSetup& setup, const TensorRef& dst,
                       const TensorRef& grad, const TensorRef& src, bool front) {
  using namespace library::norm;
  library::LibraryCall call(op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const Layout layout = start_softmax(call, setup);
  if (layout.empty()) return;
  const library::Tile result =
      call.operand("dstTensor", dst, setup.dtype,
                   front ? layout.rows * library::per_block(setup.dtype) : layout.count());
  const library::Tile gradients = call.operand("gradTensor", grad, setup.dtype, layout.count());
  const library::Tile values = call.operand("srcTensor", src, setup.dtype, layout.count());
  call.require_same_or_apart(result, gradients);
  call.require_same_or_apart(result, values);
  Rows rows(call, setup.tmp, kSoftmaxGradSpace, layout, setup.dtype);
  softmax_grad_rows(rows, result, front ? PerRow{result, true} : PerRow{}, gradients, values);
}

}  // namespace ascsim
