// Guesses that one part of the tensor is wrong and the rest is right. A part earns the bits that
// it saves in saying which elements are wrong, less the bits that it takes to name the part, and
// the part that earns most wins.

#include <fmt/core.h>

#include <functional>

#include "tensor/compare/evidence.h"

namespace ascsim::tensor {
namespace {

// The usual numbers of blocks: powers of two, a few small ones, and the cores of each chip.
constexpr uint64_t kUsualCoreCounts[] = {2, 4, 8, 16, 3, 5, 6, 10, 12, 20, 24, 32, 40, 48, 56, 64};

// The elements from `first` up to `end` whose place in a period is among `length` from `phase` on.
struct Stripe {
  uint64_t period;
  uint64_t phase;
  uint64_t length;
  uint64_t first;
  uint64_t end;

  uint64_t rank_of(uint64_t index) const {
    const uint64_t moved = index + period - phase;
    return moved / period * length + std::min(length, moved % period);
  }
  uint64_t size() const { return rank_of(end) - rank_of(first); }
  uint64_t member(uint64_t number) const {
    const uint64_t rank = rank_of(first) + number;
    return rank / length * period + rank % length + phase - period;
  }
};

// The shortest stripe that covers these places in a period, which are sorted.
Stripe stripe_over(const std::vector<uint64_t>& places, uint64_t period, uint64_t count) {
  Stripe stripe{period, places.front(), places.back() - places.front() + 1, 0, count};
  for (size_t i = 1; i < places.size(); ++i) {
    const uint64_t length = period - (places[i] - places[i - 1]) + 1;
    if (length < stripe.length) stripe = {period, places[i], length, 0, count};
  }
  return stripe;
}

class RegionSearch {
 public:
  RegionSearch(const Mismatch& mismatch, const WrongSet& wrong)
      : mismatch_(mismatch),
        wrong_(wrong),
        count_(mismatch.got.count()),
        first_(wrong.sample.front()),
        end_(wrong.sample.back() + 1),
        rows_(slice_lengths(mismatch.expected.view().shape)) {
    const auto all = [&](auto holds) {
      return std::all_of(wrong.sample.begin(), wrong.sample.end(),
                         [&](uint64_t i) { return holds(mismatch.got[i]); });
    };
    const double first = mismatch.got[first_];
    if (all([](double value) { return std::isnan(value); })) {
      fill_ = "NaN";
    } else if ((first == 0 || wrong.count >= 4) && all([=](double v) { return v == first; })) {
      fill_ = first == 0 ? "zero" : fmt::format("all {:.6g}", first);
    }
  }

  Guess find() {
    try_runs();
    try_shares();
    try_stripes();
    if (!best_ || follows_values() || spares_few_values() || fades_in()) return {};
    return best_;
  }

  // Even one that `find` put down to the values.
  bool found_part() const { return best_.has_value(); }

 private:
  using Member = std::function<uint64_t(uint64_t)>;

  const char* state() const { return fill_.empty() ? "wrong" : fill_.c_str(); }

  // How often an element of the part would be right if GOT were shuffled there.
  double chance_of_agreeing(uint64_t size, const Member& member) const {
    constexpr uint64_t kPairs = 256;
    int agreed = 0;
    for (uint64_t j = 0; j < kPairs; ++j) {
      const double got = mismatch_.got[member(scatter(2 * j) % size)];
      const double expected = mismatch_.expected[member(scatter(2 * j + 1) % size)];
      agreed += mismatch_.tolerance.agrees(got, expected) ||
                (&wrong_ != &mismatch_.wrong && mismatch_.tolerance.is_near(got, expected));
    }
    return static_cast<double>(agreed) / kPairs;
  }

  bool is_evenly_wrong(uint64_t size, const Member& member) const {
    constexpr uint64_t kPieces = 8;
    const std::vector<uint64_t>& sample = wrong_.sample;
    for (uint64_t piece = 0; piece < kPieces; ++piece) {
      const auto begin =
          std::lower_bound(sample.begin(), sample.end(), member(size * piece / kPieces));
      const auto end =
          std::upper_bound(begin, sample.end(), member(size * (piece + 1) / kPieces - 1));
      if (static_cast<size_t>(end - begin) < sample.size() / kPieces / 2) return false;
    }
    return true;
  }

