#include "check/launch_checker.h"

#include <algorithm>
#include <bit>
#include <thread>

#include "check/core_races.h"

namespace ascsim {
namespace {

bool same_pair_of_sites(const Finding& a, const Finding& b) {
  return std::minmax(a.site, a.other_site) == std::minmax(b.site, b.other_site);
}

// True if `finding` says nothing that `error` does not, or depends on how a race fell out.
bool follows_from(const Finding& finding, const Finding& error, bool between_cores) {
  if (error.severity != Severity::kError || &finding == &error) return false;
  if (finding.severity == Severity::kWarning && finding.kind == error.kind &&
      same_pair_of_sites(finding, error))
    return true;
  if (!between_cores) return false;
  const auto is_in_race = [&](Site site) {
    return site != nullptr && (site == error.site || site == error.other_site);
  };
  if (finding.kind == Kind::kUninitialized) return is_in_race(finding.other_site);
  return finding.kind == Kind::kStaleCache && finding.other_site == nullptr &&
         is_in_race(finding.site);
}

}  // namespace

uint64_t LaunchChecker::lock_shared_stripes(uintptr_t begin, uintptr_t end) {
  constexpr uintptr_t kStripeBytes = 20U << 10;  // not a power of two, as the shares of cores are
  const uintptr_t first = begin / kStripeBytes;
  const uintptr_t count = (end - 1) / kStripeBytes - first + 1;
  const uint64_t stripes =
      count >= 64 ? ~uint64_t{0} : std::rotl((uint64_t{1} << count) - 1, first % 64);
  for (uint64_t locked = 0;
       !locked_stripes_.compare_exchange_weak(locked, locked | stripes, std::memory_order_acquire);
       locked &= ~stripes) {
    if ((locked & stripes) != 0) std::this_thread::yield();
  }
  return stripes;
}

void LaunchChecker::add_polling_site(Site site) {
  for (std::atomic<Site>& slot : polling_sites_) {
    Site known = slot.load(std::memory_order_relaxed);
    if (known == nullptr && slot.compare_exchange_strong(known, site)) return;
    if (known == site) return;
  }
}

void LaunchChecker::collect(const std::vector<AllocationLog>& logs,
                            std::deque<OtherCores> history) {
  const std::lock_guard lock(mutex_);
  for (const AllocationLog& log : logs) {
    std::vector<LoggedAccess>& all = accesses_[log.allocation];
    for (const AllocationLog::Stream& stream : log.streams)
      all.insert(all.end(), stream.entries.begin(), stream.entries.end());
  }
  if (!history.empty()) histories_.push_back(std::move(history));
}

std::vector<GlobalFootprint> LaunchChecker::finish(int64_t last_block, Findings& findings) {
  std::vector<GlobalFootprint> touched;
  CoreRaces races(mixed_);
  for (auto& [allocation, accesses] : accesses_) {
    CoreRaces::sort(accesses);
    uintptr_t cleared = 0;
    for (const LoggedAccess& access : accesses) {
      const GlobalFootprint footprint{*access.after(0), access.site, access.api,
                                      access.traits.writes ? Access::kWrite : Access::kRead,
                                      access.traits.atomic};
      if (touched.empty() || !(touched.back() == footprint)) touched.push_back(footprint);
      if (!access.traits.writes || access.range.end() <= cleared) continue;
      const uintptr_t begin = std::max(cleared, access.range.begin);
      cleared = access.range.end();
      allocation->written_in_launch->mark_unwritten(
          begin - reinterpret_cast<uintptr_t>(allocation->address), cleared - begin);
    }
    if (cleared == 0) continue;
    if (allocation->written != nullptr) allocation->written->summarise();
    std::erase_if(accesses, [&](const LoggedAccess& access) {
      return access.core / kCoresPerBlock > last_block ||
             (!access.traits.writes && is_polling_site(access.site));
    });
    races.find(*allocation, accesses);
  }

  const size_t first_race = findings.all().size();
  for (Finding& race : races.findings()) findings.add(std::move(race));
  const std::vector<Finding> all = std::move(findings.all());
  findings.all().clear();
  for (const Finding& finding : all) {
    bool follows = false;
    for (size_t i = 0; i < all.size(); ++i)
      follows |= follows_from(finding, all[i], i >= first_race);
    if (!follows) findings.all().push_back(finding);
  }
  return touched;
}

}  // namespace ascsim
