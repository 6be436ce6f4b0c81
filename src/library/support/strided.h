// Vector instructions on elements that need not start a block. The vendor's versions get there
// through transposes and gathers in the temporary buffer; these touch the same operand bytes and
// need no buffer. Use them inside a LibraryCall.
#pragma once

#include <initializer_list>

#include "library/support/tile.h"

namespace ascsim::library {

// The steps count elements.
struct MoveAxis {
  uint64_t count, dst_step, src_step;
};

// Copies `run` elements at each combination of up to four axes, innermost first.
void move_elements(const Tile& dst, const Tile& src, uint64_t run,
                   std::initializer_list<MoveAxis> axes = {});

// total = op(total, part), over the elements of `part`, in any dtype that some chip computes on.
void accumulate_elements(Op op, const Tile& total, const Tile& part);

// A product that stops growing far above the size of any memory, so that it cannot wrap.
constexpr uint64_t capped_product(std::initializer_list<uint64_t> factors) {
  constexpr uint64_t kCap = INT32_MAX;
  uint64_t product = 1;
  for (const uint64_t factor : factors) product = std::min(product * std::min(factor, kCap), kCap);
  return product;
}

// The elements from the start of the first row to the end of the last.
constexpr uint64_t span_of_rows(uint64_t rows, uint64_t stride_elements, uint64_t columns) {
  return rows == 0 ? 0 : capped_product({rows - 1, stride_elements}) + columns;
}

}  // namespace ascsim::library
