// Conversion of one number between any two real formats, exactly rounded. This is the plain
// definition that the SIMD casts must agree with; docs/numerics.md describes it.
#pragma once

#include "ascsim/number_types.h"

namespace ascsim {

enum class Rounding : uint8_t {
  kNearestEven,
  kFloor,
  kCeil,
  kNearestAway,
  kTruncate,
  kOdd,  // truncate, then set the last bit if anything was dropped
};

// What becomes of a value that the result cannot hold. An integer result of NaN is always 0.
enum class Overflow : uint8_t {
  kDefault,   // integers clamp; floats follow IEEE 754, with NaN where a format has no infinity
  kSaturate,  // everything clamps, infinities too, and NaN gives 0
  kWrap,      // integers keep their low bits, though infinities clamp; floats as in kDefault
};

// Values travel as their bit patterns, in the low bits of a word. An fp4 type means one value of
// its pair. Neither type may be complex.
uint64_t convert_bits(uint64_t bits, DType from, DType to,
                      Rounding rounding = Rounding::kNearestEven,
                      Overflow overflow = Overflow::kDefault);

// Exact, but for 64-bit integers beyond 2^53.
double to_double(uint64_t bits, DType from);

uint64_t from_double(double value, DType to, Rounding rounding = Rounding::kNearestEven,
                     Overflow overflow = Overflow::kDefault);

// Rounds a floating-point value to a whole number of the same format.
uint64_t round_to_whole(uint64_t bits, DType dtype, Rounding rounding);

inline half to_half(double value, Rounding rounding, Overflow overflow = Overflow::kDefault) {
  return half::from_bits(from_double(value, DType::kHalf, rounding, overflow));
}

inline bfloat16_t to_bfloat16(double value, Rounding rounding,
                              Overflow overflow = Overflow::kDefault) {
  return bfloat16_t::from_bits(from_double(value, DType::kBfloat16, rounding, overflow));
}

}  // namespace ascsim
