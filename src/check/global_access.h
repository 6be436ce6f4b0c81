// Accesses to global memory, kept so that those of different cores, streams and the host can be
// compared to the byte.
#pragma once

#include <optional>

#include "isa/instruction.h"

namespace ascsim {

// `count` runs of `run_bytes`, `stride_bytes` apart. Runs neither touch nor overlap.
struct StridedRange {
  uintptr_t begin;
  uint64_t run_bytes;
  uint64_t stride_bytes = 0;
  uint64_t count = 1;

  uintptr_t end() const { return begin + (count - 1) * stride_bytes + run_bytes; }
  bool operator==(const StridedRange&) const = default;
};

// The first run of bytes that both cover.
std::optional<StridedRange> first_overlap(const StridedRange& a, const StridedRange& b);

struct GlobalFootprint {
  StridedRange range;
  Site site;
  const char* api;
  Access access;
  bool atomic;

  bool operator==(const GlobalFootprint&) const = default;
};

}  // namespace ascsim
