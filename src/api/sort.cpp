#include "isa/sort.h"

#include <fmt/core.h>

#include "api/call.h"

namespace ascsim {
namespace {

// Manual: the conditions under which MrgSort heeds repeatTimes. Null if all hold.
const char* why_merge_cannot_repeat(const Merge& merge) {
  if (merge.stops_when_exhausted) return "ifExhaustedSuspension is false";
  if (merge.valid_bits != 0b1111) return "validBit is 15";
  for (size_t i = 1; i < kMergedLists; ++i) {
    if (merge.lengths[i] != merge.lengths[0]) return "the four lists have one length";
    if (merge.lists[i]->address - merge.lists[i - 1]->address !=
        int64_t{merge.lengths[0]} * kRecordBytes)
      return "the four lists follow one another";
  }
  return nullptr;
}

}  // namespace

void abi::sort32(DType dtype, const TensorRef& dst, const TensorRef& scores,
                 const TensorRef& indices, int32_t repeats) {
  Call call(op::kSort32, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require(kSortRepeatsRange, repeats);
  if (repeats == 0) return;
  const uint64_t records = static_cast<uint64_t>(repeats) * kSortedRecords;
  call.add("dst", dst, Memory::kUb, dtype, Access::kWrite).run(records * kRecordBytes);
  call.add("src0", scores, Memory::kUb, dtype, Access::kRead).run(bytes_of(dtype, records));
  call.add("src1", indices, Memory::kUb, DType::kUint32, Access::kRead)
      .run(bytes_of(DType::kUint32, records));
  call.instruction.set_args(SortArgs{scores.address, static_cast<uint32_t>(repeats)});
  call.issue();
}

void abi::merge_sort(DType dtype, const TensorRef& dst, const Merge& merge) {
  Call call(op::kMergeSort, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require(kMergeRepeatsRange, merge.repeats);
  if (merge.valid_bits != 0b11 && merge.valid_bits != 0b111 && merge.valid_bits != 0b1111) {
    call.reject(
        Kind::kBadParameter,
        fmt::format("was given validBit = {}; it takes 3, 7 or 15, for two, three or four lists",
                    merge.valid_bits));
  }
  if (merge.repeats == 0) return;
  MergeArgs args{.repeats = merge.repeats, .stops_when_exhausted = merge.stops_when_exhausted};
  if (const char* condition = merge.repeats > 1 ? why_merge_cannot_repeat(merge) : nullptr) {
    call.report(Kind::kBadParameter, Severity::kError, [&] {
      return fmt::format("was given repeatTimes = {}, but repeats only if {}", merge.repeats,
                         condition);
    });
    args.repeats = 1;
  }

  const size_t lists = std::popcount(merge.valid_bits);
  int64_t repeat_bytes = 0;
  for (size_t i = 0; i < lists; ++i) {
    call.require(kMergeLengthRange, merge.lengths[i]);
    args.scores[i] = merge.lists[i]->address;
    args.lengths[i] = merge.lengths[i];
    repeat_bytes += int64_t{merge.lengths[i]} * kRecordBytes;
  }
  call.add("dst", dst, Memory::kUb, dtype, Access::kWrite).run(repeat_bytes * args.repeats);
  call.add_register("the merged counts", Register::kSortedCounts, sizeof(MergedCounts),
                    Access::kWrite)
      .as(Role::kControl);
  constexpr const char* kNames[kMergedLists] = {"src1", "src2", "src3", "src4"};
  for (size_t i = 0; i < lists; ++i) {
    call.add(kNames[i], merge.lengths[i] != 0 ? *merge.lists[i] : dst, Memory::kUb, dtype,
             Access::kRead)
        .run(uint64_t{merge.lengths[i]} * kRecordBytes)
        .times(args.repeats, repeat_bytes)
        .aligned(kRecordBytes);
  }
  call.instruction.set_args(args);
  call.issue();
}

MergedCounts abi::read_merged_counts() {
  const Call call(op::kReadMergedCounts, ASCSIM_CALL_SITE);
  MergedCounts counts{};
  if (call.skipped()) return counts;
  std::memcpy(&counts,
              call.core().read_register(Register::kSortedCounts, sizeof counts,
                                        call.instruction.api, call.site()),
              sizeof counts);
  return counts;
}

}  // namespace ascsim
