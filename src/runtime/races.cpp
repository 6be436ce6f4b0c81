#include "runtime/races.h"

#include <fmt/core.h>

#include "machine/global_memory.h"

namespace ascsim::runtime {
namespace {

// Our choice: a stream that is never synchronised keeps only this much of its past.
constexpr size_t kActivitiesKept = 1024;
constexpr size_t kFootprintsKept = 1U << 19;

struct Clash {
  const GlobalFootprint* earlier;
  const GlobalFootprint* later;
  StridedRange bytes;
};

void sort_footprints(Activity& activity) {
  if (activity.sorted) return;
  std::ranges::stable_sort(activity.touched, {}, [](const auto& f) { return f.range.begin; });
  activity.sorted = true;
}

std::optional<Clash> clash_of(const GlobalFootprint& earlier, const GlobalFootprint& later) {
  if (!writes(earlier.access) && !writes(later.access)) return std::nullopt;
  if (earlier.atomic && later.atomic) return std::nullopt;
  const std::optional<StridedRange> bytes = first_overlap(earlier.range, later.range);
  if (!bytes) return std::nullopt;
  return Clash{&earlier, &later, *bytes};
}

// Sweeps both lists in address order, comparing only footprints whose spans overlap.
std::optional<Clash> first_clash(Activity& earlier, Activity& later) {
  sort_footprints(earlier);
  sort_footprints(later);
  const std::vector<GlobalFootprint>* lists[2] = {&earlier.touched, &later.touched};
  std::vector<const GlobalFootprint*> open[2];
  size_t next[2] = {0, 0};
  const auto next_begin = [&](int side) {
    return next[side] < lists[side]->size() ? (*lists[side])[next[side]].range.begin : UINTPTR_MAX;
  };
  while (next[0] < lists[0]->size() || next[1] < lists[1]->size()) {
    const int side = next_begin(0) <= next_begin(1) ? 0 : 1;
    const GlobalFootprint& footprint = (*lists[side])[next[side]++];
    std::erase_if(open[1 - side],
                  [&](const auto* other) { return other->range.end() <= footprint.range.begin; });
    for (const GlobalFootprint* other : open[1 - side]) {
      const auto clash = side == 0 ? clash_of(footprint, *other) : clash_of(*other, footprint);
      if (clash) return clash;
    }
    open[side].push_back(&footprint);
  }
  return std::nullopt;
}

std::string actor_of(const Activity& activity, const GlobalFootprint& footprint) {
  if (activity.stamp.timeline == kHostTimeline) return footprint.api;
  if (activity.kernel.empty())
    return fmt::format("{} on stream {}", footprint.api, activity.stream_id);
  return fmt::format("kernel {} on stream {}", activity.kernel, activity.stream_id);
}

void note_earlier_access(Finding& finding, const Activity& earlier, const GlobalFootprint& access) {
  finding.other_site = access.site;
  finding.notes.push_back(
      {access.site,
       fmt::format("{} here, by {}", writes(access.access) ? "written" : "read", access.api)});
  if (!earlier.kernel.empty()) {
    finding.notes.push_back(
        {earlier.site, fmt::format("kernel {} is launched here", earlier.kernel)});
  }
}

Finding describe_race(const Activity& earlier, const Activity& later, const Clash& clash) {
  const auto allocation = global_memory().find(reinterpret_cast<const void*>(clash.bytes.begin));
  const uint64_t first =
      clash.bytes.begin - (allocation ? reinterpret_cast<uintptr_t>(allocation->address) : 0);
  const bool on_device = !allocation || allocation->origin == Allocation::Origin::kDevice;
  Finding finding{
      .kind = Kind::kCoreRace,
      .site = clash.later->site,
      .message = fmt::format(
          "{} {} bytes {}..{} of {} buffer while {} may still be {} them",
          actor_of(later, *clash.later), writes(clash.later->access) ? "writes" : "reads", first,
          first + clash.bytes.run_bytes - 1, on_device ? "a device" : "a host",
          actor_of(earlier, *clash.earlier), writes(clash.earlier->access) ? "writing" : "reading"),
      .callers = later.callers,
      .kernel = later.kernel};
  note_earlier_access(finding, earlier, *clash.earlier);
  if (!later.kernel.empty()) {
    finding.notes.push_back({later.site, fmt::format("kernel {} is launched here, on stream {}",
                                                     later.kernel, later.stream_id)});
  }
  if (allocation && allocation->allocated_at != nullptr) {
    finding.notes.push_back({allocation->allocated_at, "the buffer is allocated here"});
  }
  finding.notes.push_back(
      {nullptr, later.stamp.timeline == kHostTimeline
                    ? fmt::format("{} waits for no stream; call aclrtSynchronizeStream before it",
                                  clash.later->api)
                    : "streams do not wait for each other; use one stream, or put aclrtRecordEvent "
                      "and aclrtStreamWaitEvent between the two"});
  return finding;
}

}  // namespace

void RaceDetector::Timeline::drop_oldest() {
  footprints -= activities.front().touched.size();
  activities.pop_front();
}

std::vector<Race> RaceDetector::add(Activity activity, const StreamClock& clock) {
  std::vector<Race> races;
  if (activity.touched.empty()) return races;
  for (Timeline& timeline : timelines_) {
    for (auto other = timeline.activities.rbegin();
         other != timeline.activities.rend() && !clock.covers(other->stamp); ++other) {
      const bool other_first = other->stamp.order < activity.stamp.order;
      Activity& earlier = other_first ? *other : activity;
      Activity& later = other_first ? activity : *other;
      if (const std::optional<Clash> clash = first_clash(earlier, later)) {
        races.push_back({earlier.stamp, later.stamp, describe_race(earlier, later, *clash)});
      }
    }
  }
  if (timelines_.size() <= activity.stamp.timeline) timelines_.resize(activity.stamp.timeline + 1);
  Timeline& own = timelines_[activity.stamp.timeline];
  while (own.activities.size() >= kActivitiesKept || own.footprints > kFootprintsKept)
    own.drop_oldest();
  own.footprints += activity.touched.size();
  own.activities.push_back(std::move(activity));
  return races;
}

std::optional<Finding> RaceDetector::check_free(Activity free, const StreamClock& clock) {
  for (Timeline& timeline : timelines_) {
    for (auto user = timeline.activities.rbegin();
         user != timeline.activities.rend() && !clock.covers(user->stamp); ++user) {
      const std::optional<Clash> clash = first_clash(*user, free);
      if (!clash) continue;
      Finding finding{.kind = Kind::kUseAfterFree,
                      .severity = Severity::kWarning,
                      .site = free.site,
                      .message = fmt::format("{} frees a buffer that {} may still be using",
                                             clash->later->api, actor_of(*user, *clash->earlier))};
      note_earlier_access(finding, *user, *clash->earlier);
      finding.notes.push_back(
          {nullptr, "ascsim waited, but the device does not; call aclrtSynchronizeStream first"});
      return finding;
    }
  }
  return std::nullopt;
}

void RaceDetector::forget(const std::function<bool(Stamp)>& is_past) {
  for (Timeline& timeline : timelines_) {
    while (!timeline.activities.empty() && is_past(timeline.activities.front().stamp))
      timeline.drop_oldest();
  }
}

}  // namespace ascsim::runtime
