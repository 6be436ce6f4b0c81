// AscendAntiQuant. The input is first widened to half in dst, so a half result needs no buffer; a
// bfloat16 result is computed in single precision, as in the manual's diagram.
#include <fmt/core.h>

#include "ascsim/abi/quantize.h"
#include "ascsim/abi/tensor.h"
#include "library/quantize/factors.h"

namespace ascsim::library::quantize {
namespace {

// A transposed input has a factor for each run of elements. With this much space, the factors of a
// band of runs are spread over blocks; with less, they are read one at a time.
constexpr uint64_t kBandRuns = 32;
constexpr uint64_t kBytesForBands = 4096;

struct AntiQuant {
  Tile dst;
  Factor offset, scale;
  DType dtype;  // of the arithmetic
  Workspace work;

  bool has_offset() const { return !offset.is_scalar() || offset.scalar != 0; }
};

struct FactorShape {
  uint64_t rows, columns;
};

// From shapeInfo, or else from a tensor's ShapeInfo. The manual requires one of them; failing both,
// that the scale tensor holds exactly its factors is our choice.
FactorShape factor_shape(const QuantFactor& offset, const QuantFactor& scale,
                         const AntiQuantShape& shape, uint64_t n, DType dtype) {
  const auto kept = [](const QuantFactor& factor) {
    const AscendC::ShapeInfo& info = abi::kept_shape(factor.shape_number);
    return FactorShape{info.shape[0], info.shape[1]};
  };
  for (const FactorShape& found :
       {FactorShape{shape.offset_rows, shape.offset_columns},
        FactorShape{shape.scale_rows, shape.scale_columns}, kept(offset), kept(scale)}) {
    if ((shape.transposed ? found.columns : found.rows) != 0) return found;
  }
  const uint64_t groups =
      std::max<uint64_t>(whole_tile(*scale.tensor, dtype).count / round_up(n, per_block(dtype)), 1);
  return shape.transposed ? FactorShape{n, groups} : FactorShape{groups, n};
}

void widen_to_half(const Tile& halves, const Tile& src, const Tile& floats) {
  if (!is_plain_float8(src.dtype)) return cast(halves, src, RoundMode::CAST_NONE);
  for_each_panel(1, src.count, floats, [&](const Panel& panel) {
    convert(floats.first(panel.columns), src.slice(panel.column, panel.columns));
    convert(halves.slice(panel.column, panel.columns), floats.first(panel.columns));
  });
}

// Calls body(panel, values) on the elements of dst from `first`, in the arithmetic's dtype.
template <typename Body>
void update(const AntiQuant& job, uint64_t first, uint64_t rows, uint64_t columns, Body&& body) {
  const Grid output = {job.dst.slice(first, 0), rows, columns};
  if (job.dtype == DType::kHalf) return body(Panel{0, rows, 0, columns}, output);
  for_each_panel(rows, columns, job.work.panel, [&](const Panel& panel) {
    const Grid values = panel.in(job.work.panel);
    convert(values, panel.of({output.tile.as(DType::kHalf), rows, columns}));
    body(panel, values);
    convert(panel.of(output), values);
  });
}

void update_columns(const AntiQuant& job, uint64_t first, uint64_t rows, uint64_t columns,
                    const Factor& offset, const Factor& scale) {
  update(job, first, rows, columns, [&](const Panel& panel, const Grid& values) {
    if (job.has_offset())
      apply(kShift, values, values, for_columns(offset, panel, job.dtype, job.work));
    apply(kScale, values, values, for_columns(scale, panel, job.dtype, job.work));
  });
}

void update_runs_singly(const AntiQuant& job, uint64_t runs, uint64_t run_elements) {
  for (uint64_t run = 0; run < runs; ++run) {
    const auto factor = [&](const Factor& all) {
      return Factor{.scalar = all.is_scalar() ? 0 : get_value(all.tile, run)};
    };
    update_columns(job, run * run_elements, 1, run_elements, factor(job.offset), factor(job.scale));
  }
}

struct Bands {
  Tile offsets, scales, converted;
};

void spread_band(const Tile& blocks, Tile factors, const Tile& converted) {
  if (factors.dtype != blocks.dtype) {
    convert(converted.first(factors.count), factors);
    factors = converted.first(factors.count);
  }
  // The broadcast reads on to a multiple of eight, which stays inside the tensor's last block.
  factors.ref.size_bytes = padded_bytes(factors.dtype, factors.count);
  broadcast_blocks(blocks, factors);
}

void update_runs_in_bands(const AntiQuant& job, uint64_t runs, uint64_t run_elements,
                          const Bands& bands) {
  for (uint64_t run = 0; run < runs; run += kBandRuns) {
    const uint64_t count = std::min(kBandRuns, runs - run);
    if (job.has_offset())
      spread_band(bands.offsets, job.offset.tile.slice(run, count), bands.converted);
    spread_band(bands.scales, job.scale.tile.slice(run, count), bands.converted);
    update(job, run * run_elements, count, run_elements,
           [&](const Panel& panel, const Grid& values) {
             if (job.has_offset())
               binary(op::kAdd, values, values, panel.of(each_column(bands.offsets)));
             binary(op::kMul, values, values, panel.of(each_column(bands.scales)));
           });
  }
}

// The factors as [groups, N], or as [N, groups] for a transposed input.
FactorShape checked_factor_shape(const LibraryCall& call, FactorShape found,
                                 const AntiQuantShape& shape, uint64_t n) {
  const uint64_t groups = shape.transposed ? found.columns : found.rows;
  const uint64_t channels = shape.transposed ? found.rows : found.columns;
  if (shape.k % groups != 0 || (channels != 0 && channels < n)) {
    call.reject(Kind::kBadParameter, fmt::format("was given factors of shape [{}, {}]; with K = {} "
                                                 "and N = {} they must be {}, where G divides K",
                                                 found.rows, found.columns, shape.k, n,
                                                 shape.transposed ? "[N, G]" : "[G, N]"));
  }
  const uint64_t unit = per_block(DType::kHalf);
  if (shape.transposed) {
    call.require_multiple("the group size K / G", shape.k / groups, unit);
    return {n, groups};
  }
  call.require_multiple("N", n, unit);
  if (groups > 1) call.require_multiple("the width of the factors", channels, unit);
  return {groups, std::max(channels, n)};
}

}  // namespace
}  // namespace ascsim::library::quantize

