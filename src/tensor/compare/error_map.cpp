#include "tensor/compare/error_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace ascsim::tensor {
namespace {

uint64_t groups_of(uint64_t count, uint64_t group) { return (count + group - 1) / group; }

char cell_letter(const ErrorMap::Cell& cell) {
  if (cell.count == 0) return ' ';
  if (cell.wrong == 0) return '.';
  if (2 * uint64_t{cell.not_finite} > cell.wrong) return 'N';
  return 10 * uint64_t{cell.wrong} >= 9 * uint64_t{cell.count} ? '#'
         : 10 * uint64_t{cell.wrong} >= cell.count             ? '+'
                                                               : ':';
}

ErrorMap empty_map(uint64_t rows, uint64_t columns, uint64_t cell_rows, uint64_t cell_columns) {
  ErrorMap map{rows, columns, cell_rows, cell_columns, groups_of(columns, cell_columns), {}};
  map.cells.resize(map.width * groups_of(rows, cell_rows));
  return map;
}

ErrorMap coarsened(const ErrorMap& map, uint64_t most_lines, uint64_t most_width) {
  const uint64_t down = groups_of(map.cells.size() / map.width, most_lines);
  const uint64_t across = groups_of(map.width, most_width);
  ErrorMap coarse =
      empty_map(map.rows, map.columns, map.cell_rows * down, map.cell_columns * across);
  for (size_t i = 0; i < map.cells.size(); ++i) {
    ErrorMap::Cell& cell =
        coarse.cells[i / map.width / down * coarse.width + i % map.width / across];
    cell.count += map.cells[i].count;
    cell.wrong += map.cells[i].wrong;
    cell.not_finite += map.cells[i].not_finite;
  }
  return coarse;
}

}  // namespace

ErrorMap map_errors(const Elements& got, const Shape& shape, const std::vector<uint8_t>& wrong) {
  constexpr uint64_t kMostCells = 512;  // each way
  const uint64_t count = got.count();
  if (count == 0) return {};
  uint64_t columns = shape.empty() ? 1 : shape.back();
  // A vector is folded at a power of two, which lines up the stripes that tiles leave.
  if (columns == 1 || columns == count) {
    const auto side = static_cast<uint64_t>(std::sqrt(count));
    columns = std::min(count, std::max<uint64_t>(64, std::bit_ceil(side)));
  }
  const uint64_t rows = groups_of(count, columns);
  ErrorMap map =
      empty_map(rows, columns, groups_of(rows, kMostCells), groups_of(columns, kMostCells));
  for (uint64_t row = 0, i = 0; row < rows; ++row) {
    const uint64_t row_end = std::min(count, i + columns);
    for (ErrorMap::Cell* cell = &map.cells[row / map.cell_rows * map.width]; i < row_end; ++cell) {
      const uint64_t cell_end = std::min(row_end, i + map.cell_columns);
      cell->count += cell_end - i;
      for (; i < cell_end; ++i) {
        cell->wrong += wrong[i];
        cell->not_finite += wrong[i] != 0 && !std::isfinite(got[i]);
      }
    }
  }
  return map;
}

std::string map_text(const ErrorMap& map) {
  const ErrorMap coarse = coarsened(map, 16, 64);
  std::string text = fmt::format(
      "map of {} x {} elements, {} x {} to a character\n"
      "(wrong: . none  : a few  + some  # nearly all  N NaN or infinite)\n",
      map.rows, map.columns, coarse.cell_rows, coarse.cell_columns);
  for (size_t first = 0; first < coarse.cells.size(); first += coarse.width) {
    text += fmt::format("{:>8}  ", first / coarse.width * coarse.cell_rows);
    for (size_t i = first; i < first + coarse.width; ++i) text += cell_letter(coarse.cells[i]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace ascsim::tensor
