// Tensors in UB that are filled from doubles and compared with doubles.
#pragma once

#include <cmath>
#include <random>

#include "kernel_operator.h"
#include "numeric/convert.h"
#include "support/tensors.h"
#include "tiling/tiling_api.h"

namespace ascsim::test::norm {

using Values = std::vector<double>;
using AscendC::LocalTensor;

struct Form {
  uint32_t rows, columns, stride;
  bool nz = false;

  size_t count() const { return size_t{rows} * stride; }
  size_t at(size_t row, size_t column) const {
    return nz ? (column / 16 * rows + row) * 16 + column % 16 : row * stride + column;
  }
};

// One value for each row, side by side.
inline Form packed(uint32_t count) { return {1, count, count}; }

// The ragged forms leave part of a group of rows, of a repeat and of a block.
inline constexpr Form kForms[] = {{1, 16, 16}, {19, 75, 80}, {3, 1, 48}, {8, 320, 320}};

// Every dtype holds these exactly.
inline Values draw(size_t count, uint32_t seed, double scale = 1) {
  std::mt19937 random(seed);
  Values values(count);
  for (double& value : values) value = (static_cast<double>(random() % 129) / 16 - 4) * scale;
  return values;
}

inline Values repeated(const Values& values, size_t times) {
  Values result;
  for (const double value : values) result.insert(result.end(), times, value);
  return result;
}

// Hands out UB from 32 KiB up, which leaves the stack free.
class Ub {
 public:
  template <typename T>
  LocalTensor<T> fresh(size_t count) {
    const uint32_t offset_bytes = next_bytes_;
    next_bytes_ += (count * sizeof(T) + 63) / 32 * 32;
    return {AscendC::TPosition::VECCALC, offset_bytes, static_cast<uint32_t>(count)};
  }
  // `values` has no padding, and the tensor's stays unwritten.
  template <typename T>
  LocalTensor<T> with(const Values& values, const Form& form) {
    const LocalTensor<T> tensor = fresh<T>(form.count());
    fill(tensor.ref_, kDTypeOf<T>, values, form);
    return tensor;
  }
  template <typename T>
  LocalTensor<T> with(const Values& values) {
    return with<T>(values, packed(values.size()));
  }
  template <typename T>
  LocalTensor<T> blocks(const Values& values) {
    return with<T>(repeated(values, 32 / sizeof(T)));
  }

 private:
  static void fill(const TensorRef& tensor, DType dtype, const Values& values, const Form& form) {
    const uint32_t size_bytes = bytes_of(dtype);
    for (size_t i = 0; i < values.size(); ++i) {
      const uint64_t bits = from_double(values[i], dtype);
      const uint64_t offset_bytes = form.at(i / form.columns, i % form.columns) * size_bytes;
      std::memcpy(running_core->scalar_access(tensor, offset_bytes, size_bytes,
                                              abi::ScalarAccess::kWrite, "SetValue", nullptr),
                  &bits, size_bytes);
    }
  }

  uint32_t next_bytes_ = 32768;
};

// Reads through the checker, so an unwritten result is a finding. Padding must be 0. The bound is
// relative to 1 + |expected|, and is a rounding of the dtype or a few of float.
inline testing::AssertionResult matches(const TensorRef& tensor, DType dtype,
                                        const Values& expected, const Form& form) {
  const double bound = dtype == DType::kFloat ? 1e-5 : dtype == DType::kHalf ? 1e-3 : 8e-3;
  const uint32_t size_bytes = bytes_of(dtype);
  for (size_t i = 0; i < form.count(); ++i) {
    const size_t row = i / form.stride, column = i % form.stride;
    uint64_t bits = 0;
    std::memcpy(&bits,
                running_core->scalar_access(tensor, form.at(row, column) * size_bytes, size_bytes,
                                            abi::ScalarAccess::kRead, "GetValue", nullptr),
                size_bytes);
    const double got = to_double(bits, dtype);
    const double want = column < form.columns ? expected[row * form.columns + column] : 0;
    if (got == want || (std::isnan(got) && std::isnan(want))) continue;
    if (std::isfinite(want) && std::fabs(got - want) <= bound * (1 + std::fabs(want))) continue;
    return testing::AssertionFailure()
           << name_of(dtype) << " [" << row << ", " << column << "] of " << form.rows << " x "
           << form.columns << " is " << got << ", not " << want;
  }
  return testing::AssertionSuccess();
}

template <typename T>
testing::AssertionResult holds(const LocalTensor<T>& tensor, const Values& expected,
                               const Form& form) {
  return matches(tensor.ref_, kDTypeOf<T>, expected, form);
}
template <typename T>
testing::AssertionResult holds(const LocalTensor<T>& tensor, const Values& expected) {
  return holds(tensor, expected, packed(expected.size()));
}
template <typename T>
testing::AssertionResult holds_blocks(const LocalTensor<T>& tensor, const Values& expected) {
  return holds(tensor, repeated(expected, 32 / sizeof(T)));
}

inline void run_on(Arch arch, const std::function<void(Ub&)>& kernel) {
  EXPECT_TRUE(is_clean(simulate({.arch = arch}, [&] {
    Ub ub;
    kernel(ub);
  })));
}

// On both chips, with no finding.
inline void run(const std::function<void(Ub&)>& kernel) {
  run_on(Arch::k2201, kernel);
  run_on(Arch::k3510, kernel);
}

inline AscendC::TensorShape shape_of(const std::vector<int64_t>& dims) {
  return AscendC::TensorShape(dims);
}

}  // namespace ascsim::test::norm
