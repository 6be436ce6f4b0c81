// The high-level sorts. A null `tmp` means the space that PopStackBuffer gives.
#pragma once

#include "ascsim/abi/sort.h"

namespace AscendC {

enum class SortType { RADIX_SORT, MERGE_SORT };

struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
  bool hasSrcIndex = false;
  bool hasDstIndex = false;
};

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };

struct TopKConfig {
  TopKAlgo algo = TopKAlgo::MERGE_SORT;
  TopKOrder order = TopKOrder::UNSET;
  bool sorted = true;
};

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner;
  int32_t n;
};

}  // namespace AscendC

namespace ascsim {

namespace op {
inline constexpr Op kConcat{912};
inline constexpr Op kExtract{913};
inline constexpr Op kSortRecords{914};
inline constexpr Op kMergeRecords{915};
inline constexpr Op kTopK{916};
inline constexpr Op kTopKByRadix{917};
}  // namespace op

struct TopKRequest {
  DType dtype;
  const TensorRef* indices;   // null numbers each row from 0
  const TensorRef* finished;  // null if every row counts
  const TensorRef* tmp;
  AscendC::TopKInfo shape;
  int32_t k;
  uint32_t tiled_sort_repeats;
  AscendC::TopKMode mode;
  AscendC::TopKConfig config;
  bool largest;
  bool reuses_source;
};

namespace abi {

// These chips sort scores where they lie, so Concat only checks its arguments.
ASCSIM_EXPORT void check_concat(DType dtype, int32_t repeats);
ASCSIM_EXPORT void extract_records(DType dtype, const TensorRef& values, const TensorRef& indices,
                                   const TensorRef& records, int32_t repeats);
ASCSIM_EXPORT void sort_records(DType dtype, const TensorRef& dst, const TensorRef& scores,
                                const TensorRef& indices, const TensorRef& tmp, int32_t repeats,
                                bool fully);
ASCSIM_EXPORT void merge_records(DType dtype, const TensorRef& dst, const Merge& merge,
                                 uint32_t* taken);
ASCSIM_EXPORT void top_k(const TopKRequest& request, const TensorRef& dst_values,
                         const TensorRef& dst_indices, const TensorRef& src);

}  // namespace abi
}  // namespace ascsim
