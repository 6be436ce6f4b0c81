// Matrices of small numbers, and the fractal layouts as the manual's formulas give them.
#pragma once

#include <random>

#include "kernel_operator.h"
#include "numeric/convert.h"
#include "support/tensors.h"

namespace ascsim::test {

using Bytes = std::vector<uint8_t>;
using AscendC::TPosition;

inline Setup cube_on(Arch arch) { return {.arch = arch, .kind = KernelKind::kCube}; }
inline void settle() { AscendC::PipeBarrier<PIPE_ALL>(); }
inline size_t groups_of(size_t count, size_t size) { return (count + size - 1) / size; }

class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}
  uint16_t operator()(uint32_t low, uint32_t high) { return low + engine_() % (high - low + 1); }

 private:
  std::mt19937 engine_;
};

// Whole numbers, so that every order of summation gives the same result.
struct Matrix {
  Matrix(size_t rows, size_t columns) : rows(rows), columns(columns), values(rows * columns) {}
  Matrix(size_t rows, size_t columns, Dice& dice, int limit = 8) : Matrix(rows, columns) {
    for (int& value : values) value = dice(0, 2 * limit - 1) - limit;
  }
  int& at(size_t row, size_t column) { return values[row * columns + column]; }
  int at(size_t row, size_t column) const { return values[row * columns + column]; }
  Matrix transposed() const {
    Matrix result(columns, rows);
    for (size_t i = 0; i < values.size(); ++i) result.at(i % columns, i / columns) = values[i];
    return result;
  }

  size_t rows, columns;
  std::vector<int> values;
};

enum class Layout : uint8_t { kNz, kZz };

// Zn is Nz of the transpose. `c0` is the width of a fractal.
inline size_t index_in(Layout layout, const Matrix& matrix, size_t c0, size_t row, size_t column) {
  const size_t fractal = layout == Layout::kNz
                             ? column / c0 * groups_of(matrix.rows, 16) + row / 16
                             : row / 16 * groups_of(matrix.columns, c0) + column / c0;
  return (fractal * 16 + row % 16) * c0 + column % c0;
}

// The padding has every bit set, which is a NaN in each floating type.
inline Bytes in_fractals(const Matrix& matrix, Layout layout, DType dtype, size_t c0 = 0) {
  const size_t bits = bits_of(dtype);
  if (c0 == 0) c0 = 256 / bits;
  Bytes bytes(groups_of(matrix.rows, 16) * groups_of(matrix.columns, c0) * 2 * c0 * bits, 0xFF);
  for (size_t i = 0; i < matrix.values.size(); ++i) {
    const size_t at = index_in(layout, matrix, c0, i / matrix.columns, i % matrix.columns);
    const uint64_t value = from_double(matrix.values[i], dtype);
    if (bits == 4) {
      bytes[at / 2] ^= (~value & 0xF) << at % 2 * 4;
    } else {
      std::memcpy(&bytes[at * bits / 8], &value, bits / 8);
    }
  }
  return bytes;
}

inline TensorRef holding(const Bytes& bytes, TPosition position) {
  return local_with(bytes, 0, position).ref_;
}

inline TensorRef room_for(size_t size_bytes, TPosition position) {
  return AscendC::LocalTensor<uint8_t>(position, 0, size_bytes).ref_;
}

inline Bytes bytes_in(const TensorRef& tensor) {
  settle();
  const auto* first = reinterpret_cast<const uint8_t*>(tensor.address);
  return {first, first + tensor.size_bytes};
}

inline double element_in(const Bytes& bytes, size_t index, DType dtype) {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes.at(index * bytes_of(dtype)), bytes_of(dtype));
  return to_double(bits, dtype);
}

inline std::vector<int> values_in(const Bytes& bytes, const Matrix& shape, Layout layout,
                                  DType dtype, size_t c0) {
  std::vector<int> values(shape.values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const double value =
        element_in(bytes, index_in(layout, shape, c0, i / shape.columns, i % shape.columns), dtype);
    values[i] = value == value ? static_cast<int>(value) : INT32_MIN;
  }
  return values;
}

}  // namespace ascsim::test
