// Coefficients that are fractions are Taylor's or Stirling's. The others interpolate the function
// that their comment names, as SciPy computes it, at Chebyshev points (numpy.polynomial's
// Chebyshev.interpolate), and are within 2e-7 of it.
#include "library/math/elementary.h"

#include <cfloat>
#include <cmath>
#include <numbers>

namespace ascsim::library::math {
namespace {

using enum Comparison;
using std::numbers::ln2;
using std::numbers::pi;

// How far x is above the nearest whole number, exactly.
Value fraction(const Value& x) { return x - rounded(x); }

// x (c0 + c1 x^2 + ...), with the last coefficient first.
Value odd_polynomial(const Value& x, std::initializer_list<float> coefficients) {
  return polynomial(x * x, coefficients) * x;
}

// For |r| up to a little over pi / 2.
Value small_sine(const Value& r) {
  return odd_polynomial(r, {1.0F / 6227020800.0F, -1.0F / 39916800, 1.0F / 362880, -1.0F / 5040,
                            1.0F / 120, -1.0F / 6, 1});
}

// x + phase * pi = half_turns * pi + rest, where only the parity of half_turns counts.
struct ReducedAngle {
  Value half_turns;
  Value rest;
};

constexpr float kLargeAngle = 65536;

// Cody and Waite: the parts of pi have 8 bits, so their products with a 16-bit number are exact.
ReducedAngle reduce_small_angle(const Value& x, double phase) {
  Value half_turns = rounded(x * (1 / pi) + phase);
  const Value multiple = half_turns - phase;
  Value rest = x;
  for (const float part : {0x1.92p1F, 0x1.FAp-11F, 0x1.54p-19F, 0x1.1p-29F, 0x1.68C234p-38F})
    rest = std::move(rest) + multiple * -part;
  return {std::move(half_turns), std::move(rest)};
}

// Payne and Hanek: with x and 1 / (2 pi) in parts of 12 bits, every product is exact, and its whole
// turns can be dropped. The fractions are summed exactly down to 2^-19, and apart below that.
ReducedAngle reduce_large_angle(const Value& x, double phase) {
  constexpr uint16_t kTurnsPerRadian[] = {0x28B, 0xE60, 0xDB9, 0x391, 0x054, 0xA7F, 0x09D, 0x5F4,
                                          0x7D4, 0xD37, 0x703, 0x6D8, 0xA56, 0x64F, 0x10E};
  constexpr int kShift = 80;  // moved from one factor to the other, so that neither underflows
  Value coarse = x * 0;
  Value fine = coarse;
  for (const bool high : {true, false}) {
    const Value part =
        (high ? without_low_bits(x, 12) : x - without_low_bits(x, 12)) * std::ldexp(1.0, -kShift);
    int exponent = kShift;
    for (const uint16_t digits : kTurnsPerRadian) {
      Value turns = fraction(part * std::ldexp(digits, exponent -= 12));
      const Value on_grid = turns + 24 - 24;
      coarse = std::move(coarse) + on_grid;
      fine = std::move(fine) + (std::move(turns) - on_grid);
    }
  }
  coarse = std::move(coarse) * 2;
  Value half_turns = rounded(coarse + phase);
  Value rest = std::move(coarse) - (half_turns - phase);
  return {std::move(half_turns), (std::move(rest) + std::move(fine) * 2) * pi};
}

Value sine_of_reduced(ReducedAngle angle) {
  const Value sign = abs(fraction(std::move(angle.half_turns) * 0.5)) * -4 + 1;
  return small_sine(angle.rest) * sign;
}

// sin(x + phase * pi), for a phase of 0 or 1/2.
Value shifted_sine(const Value& x, double phase) {
  if (!any_at_least(abs(x), kLargeAngle)) return sine_of_reduced(reduce_small_angle(x, phase));
  Value large = sine_of_reduced(reduce_large_angle(x, phase));
  Value small = sine_of_reduced(reduce_small_angle(x, phase));
  return choose_if(abs(x), kLess, kLargeAngle, std::move(small), std::move(large));
}

// ln(1 + u) for u >= 0. The second term undoes the rounding of 1 + u.
Value log1p(const Value& u) {
  const Value small = at_most(u, 1);
  Value correction = (small + 1 - 1 - small) / (small + 1);
  return ln(u + 1) - std::move(correction);
}

// From here on, x^2 + 1 is x^2 to a float, and later x^2 overflows.
constexpr double kLargeArgument = 4096;

// The second term is e^-|x| / 2. Squaring the root keeps the first finite as long as it can be.
Value hyperbolic(const Value& x, double second_sign) {
  const Value root = exp(abs(x) * 0.5);
  Value first = root * 0.5 * root;
  return std::move(first) + reciprocal(root * root) * (0.5 * second_sign);
}

Value erfc_of_magnitude(const Value& x) {
  // With t = 2 / (2 + a): erfcx(a) / t, for a from 0 to 11, where erfc has long underflowed.
  Value scaled;
  {
    const Value t = reciprocal(at_most(abs(x), 11) * 0.5 + 1);
    scaled = polynomial(t, {0.0162295382F, -0.142972335F, 0.470992982F, -0.720036685F, 0.457569122F,
                            -0.11486388F, 0.230237693F, 0.237853765F, 0.282927781F, 0.282061994F}) *
             t;
  }
  return std::move(scaled) * exp(-(x * x));
}

Value small_erf(const Value& x) {
  constexpr auto kScale = static_cast<float>(2 * std::numbers::inv_sqrtpi);
  return odd_polynomial(
      x, {-kScale / 1320, kScale / 216, -kScale / 42, kScale / 10, -kScale / 3, kScale});
}

// For a >= 0.
Value lgamma_of_positive(const Value& a) {
  Value small;
  {
    // lgamma(u + 2) / (u (u + 1)) for u from -1 to 1, which leaves the zeros at 1 and 2 exact.
    const Value above_one = choose_if(a, kLess, 1, a, a - 1);
    const Value u = above_one - 1;
    small = polynomial(u, {-3.63155232e-05F, 7.7871322e-05F, -5.90324016e-05F, 0.00013138834F,
                           -0.000419005839F, 0.000943640596F, -0.00210490776F, 0.00499179261F,
                           -0.0123844733F, 0.0329655968F, -0.100317299F, 0.422784328F}) *
            u * above_one;
  }
  small = std::move(small) - ln(at_most(a, 1));
  Value large = odd_polynomial(reciprocal(a), {-1.0F / 1680, 1.0F / 1260, -1.0F / 360, 1.0F / 12});
  large = std::move(large) + (std::log(2 * pi) - 1) / 2 + (a - 0.5) * (ln(a) - 1);
  // Adding 0 turns the -0 at 1 into +0.
  return choose_if(a, kLess, 3, std::move(small), std::move(large)) + 0;
}

// Right for any a >= 0, and for -0.
Value digamma_of_positive(const Value& a) {
  constexpr int kSteps = 4;
  Value sum;
  {
    const Value inverse = reciprocal(a + kSteps);
    sum = odd_polynomial(inverse, {1.0F / 240, -1.0F / 252, 1.0F / 120, -1.0F / 12});
    sum = (std::move(sum) - 0.5) * inverse;
  }
  sum = std::move(sum) + ln(a + kSteps);
  for (int step = kSteps - 1; step > 0; --step) sum = std::move(sum) - reciprocal(a + step);
  return std::move(sum) - reciprocal(a);
}

}  // namespace

Value sin(const Value& x) { return choose_if(x, kEqual, 0, x, shifted_sine(x, 0)); }

Value cos(const Value& x) { return shifted_sine(x, 0.5); }

Value atan(const Value& x) {
  // atan(z) / z as a function of z^2, from 0 to 1.
  const Value angle = odd_polynomial(apply(op::kMin, abs(x), reciprocal(abs(x))),
                                     {0.00276628346F, -0.015731249F, 0.0421376228F, -0.0745685473F,
                                      0.106183708F, -0.141977981F, 0.199918717F, -0.333330363F, 1});
  return with_sign_of(x, choose_if(abs(x), kGreater, 1, pi / 2 - angle, angle));
}

Value sinh(const Value& x) {
  Value large = with_sign_of(x, hyperbolic(x, -1));
  Value small = odd_polynomial(x, {1.0F / 362880, 1.0F / 5040, 1.0F / 120, 1.0F / 6, 1});
  return choose_if(abs(x), kLess, 1, std::move(small), std::move(large));
}

Value cosh(const Value& x) { return hyperbolic(x, 1); }

Value tanh(const Value& x) {
  Value small = odd_polynomial(x, {-17.0F / 315, 2.0F / 15, -1.0F / 3, 1});
  Value large = with_sign_of(x, reciprocal(exp(abs(x) * 2) + 1) * -2 + 1);
  return choose_if(abs(x), kLess, 0.2, std::move(small), std::move(large));
}

Value asinh(const Value& x) {
  Value small = x * x / (sqrt(x * x + 1) + 1);
  small = std::move(small) + abs(x);
  small = log1p(small);
  Value large = ln(abs(x)) + ln2;
  return with_sign_of(x,
                      choose_if(abs(x), kLess, kLargeArgument, std::move(small), std::move(large)));
}

Value acosh(const Value& x) {
  Value small = sqrt(x - 1) * sqrt(x + 1) + (x - 1);
  small = log1p(small);
  return choose_if(x, kLess, kLargeArgument, std::move(small), ln(x) + ln2);
}

Value atanh(const Value& x) {
  const Value ratio = abs(x) * 2 / (1 - abs(x));
  return with_sign_of(x, log1p(ratio) * 0.5);
}

Value erf(const Value& x) {
  Value large = with_sign_of(x, 1 - erfc_of_magnitude(x));
  Value small = small_erf(x);
  return choose_if(abs(x), kLess, 0.5, std::move(small), std::move(large));
}

Value erfc(const Value& x) {
  Value tail = erfc_of_magnitude(x);
  Value near_one = 1 - small_erf(x);
  tail = choose_if(x, kLess, 0, 2 - tail, tail);
  return choose_if(abs(x), kLess, 0.5, std::move(near_one), std::move(tail));
}

Value lgamma(const Value& x) {
  Value positive = lgamma_of_positive(abs(x));
  // Reflection: |gamma(-a)| = pi / (a gamma(a) |sin(pi a)|). Whole numbers are poles, and so is
  // -inf. Going by way of sin(pi f) / (pi f) keeps a subnormal f exact.
  const Value f = abs(fraction(at_least(x, -0x1p23)));
  Value negative = at_least(f, 0x1p-20) * pi;
  negative = small_sine(negative) / negative;
  negative = ln(std::move(negative) * f);
  negative = -(std::move(negative) + ln(abs(x)) + positive);
  negative = choose_if(f, kEqual, 0, reciprocal(f), std::move(negative));
  return choose_if(x, kLess, 0, std::move(negative), std::move(positive));
}

Value digamma(const Value& x) {
  Value direct = digamma_of_positive(choose_if(x, kLess, 0, 1 - x, x));
  // Reflection: digamma(x) = digamma(1 - x) - pi cot(pi x). At a pole, f / f makes it a NaN.
  const Value f = fraction(x);
  Value cotangent = small_sine((0.5 - abs(f)) * pi) * (f / f);
  cotangent = std::move(cotangent) / small_sine(f * pi);
  Value reflected = direct - std::move(cotangent) * pi;
  return choose_if(x, kLess, 0, std::move(reflected), std::move(direct));
}

Value pow(const Value& x, const Value& y) {
  // A finite exponent makes (-1)^inf come out as 1.
  Value result = at_least(at_most(y, FLT_MAX), -FLT_MAX) * ln(abs(x));
  result = choose_if(y, kEqual, 0, y, std::move(result));
  result = choose_if(x, kEqual, 1, x - 1, std::move(result));
  result = exp(std::move(result));

  // Programs count on 2^3 being 8: a whole power of a whole number is whole.
  Value distance = abs(fraction(x));
  distance = std::move(distance) + abs(fraction(y));
  distance = std::move(distance) - at_most(y, 0);
  result = choose_if(distance, kEqual, 0, rounded(result), result);
  distance.release();
  result = choose_if(y, kEqual, 1, abs(x), std::move(result));

  const Value is_odd = is(abs(fraction(y * 0.5)), kEqual, 0.5);
  result = choose(is_odd, with_sign_of(x, result), result);
  // This is below 0 only for a finite negative x and a y that is not whole.
  Value no_real_root = choose_if(x, kLess, 0, x * 0 - abs(fraction(y)), constant(x, 0));
  return choose_if(no_real_root, kLess, 0, constant(x, NAN), std::move(result));
}

// Exact. Each round takes away a multiple of y, of at most 11 bits times a power of two.
Value fmod(const Value& x, const Value& y) {
  constexpr int kFractionBits = 23;
  constexpr int kMostRounds = 32;
  Value digits = choose_if(abs(y), kLess, FLT_MIN, abs(y) * 0x1p24, abs(y));
  // It is a NaN where y is 0 or infinite, and then so is the rest.
  digits = digits / without_low_bits(digits, kFractionBits) * 0x1p-10;
  Value rest = abs(x) + digits * 0;
  for (int round = 0; round < kMostRounds; ++round) {
    const Value step = apply(op::kMax, without_low_bits(rest, kFractionBits) * digits, abs(y));
    {
      const Value quotient = rounded(rest / step, RoundMode::CAST_TRUNC);
      rest = std::move(rest) - without_low_bits(step, 12) * quotient;
      rest = std::move(rest) - (step - without_low_bits(step, 12)) * quotient;
    }
    rest = choose_if(rest, kLess, 0, rest + step, rest);
    if (!any_at_least(rest - abs(y), 0)) break;
  }
  rest = with_sign_of(x, std::move(rest));
  return choose_if(abs(x) - abs(y), kLess, 0, x, std::move(rest));
}

Value hypot(const Value& x, const Value& y) {
  const Value larger = apply(op::kMax, abs(x), abs(y));
  Value result = apply(op::kMin, abs(x), abs(y)) / larger;
  result = sqrt(result * result + 1) * larger;
  result = choose_if(larger, kEqual, 0, larger, std::move(result));
  for (const Value* side : {&x, &y}) {
    const Value magnitude = abs(*side);
    result = choose_if(magnitude, kEqual, INFINITY, magnitude, std::move(result));
  }
  return result;
}

}  // namespace ascsim::library::math
