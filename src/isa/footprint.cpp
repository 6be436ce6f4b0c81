#include "isa/footprint.h"

namespace ascsim {
namespace {

// Joins runs that follow one another before passing them on.
class RunJoiner {
 public:
  // Const, or RunVisitor would borrow the argument as it does any callable, instead of copying it.
  explicit RunJoiner(const RunVisitor& visit) : visit_(visit) {}
  RunJoiner(const RunJoiner&) = delete;
  ~RunJoiner() { flush(); }

  void add(std::byte* address, uint64_t size_bytes) {
    if (address != start_ + size_bytes_) {
      flush();
      start_ = address;
    }
    size_bytes_ += size_bytes;
  }

 private:
  void flush() {
    if (size_bytes_ != 0) visit_(start_, size_bytes_);
    size_bytes_ = 0;
  }

  RunVisitor visit_;
  std::byte* start_ = nullptr;
  uint64_t size_bytes_ = 0;
};

template <typename Visit>
void for_each_lane_run(const Lanes& lanes, const Operand& operand, uint32_t repeat, Visit&& visit) {
  const uint32_t bits = bits_of(operand.dtype);
  const bool packed = operand.steps[0].stride_bytes == kBlockBytes;
  const uint32_t piece = packed ? lanes.per_repeat : kBlockBytes * 8 / bits;
  for_each_active_run(lanes, repeat, [&](uint32_t first, uint32_t count) {
    for (const uint32_t end = first + count; first < end;) {
      const uint32_t stop = std::min(end, (first | (piece - 1)) + 1);
      const int64_t bit = lane_offset_bits(operand, repeat, first);
      visit(bit / 8, (bit + (stop - first) * bits + 7) / 8);
      first = stop;
    }
  });
}

template <typename Visit>
void for_each_index(const Instruction& instruction, const Operand& operand, Visit&& visit) {
  for_each_run(instruction, instruction.operands[operand.source],
               [&](std::byte* at, uint64_t size) {
                 for (uint64_t i = 0; i + sizeof(uint32_t) <= size; i += sizeof(uint32_t)) {
                   uint32_t offset_bytes;
                   std::memcpy(&offset_bytes, at + i, sizeof offset_bytes);
                   visit(int64_t{offset_bytes});
                 }
               });
}

template <typename Visit>
void for_each_listed(const Instruction& instruction, const Operand& operand, Visit&& visit) {
  uint16_t offsets_blocks[kListedCount];
  std::memcpy(offsets_blocks, instruction.raw_args + operand.source, sizeof offsets_blocks);
  for (const uint16_t offset_blocks : offsets_blocks) visit(int64_t{offset_blocks} * kBlockBytes);
}

int64_t clamp_extent(__int128 bytes) {
  return static_cast<int64_t>(std::clamp<__int128>(bytes, -kHugeExtent, kHugeExtent));
}

Extent strided_extent(const Operand& operand) {
  if (operand.run_bytes == 0) return {0, 0};
  Extent extent{0, clamp_extent(operand.run_bytes)};
  for (size_t i = 0; i < operand.rank; ++i) {
    const auto [count, stride_bytes] = operand.steps[i];
    if (count == 0) return {0, 0};
    (stride_bytes < 0 ? extent.begin : extent.end) +=
        clamp_extent(__int128{count - 1} * stride_bytes);
  }
  return extent;
}

}  // namespace

void for_each_scattered_run(const Instruction& instruction, const Operand& operand,
                            RunVisitor visit) {
  RunJoiner runs(visit);
  const auto add_steps = [&](int64_t offset_bytes) {
    for_each_step(operand, operand.address + offset_bytes,
                  [&](std::byte* at) { runs.add(at, operand.run_bytes); });
  };
  switch (operand.shape) {
    case Shape::kStrided:
      add_steps(0);
      break;
    case Shape::kListed:
      for_each_listed(instruction, operand, add_steps);
      break;
    case Shape::kIndexed:
      for_each_index(instruction, operand, [&](int64_t offset_bytes) {
        runs.add(operand.address + offset_bytes, operand.run_bytes);
      });
      break;
    case Shape::kLanes:
      for (uint32_t repeat = 0; repeat < instruction.lanes.repeats; ++repeat) {
        for_each_lane_run(instruction.lanes, operand, repeat, [&](int64_t begin, int64_t end) {
          runs.add(operand.address + begin, end - begin);
        });
      }
      break;
  }
}

Extent scattered_extent(const Instruction& instruction, const Operand& operand) {
  if (operand.shape == Shape::kStrided) return strided_extent(operand);
  Extent extent{kHugeExtent, -kHugeExtent};
  const auto include = [&](int64_t begin, int64_t end) {
    extent = {std::min(extent.begin, begin), std::max(extent.end, end)};
  };
  if (operand.shape == Shape::kListed) {
    const Extent each = strided_extent(operand);
    if (each.empty()) return each;
    for_each_listed(instruction, operand,
                    [&](int64_t at) { include(at + each.begin, at + each.end); });
  } else if (operand.shape == Shape::kIndexed) {
    for_each_index(instruction, operand,
                   [&](int64_t at) { include(at, at + clamp_extent(operand.run_bytes)); });
  } else if (const uint32_t repeats = instruction.lanes.repeats; repeats != 0) {
    // Strides are never negative, and only the last repeat can be short.
    for (const uint32_t repeat : {0U, std::max(repeats, 2U) - 2, repeats - 1}) {
      for_each_lane_run(instruction.lanes, operand, repeat, include);
    }
  }
  return extent.empty() ? Extent{0, 0} : extent;
}

}  // namespace ascsim
