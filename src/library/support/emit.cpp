#include "library/support/emit.h"

#include <bit>

#include "ascsim/abi/rearrange.h"
#include "isa/arithmetic.h"
#include "machine/core.h"
#include "numeric/convert.h"

namespace ascsim::library {
namespace {

constexpr uint64_t kMostRepeats = 255;
constexpr uint64_t kLongestStrideBlocks = 255;

uint64_t bits_for(double value, DType dtype) {
  if (dtype == DType::kFloat) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return from_double(value, dtype);
}

VectorExtent count_of(uint64_t count) { return by_count(static_cast<int64_t>(count)); }

bool is_bitwise(Op op) { return op == op::kAnd || op == op::kOr || op == op::kNot; }

// dav-2201 has these only for 16-bit integers. A tile of bytes stays so if the chip takes bytes.
bool runs_as_uint16(Op op, DType dtype) {
  if (!is_bitwise(op)) return false;
  return bits_of(dtype) != 8 || !running_core->rules(op).dtypes.contains(dtype);
}

Arithmetic arithmetic_of(Op op, DType result, DType source) {
  const bool keep =
      has_precision_config(op) && arithmetic_rules(running_core->arch()).takes_precision_config;
  return {op, result, source, keep ? Subnormals::kKeep : Subnormals::kChipDefault};
}

void use_full_mask() {
  Modes& modes = running_core->modes;
  modes.counter_mask = false;
  modes.mask[0] = modes.mask[1] = UINT64_MAX;
}

// The repeat form in counter mode, which takes strides and any count.
VectorExtent start_counter_mode(uint64_t count) {
  running_core->modes.counter_mask = true;
  return by_mask(count, 1);
}

Side tile_side(const Tile& tile) { return {&tile.ref, 0, kPacked, Side::Form::kTensor}; }
Side scalar_side(double value, DType dtype) {
  return {nullptr, bits_for(value, dtype), kPacked, Side::Form::kScalar};
}

void compare_sides(const Tile& mask, const Tile& left, Comparison how, const Side& right) {
  abi::compare(left.dtype, DType::kUint8, &mask.ref, tile_side(left), right, how,
               start_counter_mode(left.count));
  use_full_mask();
}

void select_sides(const Tile& dst, const Tile& mask, const Tile& if_set, const Side& if_clear,
                  SelectMode mode) {
  const uint32_t bits = bits_of(dst.dtype);
  abi::select(bits == 16   ? DType::kHalf
              : bits == 32 ? DType::kFloat
                           : dst.dtype,
              dst.ref, kPacked, &mask.ref, tile_side(if_set), if_clear, mode, count_of(dst.count));
}

RoundMode nearest_mode(DType to, DType from) {
  const bool exact = is_floating(to) ? bits_of(to) > bits_of(from) : !is_floating(from);
  return exact ? RoundMode::CAST_NONE : RoundMode::CAST_RINT;
}

Grid as_uint16(const Grid& grid) {
  const uint64_t bits = bits_of(grid.tile.dtype);
  return {grid.tile.as(DType::kUint16), grid.rows, grid.columns * bits / 16,
          grid.stride_elements * bits / 16, grid.block_per_row};
}

// What one instruction covers of up to three grids, the destination first.
struct GridPiece {
  TensorRef tensors[3];
  VectorStrides strides[3];
  VectorExtent extent;