  // Whether a part that holds every wrong element is the best so far. It must be about as wrong as
  // garbage would be; or half as wrong, as a skipped ReLU is, if the evidence is overwhelming.
  bool wins(uint64_t size, const Member& member, double cost_bits) {
    // Less than one core's share is too little to call the rest right.
    if (size < wrong_.count || count_ - size < count_ / 64) return false;
    const double bits =
        choice_bits(count_, wrong_.count) - choice_bits(size, wrong_.count) - cost_bits;
    if (bits <= best_bits_) return false;
    const double chance = chance_of_agreeing(size, member);
    const double garbage = (1 - chance) * static_cast<double>(size);
    const double wrong = static_cast<double>(wrong_.count) + 2 * std::sqrt(garbage * chance);
    if (wrong < 0.85 * garbage &&
        (wrong < 0.4 * garbage || bits < 40 || size < 64 || !is_evenly_wrong(size, member))) {
      return false;
    }
    best_bits_ = bits;
    return true;
  }

  bool wins(const Stripe& stripe, double cost_bits) {
    return wins(
        stripe.size(), [&](uint64_t number) { return stripe.member(number); }, cost_bits);
  }

  // "core 7 of 8" if the run is what some cores write when the tensor is split evenly.
  std::string cores_of(uint64_t first, uint64_t end) const {
    // The run may reach a little further than its wrong elements, since some agree by chance.
    const double chance = std::min(
        0.95, chance_of_agreeing(end - first, [=](uint64_t number) { return first + number; }));
    const double right = 1 - static_cast<double>(wrong_.count) / static_cast<double>(end - first);
    const double odds = std::clamp(right, chance, 0.95);
    const uint64_t slack = odds == 0 ? 0 : static_cast<uint64_t>(std::log(0.002) / std::log(odds));
    for (const uint64_t cores : kUsualCoreCounts) {
      const uint64_t share = (count_ + cores - 1) / cores;
      // Below this, it is likelier to be the last block or repeat of a single core.
      if (share < (cores <= 8 ? 32 : cores <= 16 ? 64 : 128)) continue;
      const uint64_t from = first / share;
      const uint64_t to = (end - 1) / share;
      // An uneven split would claim many a tail, if its edge could be a little off.
      if (count_ % cores != 0 && end == count_ && first % share != 0) continue;
      if (first - from * share > slack || std::min(count_, (to + 1) * share) - end > slack)
        continue;
      if (from == to) return fmt::format("the share of core {} of {}", from, cores);
      if (from == 1 || count_ % cores == 0) {
        return fmt::format("the shares of cores {} to {} of {}", from, to, cores);
      }
    }
    return "";
  }

  void try_runs() {
    const auto describe_block = [&](uint64_t end, const std::string& cores) {
      best_ = {Cause::kBlock,
               fmt::format("Elements {} to {} are {} and the rest agree: that is {}.", first_,
                           end - 1, state(),
                           cores.empty() ? "one run, such as a tile or a core's share"
                                         : cores + ", so check the block count and each offset")};
    };
    // Short tails are common, above all blank ones that start at a block of 32 bytes.
    const bool is_aligned = bytes_of(mismatch_.got.dtype(), first_) % 32 == 0;
    const double tail_bits =
        (first_ < count_ / 2 ? 32 : 14) - (fill_.empty() ? 0 : 3) - (is_aligned ? 3 : 0);
    if (count_ >= 16 && wins({1, 0, 1, first_, count_}, tail_bits)) {
      const std::string cores = cores_of(first_, count_);
      if (!cores.empty()) {
        describe_block(count_, cores);
      } else {
        best_ = {Cause::kTail,
                 fmt::format("The last {} of {} elements {} {} and the rest agree: check how the "
                             "remainder after element {} is handled.",
                             count_ - first_, count_, count_ - first_ == 1 ? "is" : "are", state(),
                             first_ - 1)};
      }
    }
    if (wrong_.count >= 8 && wins({1, 0, 1, first_, end_}, kConvincingBits + std::log2(count_))) {
      describe_block(end_, cores_of(first_, end_));
    }
  }

  // Several cores that are not neighbours.
  void try_shares() {
    for (const uint64_t cores : kUsualCoreCounts) {
      const uint64_t share = count_ / cores;
      if (share < 16 || count_ % cores != 0) continue;
      Shape guilty;
      for (uint64_t core = 0; core < cores; ++core) {
        if (std::memchr(&wrong_.flags[core * share], 1, share) != nullptr) guilty.push_back(core);
      }
      if (guilty.back() - guilty.front() < guilty.size()) continue;
      const auto member = [&](uint64_t number) {
        return guilty[number / share] * share + number % share;
      };
      const double cost_bits = 2 * kConvincingBits + static_cast<double>(cores);
      if (!wins(guilty.size() * share, member, cost_bits)) continue;
      best_ = {Cause::kBlock,
               fmt::format("Of {} equal shares of {} elements, numbers {} are {} and the rest "
                           "agree: check what those cores or tiles do differently.",
                           cores, share, shape_text(guilty), state())};
    }
  }

