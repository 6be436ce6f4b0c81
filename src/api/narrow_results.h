// For instructions that make less than a repeat's bytes from each repeat.
#pragma once

#include "api/call.h"

namespace ascsim {

// One past the last active lane of the first repeat.
inline uint32_t active_lane_end(const Lanes& lanes) {
  if (lanes.count != 0) return std::min<uint64_t>(lanes.count, lanes.per_repeat);
  return lanes.mask[1] != 0 ? 64 + std::bit_width(lanes.mask[1]) : std::bit_width(lanes.mask[0]);
}

// Such results may land on their source, but a repeat may not read what an earlier one wrote (the
// manual's general rule on overlap). Each repeat writes `run_bytes` of operand 0.
void check_results_trail(const Call& call, const Operand& src, int64_t run_bytes,
                         int64_t stride_bytes);

}  // namespace ascsim
