// What the guesses at a cause share. A guess must hold everywhere, and must also earn evidence:
// b bits mean that chance would do as well once in 2^b. Constant or tiny tensors earn none.
#pragma once

#include <algorithm>

#include "tensor/compare/compare.h"
#include "tensor/compare/elements.h"

namespace ascsim::tensor {

inline constexpr double kConvincingBits = 20;

// The same scattered numbers on every run: an even stride would alias with a stripe.
constexpr uint64_t scatter(uint64_t seed) {
  const uint64_t mixed = (seed + 1) * 0x9e3779b97f4a7c15;
  return ((mixed ^ (mixed >> 29)) * 0xbf58476d1ce4e5b9) >> 16;
}

// log2 of the number of ways to choose.
double choice_bits(uint64_t from, uint64_t chosen);

struct WrongSet {
  explicit WrongSet(std::vector<uint8_t> marks);

  std::vector<uint8_t> flags;  // 1 for each wrong element; may be empty if none is
  uint64_t count = 0;
  std::vector<uint64_t> sample;  // in order, with the first and the last; all, if they are few
};

// Two tensors that do not match. If their sizes differ, `wrong` is empty.
struct Mismatch {
  Mismatch(const Elements& got_elements, const Elements& expected_elements,
           const Tolerance& element_tolerance, std::vector<uint8_t> flags,
           const CompareOptions& compare_options);

  bool same_size() const { return got.count() == expected.count(); }
  bool is_wrong(uint64_t index) const { return wrong.flags.empty() || wrong.flags[index] != 0; }

  // How unlikely it is that some element of EXPECTED agrees with this value.
  double surprise_bits(double value, const Tolerance& within) const;

  // Tries some wrong elements first, since they refute most guesses.
  template <typename Predicate>
  bool holds_everywhere(Predicate holds_at) const {
    if (!std::all_of(wrong.sample.begin(), wrong.sample.end(), holds_at)) return false;
    for (uint64_t i = 0; i < got.count(); ++i) {
      if (!holds_at(i)) return false;
    }
    return true;
  }

  const Elements& got;
  const Elements& expected;
  Tolerance tolerance;
  WrongSet wrong;
  const CompareOptions& options;
  std::vector<double> usual_values;  // a sorted sample of EXPECTED, with NaN as infinity
};

// Applies a guess, one element at a time.
class Trial {
 public:
  Trial(const Mismatch& mismatch, const Tolerance& tolerance, uint64_t count)
      : mismatch_(mismatch),
        tolerance_(tolerance),
        spare_outliers_(
            static_cast<int64_t>(tolerance.outlier_share * static_cast<double>(count))) {}

  // Returns false if this refutes the guess. Only an element that the guess repairs is evidence.
  bool add(double got, double expected, bool was_wrong) {
    if (!tolerance_.agrees(got, expected)) {
      return tolerance_.is_near(got, expected) && --spare_outliers_ >= 0;
    }
    if (!was_wrong) return true;
    if (bits_ < kPlentyBits) bits_ += mismatch_.surprise_bits(expected, tolerance_);
    if (!first_repaired_) first_repaired_ = {got, expected};
    varied_ = varied_ || (!tolerance_.agrees(got, first_repaired_->first) &&
                          !tolerance_.agrees(expected, first_repaired_->second));
    return true;
  }

  // Nearly any bytes are close to zero as some type, so one value repaired many times is worthless.
  double bits() const { return varied_ ? bits_ : 0; }

 private:
  static constexpr double kPlentyBits = 100;

  const Mismatch& mismatch_;
  Tolerance tolerance_;
  int64_t spare_outliers_;
  double bits_ = 0;
  std::optional<std::pair<double, double>> first_repaired_;
  bool varied_ = false;
};

// Counts different values, up to as many as any guess asks for.
class DistinctValues {
 public:
  void add(double value) {
    if (values_.size() >= 16 || std::isnan(value)) return;
    if (std::find(values_.begin(), values_.end(), value) == values_.end()) values_.push_back(value);
  }
  int count() const { return static_cast<int>(values_.size()); }

 private:
  std::vector<double> values_;
};

struct Diagnosis {
  Cause cause;
  std::string sentence;
};
using Guess = std::optional<Diagnosis>;

// These take tensors of any sizes.
Guess guess_dtype(const Mismatch& mismatch);
Guess guess_layout(const Mismatch& mismatch);
Guess guess_length(const Mismatch& mismatch);
// These take tensors of the same size, with at least one wrong element.
Guess guess_overflow(const Mismatch& mismatch);
Guess guess_precision(const Mismatch& mismatch);
Guess guess_scale(const Mismatch& mismatch);
Guess guess_shift(const Mismatch& mismatch);
Guess guess_region(const Mismatch& mismatch);

// The lengths of a row, of a matrix and so on: those above 1 and below the whole.
std::vector<uint64_t> slice_lengths(const Shape& shape);

}  // namespace ascsim::tensor
