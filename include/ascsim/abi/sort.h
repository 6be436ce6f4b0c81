// Sorting of 8-byte records: a score, then an index in the last four bytes.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim {

namespace op {
inline constexpr Op kSort32{280};
inline constexpr Op kMergeSort{281};
inline constexpr Op kReadMergedCounts{282};
}  // namespace op

inline constexpr size_t kMergedLists = 4;

struct Merge {
  const TensorRef* lists[kMergedLists];
  const uint16_t* lengths;  // in records
  uint32_t valid_bits;
  uint32_t repeats;
  bool stops_when_exhausted;
};

struct MergedCounts {
  uint16_t records[kMergedLists];
};

namespace abi {

ASCSIM_EXPORT void sort32(DType dtype, const TensorRef& dst, const TensorRef& scores,
                          const TensorRef& indices, int32_t repeats);
ASCSIM_EXPORT void merge_sort(DType dtype, const TensorRef& dst, const Merge& merge);
ASCSIM_EXPORT MergedCounts read_merged_counts();

}  // namespace abi
}  // namespace ascsim
