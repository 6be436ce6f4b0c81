#include "api/narrow_results.h"

#include <fmt/core.h>

namespace ascsim {

void check_results_trail(const Call& call, const Operand& src, int64_t run_bytes,
                         int64_t stride_bytes) {
  const Instruction& instruction = call.instruction;
  const Operand& dst = instruction.operands[0];
  const int64_t distance = dst.address - src.address;
  if (instruction.lanes.repeats < 2 || distance >= extent_of(instruction, src).end ||
      distance + extent_of(instruction, dst).end <= 0) {
    return;
  }
  const uint32_t block_lanes = instruction.lanes.per_repeat * kBlockBytes / kRepeatBytes;
  const uint32_t repeats = std::min<uint32_t>(instruction.lanes.repeats, UINT16_MAX);
  for (uint32_t repeat = 1; repeat < repeats; ++repeat) {
    if (distance + (repeat - 1) * stride_bytes + run_bytes <= repeat * src.steps[1].stride_bytes) {
      continue;
    }
    for_each_active_run(instruction.lanes, repeat, [&](uint32_t first, uint32_t count) {
      for (uint32_t lane = first; lane < first + count; lane = (lane | (block_lanes - 1)) + 1) {
        const int64_t into_dst = lane_offset_bits(src, repeat, lane) / 8 - distance;
        if (into_dst < 0) continue;
        const int64_t writer =
            stride_bytes == 0 ? 0 : std::min<int64_t>(into_dst / stride_bytes, repeat - 1);
        if (into_dst - writer * stride_bytes >= run_bytes) continue;
        call.report(Kind::kOverlap, Severity::kError, [&] {
          return fmt::format(
              "reads in repeat {} what repeat {} wrote to dst; start dst at or before {}, or in "
              "another buffer",
              repeat, writer, src.name);
        });
      }
    });
  }
}

}  // namespace ascsim
