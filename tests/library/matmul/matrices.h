// Matrices of small whole numbers, which every type holds and every order of addition sums exactly.
#pragma once

#include <random>

#include "lib/matmul_intf.h"
#include "support/tensors.h"

namespace ascsim::test {

struct Numbers {
  int rows, columns;
  std::vector<int> values = std::vector<int>(static_cast<size_t>(rows) * columns);

  int& at(int row, int column) { return values[row * columns + column]; }
  int at(int row, int column) const { return values[row * columns + column]; }
};

inline Numbers random_numbers(int rows, int columns, uint32_t seed) {
  std::minstd_rand random(seed + 1);
  Numbers matrix{rows, columns};
  for (int& value : matrix.values) value = static_cast<int>(random() % 7) - 3;
  return matrix;
}

inline Numbers transpose_of(const Numbers& matrix) {
  Numbers result{matrix.columns, matrix.rows};
  for (int i = 0; i < matrix.rows; ++i) {
    for (int j = 0; j < matrix.columns; ++j) result.at(j, i) = matrix.at(i, j);
  }
  return result;
}

inline Numbers product_of(const Numbers& a, const Numbers& b, const Numbers* bias = nullptr) {
  Numbers c{a.rows, b.columns};
  const int* right = b.values.data();
  for (int i = 0; i < c.rows; ++i) {
    int* row = &c.at(i, 0);
    if (bias != nullptr) std::copy_n(bias->values.begin(), c.columns, row);
    for (int k = 0; k < a.columns; ++k) {
      const int left = a.at(i, k);
      for (int j = 0; j < c.columns; ++j) row[j] += left * right[k * c.columns + j];
    }
  }
  return c;
}

// Manual: NZ keeps columns of `width` elements one after another, and pads the rows to 16.
inline std::vector<int> in_nz(const Numbers& matrix, int width) {
  const int rows = (matrix.rows + 15) / 16 * 16;
  const int columns = (matrix.columns + width - 1) / width * width;
  std::vector<int> values(static_cast<size_t>(columns) * rows);
  for (int i = 0; i < matrix.rows; ++i) {
    for (int j = 0; j < matrix.columns; ++j)
      values[(j / width * rows + i) * width + j % width] = matrix.at(i, j);
  }
  return values;
}

template <typename T>
std::vector<T> as(const std::vector<int>& values) {
  return {values.begin(), values.end()};
}

inline TCubeTiling tiling_of(int m, int n, int k, int base_m = 16, int base_n = 16,
                             int base_k = 16) {
  TCubeTiling tiling;
  tiling.M = tiling.singleCoreM = m;
  tiling.N = tiling.singleCoreN = n;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = k;
  tiling.baseM = base_m;
  tiling.baseN = base_n;
  tiling.baseK = base_k;
  tiling.depthA1 = tiling.depthB1 = tiling.isBias = 1;
  return tiling;
}

}  // namespace ascsim::test