  bool counted() const { return extent.form == VectorExtent::Form::kCount; }
};

uint64_t stride_blocks_of(const Grid& grid) {
  return grid.stride_elements / per_block(grid.tile.dtype);
}

// Covers the grids with as few instructions as it can: one, one for each row, or one for each
// strip of columns, whose repeats are the rows.
template <size_t kCount, typename Emit>
void for_each_piece(const Grid (&grids)[kCount], Emit&& emit) {
  const uint64_t rows = grids[0].rows;
  const uint64_t columns = grids[0].columns;
  uint64_t lanes = UINT64_MAX;
  bool packed = true;
  bool strides_fit = true;
  bool any_block = false;
  for (const Grid& grid : grids) {
    lanes = std::min(lanes, per_repeat(grid.tile.dtype));
    packed &= rows == 1 || grid.stride_elements == columns;
    strides_fit &= stride_blocks_of(grid) <= kLongestStrideBlocks &&
                   grid.stride_elements % per_block(grid.tile.dtype) == 0;
    any_block |= grid.block_per_row;
  }
  // A strip of a narrower type must also start on a block.
  for (const Grid& grid : grids) strides_fit &= lanes % per_block(grid.tile.dtype) == 0;

  GridPiece piece{};
  const auto emit_at = [&](uint64_t row, uint64_t column, VectorExtent extent) {
    for (size_t i = 0; i < kCount; ++i)
      piece.tensors[i] = grids[i].part(row, 0, column, 0).tile.ref;
    piece.extent = extent;
    emit(piece);
  };
  const bool by_strips = strides_fit && divide_up(columns, lanes) < rows;
  for (size_t i = 0; i < kCount; ++i) {
    const uint64_t along_row = grids[i].block_per_row ? 0 : lanes / per_block(grids[i].tile.dtype);
    piece.strides[i] = {grids[i].block_per_row ? 0U : 1U,
                        static_cast<uint32_t>(by_strips ? stride_blocks_of(grids[i]) : along_row)};
  }
  if (packed && !any_block) {
    std::ranges::fill(piece.strides, kPacked);
    return emit_at(0, 0, count_of(rows * columns));
  }
  if (by_strips) {
    for (uint64_t row = 0; row < rows; row += kMostRepeats) {
      const auto repeats = static_cast<int32_t>(std::min(kMostRepeats, rows - row));
      for (uint64_t column = 0; column < columns; column += lanes)
        emit_at(row, column, by_mask(std::min(lanes, columns - column), repeats));
    }
  } else {
    if (!any_block) std::ranges::fill(piece.strides, kPacked);
    for (uint64_t row = 0; row < rows; ++row)
      emit_at(row, 0, any_block ? start_counter_mode(columns) : count_of(columns));
  }
  use_full_mask();
}

AscendC::UnaryRepeatParams unary_strides_of(const GridPiece& piece) {
  const auto& [dst, src, unused] = piece.strides;
  return {static_cast<uint16_t>(dst.block), static_cast<uint16_t>(src.block),
          static_cast<uint8_t>(dst.repeat), static_cast<uint8_t>(src.repeat)};
}

AscendC::BinaryRepeatParams binary_strides_of(const GridPiece& piece) {
  const auto& [dst, left, right] = piece.strides;
  return {static_cast<uint8_t>(dst.block),   static_cast<uint8_t>(left.block),
          static_cast<uint8_t>(right.block), static_cast<uint8_t>(dst.repeat),
          static_cast<uint8_t>(left.repeat), static_cast<uint8_t>(right.repeat)};
}

std::byte* element_at(const Tile& tile, uint64_t index, abi::ScalarAccess access) {
  Core& core = *running_core;
  return core.scalar_access(tile.ref, bytes_of(tile.dtype, index), bytes_of(tile.dtype), access,
                            core.outer.api, core.outer.site);
}

}  // namespace

void unary(Op op, const Tile& dst, const Tile& src) {
  const Tile lanes = runs_as_uint16(op, dst.dtype) ? dst.as(DType::kUint16) : dst;
  abi::compute_unary(arithmetic_of(op, lanes.dtype, lanes.dtype), dst.ref, src.ref,
                     count_of(lanes.count), nullptr);
}

void binary(Op op, const Tile& dst, const Tile& left, const Tile& right) {
  const Tile lanes = runs_as_uint16(op, dst.dtype) ? dst.as(DType::kUint16) : dst;
  abi::compute_binary(
      arithmetic_of(op, lanes.dtype, runs_as_uint16(op, dst.dtype) ? lanes.dtype : left.dtype),
      dst.ref, left.ref, right.ref, count_of(lanes.count), nullptr);
}

void with_scalar(Op op, const Tile& dst, const Tile& src, double scalar) {
  const uint64_t bits = bits_for(scalar, src.dtype);
  abi::compute_with_scalar({op, dst.dtype, src.dtype}, dst.ref, src.ref, &bits, count_of(dst.count),
                           nullptr);
}

void duplicate(const Tile& dst, double value) {
  const uint64_t bits = bits_for(value, dst.dtype);
  abi::fill_lanes({op::kDuplicate, dst.dtype, dst.dtype}, dst.ref, &bits, count_of(dst.count),
                  nullptr);
}

void copy(const Tile& dst, const Tile& src) {
  if (dst.ref.address != src.ref.address) binary(op::kOr, dst, src, src);
}

void cast(const Tile& dst, const Tile& src, RoundMode mode) {
  abi::cast(op::kCast, {&dst.ref, dst.dtype, kPacked}, {&src.ref, src.dtype, kPacked}, mode,
            count_of(dst.count));
}

void convert(const Tile& dst, const Tile& src) {
  dst.dtype == src.dtype ? copy(dst, src) : cast(dst, src, nearest_mode(dst.dtype, src.dtype));
}

void compare(const Tile& mask, const Tile& left, Comparison how, const Tile& right) {
  compare_sides(mask, left, how, tile_side(right));
}

void compare(const Tile& mask, const Tile& left, Comparison how, double right) {
  compare_sides(mask, left, how, scalar_side(right, left.dtype));
}

void select(const Tile& dst, const Tile& mask, const Tile& if_set, const Tile& if_clear) {
  select_sides(dst, mask, if_set, tile_side(if_clear), SelectMode::kTensorTensor);
}

void select(const Tile& dst, const Tile& mask, const Tile& if_set, double if_clear) {
  select_sides(dst, mask, if_set, scalar_side(if_clear, dst.dtype), SelectMode::kTensorScalar);
}

void unary(Op op, const Grid& dst, const Grid& src) {
  const Grid grids[] = {is_bitwise(op) ? as_uint16(dst) : dst,
                        is_bitwise(op) ? as_uint16(src) : src};
  const Arithmetic what = arithmetic_of(op, grids[0].tile.dtype, grids[0].tile.dtype);
  for_each_piece(grids, [&](const GridPiece& piece) {
    const AscendC::UnaryRepeatParams strides = unary_strides_of(piece);
    abi::compute_unary(what, piece.tensors[0], piece.tensors[1], piece.extent,
                       piece.counted() ? nullptr : &strides);
  });
}

void binary(Op op, const Grid& dst, const Grid& left, const Grid& right) {
  const auto lanes_of = [&](const Grid& grid) { return is_bitwise(op) ? as_uint16(grid) : grid; };
  const Grid grids[] = {lanes_of(dst), lanes_of(left), lanes_of(right)};
  const Arithmetic what = arithmetic_of(op, grids[0].tile.dtype, grids[1].tile.dtype);
  for_each_piece(grids, [&](const GridPiece& piece) {
    const AscendC::BinaryRepeatParams strides = binary_strides_of(piece);
    abi::compute_binary(what, piece.tensors[0], piece.tensors[1], piece.tensors[2], piece.extent,
                        piece.counted() ? nullptr : &strides);
  });
}

void with_scalar(Op op, const Grid& dst, const Grid& src, double scalar) {
  const uint64_t bits = bits_for(scalar, src.tile.dtype);
  const Grid grids[] = {dst, src};
  for_each_piece(grids, [&](const GridPiece& piece) {
    const AscendC::UnaryRepeatParams strides = unary_strides_of(piece);
    abi::compute_with_scalar({op, dst.tile.dtype, src.tile.dtype}, piece.tensors[0],
                             piece.tensors[1], &bits, piece.extent,
                             piece.counted() ? nullptr : &strides);
  });
}

void duplicate(const Grid& dst, double value) {
  const DType dtype = dst.tile.dtype;
  const uint64_t bits = bits_for(value, dtype);
  const Grid grids[] = {dst};
  for_each_piece(grids, [&](const GridPiece& piece) {
    abi::fill_lanes({op::kDuplicate, dtype, dtype}, piece.tensors[0], &bits, piece.extent,
                    piece.counted() ? nullptr : piece.strides);
  });
}

void copy(const Grid& dst, const Grid& src) {
  const bool same = dst.tile.ref.address == src.tile.ref.address &&
                    dst.stride_elements == src.stride_elements && !src.block_per_row;
  if (!same) binary(op::kOr, dst, src, src);
}

void cast(const Grid& dst, const Grid& src, RoundMode mode) {
  const Grid grids[] = {dst, src};
  for_each_piece(grids, [&](const GridPiece& piece) {
    abi::cast(op::kCast, {&piece.tensors[0], dst.tile.dtype, piece.strides[0]},
              {&piece.tensors[1], src.tile.dtype, piece.strides[1]}, mode, piece.extent);
  });
}

void convert(const Grid& dst, const Grid& src) {
  const DType to = dst.tile.dtype;
  to == src.tile.dtype ? copy(dst, src) : cast(dst, src, nearest_mode(to, src.tile.dtype));
}

void broadcast_blocks(const Tile& dst, const Tile& src) {
  // An even number of repeats keeps each part of a 16-bit source on a block boundary.
  constexpr uint64_t kPerRepeat = kRepeatBytes / kBlockBytes;
  constexpr uint64_t kPerCall = 252 * kPerRepeat;
  for (uint64_t done = 0; done < src.count; done += kPerCall) {
    const uint64_t repeats = divide_up(std::min(kPerCall, src.count - done), kPerRepeat);
    abi::broadcast_blocks(src.dtype, dst.slice(done * per_block(src.dtype), 0).ref,
                          src.slice(done, 0).ref, static_cast<uint8_t>(repeats), {1, kPerRepeat});
  }
}

void reduce(Reduction how, const Tile& dst, const Tile& src, const Tile& work) {
  constexpr Op kOps[] = {op::kReduceSum, op::kReduceMax, op::kReduceMin};
  abi::reduce_all(kOps[static_cast<size_t>(how)], src.dtype, dst.ref, src.ref, work.ref,
                  count_of(src.count), kRepeatBytes / kBlockBytes, false);
}

void reduce_rows(Reduction how, const Tile& dst, const Grid& src, const Tile& work,
                 uint64_t dst_step) {
  const DType dtype = src.tile.dtype;
  if (src.columns > per_repeat(dtype)) {
    for (uint64_t row = 0; row < src.rows; ++row)
      reduce(how, dst.slice(row * dst_step, 1), src.row(row), work);
    return;
  }
  const GroupReduction reduction{.api = "ReduceRepeat",
                                 .op = op::kReduceRepeats,
                                 .reduction = how,
                                 .layout = ExtremeLayout::kValue,
                                 .dst_dtype = dtype,
                                 .src_dtype = dtype,
                                 .dst_repeat_stride = static_cast<int32_t>(dst_step),
                                 .src_block_stride = 1,
                                 .src_repeat_stride = static_cast<int32_t>(stride_blocks_of(src))};
  for (uint64_t row = 0; row < src.rows; row += kMostRepeats) {
    const auto repeats = static_cast<int32_t>(std::min(kMostRepeats, src.rows - row));
    abi::reduce_groups(reduction, dst.slice(row * dst_step, 0).ref, src.row(row).ref,
                       by_mask(src.columns, repeats));
  }
  use_full_mask();
}

uint64_t get_bits(const Tile& tile, uint64_t index) {
  uint64_t bits = 0;
  std::memcpy(&bits, element_at(tile, index, abi::ScalarAccess::kRead), bytes_of(tile.dtype));
  return bits;
}

void set_bits(const Tile& tile, uint64_t index, uint64_t bits) {
  std::memcpy(element_at(tile, index, abi::ScalarAccess::kWrite), &bits, bytes_of(tile.dtype));
}

double get_value(const Tile& tile, uint64_t index) {
  return to_double(get_bits(tile, index), tile.dtype);
}

void set_value(const Tile& tile, uint64_t index, double value) {
  set_bits(tile, index, bits_for(value, tile.dtype));
}

}  // namespace ascsim::library
