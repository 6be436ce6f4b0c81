// Guesses that the values are right, but all moved by the same distance.

#include <fmt/core.h>

#include "tensor/compare/evidence.h"

namespace ascsim::tensor {
namespace {

struct ShiftProbe {
  int64_t index;
  int64_t column;
  double got;
  double surprise_bits;
};

// Wrong elements of GOT, the rarest first, since those rule out a distance soonest.
std::vector<ShiftProbe> shift_probes(const Mismatch& mismatch, uint64_t row) {
  const std::vector<uint64_t>& sample = mismatch.wrong.sample;
  std::vector<ShiftProbe> probes;
  for (uint64_t j = 0; j < std::min<size_t>(sample.size(), 64); ++j) {
    const uint64_t i = sample[sample.size() <= 64 ? j : scatter(j) % sample.size()];
    const double got = mismatch.got[i];
    probes.push_back({static_cast<int64_t>(i), static_cast<int64_t>(i % row), got,
                      std::floor(mismatch.surprise_bits(got, mismatch.tolerance))});
  }
  std::sort(probes.begin(), probes.end(), [](const ShiftProbe& a, const ShiftProbe& b) {
    return std::pair(a.surprise_bits, scatter(a.index)) >
           std::pair(b.surprise_bits, scatter(b.index));
  });
  return probes;
}

bool probes_allow(const Mismatch& mismatch, const std::vector<ShiftProbe>& probes, int64_t row,
                  int64_t distance) {
  size_t agreed = 0;
  for (const ShiftProbe& probe : probes) {
    if (probe.column < distance || probe.column - distance >= row) continue;
    const double expected = mismatch.expected[probe.index - distance];
    if (mismatch.tolerance.agrees(probe.got, expected)) {
      ++agreed;
    } else if (!mismatch.tolerance.is_near(probe.got, expected)) {
      return false;
    }
  }
  return agreed > probes.size() / 4;
}

// What is shifted in at one end may be anything.
bool is_shifted_by(const Mismatch& mismatch, int64_t row, int64_t distance) {
  const auto count = static_cast<int64_t>(mismatch.got.count());
  Trial trial(mismatch, mismatch.tolerance, count);
  const int64_t end = std::min(row, row + distance);
  for (int64_t start = 0; start < count; start += row) {
    for (int64_t i = start + std::max<int64_t>(distance, 0); i < start + end; ++i) {
      if (!trial.add(mismatch.got[i], mismatch.expected[i - distance], mismatch.is_wrong(i))) {
        return false;
      }
    }
  }
  return trial.bits() >= kConvincingBits + std::log2(row);
}

// On a ramp, adding a constant looks like a shift, but explains the ends as well.
bool differs_by_constant(const Mismatch& mismatch) {
  const double offset = mismatch.got[0] - mismatch.expected[0];
  const double slack = ulp_at(mismatch.got[0], mismatch.got.dtype());
  return mismatch.holds_everywhere([&](uint64_t i) {
    const double got = mismatch.got[i];
    const double error = std::abs(got - mismatch.expected[i] - offset);
    return error == 0 || (is_floating(mismatch.got.dtype()) &&
                          error <= 2 * (slack + ulp_at(got, mismatch.got.dtype())));
  });
}

// The nearest distance by which each run of `row` elements is late, or early if negative.
std::optional<int64_t> find_shift(const Mismatch& mismatch, int64_t row) {
  const std::vector<ShiftProbe> probes = shift_probes(mismatch, row);
  // Degenerate data gets many distances past the probes, and each then costs a whole pass.
  int64_t tries = std::max<int64_t>(8, (1 << 22) / static_cast<int64_t>(mismatch.got.count()));
  for (int64_t size = 1; size <= row / 2; ++size) {
    for (const int64_t distance : {size, -size}) {
      if (!probes_allow(mismatch, probes, row, distance)) continue;
      if (is_shifted_by(mismatch, row, distance)) return distance;
      if (--tries == 0) return {};
    }
  }
  return {};
}

}  // namespace

Guess guess_shift(const Mismatch& mismatch) {
  if (differs_by_constant(mismatch)) return {};
  const uint64_t count = mismatch.got.count();
  std::vector<uint64_t> rows = slice_lengths(mismatch.expected.view().shape);
  rows.insert(rows.begin(), count);
  for (const uint64_t row : rows) {
    const std::optional<int64_t> distance = find_shift(mismatch, static_cast<int64_t>(row));
    if (!distance) continue;
    const int64_t size = std::abs(*distance);
    return Diagnosis{
        Cause::kShift,
        fmt::format("{} is {} by {} element{} ({} bytes): GOT[i] agrees with EXPECTED[i {} {}], so "
                    "check an offset.",
                    row == count ? "GOT" : fmt::format("Each run of {} elements of GOT", row),
                    *distance > 0 ? "late" : "early", size, size == 1 ? "" : "s",
                    bytes_of(mismatch.got.dtype(), size), *distance > 0 ? '-' : '+', size)};
  }
  return {};
}

}  // namespace ascsim::tensor