  std::vector<uint64_t> likely_periods() const {
    std::vector<uint64_t> periods = rows_;
    for (uint64_t period = 2; period < count_; period *= 2) periods.push_back(period);
    for (const uint64_t cores : kUsualCoreCounts) periods.push_back((count_ + cores - 1) / cores);
    // The distance between the wrong elements that follow the longest gaps.
    uint64_t longest = 0;
    std::vector<uint64_t> starts;
    for (const bool has_longest : {false, true}) {
      for (uint64_t i = first_ + 1, previous = first_; i < end_; ++i) {
        if (wrong_.flags[i] == 0) continue;
        if (has_longest && 2 * (i - previous) > longest && starts.size() < 4096)
          starts.push_back(i);
        longest = std::max(longest, i - previous);
        previous = i;
      }
    }
    if (starts.size() == 1) periods.push_back(starts[0] - first_);
    if (starts.size() > 1) {
      const uint64_t gaps = starts.size() - 1;
      periods.push_back((starts.back() - starts.front() + gaps / 2) / gaps);
      periods.push_back(starts[1] - starts[0]);
    }
    std::sort(periods.begin(), periods.end());
    periods.erase(std::unique(periods.begin(), periods.end()), periods.end());
    return periods;
  }

  std::vector<uint64_t> sampled_places(uint64_t period) const {
    std::vector<uint64_t> places = wrong_.sample;
    for (uint64_t& place : places) place %= period;
    std::sort(places.begin(), places.end());
    return places;
  }

  std::vector<uint64_t> all_places(uint64_t period) const {
    if (wrong_.sample.size() == wrong_.count) return sampled_places(period);
    std::vector<uint8_t> seen(period);
    for (uint64_t i = first_, place = first_ % period; i < end_; ++i) {
      seen[place] |= wrong_.flags[i];
      if (++place == period) place = 0;
    }
    std::vector<uint64_t> places;
    for (uint64_t place = 0; place < period; ++place) {
      if (seen[place] != 0) places.push_back(place);
    }
    return places;
  }

  void try_stripes() {
    for (const uint64_t period : likely_periods()) {
      if (period < 2 || period >= end_ - first_) continue;
      const bool is_row = std::find(rows_.begin(), rows_.end(), period) != rows_.end();
      // The sample rules out most periods without a pass over the tensor.
      const uint64_t least = stripe_over(sampled_places(period), period, count_).length;
      if (least > period - 1 - period / 64) continue;
      const std::vector<uint64_t> places = all_places(period);
      const uint64_t column = places.front();
      if (is_row && wins({period, column, period - column, 0, count_}, kConvincingBits)) {
        best_ = {Cause::kTail,
                 fmt::format("In each {} of {} elements the last {} {} {} and the rest agree: "
                             "check how the remainder is handled.",
                             period == rows_[0] ? "row" : "slice", period, period - column,
                             period - column == 1 ? "is" : "are", state())};
      }
      if (wrong_.count >= 6) try_stripe(stripe_over(places, period, count_));
    }
  }

  void try_stripe(Stripe stripe) {
    const double cost_bits = kConvincingBits + 4 + 2 * std::log2(stripe.period);
    const auto describe = [&](const std::string& extent) {
      best_ = {Cause::kBlock,
               fmt::format("In every {} elements{}, {} from number {} on {} {} and the rest agree: "
                           "check a stride, a mask, or the loop over tiles.",
                           stripe.period, extent, stripe.length, stripe.phase,
                           stripe.length == 1 ? "is" : "are", state())};
    };
    if (wins(stripe, cost_bits)) describe("");
    stripe.first = first_;
    stripe.end = end_;
    if (wins(stripe, cost_bits + 2 * std::log2(count_))) {
      describe(fmt::format(" between {} and {}", first_, end_ - 1));
    }
  }

  double error_at(uint64_t i) const { return mismatch_.got[i] - mismatch_.expected[i]; }

  // On ordered data a wrong formula also spoils one part: that where the values pass a threshold.
  bool follows_values() const {
    for (const int kind : {0, 1, 2, 3}) {
      const auto key = [&](uint64_t i) {
        const double value = kind < 2 ? mismatch_.expected[i] : std::abs(mismatch_.expected[i]);
        return kind % 2 == 0 ? value : -value;
      };
      if (is_beyond_threshold(key)) return true;
    }
    return false;
  }