namespace ascsim::abi {

void ascend_anti_quant(DType dst_dtype, DType src_dtype, const TensorRef& dst_ref,
                       const TensorRef& src_ref, const TensorRef* tmp,
                       const QuantFactor& given_offset, const QuantFactor& given_scale,
                       const AntiQuantShape& shape) {
  using namespace library;
  using namespace library::quantize;
  LibraryCall call(op::kAscendAntiQuant, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtypes(src_dtype, dst_dtype);
  const bool per_channel = given_scale.tensor != nullptr;
  const Tile whole = call.operand("src", src_ref, src_dtype, whole_tile(src_ref, src_dtype).count);
  if (whole.count == 0) return;
  call.require({"k", "elements", {1, static_cast<int64_t>(whole.count)}}, shape.k);
  if (shape.transposed) call.require_multiple("k", shape.k, kBlockBytes);
  const uint64_t n = whole.count / shape.k;
  const Tile src = per_channel ? whole.first(n * shape.k) : whole;
  const FactorShape factors =
      per_channel
          ? checked_factor_shape(call, factor_shape(given_offset, given_scale, shape, n, dst_dtype),
                                 shape, n)
          : FactorShape{};

  AntiQuant job = {.dst = call.operand("dst", dst_ref, dst_dtype, src.count),
                   .dtype = dst_dtype == DType::kHalf ? DType::kHalf : DType::kFloat};
  call.require_apart(job.dst, src);
  const auto factor_of = [&](const char* name, const QuantFactor& given) {
    if (given.tensor == nullptr) return Factor{.scalar = given.scalar};
    const uint64_t count =
        (factors.rows - 1) * factors.columns + (shape.transposed ? factors.columns : n);
    const Tile tile = call.operand(name, *given.tensor, dst_dtype, count);
    call.require_apart(job.dst, tile);
    return Factor{tile};
  };
  job.offset = factor_of("offset", given_offset);
  job.scale = factor_of("scale", given_scale);

  const bool needs_floats = job.dtype == DType::kFloat || is_plain_float8(src_dtype);
  Scratch scratch(call, tmp, needs_floats ? kLeastPanelBytes : 0,
                  needs_floats || shape.transposed ? most_panel_bytes(src.count) : 0);
  const bool in_bands = per_channel && shape.transposed && scratch.free_bytes() >= kBytesForBands;
  const uint64_t band_elements = in_bands ? kBandRuns * per_block(job.dtype) : 0;
  const Bands bands = {scratch.take(job.dtype, band_elements),
                       scratch.take(job.dtype, band_elements),
                       scratch.take(job.dtype, in_bands ? kBandRuns : 0)};
  if (needs_floats)
    job.work = take_workspace(scratch, DType::kFloat, n, per_channel && !shape.transposed);

  widen_to_half(job.dst.as(DType::kHalf), src, job.work.panel);
  if (!per_channel) return update_columns(job, 0, 1, src.count, job.offset, job.scale);
  if (shape.transposed) {
    const uint64_t runs = n * factors.columns;
    return in_bands ? update_runs_in_bands(job, runs, src.count / runs, bands)
                    : update_runs_singly(job, runs, src.count / runs);
  }
  const uint64_t group_rows = shape.k / factors.rows;
  for (uint64_t group = 0; group < factors.rows; ++group) {
    const auto row_of = [&](const Factor& all) {
      return all.is_scalar() ? all : Factor{all.tile.slice(group * factors.columns, n)};
    };
    update_columns(job, group * group_rows * n, group_rows, n, row_of(job.offset),
                   row_of(job.scale));
  }
}

}  // namespace ascsim::abi
