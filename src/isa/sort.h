// What sorting instructions carry, and their limits.
#pragma once

#include "ascsim/abi/sort.h"
#include "isa/instruction.h"

namespace ascsim {

inline constexpr uint32_t kRecordBytes = 8;
inline constexpr uint32_t kSortedRecords = 32;

// The order comes from the scores at these addresses rather than from the operands, so that the
// checker can point the operands at the bytes' states and see each one moved with its record.
struct SortArgs {
  const std::byte* scores;
  uint32_t repeats;
};

// The operands are the result, the count register, and the valid lists.
struct MergeArgs {
  const std::byte* scores[kMergedLists];
  uint16_t lengths[kMergedLists];
  uint32_t repeats;
  bool stops_when_exhausted;
};

inline constexpr Range kSortRepeatsRange{"repeatTime", "repeats", {0, 255}};
inline constexpr Range kMergeRepeatsRange{"repeatTimes", "repeats", {0, 255}};
inline constexpr Range kMergeLengthRange{"elementLengths", "8-byte records", {0, 4095}};

}  // namespace ascsim
