// Reductions.
#pragma once

#include "ascsim/abi/vector.h"

namespace ascsim {

namespace op {
inline constexpr Op kReduceSum{256};
inline constexpr Op kReduceMax{257};
inline constexpr Op kReduceMin{258};
inline constexpr Op kReduceSumByMask{259};
inline constexpr Op kReduceMaxByMask{260};
inline constexpr Op kReduceMinByMask{261};
inline constexpr Op kReducePairs{262};
inline constexpr Op kReduceBlocks{263};
inline constexpr Op kReduceRepeats{264};
inline constexpr Op kReadSum{265};
inline constexpr Op kReadExtreme{266};
inline constexpr Op kReadExtremeValue{267};
}  // namespace op

// Both follow the order of the vendor's enums.
enum class Reduction : uint8_t { kSum, kMax, kMin };
enum class ExtremeLayout : uint8_t { kValueIndex, kIndexValue, kValue, kIndex };

// A reduction with one result for each pair, block or repeat.
struct GroupReduction {
  const char* api;  // the name that the program used
  Op op;
  Reduction reduction;
  ExtremeLayout layout;
  DType dst_dtype;
  DType src_dtype;
  int32_t dst_repeat_stride;  // in units of one repeat's results
  int32_t src_block_stride;
  int32_t src_repeat_stride;
};

namespace abi {

ASCSIM_EXPORT void reduce_all(Op op, DType dtype, const TensorRef& dst, const TensorRef& src,
                              const TensorRef& work, const VectorExtent& extent,
                              int32_t src_repeat_stride, bool with_index);
ASCSIM_EXPORT void reduce_groups(const GroupReduction& reduction, const TensorRef& dst,
                                 const TensorRef& src, const VectorExtent& extent);
// Copies what the last reduction left in its register. `index` may be null.
ASCSIM_EXPORT void read_reduction(Op op, DType dtype, void* value, void* index);

}  // namespace abi
}  // namespace ascsim
