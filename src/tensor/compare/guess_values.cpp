// Guesses that each value is in its place, but went through a narrow type or a factor.

#include <fmt/core.h>

#include "numeric/convert.h"
#include "tensor/compare/evidence.h"

namespace ascsim::tensor {
namespace {

double passed_through(double value, DType dtype, Overflow overflow = Overflow::kDefault) {
  return to_double(from_double(value, dtype, Rounding::kNearestEven, overflow), dtype);
}

Guess overflow_of(const Mismatch& mismatch, DType dtype, Overflow mode) {
  const Tolerance& tolerance = mismatch.tolerance;
  const double highest = passed_through(kNoLimit, dtype, Overflow::kSaturate);
  const double lowest = passed_through(-kNoLimit, dtype, Overflow::kSaturate);
  const auto is_outside = [=](double value) { return value > highest || value < lowest; };
  const auto holds_at = [&](uint64_t i) {
    const double expected = mismatch.expected[i];
    if (!mismatch.is_wrong(i) && !is_outside(expected)) return true;
    const double got = mismatch.got[i];
    const double narrowed = passed_through(expected, dtype, mode);
    if (tolerance.agrees(got, narrowed)) return true;
    // At the very edge of the range, a rounding error decides whether a value overflows.
    if (is_floating(dtype) && std::abs(std::abs(expected) - highest) <= highest / 256) {
      return !mismatch.is_wrong(i) || got == std::copysign(kNoLimit, expected);
    }
    if (is_outside(expected)) return false;
    return tolerance.is_near(got, expected) ||
           (is_floating(dtype) && bits_of(dtype) >= 16 &&
            std::abs(got - expected) <= 2 * ulp_at(expected, dtype));
  };
  if (!mismatch.holds_everywhere(holds_at)) return {};

  uint64_t count = 0;
  uint64_t negative = 0;
  DistinctValues results;
  for (uint64_t i = 0; i < mismatch.got.count(); ++i) {
    if (!mismatch.is_wrong(i) || !is_outside(mismatch.expected[i])) continue;
    ++count;
    negative += mismatch.expected[i] < 0;
    if (mismatch.got[i] != 0) results.add(mismatch.got[i]);
  }
  // Clamping at zero alone is also what ReLU does, and zero is what unwritten memory holds.
  const bool is_own_type = dtype == mismatch.got.dtype();
  if (count == 0 || (results.count() == 0 && !is_own_type && !is_floating(dtype))) return {};
  const double bits = choice_bits(mismatch.got.count(), count) + choice_bits(count, negative) +
                      results.count() * bits_of(dtype) + (is_own_type ? 6 : 0);
  if (bits < kConvincingBits) return {};
  const char* fate = mode == Overflow::kWrap       ? "wrapped around"
                     : mode == Overflow::kSaturate ? "been clamped"
                                                   : "become infinite or NaN";
  return Diagnosis{Cause::kOverflow,
                   fmt::format("EXPECTED leaves the range of {0} ({1:.10g} to {2:.10g}) in {3} of "
                               "its elements, and there GOT has {4}: the two agree once EXPECTED "
                               "is cast to {0}.",
                               dtype_name(dtype), lowest, highest, count, fate)};
}

// The result fits, but a step on the way did not: exactly the largest values are infinite.
Guess intermediate_overflow(const Mismatch& mismatch) {
  double least_wrong = kNoLimit;
  double largest_right[2] = {0, 0};  // by sign, since exp overflows on one side only
  bool has_sign[2] = {false, false};
  const bool all_infinite = mismatch.holds_everywhere([&](uint64_t i) {
    const double expected = mismatch.expected[i];
    const bool negative = expected < 0;
    if (!mismatch.is_wrong(i)) {
      if (std::isfinite(expected)) {
        largest_right[negative] = std::max(largest_right[negative], std::abs(expected));
      }
      return true;
    }
    has_sign[negative] = true;
    least_wrong = std::min(least_wrong, std::abs(expected));
    return mismatch.got[i] == std::copysign(kNoLimit, expected);
  });
  const double right = std::max(has_sign[0] ? largest_right[0] : 0.0,  //
                                has_sign[1] ? largest_right[1] : 0.0);
  if (!all_infinite || right > least_wrong * 1.002) return {};
  // With many ties at the threshold, size does not decide which elements are wrong.
  uint64_t as_large = 0;
  for (uint64_t i = 0; i < mismatch.got.count(); ++i) {
    const double expected = mismatch.expected[i];
    as_large += mismatch.is_wrong(i) || (has_sign[expected < 0] && std::isfinite(expected) &&
                                         std::abs(expected) >= least_wrong);
  }
  const uint64_t count = mismatch.wrong.count;
  if (choice_bits(mismatch.got.count(), count) - choice_bits(as_large, count) < kConvincingBits) {
    return {};
  }
  return Diagnosis{Cause::kOverflow,
                   fmt::format("GOT is infinite just where EXPECTED reaches {:.6g} in magnitude, "
                               "so an intermediate result overflowed: compute it in a wider type.",
                               least_wrong)};
}

// Whether `narrow` is `wide` rounded to `dtype`, in any mode.
bool is_rounding_of(const Mismatch& mismatch, const Elements& narrow, const Elements& wide,
                    DType dtype) {
  const int lost_bits = fraction_bits(narrow.dtype()) - fraction_bits(dtype);
  if (dtype == wide.dtype() || (lost_bits <= 0 && dtype != narrow.dtype())) return false;
  DistinctValues results;
  const auto holds_at = [&](uint64_t i) {
    const double value = narrow[i];
    const double exact = wide[i];
    if (!std::isfinite(value) || !std::isfinite(exact)) return !mismatch.is_wrong(i);
    if (value != exact) results.add(value);
    return std::abs(value - exact) < ulp_at(exact, dtype) && passed_through(value, dtype) == value;
  };
  return mismatch.holds_everywhere(holds_at) && results.count() >= 3 &&
         results.count() * std::max(lost_bits, 4) >= kConvincingBits;
}

// Whether GOT holds only values of `dtype`, with errors like those of a few steps in that type.
bool is_computed_in(const Mismatch& mismatch, DType dtype) {
  if (fraction_bits(dtype) >= fraction_bits(mismatch.got.dtype())) return false;
  DistinctValues results;
  size_t use_last_bit = 0;
  size_t were_rounded = 0;
  for (const uint64_t i : mismatch.wrong.sample) {
    results.add(mismatch.got[i]);
    use_last_bit += from_double(mismatch.got[i], dtype) & 1;
    were_rounded += passed_through(mismatch.expected[i], dtype) != mismatch.expected[i];
  }
  // Small whole numbers fit any type, and say nothing about it.
  const size_t sampled = mismatch.wrong.sample.size();
  if (results.count() < 8 || use_last_bit < sampled / 16 || were_rounded < sampled / 2)
    return false;

  // Cancellation leaves an error that is in proportion to the operands, not to the result.
  double squares = 0;
  for (const double value : mismatch.usual_values) squares += std::isinf(value) ? 0 : value * value;
  const double typical = std::sqrt(squares / static_cast<double>(mismatch.usual_values.size()));
  const double step = std::ldexp(1.0, -fraction_bits(dtype));
  double errors = 0;
  double bias = 0;
  double sizes = 0;
  const bool holds = mismatch.holds_everywhere([&](uint64_t i) {
    const double got = mismatch.got[i];
    const double expected = mismatch.expected[i];
    if (!std::isfinite(got) || !std::isfinite(expected)) return !mismatch.is_wrong(i);
    const double error = got - expected;
    errors += std::abs(error);
    bias += expected < 0 ? -error : error;
    sizes += std::abs(expected);
    return std::abs(error) <= 8 * step * (std::abs(expected) + typical) &&
           passed_through(got, dtype) == got;
  });
  // A small factor or offset errs on one side.
  return holds && errors <= 4 * step * sizes && std::abs(bias) <= step * sizes;
}

// Least squares over the finite elements, of GOT against EXPECTED.
struct LineFit {
  double factor = 0;  // of the best line through zero
  // Sums of squares.
  double got = 0;
  double error = 0;
  double rounding = 0;
  double after_factor = 0;
  double after_offset = 0;
  double after_both = 0;
};

LineFit fit_lines(const Mismatch& mismatch) {
  // A million elements fix a line well enough.
  const uint64_t total = mismatch.got.count();
  const uint64_t used = std::min<uint64_t>(total, 1 << 20);
  const auto for_each_pair = [&](const auto& add) {
    for (uint64_t j = 0; j < used; ++j) {
      const uint64_t i = used == total ? j : scatter(j) % total;
      const double got = mismatch.got[i];
      const double expected = mismatch.expected[i];
      if (std::isfinite(got) && std::isfinite(expected)) add(got, expected);
    }
  };
  LineFit fit;
  double count = 0;
  double sum_got = 0;
  double sum_expected = 0;
  double product = 0;
  double squares = 0;
  for_each_pair([&](double got, double expected) {
    count += 1;
    sum_got += got;
    sum_expected += expected;
    product += got * expected;
    squares += expected * expected;
  });
  if (squares == 0) return fit;
  fit.factor = product / squares;
  const double mean_got = sum_got / count;
  const double mean_expected = sum_expected / count;
  const double spread = squares - sum_expected * mean_expected;
  const double slope = spread > 0 ? (product - sum_got * mean_expected) / spread : 0;
  const auto square = [](double value) { return value * value; };
  for_each_pair([&](double got, double expected) {
    fit.got += square(got);
    fit.error += square(got - expected);
    fit.rounding += square(ulp_at(got, mismatch.got.dtype()));
    fit.after_factor += square(got - fit.factor * expected);
    fit.after_offset += square(got - mean_got - (expected - mean_expected));
    fit.after_both += square(got - mean_got - slope * (expected - mean_expected));
  });
  return fit;
}

}  // namespace

Guess guess_overflow(const Mismatch& mismatch) {
  const DType own = mismatch.got.dtype();
  for (const DType dtype : {own, DType::kHalf, DType::kFloat, DType::kInt8, DType::kUint8,
                            DType::kInt16, DType::kUint16, DType::kInt32, DType::kFloat8E4M3}) {
    if (dtype <= DType::kBool || dtype == DType::kFloat8E8M0) continue;
    if (bits_of(dtype) > bits_of(own) && is_floating(dtype) == is_floating(own)) continue;
    for (const Overflow mode :
         {Overflow::kSaturate, is_floating(dtype) ? Overflow::kDefault : Overflow::kWrap}) {
      if (Guess guess = overflow_of(mismatch, dtype, mode)) return guess;
    }
  }
  return intermediate_overflow(mismatch);
}

Guess guess_precision(const Mismatch& mismatch) {
  for (const bool is_got : {true, false}) {
    const Elements& narrow = is_got ? mismatch.got : mismatch.expected;
    const Elements& wide = is_got ? mismatch.expected : mismatch.got;
    for (const DType dtype : {DType::kFloat8E5M2, DType::kFloat8E4M3, DType::kBfloat16,
                              DType::kHalf, DType::kFloat, narrow.dtype()}) {
      if (dtype <= DType::kBool || !is_rounding_of(mismatch, narrow, wide, dtype)) continue;
      return Diagnosis{
          Cause::kPrecision,
          fmt::format("{0} has only the precision of {2}: the two agree once {1} is "
                      "rounded to {2}.",
                      is_got ? "GOT" : "EXPECTED", is_got ? "EXPECTED" : "GOT", dtype_name(dtype))};
    }
  }
  for (const DType dtype : {DType::kBfloat16, DType::kHalf, DType::kFloat}) {
    if (!is_computed_in(mismatch, dtype)) continue;
    return Diagnosis{Cause::kPrecision,
                     fmt::format("GOT was computed in {0}: it holds only {0} values, and agrees "
                                 "with EXPECTED to within a few roundings to {0}.",
                                 dtype_name(dtype))};
  }
  return {};
}

Guess guess_scale(const Mismatch& mismatch) {
  const LineFit fit = fit_lines(mismatch);
  // Over a narrow range, a factor also comes close to an offset or a curve. So it must remove
  // nearly all of the error, and do better than an offset does, alone or with it.
  const double truncation = std::min(fit.rounding, 8 * fit.after_both + 1e-20 * fit.got);
  const bool fits_best = fit.after_factor * 32 < std::min(fit.error, fit.got) &&
                         fit.after_factor * 4 < fit.after_offset &&
                         fit.after_factor <= std::max(2 * fit.after_both, truncation);
  if (!fits_best || fit.factor == 0 || !std::isfinite(fit.factor)) return {};

  const DType dtype = mismatch.got.dtype();
  Trial trial(mismatch, mismatch.tolerance, mismatch.got.count());
  DistinctValues sizes;
  for (uint64_t i = 0; i < mismatch.got.count(); ++i) {
    const double got = mismatch.got[i];
    const double expected = mismatch.expected[i];
    const double scaled = expected * fit.factor;
    // Dividing cannot undo the rounding, or the overflow, of the product.
    const bool is_product = mismatch.tolerance.agrees(got / fit.factor, expected) ||
                            (std::isinf(got) ? got == passed_through(scaled, dtype)
                                             : std::abs(got - scaled) <= 1.5 * ulp_at(got, dtype));
    if (!trial.add(is_product ? expected : got / fit.factor, expected, mismatch.is_wrong(i))) {
      return {};
    }
    if (mismatch.is_wrong(i)) sizes.add(std::abs(got));
  }
  if (sizes.count() < 4 || trial.bits() < kConvincingBits + 4) return {};
  return Diagnosis{Cause::kScale,
                   fmt::format("GOT is {0:.4g} times EXPECTED: the two agree once GOT is "
                               "multiplied by {1:.4g}.",
                               fit.factor, 1 / fit.factor)};
}

}  // namespace ascsim::tensor
