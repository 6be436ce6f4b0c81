// Sort32 and MrgSort: by falling score, the earlier of two equal scores first.
#include "isa/sort.h"

#include "exec/executor.h"

namespace ascsim {
namespace sorting {
namespace {

// Orders scores as numbers, with both zeros equal. The manual does not place NaNs; ours go beyond
// the infinity of their sign. No key is INT32_MIN.
template <typename Bits>
int32_t key_at(const std::byte* score) {
  constexpr uint32_t kSign = 1U << (8 * sizeof(Bits) - 1);
  const uint32_t bits = *reinterpret_cast<const Bits*>(score);
  const auto magnitude = static_cast<int32_t>(bits & (kSign - 1));
  return (bits & kSign) != 0 ? -magnitude : magnitude;
}

template <typename Bits>
void sort32(const Instruction& instruction) {
  const auto args = instruction.args<SortArgs>();
  for (size_t first = 0; first < size_t{args.repeats} * kSortedRecords; first += kSortedRecords) {
    int32_t keys[kSortedRecords];
    for (size_t i = 0; i < kSortedRecords; ++i)
      keys[i] = key_at<Bits>(args.scores + (first + i) * sizeof(Bits));
    // Counting the records that go before each has no branch to mispredict, and compiles to SIMD.
    constexpr int32_t kCount = kSortedRecords;
    int32_t places[kCount] = {};
    for (int32_t other = 0; other < kCount; ++other) {
      const int32_t key = keys[other];
      for (int32_t i = 0; i < kCount; ++i) places[i] += key > keys[i] - (other < i ? 1 : 0) ? 1 : 0;
    }
    const auto* scores = instruction.operands[1].data<const Bits>() + first;
    const auto* indices = instruction.operands[2].data<const uint32_t>() + first;
    // The two bytes that the manual reserves after a half are 0: our choice.
    uint64_t records[kSortedRecords];
    for (size_t i = 0; i < kSortedRecords; ++i)
      records[places[i]] = uint64_t{indices[i]} << 32 | scores[i];
    std::memcpy(instruction.operands[0].address + first * kRecordBytes, records, sizeof records);
  }
}

// Calls take(list, index) for each record in its order, and returns how many each list gave. The
// manual does not say whether a list that starts empty counts as exhausted; here it does not.
template <typename Bits, typename Take>
MergedCounts merge(const MergeArgs& args, size_t offset_bytes, Take&& take) {
  MergedCounts taken{};
  const auto head_of = [&](size_t list) {
    const size_t index = taken.records[list];
    if (index == args.lengths[list]) return INT32_MIN;
    return key_at<Bits>(args.scores[list] + offset_bytes + index * kRecordBytes);
  };
  int32_t heads[kMergedLists] = {head_of(0), head_of(1), head_of(2), head_of(3)};
  while (true) {
    const size_t low = heads[1] > heads[0] ? 1 : 0;
    const size_t high = heads[3] > heads[2] ? 3 : 2;
    const size_t list = heads[high] > heads[low] ? high : low;
    if (heads[list] == INT32_MIN) return taken;
    take(list, taken.records[list]++);
    heads[list] = head_of(list);
    if (args.stops_when_exhausted && heads[list] == INT32_MIN) return taken;
  }
}

void count_merged(Instruction& instruction) {
  const auto args = instruction.args<MergeArgs>();
  if (!args.stops_when_exhausted) return;
  uint64_t records = 0;
  const auto count = [&](size_t, size_t) { ++records; };
  instruction.dtype == DType::kHalf ? merge<uint16_t>(args, 0, count)
                                    : merge<uint32_t>(args, 0, count);
  instruction.operands[0].run(records * kRecordBytes);
}

template <typename Bits>
void merge_sort(const Instruction& instruction) {
  const auto args = instruction.args<MergeArgs>();
  std::byte* const start = instruction.operands[0].address;
  // A result that lands on a list could change where the merge stops, so `end` is watched.
  const std::byte* const end = start + instruction.operands[0].run_bytes;
  std::byte* to = start;
  MergedCounts taken{};
  for (uint32_t repeat = 0; repeat < args.repeats; ++repeat) {
    const size_t offset_bytes = to - start;
    taken = merge<Bits>(args, offset_bytes, [&](size_t list, size_t index) {
      if (to == end) return;
      std::memmove(to, instruction.operands[2 + list].address + offset_bytes + index * kRecordBytes,
                   kRecordBytes);
      to += kRecordBytes;
    });
  }
  std::memcpy(instruction.operands[1].address, &taken, sizeof taken);
}

const ExecutorFamily kFamily([](Executors& table) {
  table.set(op::kSort32, DType::kHalf, sort32<uint16_t>);
  table.set(op::kSort32, DType::kFloat, sort32<uint32_t>);
  table.set(op::kMergeSort, DType::kHalf, merge_sort<uint16_t>);
  table.set(op::kMergeSort, DType::kFloat, merge_sort<uint32_t>);
  table.set_resolve(op::kMergeSort, count_merged);
});

}  // namespace
}  // namespace sorting
}  // namespace ascsim
