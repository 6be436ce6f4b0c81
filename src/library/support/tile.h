// Views of UB with the element type as a value, so that a high-level API is written once for all
// of its dtypes.
#pragma once

#include <algorithm>

#include "isa/chip.h"
#include "isa/dtype.h"

namespace ascsim::library {

constexpr uint64_t divide_up(uint64_t amount, uint64_t unit) { return (amount + unit - 1) / unit; }
constexpr uint64_t round_up(uint64_t amount, uint64_t unit) {
  return divide_up(amount, unit) * unit;
}
constexpr uint64_t round_down(uint64_t amount, uint64_t unit) { return amount / unit * unit; }
constexpr uint64_t per_block(DType dtype) { return kBlockBytes * 8 / bits_of(dtype); }
constexpr uint64_t per_repeat(DType dtype) { return kRepeatBytes * 8 / bits_of(dtype); }

// The bytes that `count` elements take as whole 32-byte blocks.
constexpr uint64_t padded_bytes(DType dtype, uint64_t count) {
  return round_up(bytes_of(dtype, count), kBlockBytes);
}

// `count` elements, side by side. A comparison's result is a tile of DType::kBit.
struct Tile {
  TensorRef ref{};
  DType dtype = DType::kOpaque;
  uint64_t count = 0;

  uint64_t size_bytes() const { return bytes_of(dtype, count); }
  Tile first(uint64_t new_count) const { return {ref, dtype, new_count}; }
  Tile slice(uint64_t start, uint64_t new_count) const {
    const uint64_t offset_bytes = bytes_of(dtype, start);
    TensorRef rest = ref;
    rest.address += offset_bytes;
    if (rest.size_bytes != kUnbounded) rest.size_bytes -= std::min(offset_bytes, rest.size_bytes);
    return {rest, dtype, new_count};
  }
  // The same bytes as another type, so the count may change.
  Tile as(DType other) const { return {ref, other, count * bits_of(dtype) / bits_of(other)}; }
};

inline bool tiles_meet(const Tile& one, const Tile& other) {
  return one.count != 0 && other.count != 0 &&
         one.ref.address < other.ref.address + other.size_bytes() &&
         other.ref.address < one.ref.address + one.size_bytes();
}

// All of a user's tensor.
inline Tile whole_tile(const TensorRef& tensor, DType dtype) {
  return {tensor, dtype, std::min<uint64_t>(tensor.size_bytes, UINT32_MAX) * 8 / bits_of(dtype)};
}

// Rows that each start on a 32-byte boundary.
struct Grid {
  Tile tile;  // its count is not used
  uint64_t rows = 0;
  uint64_t columns = 0;
  uint64_t stride_elements = columns;
  bool block_per_row = false;  // a row is one 32-byte block, read again and again

  Tile row(uint64_t index) const { return tile.slice(index * stride_elements, columns); }
  Grid part(uint64_t first_row, uint64_t row_count, uint64_t first_column,
            uint64_t column_count) const {
    const uint64_t start = first_row * stride_elements + (block_per_row ? 0 : first_column);
    return {tile.slice(start, 0), row_count, column_count, stride_elements, block_per_row};
  }
};

// Sources that are broadcast to the destination's shape. The first gives every row the same
// values. The second gives row r the values of block r, as broadcast_blocks leaves them.
inline Grid each_row(const Tile& row) { return {row, 0, 0, 0}; }
inline Grid each_column(const Tile& blocks) {
  return {blocks, 0, 0, per_block(blocks.dtype), true};
}

}  // namespace ascsim::library
