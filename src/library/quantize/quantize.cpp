// AscendQuant and AscendDequant, in the steps and precisions of the manual's diagrams.
#include "ascsim/abi/quantize.h"

#include <fmt/core.h>

#include <cmath>

#include "library/quantize/factors.h"

namespace ascsim::library::quantize {
namespace {

// A cut of a row at such a multiple starts a block in every type of a byte or more.
constexpr uint64_t kColumnUnit = kBlockBytes;

void gather_low_words(const Tile& dst, const Tile& src) {
  constexpr uint8_t kEvenElements = 1;
  abi::gather_by_mask({.dtype = DType::kFloat,
                       .pattern_dtype = DType::kUint32,
                       .fixed_pattern = kEvenElements,
                       .counted = true,
                       .count_elements = static_cast<uint32_t>(2 * src.count),
                       .repeats = 1,
                       .strides = {1, 0}},
                      dst.ref, src.ref, nullptr);
}

void check_half_range(const LibraryCall& call, const char* name, const QuantFactor& factor) {
  constexpr float kLargestHalf = 65504;
  if (factor.tensor != nullptr || !(std::abs(factor.scalar) > kLargestHalf)) return;
  call.report(Kind::kBadParameter, Severity::kError, [&] {
    return fmt::format("was given {} = {}, but computes in half precision, whose range ends at {}",
                       name, factor.scalar, kLargestHalf);
  });
}

void check_channels(const LibraryCall& call, const QuantFactor& scale, const QuantFactor& offset,
                    uint32_t count_elements) {
  const uint32_t channels = scale.count_elements;
  call.require_multiple("scaleCount", channels, 32);
  if (offset.tensor != nullptr && offset.count_elements != channels) {
    call.reject(Kind::kBadParameter,
                fmt::format("was given offsetCount = {}, which must equal scaleCount, {}",
                            offset.count_elements, channels));
  }
  if (channels == 0 ? count_elements == 0 : count_elements % channels == 0) return;
  call.reject(Kind::kBadParameter,
              fmt::format("was given calCount = {}, which must be a multiple of scaleCount, {}",
                          count_elements, channels));
}

}  // namespace

Workspace take_workspace(Scratch& scratch, DType dtype, uint64_t columns, bool converts_factors) {
  const uint64_t room = round_down(scratch.free_bytes() / bytes_of(dtype), kColumnUnit);
  const uint64_t factors =
      converts_factors ? std::min(round_up(columns, kColumnUnit), round_down(room / 2, kColumnUnit))
                       : 0;
  const bool cuts_rows = converts_factors && factors < columns;
  return {scratch.take(dtype, cuts_rows ? factors : room - factors), scratch.take(dtype, factors)};
}

Factor for_columns(const Factor& factor, const Panel& panel, DType dtype, const Workspace& work) {
  if (factor.is_scalar()) return factor;
  const Tile given = factor.tile.slice(panel.column, panel.columns);
  if (given.dtype == dtype) return {given};
  const Tile converted = work.factors.first(panel.columns);
  given.dtype == DType::kUint64 ? gather_low_words(converted, given) : convert(converted, given);
  return {converted};
}

void apply(Step step, const Grid& dst, const Grid& src, const Factor& factor) {
  if (factor.is_scalar()) return with_scalar(step.by_scalar, dst, src, factor.scalar);
  binary(step.by_tensor, dst, src, each_row(factor.tile));
}

}  // namespace ascsim::library::quantize

