// Kernels for the rarer dtypes and operations, one element at a time.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "ascsim/dtype_of.h"
#include "ascsim/number_types.h"
#include "exec/arithmetic/kernels.h"

namespace ascsim {
namespace plain_kernels {
namespace {

using enum Primitive;

template <typename T>
T element_at(const std::byte* values, size_t index) {
  T value;
  std::memcpy(static_cast<void*>(&value), values + index * sizeof(T), sizeof(T));
  return value;
}

template <typename T, typename Result = T, typename Compute>
ArithmeticKernel unary(Compute /*compute*/) {
  return [](std::byte* dst, const std::byte* left, const std::byte*, size_t count, bool) {
    for (size_t i = 0; i < count; ++i) {
      const auto result = static_cast<Result>(Compute()(element_at<T>(left, i)));
      std::memcpy(dst + i * sizeof result, &result, sizeof result);
    }
  };
}

template <typename T, typename Compute>
ArithmeticKernel binary(Compute /*compute*/) {
  return [](std::byte* dst, const std::byte* left, const std::byte* right, size_t count,
            bool right_is_scalar) {
    const size_t step = right_is_scalar ? 0 : 1;
    for (size_t i = 0; i < count; ++i) {
      const auto result =
          static_cast<T>(Compute()(element_at<T>(left, i), element_at<T>(right, i * step)));
      std::memcpy(dst + i * sizeof result, &result, sizeof result);
    }
  };
}

// The manual is silent on division by zero. All bits set is our choice.
template <typename T>
T quotient(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  if (std::is_signed_v<T> && b == static_cast<T>(-1))
    return static_cast<T>(0 - static_cast<uint64_t>(a));
  return static_cast<T>(a / b);
}

// The manual forbids a negative amount. Treating it as a huge one is our choice.
template <typename T>
uint64_t shift_amount(T amount) {
  return static_cast<std::make_unsigned_t<T>>(amount);
}

// Manual, ShiftLeft: a signed value keeps its sign bit, until the amount passes the width.
template <typename T>
T shifted_left(T value, T amount) {
  constexpr uint64_t kBits = sizeof(T) * 8;
  constexpr auto kSign = static_cast<uint64_t>(+std::numeric_limits<T>::min());
  const uint64_t by = shift_amount(amount);
  const auto bits = static_cast<uint64_t>(+value);
  if (by > kBits) return 0;
  return static_cast<T>(((by == kBits ? 0 : bits << by) & ~kSign) | (bits & kSign));
}

template <typename T>
T shifted_right(T value, T amount) {
  const uint64_t by = shift_amount(amount);
  if (by < sizeof(T) * 8) return static_cast<T>(value >> by);
  return static_cast<T>(std::is_signed_v<T> ? value >> (sizeof(T) * 8 - 1) : 0);
}

// Adds the last bit that was shifted out, for signed types only.
template <typename T>
T shifted_right_rounded(T value, T amount) {
  const bool carries =
      std::is_signed_v<T> && amount != 0 && (shifted_right<T>(value, amount - 1) & 1) != 0;
  return static_cast<T>(shifted_right(value, amount) + (carries ? 1 : 0));
}

template <typename T>
T clamped(int64_t value) {
  return static_cast<T>(
      std::clamp<int64_t>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

// The SIMD kernels replace some of these.
template <typename T>
void add_integers(ArithmeticKernels& kernels) {
  const auto set = [&](Primitive primitive, ArithmeticKernel kernel) {
    kernels.set(primitive, kDTypeOf<T>, kernel);
  };
  set(kMax, binary<T>([](T a, T b) { return std::max(a, b); }));
  set(kMin, binary<T>([](T a, T b) { return std::min(a, b); }));
  set(kDiv, binary<T>([](T a, T b) { return quotient(a, b); }));
  set(kShiftLeft, binary<T>([](T a, T b) { return shifted_left(a, b); }));
  set(kShiftRight, binary<T>([](T a, T b) { return shifted_right(a, b); }));
  set(kShiftAllLeft, kernels.find(kShiftLeft, kDTypeOf<T>));
  set(kShiftAllRight, kernels.find(kShiftRight, kDTypeOf<T>));
  set(kRelu, unary<T>([](T a) { return std::max<T>(a, 0); }));
  if constexpr (std::is_signed_v<T>) {
    set(kNeg, unary<T>([](T a) { return quotient<T>(a, -1); }));
    set(kAbs, unary<T>([](T a) { return a < 0 ? quotient<T>(a, -1) : a; }));
  }
  if constexpr (sizeof(T) == 8) {
    set(kMul, binary<T>([](uint64_t a, uint64_t b) { return a * b; }));
    set(kReciprocal, unary<T>([](T a) { return quotient<T>(1, a); }));
  } else if constexpr (sizeof(T) > 1) {
    set(kShiftRightRounded, binary<T>([](T a, T b) { return shifted_right_rounded(a, b); }));
  }
  // These are the integer types that the manual's tables show saturating.
  if constexpr (std::is_same_v<T, int16_t> || std::is_same_v<T, int32_t>) {
    set(kClampedAdd, binary<T>([](int64_t a, int64_t b) { return clamped<T>(a + b); }));
    set(kClampedSub, binary<T>([](int64_t a, int64_t b) { return clamped<T>(a - b); }));
    set(kClampedMul, binary<T>([](int64_t a, int64_t b) { return clamped<T>(a * b); }));
  }
}

// The NaN is the one that the SIMD kernels make.
template <typename Part>
Part rounded_part(double value) {
  return std::isnan(value) ? Part(std::bit_cast<float>(0x7FFFFFFFU)) : Part(value);
}

// The manual gives no formulas. Working in double, and rounding each part once, is our choice.
template <typename Part>
void add_complex(ArithmeticKernels& kernels) {
  using T = AscendC::Complex<Part>;
  struct Wide {
    Wide(T value) : re(value.real), im(value.imag) {}
    static T narrow(double re, double im) {
      return {rounded_part<Part>(re), rounded_part<Part>(im)};
    }
    double norm() const { return re * re + im * im; }
    double re, im;
  };
  const auto set = [&](Primitive primitive, ArithmeticKernel kernel) {
    kernels.set(primitive, kDTypeOf<T>, kernel);
  };
  set(kAdd, binary<T>([](Wide a, Wide b) { return Wide::narrow(a.re + b.re, a.im + b.im); }));
  set(kSub, binary<T>([](Wide a, Wide b) { return Wide::narrow(a.re - b.re, a.im - b.im); }));
  set(kMul, binary<T>([](Wide a, Wide b) {
        return Wide::narrow(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
      }));
  set(kDiv, binary<T>([](Wide a, Wide b) {
        return Wide::narrow((a.re * b.re + a.im * b.im) / b.norm(),
                            (a.im * b.re - a.re * b.im) / b.norm());
      }));
  set(kAbs, unary<T, Part>([](Wide a) { return rounded_part<Part>(std::sqrt(a.norm())); }));
}

// Manual, Sqrt and Rsqrt: the fast inverse is exact up to this input, and takes the root of any
// larger one to be 0.
double root_by_inverse(float value) {
  constexpr float kLargestInput = 0x1p126F;
  return value > kLargestInput ? 0.0 : std::sqrt(double{value});
}

void add_all(ArithmeticKernels& kernels) {
  add_integers<int8_t>(kernels);
  add_integers<uint8_t>(kernels);
  add_integers<int16_t>(kernels);
  add_integers<uint16_t>(kernels);
  add_integers<int32_t>(kernels);
  add_integers<uint32_t>(kernels);
  add_integers<int64_t>(kernels);
  add_integers<uint64_t>(kernels);
  add_complex<half>(kernels);
  add_complex<float>(kernels);
  kernels.set(kSqrtByInverse, DType::kFloat,
              unary<float>([](float a) { return rounded_part<float>(root_by_inverse(a)); }));
  kernels.set(kRsqrtByInverse, DType::kFloat,
              unary<float>([](float a) { return rounded_part<float>(1 / root_by_inverse(a)); }));
}

}  // namespace
}  // namespace plain_kernels

void add_plain_kernels(ArithmeticKernels& kernels) { plain_kernels::add_all(kernels); }

}  // namespace ascsim
