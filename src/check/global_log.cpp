#include "check/global_log.h"

#include <algorithm>

namespace ascsim {

std::optional<StridedRange> LoggedAccess::after(Epoch epoch) const {
  if (last_epoch() <= epoch) return std::nullopt;
  const uint64_t skipped =
      epoch < first_epoch ? 0 : ((epoch - first_epoch) / epoch_step + 1) * runs_per_access;
  StridedRange rest{range.begin + skipped * range.stride_bytes, range.run_bytes, range.stride_bytes,
                    range.count - skipped};
  if (rest.count == 1 || rest.stride_bytes == rest.run_bytes)
    return StridedRange{rest.begin, rest.end() - rest.begin};
  return rest;
}

bool LoggedAccess::absorb_second(const LoggedAccess& next) {
  const bool one_run = runs_per_access == 1;
  if (!one_run && next.range.stride_bytes != range.stride_bytes) return false;
  if (next.range.begin == range.begin) {
    // Whatever follows the later access follows the earlier too.
    first_epoch = next.first_epoch;
    return true;
  }
  if (one_run ? next.range.begin < range.end()
              : next.range.begin != range.begin + range.count * range.stride_bytes)
    return false;
  if (one_run) range.stride_bytes = next.range.begin - range.begin;
  range.count += runs_per_access;
  epoch_step = next.first_epoch - first_epoch;
  return true;
}

void AllocationLog::Stream::add_to_older(const LoggedAccess& access) {
  constexpr size_t kOpenEntries = 8;
  const auto oldest_open = entries.rbegin() + std::min(entries.size(), kOpenEntries);
  for (auto entry = entries.rbegin(); entry != oldest_open; ++entry) {
    if (entry->absorb(access)) return;
  }
  // A loop that sweeps the same bytes again has just finished a second copy of an entry.
  if (entries.size() >= 2) {
    const LoggedAccess& last = entries.back();
    LoggedAccess& before = entries[entries.size() - 2];
    if (last.range == before.range && last.site == before.site && last.others == before.others &&
        last.traits == before.traits) {
      before = last;
      entries.pop_back();
    }
  }
  entries.push_back(access);
}

}  // namespace ascsim
