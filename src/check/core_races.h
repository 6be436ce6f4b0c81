// Compares the logs of all the cores of a launch.
#pragma once

#include <map>
#include <set>
#include <span>

#include "check/finding.h"
#include "check/global_log.h"

namespace ascsim {

// "block 3", or in a mixed kernel "block 3 (cube core)".
std::string name_of_core(CoreId core, bool mixed);

class CoreRaces {
 public:
  explicit CoreRaces(bool mixed) : mixed_(mixed) {}

  // Into the order that `find` needs, which does not depend on which thread ran what.
  static void sort(std::vector<LoggedAccess>& accesses);
  void find(const Allocation& allocation, std::span<const LoggedAccess> accesses);
  // One for each pair of lines, counting the cores that it involves.
  std::vector<Finding> findings() const;

 private:
  // The accesses that one line of one core made to the same bytes, oldest first.
  using Series = std::span<const LoggedAccess>;

  enum class Verdict : uint8_t { kSharedLine, kEqualBytes, kNotWrittenBack, kRace };
  struct Example {
    LoggedAccess first, second;
    const Allocation* allocation;
    StridedRange bytes;
    std::set<CoreId> cores;
  };

  void compare(const Allocation& allocation, Series a, Series b);
  void compare(const Allocation& allocation, const LoggedAccess& a, const LoggedAccess& b,
               bool harmless);
  void add(Verdict verdict, const Allocation& allocation, const LoggedAccess& a,
           const LoggedAccess& b, StridedRange bytes);
  Finding describe(Verdict verdict, const Example& example) const;

  bool mixed_;
  std::map<std::tuple<Site, Site, Verdict>, Example> examples_;
};

}  // namespace ascsim
