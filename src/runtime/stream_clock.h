// Vector clocks over the host and the streams.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace ascsim::runtime {

// All host threads share one timeline: we cannot see the joins and locks that order them.
inline constexpr uint32_t kHostTimeline = 0;

// Tasks and host accesses take their `order` from one counter, as they are submitted. So a new
// stream can take over the timeline of a destroyed one.
struct Stamp {
  uint32_t timeline = kHostTimeline;
  uint64_t order = 0;
};

class StreamClock {
 public:
  bool covers(Stamp stamp) const {
    return stamp.order <= (stamp.timeline < latest_.size() ? latest_[stamp.timeline] : 0);
  }
  void advance(Stamp stamp) {
    if (latest_.size() <= stamp.timeline) latest_.resize(stamp.timeline + 1);
    latest_[stamp.timeline] = std::max(latest_[stamp.timeline], stamp.order);
  }
  void join(const StreamClock& other) {
    for (uint32_t i = 0; i < other.latest_.size(); ++i) advance({i, other.latest_[i]});
  }

 private:
  std::vector<uint64_t> latest_;
};

}  // namespace ascsim::runtime
