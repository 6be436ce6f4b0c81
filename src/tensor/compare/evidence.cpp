#include "tensor/compare/evidence.h"

#include <numbers>

namespace ascsim::tensor {
namespace {

constexpr uint64_t kSampleSize = 2048;

double log_factorial(uint64_t number) {
  int sign = 0;
  return lgamma_r(static_cast<double>(number) + 1, &sign);
}

}  // namespace

double choice_bits(uint64_t from, uint64_t chosen) {
  return (log_factorial(from) - log_factorial(chosen) - log_factorial(from - chosen)) /
         std::numbers::ln2;
}

WrongSet::WrongSet(std::vector<uint8_t> marks)
    : flags(std::move(marks)), count(std::count(flags.begin(), flags.end(), 1)) {
  // One from each group of `step` wrong elements.
  const uint64_t step = count / kSampleSize + 1;
  uint64_t next = 0;
  for (uint64_t i = 0, rank = 0; rank < count; ++i) {
    if (flags[i] == 0) continue;
    if (rank == next || rank == count - 1) {
      sample.push_back(i);
      next = sample.size() * step + scatter(rank) % step;
    }
    ++rank;
  }
}

Mismatch::Mismatch(const Elements& got_elements, const Elements& expected_elements,
                   const Tolerance& element_tolerance, std::vector<uint8_t> flags,
                   const CompareOptions& compare_options)
    : got(got_elements),
      expected(expected_elements),
      tolerance(element_tolerance),
      wrong(std::move(flags)),
      options(compare_options) {
  const uint64_t count = expected.count();
  for (uint64_t i = 0; i < std::min(count, kSampleSize); ++i) {
    const double value = expected[count <= kSampleSize ? i : scatter(i) % count];
    usual_values.push_back(std::isnan(value) ? kNoLimit : value);
  }
  std::sort(usual_values.begin(), usual_values.end());
}

double Mismatch::surprise_bits(double value, const Tolerance& within) const {
  if (std::isnan(value)) value = kNoLimit;
  const double reach = std::isinf(value) ? 0 : within.allowed(value);
  const auto alike = std::upper_bound(usual_values.begin(), usual_values.end(), value + reach) -
                     std::lower_bound(usual_values.begin(), usual_values.end(), value - reach);
  return std::log2(static_cast<double>(usual_values.size()) /
                   std::max(1.0, static_cast<double>(alike)));
}

std::vector<uint64_t> slice_lengths(const Shape& shape) {
  std::vector<uint64_t> lengths;
  const uint64_t count = count_of(shape);
  uint64_t length = 1;
  for (auto size = shape.rbegin(); size != shape.rend(); ++size) {
    length *= *size;
    if (*size > 1 && length < count) lengths.push_back(length);
  }
  return lengths;
}

}  // namespace ascsim::tensor
