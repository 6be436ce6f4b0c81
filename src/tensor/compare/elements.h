// The elements of a tensor as real numbers, and what it means for two to agree.
#pragma once

#include <cmath>
#include <limits>

#include "tensor/tensor.h"

namespace ascsim::tensor {

inline constexpr double kNoLimit = std::numeric_limits<double>::infinity();

// Reads any real type. Exact, but for 64-bit integers beyond 2^53.
class Elements {
 public:
  explicit Elements(TensorView view);

  const TensorView& view() const { return view_; }
  DType dtype() const { return view_.dtype; }
  uint64_t count() const { return count_; }

  double operator[](uint64_t index) const {
    if (table_ != nullptr) return table_[two_bytes_ ? load<uint16_t>(index) : load<uint8_t>(index)];
    switch (view_.dtype) {
      case DType::kFloat:
        return load<float>(index);
      case DType::kInt32:
        return load<int32_t>(index);
      case DType::kUint32:
        return load<uint32_t>(index);
      case DType::kInt64:
        return static_cast<double>(load<int64_t>(index));
      case DType::kUint64:
        return static_cast<double>(load<uint64_t>(index));
      default:
        return load<double>(index);
    }
  }

  void read(uint64_t first, std::span<double> values) const;

 private:
  template <typename T>
  T load(uint64_t index) const {
    T value;
    std::memcpy(&value, data_ + index * sizeof(T), sizeof(T));
    return value;
  }

  TensorView view_;
  const std::byte* data_;
  uint64_t count_;
  bool two_bytes_;
  const float* table_ = nullptr;  // the value of each bit pattern, for types of up to 16 bits
};

// The bits after the leading one; for an integer, all that hold its magnitude.
int fraction_bits(DType dtype);
// The distance between neighbouring numbers of the type at this value.
double ulp_at(double value, DType dtype);

struct Tolerance {
  double rtol = 0;
  double atol = 0;
  double error_limit = kNoLimit;  // no error may pass both this and 32 ULP of `dtype`
  DType dtype = DType::kFloat;
  double outlier_share = 0;  // of the elements, which may be a little further out

  double allowed(double expected) const { return atol + rtol * std::abs(expected); }

  bool beyond_limit(double error, double expected) const {
    return error > error_limit && error > 32 * ulp_at(expected, dtype);
  }

  // NaN agrees with NaN, and an infinity with one of its sign.
  bool agrees(double got, double expected) const {
    const double error = std::abs(got - expected);
    if (error < kNoLimit) return error <= allowed(expected) && !beyond_limit(error, expected);
    return got == expected || (std::isnan(got) && std::isnan(expected));
  }

  // Whether an element that does not agree could be an outlier of ordinary rounding.
  bool is_near(double got, double expected) const {
    const double error = std::abs(got - expected);
    return error < kNoLimit && error <= 8 * allowed(expected) && !beyond_limit(error, expected);
  }
};

}  // namespace ascsim::tensor