namespace ascsim::abi {

void ascend_quant(DType dtype, const TensorRef& dst_ref, const TensorRef& src_ref,
                  const TensorRef* tmp, const QuantFactor& given_scale,
                  const QuantFactor& given_offset, uint32_t count_elements) {
  using namespace library;
  using namespace library::quantize;
  LibraryCall call(op::kAscendQuant, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  const bool per_channel = given_scale.tensor != nullptr;
  if (per_channel) check_channels(call, given_scale, given_offset, count_elements);
  check_half_range(call, "scale", given_scale);
  check_half_range(call, "offset", given_offset);
  if (count_elements == 0) return;

  const uint64_t columns = per_channel ? given_scale.count_elements : count_elements;
  const uint64_t rows = count_elements / columns;
  const Tile dst = call.operand("dstTensor", dst_ref, DType::kInt8, count_elements);
  const Tile src = call.operand("srcTensor", src_ref, dtype, count_elements);
  if (dst.ref.address != src.ref.address) call.require_apart(dst, src);
  const auto factor_of = [&](const char* name, const QuantFactor& given) {
    if (given.tensor == nullptr) return Factor{.scalar = given.scalar};
    const Tile tile = call.operand(name, *given.tensor, dtype, columns);
    // One row is read before it is written.
    if (rows > 1) call.require_apart(dst, tile);
    return Factor{tile};
  };
  const Factor scale = factor_of("scaleTensor", given_scale);
  const Factor offset = factor_of("offsetTensor", given_offset);

  Scratch scratch(call, tmp, kLeastPanelBytes, most_panel_bytes(count_elements));
  const Workspace work =
      take_workspace(scratch, DType::kHalf, columns, per_channel && dtype != DType::kHalf);
  for_each_panel(rows, columns, work.panel, [&](const Panel& panel) {
    const Grid values = panel.in(work.panel);
    const Grid input = panel.of({src, rows, columns});
    if (dtype != DType::kHalf) convert(values, input);
    apply(kScale, values, dtype == DType::kHalf ? input : values,
          for_columns(scale, panel, DType::kHalf, work));
    apply(kShift, values, values, for_columns(offset, panel, DType::kHalf, work));
    cast(panel.of({dst, rows, columns}), values, RoundMode::CAST_RINT);
  });
}

void ascend_dequant(DType dst_dtype, DType scale_dtype, const TensorRef& dst_ref,
                    const TensorRef& src_ref, const TensorRef* tmp, const QuantFactor& given_scale,
                    const DequantShape& shape) {
  using namespace library;
  using namespace library::quantize;
  const bool by_tensor = given_scale.tensor != nullptr;
  LibraryCall call(by_tensor ? op::kAscendDequant : op::kAscendDequantByScalar, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtypes(scale_dtype, dst_dtype);
  call.require_multiple("n", shape.columns, per_block(DType::kInt32));
  call.require({"calCount", "elements", {1, shape.columns}}, shape.used_columns);
  if (shape.rows == 0) return;

  const uint64_t used = shape.used_columns;
  const bool folds = shape.folds_single_row && shape.rows == 1 &&
                     used % per_block(dst_dtype) == 0 && shape.columns % used == 0;
  const uint64_t rows = folds ? shape.columns / used : shape.rows;
  const uint64_t src_stride = folds ? used : shape.columns;
  const uint64_t dst_stride = round_up(src_stride, per_block(dst_dtype));
  const Tile dst = call.operand("dstTensor", dst_ref, dst_dtype, (rows - 1) * dst_stride + used);
  const Tile src =
      call.operand("srcTensor", src_ref, DType::kInt32, (rows - 1) * src_stride + used);
  const Factor scale = {
      by_tensor ? call.operand("deqScale", *given_scale.tensor, scale_dtype, used) : Tile{},
      given_scale.scalar};
  call.require_apart(dst, src);
  call.require_apart(dst, scale.tile);

  Scratch scratch(call, tmp, kLeastPanelBytes, most_panel_bytes(rows * used));
  const Workspace work =
      take_workspace(scratch, DType::kFloat, used, by_tensor && scale_dtype != DType::kFloat);
  // Manual: the rest of each row is undefined.
  if (used < dst_stride)
    call.clobber("dstTensor",
                 dst.first(std::min(rows * dst_stride, whole_tile(dst.ref, dst_dtype).count)));
  for_each_panel(rows, used, work.panel, [&](const Panel& panel) {
    const Grid output = panel.of({dst, rows, used, dst_stride});
    const Grid values = dst_dtype == DType::kFloat ? output : panel.in(work.panel);
    cast(values, panel.of({src, rows, used, src_stride}), RoundMode::CAST_RINT);
    apply(kScale, values, values, for_columns(scale, panel, DType::kFloat, work));
    convert(output, values);
  });
}

}  // namespace ascsim::abi
