// CumSum adds in order, and in float, whichever algorithm is asked for.
#include "ascsim/abi/math.h"
#include "isa/math.h"
#include "library/support/library_call.h"

namespace ascsim {
namespace library::running_sums {
namespace {

constexpr uint64_t kMinBytes = 768;
constexpr uint64_t kGranule = per_block(DType::kHalf);
// Down the columns, each column takes a total and a widened element. Along the rows, each row takes
// those, an element as it is, and a block.
constexpr uint64_t kBytesPerColumn = 8;
constexpr uint64_t kBytesPerRow = 12 + kBlockBytes;
constexpr uint64_t kMostRows = 240;
constexpr uint64_t kLongestStrideBlocks = 255;

uint64_t max_bytes(uint64_t rows, uint64_t columns) {
  return std::max({kMinBytes, kBytesPerColumn * round_up(columns, kGranule),
                   kBytesPerRow * round_up(std::min(rows, kMostRows), kGranule)});
}

// total += next, or total = next at first.
void add_to_total(const Tile& total, const Tile& next, const Tile& wide, bool first) {
  if (first) return convert(total, next);
  if (next.dtype != total.dtype) convert(wide, next);
  binary(op::kAdd, total, total, next.dtype != total.dtype ? wide : next);
}

void sum_down_columns(const Grid& dst, const Grid& src, Scratch& scratch) {
  if (src.tile.dtype == DType::kFloat) {
    copy(dst.row(0), src.row(0));
    for (uint64_t row = 1; row < src.rows; ++row)
      binary(op::kAdd, dst.row(row), dst.row(row - 1), src.row(row));
    return;
  }
  const uint64_t width =
      std::min(round_down(scratch.free_bytes() / kBytesPerColumn, kGranule), src.columns);
  const Tile totals = scratch.take(DType::kFloat, width);
  const Tile wide = scratch.take(DType::kFloat, width);
  for (uint64_t column = 0; column < src.columns; column += width) {
    const uint64_t count = std::min(width, src.columns - column);
    for (uint64_t row = 0; row < src.rows; ++row) {
      add_to_total(totals.first(count), src.row(row).slice(column, count), wide.first(count),
                   row == 0);
      convert(dst.row(row).slice(column, count), totals.first(count));
    }
  }
}

// One lane of each row: the block that holds a column, and a mask that picks it out.
struct Column {
  TensorRef block;
  VectorExtent extent;
  uint32_t stride_blocks;
};

Column column_of(const Grid& grid, uint64_t index) {
  const uint64_t lanes = per_block(grid.tile.dtype);
  return {grid.tile.slice(round_down(index, lanes), 0).ref,
          {uint64_t{1} << index % lanes, 0, static_cast<int32_t>(grid.rows),
           VectorExtent::Form::kBitMask},
          static_cast<uint32_t>(grid.rows == 1 ? 0 : grid.stride_elements / lanes)};
}

// The largest of one lane is that lane.
void read_column(const Tile& dst, const Column& column) {
  abi::reduce_groups({"ReduceRepeat", op::kReduceRepeats, Reduction::kMax, ExtremeLayout::kValue,
                      dst.dtype, dst.dtype, 1, 1, static_cast<int32_t>(column.stride_blocks)},
                     dst.ref, column.block, column.extent);
}

void write_column(const Column& column, const Tile& src, const Tile& blocks) {
  broadcast_blocks(blocks, src);
  const AscendC::BinaryRepeatParams strides(1, 1, 1, column.stride_blocks, 1, 1);
  abi::compute_binary({op::kMax, src.dtype, src.dtype}, column.block, blocks.ref, blocks.ref,
                      column.extent, &strides);
}

void sum_along_rows(const Grid& dst, const Grid& src, Scratch& scratch) {
  const DType dtype = src.tile.dtype;
  const uint64_t room = std::min({round_down(scratch.free_bytes() / kBytesPerRow, kGranule),
                                  round_up(src.rows, kGranule), kMostRows});
  const Tile totals = scratch.take(DType::kFloat, room);
  const Tile wide = scratch.take(DType::kFloat, room);
  const Tile elements = scratch.take(dtype, room);
  const Tile blocks = scratch.take(dtype, room * per_block(dtype));
  const uint64_t height = src.columns / per_block(dtype) <= kLongestStrideBlocks ? room : 1;
  for (uint64_t row = 0; row < src.rows; row += height) {
    const uint64_t count = std::min(height, src.rows - row);
    const Tile narrow = (dtype == DType::kFloat ? totals : elements).first(count);
    for (uint64_t column = 0; column < src.columns; ++column) {
      read_column(elements, column_of(src.part(row, count, 0, src.columns), column));
      add_to_total(totals.first(count), elements.first(count), wide.first(count), column == 0);
      convert(narrow, totals.first(count));
      write_column(column_of(dst.part(row, count, 0, dst.columns), column), narrow, blocks);
    }
  }
  abi::set_mask_bits(UINT64_MAX, UINT64_MAX);
}

}  // namespace
}  // namespace library::running_sums

void abi::cumulative_sum(DType dtype, const TensorRef& dst, const TensorRef& last_row,
                         const TensorRef& src, const TensorRef* tmp, const CumSumShape& shape) {
  namespace sums = library::running_sums;
  using library::Grid;
  library::LibraryCall call(math_op::kCumSum, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require(kCumSumAlgorithmRange, shape.algorithm);
  call.require(kCumSumOuterRange, shape.rows);
  call.require(kCumSumInnerRange, shape.columns);
  call.require_multiple(kCumSumInnerRange.parameter, shape.columns, library::per_block(dtype));
  const uint64_t count = uint64_t{shape.rows} * shape.columns;
  const Grid results{call.operand("dstTensor", dst, dtype, count), shape.rows, shape.columns};
  const Grid sources{call.operand("srcTensor", src, dtype, count), shape.rows, shape.columns};
  const library::Tile last = shape.outputs_last_row
                                 ? call.operand("lastRowTensor", last_row, dtype, shape.columns)
                                 : library::Tile{};
  call.require_same_or_apart(results.tile, sources.tile);

  const bool needs_space = shape.along_rows || dtype != DType::kFloat;
  library::Scratch scratch(call, tmp, needs_space ? sums::kMinBytes : 0,
                           sums::max_bytes(shape.rows, shape.columns));
  shape.along_rows ? sums::sum_along_rows(results, sources, scratch)
                   : sums::sum_down_columns(results, sources, scratch);
  // The manual's parameter table says the last row, on either axis, though one example there shows
  // the last column.
  if (shape.outputs_last_row) library::copy(last, results.row(shape.rows - 1));
}

TemporarySize abi::cumulative_sum_temporary_size(int64_t rows, int64_t columns) {
  namespace sums = library::running_sums;
  constexpr int64_t kLongestAxis = 1 << 24;
  const uint64_t max_bytes = sums::max_bytes(std::clamp<int64_t>(rows, 0, kLongestAxis),
                                             std::clamp<int64_t>(columns, 0, kLongestAxis));
  return {sums::kMinBytes, static_cast<uint32_t>(max_bytes), 0};
}

}  // namespace ascsim
