// The basic vector instructions on tiles, one line each. The destination gives the count or the
// shape, exactly those lanes are touched, and the mask is left full and in normal mode. A scalar
// is converted to the tile's dtype. Use these inside a LibraryCall.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "ascsim/abi/cast.h"
#include "ascsim/abi/reduce.h"
#include "ascsim/abi/select.h"
#include "library/support/tile.h"

namespace ascsim::library {

using AscendC::RoundMode;

// `op` is from ascsim/abi/arithmetic.h: op::kExp, op::kAdd, op::kMuls. Not, And and Or take any
// dtype of 16 bits or more. Subnormals are kept on every chip.
void unary(Op op, const Tile& dst, const Tile& src);
void binary(Op op, const Tile& dst, const Tile& left, const Tile& right);
void with_scalar(Op op, const Tile& dst, const Tile& src, double scalar);
void duplicate(const Tile& dst, double value);
// Bit for bit, and nothing if both are one tile. It moves an even number of bytes.
void copy(const Tile& dst, const Tile& src);
void cast(const Tile& dst, const Tile& src, RoundMode mode);
// A copy if the dtypes are the same, else a cast that is exact or rounds to nearest even.
void convert(const Tile& dst, const Tile& src);

// These take any count, which is `left`'s. `mask` gets one bit for each lane.
void compare(const Tile& mask, const Tile& left, Comparison how, const Tile& right);
void compare(const Tile& mask, const Tile& left, Comparison how, double right);
// These take any dtype of 16 or 32 bits.
void select(const Tile& dst, const Tile& mask, const Tile& if_set, const Tile& if_clear);
void select(const Tile& dst, const Tile& mask, const Tile& if_set, double if_clear);

// The same on grids. A source may be each_row(...) or each_column(...).
void unary(Op op, const Grid& dst, const Grid& src);
void binary(Op op, const Grid& dst, const Grid& left, const Grid& right);
void with_scalar(Op op, const Grid& dst, const Grid& src, double scalar);
void duplicate(const Grid& dst, double value);
void copy(const Grid& dst, const Grid& src);
void cast(const Grid& dst, const Grid& src, RoundMode mode);
void convert(const Grid& dst, const Grid& src);

// Brcb: block i of `dst` is filled with element i of `src`. It works in eights, so both need room
// for round_up(src.count, 8). The spare elements may be unwritten.
void broadcast_blocks(const Tile& dst, const Tile& src);

// The result is element 0 of `dst`, which need not start a block. `work` has reduce_work_bytes.
void reduce(Reduction how, const Tile& dst, const Tile& src, const Tile& work);
// Row r's result is element r * dst_step of `dst`. Rows of at most one repeat need no `work`.
void reduce_rows(Reduction how, const Tile& dst, const Grid& src, const Tile& work,
                 uint64_t dst_step = 1);
constexpr uint64_t reduce_work_bytes(DType dtype, uint64_t columns) {
  return padded_bytes(dtype, 2 * divide_up(columns, per_repeat(dtype)));
}

// Scalar accesses. Reading an unwritten element is a finding.
uint64_t get_bits(const Tile& tile, uint64_t index);
void set_bits(const Tile& tile, uint64_t index, uint64_t bits);
double get_value(const Tile& tile, uint64_t index);
void set_value(const Tile& tile, uint64_t index, double value);

}  // namespace ascsim::library
