// Plain scalar arithmetic on the bits of any real dtype, written apart from the library's.
#pragma once

#include <cmath>
#include <cstring>

#include "isa/dtype.h"

namespace ascsim::test {

using Integer = __int128;

struct FloatLayout {
  int fraction_bits;
  int bias;

  uint64_t sign_bit() const { return (uint64_t{2} * bias + 2) << fraction_bits; }
  uint64_t infinity_bits() const { return (uint64_t{2} * bias + 1) << fraction_bits; }
};

inline FloatLayout layout_of(DType dtype) {
  if (dtype == DType::kHalf) return {10, 15};
  return {dtype == DType::kBfloat16 ? 7 : 23, 127};
}

inline double real_of(DType dtype, uint64_t bits) {
  const FloatLayout layout = layout_of(dtype);
  const uint64_t size = bits & (layout.sign_bit() - 1);
  const int exponent = std::max(static_cast<int>(size >> layout.fraction_bits), 1);
  const uint64_t digits = size - (static_cast<uint64_t>(exponent - 1) << layout.fraction_bits);
  double value =
      std::ldexp(static_cast<double>(digits), exponent - layout.bias - layout.fraction_bits);
  if (size >= layout.infinity_bits()) value = size == layout.infinity_bits() ? INFINITY : NAN;
  return (bits & layout.sign_bit()) != 0 ? -value : value;
}

// To nearest, ties to even. A NaN has every bit but the sign set, as in the manual's Div example.
inline uint64_t bits_of_real(DType dtype, double value) {
  const FloatLayout layout = layout_of(dtype);
  if (std::isnan(value)) return layout.sign_bit() - 1;
  const uint64_t sign = std::signbit(value) ? layout.sign_bit() : 0;
  if (std::isinf(value)) return sign | layout.infinity_bits();
  const int exponent = std::max(value == 0 ? INT32_MIN : std::ilogb(value), 1 - layout.bias);
  const double digits =
      std::nearbyint(std::ldexp(std::fabs(value), layout.fraction_bits - exponent));
  const uint64_t size =
      (static_cast<uint64_t>(exponent + layout.bias - 1) << layout.fraction_bits) +
      static_cast<uint64_t>(digits);
  return sign | std::min(size, layout.infinity_bits());
}

inline double largest_of(DType dtype) {
  return real_of(dtype, layout_of(dtype).infinity_bits() - 1);
}

inline bool is_signed_integer(DType dtype) {
  return DTypeSet{DType::kInt8, DType::kInt16, DType::kInt32, DType::kInt64}.contains(dtype);
}

inline Integer integer_of(DType dtype, uint64_t bits) {
  const Integer modulus = Integer{1} << bits_of(dtype);
  const Integer value = bits % modulus;
  return is_signed_integer(dtype) && value >= modulus / 2 ? value - modulus : value;
}

inline uint64_t load_bits(const std::byte* from, DType dtype) {
  uint64_t bits = 0;
  std::memcpy(&bits, from, bytes_of(dtype));
  return bits;
}

inline void store_bits(std::byte* to, DType dtype, uint64_t bits) {
  std::memcpy(to, &bits, bytes_of(dtype));
}

}  // namespace ascsim::test
