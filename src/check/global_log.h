// The log of one core's accesses to GM. Accesses that advance by equal steps, in both address and
// epoch, share an entry, which therefore loses nothing.
#pragma once

#include <algorithm>
#include <vector>

#include "check/allocation.h"
#include "check/clock.h"
#include "check/global_access.h"

namespace ascsim {

struct LoggedAccess {
  struct Traits {
    Pipe pipe;
    bool writes = false;
    bool atomic = false;
    bool cached = false;   // made through the scalar data cache
    bool changed = false;  // it altered bytes that this launch had already written
    bool operator==(const Traits&) const = default;
  };

  StridedRange range;  // back-to-back accesses are kept as runs, so here runs may touch
  uint64_t runs_per_access;
  Epoch first_epoch;
  Epoch epoch_step;
  Epoch write_back_epoch;
  CoreId core;
  const OtherCores* others;  // what its pipe knew
  Site site;
  const char* api;
  Traits traits;

  uint64_t accesses() const { return range.count / runs_per_access; }
  Epoch last_epoch() const { return first_epoch + epoch_step * static_cast<Epoch>(accesses() - 1); }
  // The bytes of the accesses that were made after `epoch`.
  std::optional<StridedRange> after(Epoch epoch) const;

  // Takes in the next access, if it continues this entry.
  [[gnu::always_inline]] bool absorb(const LoggedAccess& next) {
    if (next.site != site || next.range.run_bytes != range.run_bytes || next.others != others ||
        !(next.traits == traits) || next.write_back_epoch != write_back_epoch ||
        next.range.count != runs_per_access) {
      return false;
    }
    if (range.count == runs_per_access) return absorb_second(next);
    const bool continues =
        next.range.begin == range.begin + range.count * range.stride_bytes &&
        (runs_per_access == 1
             ? next.first_epoch == first_epoch + epoch_step * static_cast<int64_t>(range.count)
             : next.range.stride_bytes == range.stride_bytes &&
                   next.first_epoch == last_epoch() + epoch_step);
    if (continues) range.count += runs_per_access;
    return continues;
  }

 private:
  bool absorb_second(const LoggedAccess& next);
};

// One core's accesses to one allocation.
struct AllocationLog {
  // Those of one pipe, in one direction.
  struct Stream {
    Pipe pipe;
    bool writes;
    uintptr_t begin = UINTPTR_MAX, end = 0;
    std::vector<LoggedAccess> entries = {};

    bool may_conflict(const LoggedAccess& access) const {
      return (writes || access.traits.writes) && access.range.begin < end &&
             access.range.end() > begin;
    }
    [[gnu::always_inline]] void add(const LoggedAccess& access) {
      begin = std::min(begin, access.range.begin);
      end = std::max(end, access.range.end());
      if (entries.empty() || !entries.back().absorb(access)) add_to_older(access);
    }
    void add_to_older(const LoggedAccess& access);
  };

  Stream& stream(Pipe pipe, bool writes) {
    for (Stream& known : streams) {
      if (known.pipe == pipe && known.writes == writes) return known;
    }
    return streams.emplace_back(Stream{pipe, writes});
  }

  const Allocation* allocation;
  std::vector<Stream> streams = {};
  bool cached = false;  // the scalar data cache may hold some of it
};

}  // namespace ascsim