  template <typename Key>
  bool is_beyond_threshold(const Key& key) const {
    uint64_t edge = first_;
    for (uint64_t i = first_; i < end_; ++i) {
      if (wrong_.flags[i] != 0 && key(i) < key(edge)) edge = i;
    }
    const double threshold = key(edge);
    // Rounding blurs the threshold, so a few right elements may lie beyond it.
    uint64_t spare = std::min(wrong_.count, count_ - wrong_.count) / 4;
    double lowest = kNoLimit;
    double nearest = -kNoLimit;
    for (uint64_t i = 0; i < count_; ++i) {
      if (wrong_.flags[i] != 0) continue;
      const double value = key(i);
      if (value > threshold && spare-- == 0) return false;
      if (value > threshold) continue;
      lowest = std::min(lowest, value);
      nearest = std::max(nearest, value);
    }
    if (nearest == -kNoLimit || std::isnan(threshold)) return false;
    // Only padding is right.
    if (lowest == nearest && nearest < threshold) return true;
    // A formula strays gradually, where a fault jumps.
    const double allowed = mismatch_.tolerance.allowed(mismatch_.expected[edge]);
    return wrong_.count >= 4 && std::abs(error_at(edge)) <= 4 * (threshold - nearest + allowed);
  }

  // How many values of EXPECTED, told apart by the tolerance, the right or wrong elements have.
  size_t count_values(uint8_t flag, size_t enough) const {
    std::vector<double> values;
    for (uint64_t i = 0; i < count_ && values.size() < enough; ++i) {
      if (wrong_.flags[i] != flag) continue;
      const double value = mismatch_.expected[i];
      const auto is_alike = [&](double other) { return mismatch_.tolerance.agrees(value, other); };
      if (std::none_of(values.begin(), values.end(), is_alike)) values.push_back(value);
    }
    return values.size();
  }

  // A wrong formula is still right at a few values, which periodic data visits in a pattern.
  bool spares_few_values() const {
    constexpr size_t kFew = 4;
    constexpr size_t kMany = 16;
    return count_ - wrong_.count > 2 * kFew && count_values(0, kFew + 1) <= kFew &&
           count_values(1, kMany) == kMany;
  }

  // On smooth data, a wrong formula or a drifting sum leaves the tolerance little by little.
  bool fades_in() const {
    if (fill_ == "zero" || wrong_.count < 8) return false;
    double errors = 0;
    double steps = 0;
    for (const uint64_t i : wrong_.sample) {
      if (i + 1 == count_ || wrong_.flags[i + 1] == 0) continue;
      errors += std::abs(error_at(i));
      steps += std::abs(error_at(i + 1) - error_at(i));
    }
    const double mean = errors / static_cast<double>(wrong_.sample.size());
    const auto is_faint = [&](uint64_t i) {
      return std::abs(error_at(i)) <
             std::max(mean / 8, 1.5 * mismatch_.tolerance.allowed(mismatch_.expected[i]));
    };
    return steps < errors / 4 && (first_ == 0 || is_faint(first_)) &&
           (end_ == count_ || is_faint(end_ - 1)) &&
           (first_ != 0 || end_ != count_ || is_faint(first_boundary()));
  }

  // The first wrong element that has a right one after it.
  uint64_t first_boundary() const {
    const auto begin = wrong_.flags.begin();
    return std::find(begin + static_cast<int64_t>(first_), wrong_.flags.end(), 0) - begin - 1;
  }

  const Mismatch& mismatch_;
  const WrongSet& wrong_;
  uint64_t count_;
  uint64_t first_;
  uint64_t end_;
  std::vector<uint64_t> rows_;
  std::string fill_;  // what all the wrong elements are, if they are alike
  Guess best_;
  double best_bits_ = 0;
};

}  // namespace

Guess guess_region(const Mismatch& mismatch) {
  const uint64_t count = mismatch.got.count();
  if (mismatch.wrong.count == count) return {};
  RegionSearch search(mismatch, mismatch.wrong);
  if (Guess guess = search.find()) return guess;
  if (search.found_part()) return {};

  // The method lets a few outliers pass, and those may be anywhere.
  std::vector<uint8_t> flags = mismatch.wrong.flags;
  for (uint64_t i = 0; i < count; ++i) {
    if (flags[i] != 0)
      flags[i] = !mismatch.tolerance.is_near(mismatch.got[i], mismatch.expected[i]);
  }
  const WrongSet far(std::move(flags));
  const uint64_t outliers = mismatch.wrong.count - far.count;
  if (far.count == 0 || outliers == 0 ||
      static_cast<double>(outliers) >
          mismatch.tolerance.outlier_share * static_cast<double>(count)) {
    return {};
  }
  return RegionSearch(mismatch, far).find();
}

}  // namespace ascsim::tensor
