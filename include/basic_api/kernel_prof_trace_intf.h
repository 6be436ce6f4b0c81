// Marks for a profiler. They change no result, and with no profiler attached they record nothing.
#pragma once

#include "ascsim/abi/debug.h"
#include "kernel_event.h"

ASCSIM_API void asc_prof_start() {}
ASCSIM_API void asc_prof_stop() {}

template <pipe_t pipe = PIPE_S>
ASCSIM_API void asc_mark_stamp(uint16_t idx) {
  ascsim::abi::mark_stamp(ascsim::op::kAscMarkStamp, idx);
}
template <pipe_t pipe = PIPE_S, uint16_t idx>
ASCSIM_API void asc_mark_stamp() {
  asc_mark_stamp<pipe>(idx);
}

ASCSIM_API void asc_time_stamp([[maybe_unused]] uint32_t desc_id) {
#ifdef ASCENDC_TIME_STAMP_ON
  ascsim::abi::print_time_stamp(desc_id);
#endif
}

#define TRACE_START(...) void(0)
#define TRACE_STOP(...) void(0)

namespace AscendC {

ASCSIM_API void MetricsProfStart() {}
ASCSIM_API void MetricsProfStop() {}

template <pipe_t pipe>
ASCSIM_API void MarkStamp(uint16_t index) {
  ascsim::abi::mark_stamp(ascsim::op::kMarkStamp, index);
}
template <pipe_t pipe, uint16_t index>
ASCSIM_API void MarkStamp() {
  MarkStamp<pipe>(index);
}

}  // namespace AscendC
