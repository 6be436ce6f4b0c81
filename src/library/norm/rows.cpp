#include "library/norm/rows.h"

#include <fmt/core.h>

#include <new>

#include "ascsim/abi/copy.h"
#include "ascsim/abi/tensor.h"
#include "isa/arithmetic.h"
#include "isa/reduce.h"

namespace ascsim::library::norm {
namespace {

constexpr uint64_t kBroadcastRows = kRepeatBytes / kBlockBytes;

struct Extents {
  uint64_t rows, columns;
};

Extents extents_of(const uint32_t* shape, size_t dimensions, bool nz) {
  const size_t rank = std::min<size_t>(dimensions, AscendC::K_MAX_DIM);
  if (rank == 0) return {0, 0};
  const bool fractal = nz && rank >= 4;
  Extents extents{1, uint64_t{shape[rank - 1]} * (fractal ? shape[rank - 4] : 1)};
  for (size_t i = 0; i + 1 < rank; ++i) {
    if (!fractal || i != rank - 4)
      extents.rows = std::min<uint64_t>(extents.rows * shape[i], UINT32_MAX);
  }
  extents.columns = std::min<uint64_t>(extents.columns, UINT32_MAX);
  return extents;
}

void clear_from(const Tile& row, uint64_t first) {
  const uint64_t lanes = per_block(row.dtype);
  const uint64_t next_block = round_up(first, lanes);
  if (next_block != first) {
    const uint64_t zero = 0;
    const uint64_t mask = (uint64_t{1} << lanes) - (uint64_t{1} << first % lanes);
    abi::fill_lanes({op::kDuplicate, row.dtype, row.dtype}, row.slice(next_block - lanes, 0).ref,
                    &zero, {mask, 0, 1, VectorExtent::Form::kBitMask}, &kPacked);
    running_core->modes.mask[0] = running_core->modes.mask[1] = UINT64_MAX;
  }
  if (next_block < row.count) duplicate(row.slice(next_block, row.count - next_block), 0);
}

// Between one row of an NZ matrix and a plain row of floats.
void move_nz_row(const Layout& layout, const Tile& matrix, uint64_t row, const Tile& plain,
                 bool loading) {
  const TensorRef start = matrix.slice(row * kFractalColumns, 0).ref;
  if (matrix.dtype == DType::kFloat) {
    constexpr uint16_t kBurstBlocks = 2;
    const auto gap_blocks = static_cast<uint16_t>((layout.rows - 1) * kBurstBlocks);
    const AscendC::DataCopyParams params(static_cast<uint16_t>(layout.stride / kFractalColumns),
                                         kBurstBlocks, loading ? gap_blocks : 0,
                                         loading ? 0 : gap_blocks);
    return abi::copy_bursts(loading ? plain.ref : start, loading ? start : plain.ref, DType::kFloat,
                            DType::kFloat, params);
  }
  const auto rows = static_cast<uint32_t>(layout.rows);
  constexpr uint32_t kBlocksPerRepeat = per_repeat(DType::kFloat) / kFractalColumns;
  const CastOperand narrow{&start, matrix.dtype, {rows, rows * kBlocksPerRepeat}};
  const CastOperand wide{&plain.ref, DType::kFloat, kPacked};
  abi::cast(op::kCast, loading ? wide : narrow, loading ? narrow : wide,
            loading ? RoundMode::CAST_NONE : RoundMode::CAST_RINT,
            by_count(static_cast<int64_t>(layout.stride)));
}

// These few instructions run several times for each row, and their operands are already checked,
// so they are built here and not through the basic calls.
[[gnu::always_inline]] inline void start_lanes(Call& call, DType dtype, uint64_t count) {
  call.instruction.dtype = dtype;
  call.instruction.saturate = false;
  call.set_lanes(by_count(static_cast<int64_t>(count)), dtype);
}

[[gnu::always_inline]] inline void add_element(Call& call, const char* name, const Tile& values,
                                               uint64_t index, Access access) {
  const uint64_t size_bytes = bytes_of(values.dtype);
  Operand& element = call.add(name, values.ref, Memory::kUb, values.dtype, access);
  element.run(size_bytes).aligned(1).address += index * size_bytes;
  element.tensor_bytes = size_bytes;
}

}  // namespace

Layout layout_of_shape(uint32_t shape_number, bool nz) {
  const AscendC::ShapeInfo& info = abi::kept_shape(shape_number);
  const Extents stored = extents_of(info.shape, info.shapeDim, nz);
  const Extents original = extents_of(info.originalShape, info.originalShapeDim, nz);
  return {stored.rows, original.columns != 0 ? original.columns : stored.columns, stored.columns,
          nz};
}

void check_layout(const LibraryCall& call, const Layout& layout, DType dtype,
                  const char* stride_name, const char* columns_name) {
  if (layout.empty()) return;
  call.require_multiple(stride_name, layout.stride, layout.nz ? kFractalColumns : per_block(dtype));
  call.require({columns_name, "elements", {1, static_cast<int64_t>(layout.stride)}},
               static_cast<int64_t>(layout.columns));
  call.require({"a number of rows", "", {0, UINT32_MAX}}, static_cast<int64_t>(layout.rows));
}

void check_basic_block(const LibraryCall& call, const Layout& layout, uint64_t least_columns) {
  if (is_basic_block(layout.rows, layout.stride) && layout.stride >= least_columns) return;
  const bool ragged = layout.rows % kBasicRows != 0 || layout.stride % kBasicColumns != 0;
  // The vendor's host calls may also vouch for a shape, so one in whole units is only doubted.
  call.report(Kind::kBadParameter, ragged ? Severity::kError : Severity::kWarning, [&] {
    return fmt::format(
        "was given isBasicBlock = true for {} rows of {}; that takes a multiple of {} rows, and a "
        "multiple of {} columns from {} to {}, so pass false",
        layout.rows, layout.stride, kBasicRows, kBasicColumns,
        std::max(least_columns, kBasicColumns), kMostBasicColumns);
  });
}

PerRow per_row_operand(LibraryCall& call, const char* name, const TensorRef* tensor, DType dtype,
                       uint64_t rows, bool in_blocks) {
  if (tensor == nullptr) return {};
  return {call.operand(name, *tensor, dtype, in_blocks ? rows * per_block(dtype) : rows),
          in_blocks};
}

Tile widened(const Tile& source, const Tile& staging) {
  if (source.dtype == DType::kFloat) return source;
  const Tile values = staging.first(source.count);
  convert(values, source);
  return values;
}

Tile widened_element(const Tile& source, uint64_t index, const Tile& staging) {
  const uint64_t lane = index % kGroupRows;
  return widened(source.slice(index - lane, lane + 1), staging).slice(lane, 1);
}

void with_element(Op op, const Tile& dst, const Tile& src, const Tile& values, uint64_t index) {
  Call call(op, nullptr);
  start_lanes(call, DType::kFloat, dst.count);
  call.instruction.set_args(ArithmeticArgs{});
  call.add_lanes("dst", dst.ref, DType::kFloat, Access::kWrite);
  call.add_lanes("src", src.ref, DType::kFloat, Access::kRead);
  add_element(call, "a row's statistic", values, index, Access::kRead);
  call.issue();
}

void move_element(const Tile& dst, const Tile& element) {
  Call call(op::kDuplicate, nullptr);
  start_lanes(call, dst.dtype, dst.count);
  call.instruction.set_args(ArithmeticArgs{});
  call.add_lanes("dst", dst.ref, dst.dtype, Access::kWrite).aligned(1);
  add_element(call, "a row's statistic", element, 0, Access::kRead);
  call.issue();
}

void reduce_row(Reduction how, const Tile& results, uint64_t index, const Tile& row) {
  Call call(how == Reduction::kSum ? op::kReduceSum : op::kReduceMax, nullptr);
  start_lanes(call, DType::kFloat, row.count);
  new (call.instruction.raw_args) ReduceArgs{.reduction = how,
                                             .layout = ExtremeLayout::kValue,
                                             .order = reduce_rules(call.arch()).counted_sum_order};
  add_element(call, "a row's statistic", results, index, Access::kWrite);
  call.add_lanes("src", row.ref, DType::kFloat, Access::kRead);
  call.issue();
}

void invert_element(const Tile& dst, const Tile& values, uint64_t index) {
  Call call(op::kReciprocal, nullptr);
  start_lanes(call, DType::kFloat, 1);
  call.instruction.set_args(ArithmeticArgs{});
  call.add_lanes("dst", dst.ref, DType::kFloat, Access::kWrite);
  call.add_lanes("a row's statistic", values.slice(index, 1).ref, DType::kFloat, Access::kRead)
      .aligned(1);
  call.issue();
}

void scaled_sum(const Tile& means, uint64_t index, const Tile& row, double scale,
                const Tile& work) {
  with_scalar(op::kMuls, work, row, scale);
  reduce_row(Reduction::kSum, means, index, work);
}

void reciprocal_deviation(const Tile& dst, const Tile& variance, float epsilon) {
  with_scalar(op::kAdds, variance, variance, epsilon);
  unary(op::kSqrt, variance, variance);
  duplicate(dst, 1);
  binary(op::kDiv, dst, dst, variance);
}

void fill_row(const Layout& layout, const Tile& matrix, uint64_t row, float value) {
  if (!layout.nz) return duplicate(matrix.slice(row * layout.stride, layout.stride), value);
  duplicate(Grid{matrix.slice(row * kFractalColumns, 0), layout.stride / kFractalColumns,
                 kFractalColumns, layout.rows * kFractalColumns},
            value);
}

Rows::Rows(const LibraryCall& call, const TensorRef* tmp, const RowSpace& space,
           const Layout& layout, DType dtype)
    : layout_(layout),
      staged_(layout.nz || dtype != DType::kFloat),
      row_capacity_(layout.nz ? layout.stride : layout.columns),
      scratch_(call, tmp, space.bytes(row_capacity_, staged_), space.bytes(row_capacity_, staged_)),
      spare_(scratch_.take(DType::kUint8, kBlockBytes)) {
  if (!space.takes_nz || tmp == nullptr) return;
  // Plain floats need no staging here, but the chip may use all that the host call asks for.
  const uint64_t promised_bytes = space.bytes(row_capacity_, true);
  if (tmp->size_bytes >= promised_bytes) return;
  call.report(Kind::kBufferOverflow, Severity::kError, [&] {
    return fmt::format(
        "needs at least {} bytes of temporary space, but sharedTmpBuffer has {}; give it the "
        "minimum that its host call returns",
        promised_bytes, tmp->size_bytes);
  });
}

Tile Rows::take_row() { return scratch_.take(DType::kFloat, row_capacity_).first(layout_.columns); }

Tile Rows::load(const Tile& matrix, uint64_t row, const Tile& staging) const {
  if (!layout_.nz) return widened(matrix.slice(row * layout_.stride, layout_.columns), staging);
  move_nz_row(layout_, matrix, row, staging, true);
  return staging;
}

Tile Rows::target(const Tile& matrix, uint64_t row, const Tile& staging) const {
  return is_plain(matrix) ? matrix.slice(row * layout_.stride, layout_.columns) : staging;
}

void Rows::store(const Tile& matrix, uint64_t row, const Tile& values) const {
  if (layout_.nz) {
    clear_from(values.first(layout_.stride), layout_.columns);
    return move_nz_row(layout_, matrix, row, values, false);
  }
  const uint64_t first = row * layout_.stride;
  if (values.ref.address != matrix.ref.address + bytes_of(matrix.dtype, first))
    convert(matrix.slice(first, layout_.columns), values);
  if (layout_.columns != layout_.stride)
    clear_from(matrix.slice(first, layout_.stride), layout_.columns);
}

void Rows::load(const Tile& values, const PerRow& from, uint64_t first_row) const {
  if (!from.in_blocks) return convert(values, from.tile.slice(first_row, values.count));
  const DType dtype = from.tile.dtype;
  const Tile firsts = dtype == DType::kFloat ? values : Tile{spare_.ref, dtype, values.count};
  const uint64_t lanes = per_block(dtype);
  reduce_rows(Reduction::kMax, firsts,
              Grid{from.tile.slice(first_row * lanes, 0), values.count, 1, lanes}, {});
  convert(values, firsts);
}

void Rows::store(const PerRow& to, uint64_t first_row, const Tile& values) const {
  if (!to.given()) return;
  if (!to.in_blocks) return convert(to.tile.slice(first_row, values.count), values);
  const DType dtype = to.tile.dtype;
  const Tile rounded = dtype == DType::kFloat ? values : Tile{spare_.ref, dtype, values.count};
  convert(rounded, values);
  const uint64_t lanes = per_block(dtype);
  const Tile blocks = to.tile.slice(first_row * lanes, 0);
  // Brcb always writes eight blocks.
  const uint64_t whole = round_down(values.count, kBroadcastRows);
  broadcast_blocks(blocks, rounded.first(whole));
  for (uint64_t i = whole; i < values.count; ++i)
    move_element(blocks.slice(i * lanes, lanes), rounded.slice(i, 1));
}

Strips::Strips(const LibraryCall& call, const TensorRef* tmp, const StripSpace& space,
               uint64_t columns)
    : scratch_(call, tmp, space.bytes(1), space.bytes(columns)),
      statistics_(scratch_.take(DType::kFloat, kGroupRows)),
      columns_(columns),
      width_(round_down(scratch_.free_bytes() / space.strips / sizeof(float), kGroupRows)) {}

}  // namespace ascsim::library::norm
