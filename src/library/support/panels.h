// Walks a matrix in panels that fit a temporary buffer: several whole rows, or a part of one row.
#pragma once

#include "library/support/library_call.h"

namespace ascsim::library {

// The manual gives no formula for the calls that work in panels. Programs may have the vendor's
// sizes written into them, so ours are small: one repeat at least, and one half for each element.
inline constexpr uint32_t kLeastPanelBytes = kRepeatBytes;

constexpr uint32_t most_panel_bytes(int64_t count_elements) {
  constexpr int64_t kMostElements = 8192;
  return round_up(2 * std::clamp<int64_t>(count_elements, 1, kMostElements), kRepeatBytes);
}

struct Panel {
  uint64_t row, rows, column, columns;

  Grid of(const Grid& grid) const { return grid.part(row, rows, column, columns); }
  // The panel, laid out in a tile of temporary space.
  Grid in(const Tile& work) const {
    return {work, rows, columns, round_up(columns, per_block(work.dtype))};
  }
};

// In row order, so that a result may overwrite its source. A row is cut at multiples of
// `work.count`, which the caller keeps aligned.
template <typename Body>
void for_each_panel(uint64_t rows, uint64_t columns, const Tile& work, Body&& body) {
  if (columns == 0) return;
  const uint64_t step =
      std::max<uint64_t>(work.count / round_up(columns, per_block(work.dtype)), 1);
  for (uint64_t row = 0; row < rows; row += step) {
    for (uint64_t column = 0; column < columns; column += work.count)
      body(Panel{row, std::min(step, rows - row), column, std::min(work.count, columns - column)});
  }
}

}  // namespace ascsim::library
