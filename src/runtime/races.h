// Finds races between launches, copies and the host. Those inside one launch are the machine's.
#pragma once

#include <deque>
#include <functional>

#include "check/finding.h"
#include "check/global_access.h"
#include "runtime/stream_clock.h"

namespace ascsim::runtime {

// What one finished task, or one synchronous call, did to global memory.
struct Activity {
  Stamp stamp;
  uint32_t stream_id = 0;
  Site site = nullptr;  // the launch or the ACL call
  std::vector<Site> callers = {};
  std::string kernel = {};
  std::vector<GlobalFootprint> touched = {};
  bool sorted = false;
};

struct Race {
  Stamp earlier;
  Stamp later;
  Finding finding;
};

class RaceDetector {
 public:
  // Compares `activity` with all the finished ones that `clock` does not cover, and keeps it.
  // Whichever of two activities finishes second makes the comparison, with the same result.
  std::vector<Race> add(Activity activity, const StreamClock& clock);
  // A finding, if work that `clock` does not cover has touched the memory that is being freed.
  std::optional<Finding> check_free(Activity free, const StreamClock& clock);
  // Drops the activities that nothing to come can race with.
  void forget(const std::function<bool(Stamp)>& is_past);

 private:
  struct Timeline {
    std::deque<Activity> activities;
    size_t footprints = 0;

    void drop_oldest();
  };
  std::vector<Timeline> timelines_;
};

}  // namespace ascsim::runtime
