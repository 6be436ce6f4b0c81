#include "check/core_races.h"

#include <fmt/core.h>

#include <algorithm>

#include "check/order.h"
#include "check/published_stores.h"

namespace ascsim {
namespace {

// Thousands of blocks that all touch the same bytes are compared with this many neighbours each.
constexpr size_t kMaxOpenSeries = 512;

auto series_key(const LoggedAccess& access) {
  const auto& [pipe, writes, atomic, cached, changed] = access.traits;
  return std::tuple(access.range.begin, access.range.run_bytes, access.range.stride_bytes,
                    access.range.count, access.core, access.site, pipe, writes, atomic, cached);
}

const PipeEpochs& known_to(const LoggedAccess& reader, const LoggedAccess& of) {
  return known_of(reader.others, reader.core / kCoresPerBlock, of.core);
}

// The epoch up to which `reader` knows that the accesses of `of` have reached GM.
Epoch known_in_memory(const LoggedAccess& reader, const LoggedAccess& of) {
  const PipeEpochs& known = known_to(reader, of);
  return known.of[kWriteBackLane] >= of.write_back_epoch ? known[of.traits.pipe] : 0;
}

// A cached store writes back whole lines.
StridedRange bytes_disturbed(const LoggedAccess& access, StridedRange range) {
  if (!access.traits.cached) return range;
  if (range.count == 1 || range.stride_bytes <= range.run_bytes + kCacheLineBytes) {
    return {line_of(range.begin),
            line_of(range.end() + kCacheLineBytes - 1) - line_of(range.begin)};
  }
  if (range.stride_bytes % kCacheLineBytes != 0) return range;
  const uintptr_t begin = line_of(range.begin);
  return {begin, line_of(range.begin + range.run_bytes + kCacheLineBytes - 1) - begin,
          range.stride_bytes, range.count};
}

// The reader knows the first of `writes`, and the others stored the same bytes again.
bool only_repeats_known_write(std::span<const LoggedAccess> writes, const LoggedAccess& reader) {
  if (reader.traits.writes || writes[0].traits.cached) return false;
  return writes[0].last_epoch() <= known_in_memory(reader, writes[0]) &&
         std::ranges::none_of(writes.subspan(1),
                              [](const LoggedAccess& write) { return write.traits.changed; });
}

}  // namespace

std::string name_of_core(CoreId core, bool mixed) {
  const uint32_t block = core / kCoresPerBlock;
  const uint32_t seat = core % kCoresPerBlock;
  if (!mixed) return fmt::format("block {}", block);
  return seat == 0 ? fmt::format("block {} (cube core)", block)
                   : fmt::format("block {} (vector core {})", block, seat - 1);
}

void CoreRaces::sort(std::vector<LoggedAccess>& accesses) {
  std::ranges::sort(accesses, [](const LoggedAccess& a, const LoggedAccess& b) {
    if (a.range.begin != b.range.begin) return a.range.begin < b.range.begin;
    return std::pair(series_key(a), a.first_epoch) < std::pair(series_key(b), b.first_epoch);
  });
}

void CoreRaces::find(const Allocation& allocation, std::span<const LoggedAccess> accesses) {
  // The series that began earlier and may reach this far. Reads never conflict with reads, nor
  // atomics with atomics.
  enum Class : uint8_t { kReads, kAtomics, kWrites };
  std::array<std::vector<Series>, 3> open;
  const bool any_cached = std::ranges::any_of(
      accesses, [](const LoggedAccess& access) { return access.traits.cached; });
  for (auto begin = accesses.begin(), end = begin; begin != accesses.end(); begin = end) {
    end = std::find_if(begin, accesses.end(), [&](const LoggedAccess& next) {
      return series_key(next) != series_key(*begin);
    });
    const Series series(begin, end);
    const Class own = !begin->traits.writes ? kReads : begin->traits.atomic ? kAtomics : kWrites;
    const uintptr_t from = any_cached ? line_of(begin->range.begin) : begin->range.begin;
    for (const Class other : {kReads, kAtomics, kWrites}) {
      if (own == other && own != kWrites) continue;
      std::erase_if(open[other], [&](Series earlier) { return earlier[0].range.end() <= from; });
      for (const Series earlier :
           std::span(open[other]).last(std::min(open[other].size(), kMaxOpenSeries))) {
        if (earlier[0].core != begin->core) compare(allocation, earlier, series);
      }
    }
    if (open[own].size() == 2 * kMaxOpenSeries)
      open[own].erase(open[own].begin(), open[own].begin() + kMaxOpenSeries);
    open[own].push_back(series);
  }
}

// Later accesses of a series know more and are known less. So of those that an access does not
// know, only the first few can fail to know it.
void CoreRaces::compare(const Allocation& allocation, Series a, Series b) {
  if (!first_overlap(bytes_disturbed(a[0], *a[0].after(0)), bytes_disturbed(b[0], *b[0].after(0))))
    return;
  if (a.size() < b.size()) std::swap(a, b);
  const bool harmless = only_repeats_known_write(a, b[0]) || only_repeats_known_write(b, a[0]);
  for (const LoggedAccess& access : b) {
    auto unknown = std::ranges::partition_point(a, [&](const LoggedAccess& other) {
      return other.last_epoch() <= known_in_memory(access, other);
    });
    for (int tries = 0; tries < 2 && unknown != a.end(); ++tries)
      compare(allocation, *unknown++, access, harmless);
  }
}

void CoreRaces::compare(const Allocation& allocation, const LoggedAccess& a, const LoggedAccess& b,
                        bool harmless) {
  const std::optional<StridedRange> of_a = a.after(known_in_memory(b, a));
  const std::optional<StridedRange> of_b = b.after(known_in_memory(a, b));
  if (!of_a || !of_b) return;
  const bool both_write = a.traits.writes && b.traits.writes;
  if (const std::optional<StridedRange> shared = first_overlap(*of_a, *of_b)) {
    if (both_write && !a.traits.changed && !b.traits.changed)
      return add(Verdict::kEqualBytes, allocation, a, b, *shared);
    if (harmless) {
      return a.traits.writes ? add(Verdict::kEqualBytes, allocation, a, b, *shared)
                             : add(Verdict::kEqualBytes, allocation, b, a, *shared);
    }
    if (a.traits.cached && !a.after(known_to(b, a)[Pipe::kS]))
      return add(Verdict::kNotWrittenBack, allocation, a, b, *shared);
    if (b.traits.cached && !b.after(known_to(a, b)[Pipe::kS]))
      return add(Verdict::kNotWrittenBack, allocation, b, a, *shared);
    const bool a_first = both_write ? a.core < b.core : a.traits.writes;
    return a_first ? add(Verdict::kRace, allocation, a, b, *shared)
                   : add(Verdict::kRace, allocation, b, a, *shared);
  }
  if (!both_write || !(a.traits.cached || b.traits.cached)) return;
  if (const std::optional<StridedRange> line =
          first_overlap(bytes_disturbed(a, *of_a), bytes_disturbed(b, *of_b))) {
    b.traits.cached ? add(Verdict::kSharedLine, allocation, a, b, *line)
                    : add(Verdict::kSharedLine, allocation, b, a, *line);
  }
}

void CoreRaces::add(Verdict verdict, const Allocation& allocation, const LoggedAccess& a,
                    const LoggedAccess& b, StridedRange bytes) {
  const auto rank = [](const Example& example) {
    return std::tuple(
        std::minmax(example.first.core, example.second.core), example.first.core,
        example.bytes.begin - reinterpret_cast<uintptr_t>(example.allocation->address));
  };
  const auto [low, high] = std::minmax(a.site, b.site);
  Example example{a, b, &allocation, bytes, {}};
  Example& kept = examples_.try_emplace({low, high, verdict}, example).first->second;
  if (rank(example) < rank(kept)) {
    example.cores = std::move(kept.cores);
    kept = std::move(example);
  }
  kept.cores.insert({a.core, b.core});
}

std::vector<Finding> CoreRaces::findings() const {
  std::vector<Finding> all;
  for (const auto& [key, example] : examples_) {
    const auto [low, high, verdict] = key;
    // Which of many racing writes happens to change the bytes depends on the schedule.
    const auto worse = examples_.find({low, high, Verdict::kRace});
    if (verdict != Verdict::kRace && worse != examples_.end()) continue;
    Example whole = example;
    if (const auto equal = examples_.find({low, high, Verdict::kEqualBytes});
        verdict == Verdict::kRace && equal != examples_.end()) {
      whole.cores.insert(equal->second.cores.begin(), equal->second.cores.end());
    }
    all.push_back(describe(verdict, whole));
  }
  return all;
}

Finding CoreRaces::describe(Verdict verdict, const Example& example) const {
  const auto& [first, second, allocation, bytes, cores] = example;
  const uint64_t offset =
      bytes.begin - std::min(bytes.begin, reinterpret_cast<uintptr_t>(allocation->address));
  const std::string range = fmt::format("GM bytes {}..{}", offset, offset + bytes.run_bytes - 1);
  const std::string first_core = name_of_core(first.core, mixed_);
  const char* verb = second.traits.writes ? "writes" : "reads";
  Finding finding{
      .kind = Kind::kCoreRace,
      .site = second.site,
      .other_site = first.site,
      .notes = {{first.site, fmt::format("written here by {}, on pipe {} of {}", first.api,
                                         name_of(first.traits.pipe), first_core)}},
      .core = name_of_core(second.core, mixed_),
      .count = cores.size() - 1};
  std::string advice;
  switch (verdict) {
    case Verdict::kRace:
      finding.message =
          fmt::format("{} {} {} while {} may be writing them", second.api, verb, range, first_core);
      advice = second.traits.writes ? "give each core its own part, offset by GetBlockIdx(), or "
                                      "order the two with SyncAll or a cross-core flag"
                                    : "order the two with SyncAll, or with a cross-core flag set "
                                      "on the pipe that must finish first";
      break;
    case Verdict::kEqualBytes:
      finding.severity = Severity::kWarning;
      finding.message =
          fmt::format("{} {} {} while {} may be writing them", second.api, verb, range, first_core);
      advice = "it did no harm here: the bytes were equal";
      break;
    case Verdict::kNotWrittenBack:
      finding.kind = Kind::kStaleCache;
      finding.message =
          fmt::format("{} {} {}, but what {} stored there may still be in its scalar data cache",
                      second.api, verb, range, first_core);
      advice = "call DataCacheCleanAndInvalid after the store and before the sync";
      break;
    case Verdict::kSharedLine:
      finding.kind = Kind::kStaleCache;
      finding.severity = Severity::kWarning;
      finding.message = fmt::format(
          "{} stores into the same 64-byte cache line as {}, at {}; writing the line back can undo "
          "the other's bytes",
          second.api, first_core, range);
      advice = "give each core whole lines, or store with DataCopyPad";
      break;
  }
  finding.notes.push_back({nullptr, std::move(advice)});
  if (allocation->allocated_at != nullptr)
    finding.notes.push_back(
        {allocation->allocated_at, "the bytes count from the start of this allocation"});
  return finding;
}

}  // namespace ascsim
