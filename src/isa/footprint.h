// Walks the lanes of an instruction and the bytes of an operand. The only code that knows masks,
// strides and tails.
#pragma once

#include <algorithm>
#include <bit>

#include "isa/instruction.h"

namespace ascsim {

// Active lanes of one repeat that are neighbours in memory in every kLanes operand.
struct LaneSpan {
  uint32_t repeat;
  uint32_t first;
  uint64_t count;
};

// From the operand's address. Lanes of int4 and of masks need not start on a byte.
inline int64_t lane_offset_bits(const Operand& operand, uint32_t repeat, uint32_t lane) {
  constexpr uint32_t kBlockBits = kBlockBytes * 8;
  const uint32_t bit = lane * bits_of(operand.dtype);
  return 8 * (repeat * operand.steps[1].stride_bytes +
              bit / kBlockBits * operand.steps[0].stride_bytes) +
         bit % kBlockBits;
}

// The byte that holds the span's first lane.
inline std::byte* lane_address(const Operand& operand, const LaneSpan& span) {
  return operand.address + lane_offset_bits(operand, span.repeat, span.first) / 8;
}

// Calls visit(first, count) for each run of active lanes in one repeat.
template <typename Visit>
void for_each_active_run(const Lanes& lanes, uint32_t repeat, Visit&& visit) {
  if (lanes.count != 0) {
    const uint64_t left = lanes.count - uint64_t{repeat} * lanes.per_repeat;
    visit(0U, static_cast<uint32_t>(std::min<uint64_t>(left, lanes.per_repeat)));
    return;
  }
  using Bits = unsigned __int128;
  const auto zeros = [](Bits bits) -> uint32_t {
    const auto low = static_cast<uint64_t>(bits);
    return low != 0 ? std::countr_zero(low)
                    : 64 + std::countr_zero(static_cast<uint64_t>(bits >> 64));
  };
  for (Bits left = Bits{lanes.mask[1]} << 64 | lanes.mask[0]; left != 0;) {
    const uint32_t first = zeros(left);
    const Bits carried = left + (Bits{1} << first);  // clears the run and sets the bit after it
    visit(first, zeros(carried) - first);
    left &= carried;
  }
}

// Calls visit(LaneSpan) in the order that the hardware computes. A dense instruction is one span,
// which then runs past the end of its repeat.
template <typename Visit>
void for_each_lane_span(const Instruction& instruction, Visit&& visit) {
  const Lanes& lanes = instruction.lanes;
  if (lanes.dense) {
    visit(LaneSpan{0, 0, lanes.count});
    return;
  }
  uint32_t piece = lanes.per_repeat;  // a power of two
  for (const Operand& operand : instruction.used_operands()) {
    if (operand.shape == Shape::kLanes && operand.steps[0].stride_bytes != kBlockBytes) {
      piece = std::min(piece, kBlockBytes * 8 / bits_of(operand.dtype));
    }
  }
  for (uint32_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    for_each_active_run(lanes, repeat, [&](uint32_t first, uint32_t count) {
      for (const uint32_t end = first + count; first < end;) {
        const uint32_t stop = std::min(end, (first | (piece - 1)) + 1);
        visit(LaneSpan{repeat, first, stop - first});
        first = stop;
      }
    });
  }
}

// Calls visit(address) for the start of each run of a strided footprint that begins at `start`.
template <typename Visit>
void for_each_step(const Operand& operand, std::byte* start, Visit&& visit) {
  Step steps[kMaxSteps];
  for (size_t i = 0; i < kMaxSteps; ++i)
    steps[i] = i < operand.rank ? operand.steps[i] : Step{1, 0};
  for (uint64_t d = 0; d < steps[3].count; ++d) {
    for (uint64_t c = 0; c < steps[2].count; ++c) {
      for (uint64_t b = 0; b < steps[1].count; ++b) {
        std::byte* at = start + static_cast<int64_t>(d) * steps[3].stride_bytes +
                        static_cast<int64_t>(c) * steps[2].stride_bytes +
                        static_cast<int64_t>(b) * steps[1].stride_bytes;
        for (uint64_t a = 0; a < steps[0].count; ++a, at += steps[0].stride_bytes) visit(at);
      }
    }
  }
}

// A borrowed callable that takes (address, size_bytes).
class RunVisitor {
 public:
  template <typename Visit>
  RunVisitor(Visit& visit)  // NOLINT(bugprone-forwarding-reference-overload)
      : context_(&visit), call_([](void* context, std::byte* address, uint64_t size_bytes) {
          (*static_cast<Visit*>(context))(address, size_bytes);
        }) {}
  void operator()(std::byte* address, uint64_t size_bytes) const {
    call_(context_, address, size_bytes);
  }

 private:
  void* context_;
  void (*call_)(void*, std::byte*, uint64_t);
};

void for_each_scattered_run(const Instruction& instruction, const Operand& operand,
                            RunVisitor visit);

// Calls visit(address, size_bytes) for each run of an operand of any shape. Runs may repeat or
// overlap; a byte that holds any active lane counts as covered.
template <typename Visit>
void for_each_run(const Instruction& instruction, const Operand& operand, Visit&& visit) {
  if (operand.is_one_run()) {
    if (operand.run_bytes != 0) visit(operand.address, operand.run_bytes);
    return;
  }
  auto forward = [&](std::byte* address, uint64_t size_bytes) { visit(address, size_bytes); };
  for_each_scattered_run(instruction, operand, forward);
}

// The byte offsets from an operand's address that enclose its footprint. Sizes too large for any
// memory are clamped rather than wrapped. For kIndexed, the offsets must already be in bounds.
struct Extent {
  int64_t begin, end;
  bool empty() const { return begin >= end; }
};

inline constexpr int64_t kHugeExtent = int64_t{1} << 56;

Extent scattered_extent(const Instruction& instruction, const Operand& operand);

inline Extent extent_of(const Instruction& instruction, const Operand& operand) {
  if (!operand.is_one_run()) return scattered_extent(instruction, operand);
  return {0, static_cast<int64_t>(std::min<uint64_t>(operand.run_bytes, kHugeExtent))};
}

}  // namespace ascsim
