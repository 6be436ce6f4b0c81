// The loops that element-wise instructions are made of. A kernel knows nothing of masks or strides.
#pragma once

#include <array>

#include "isa/dtype.h"

namespace ascsim {

enum class Primitive : uint8_t {
  kNone,
  // Of `left`.
  kAbs,
  kExp,
  kLn,
  kNeg,
  kNot,
  kReciprocal,
  kRelu,
  kRsqrt,
  kRsqrtByInverse,
  kSqrt,
  kSqrtByInverse,
  kSaturate,  // infinities become the largest value, and NaNs 0
  kFlush,     // subnormals become 0
  kWiden,     // to float
  kNarrow,    // from float
  // Of `left` and `right`.
  kAdd,
  kAnd,
  kDiv,
  kMax,
  kMin,
  kMul,
  kOr,
  kPrelu,
  kShiftLeft,
  kShiftRight,
  kShiftRightRounded,
  kSub,
  kClampedAdd,
  kClampedMul,
  kClampedSub,
  // Of `left` and `right`, which is a scalar.
  kShiftAllLeft,
  kShiftAllRight,
  // Of `right`, which is a scalar.
  kFill,
};

// Computes `count` neighbouring elements, first to last, so `dst` may be a source. With
// `right_is_scalar`, `right` points to one element that stands for all.
using ArithmeticKernel = void (*)(std::byte* dst, const std::byte* left, const std::byte* right,
                                  size_t count, bool right_is_scalar);

class ArithmeticKernels {
 public:
  void set(Primitive primitive, DType dtype, ArithmeticKernel kernel) {
    kernels_[static_cast<size_t>(primitive)][static_cast<size_t>(dtype)] = kernel;
  }
  // Null if the primitive means nothing for the dtype.
  ArithmeticKernel find(Primitive primitive, DType dtype) const {
    return kernels_[static_cast<size_t>(primitive)][static_cast<size_t>(dtype)];
  }

 private:
  static constexpr size_t kPrimitiveCount = static_cast<size_t>(Primitive::kFill) + 1;
  std::array<std::array<ArithmeticKernel, kDTypeCount>, kPrimitiveCount> kernels_{};
};

// Filled when the executors are loaded.
extern constinit ArithmeticKernels arithmetic_kernels;

void add_plain_kernels(ArithmeticKernels& kernels);
// For Highway's present choice of target.
void add_simd_kernels(ArithmeticKernels& kernels);

}  // namespace ascsim
