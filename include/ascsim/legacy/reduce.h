// The names that reductions had before CANN 9.1.
#pragma once

#include "basic_api/kernel_operator_vec_reduce_intf.h"

#define ASCSIM_OLD_MASKS(form, Name, which, reduction)                                       \
  form(Name, which, reduction, const int32_t mask, ascsim::by_mask<isSetMask>(mask, repeat)) \
      form(Name, which, reduction, const uint64_t mask[],                                    \
           ascsim::by_bits<isSetMask>(mask, repeat, ascsim::kBitsOf<T> / 8))

namespace AscendC {

// These take the number of repeats before the mask.
#define ASCSIM_OLD_GROUPS(Name, which, reduction, maskParameter, extent)                           \
  template <typename T, bool isSetMask = true>                                                     \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t repeat, \
                       maskParameter, const int32_t dstRepStride, const int32_t srcBlkStride,      \
                       const int32_t srcRepStride) {                                               \
    ascsim::abi::reduce_groups(                                                                    \
        {#Name, ascsim::op::which, ascsim::Reduction::reduction, ascsim::ExtremeLayout::kValue,    \
         ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>, dstRepStride, srcBlkStride, srcRepStride},      \
        dst.ref_, src.ref_, extent);                                                               \
  }
ASCSIM_OLD_MASKS(ASCSIM_OLD_GROUPS, PairReduceSum, kReducePairs, kSum)
ASCSIM_OLD_MASKS(ASCSIM_OLD_GROUPS, BlockReduceSum, kReduceBlocks, kSum)
ASCSIM_OLD_MASKS(ASCSIM_OLD_GROUPS, BlockReduceMax, kReduceBlocks, kMax)
ASCSIM_OLD_MASKS(ASCSIM_OLD_GROUPS, BlockReduceMin, kReduceBlocks, kMin)
#undef ASCSIM_OLD_GROUPS

#define ASCSIM_OLD_REPEATS(Name, which, reduction, maskParameter, extent)                       \
  template <typename T, bool isSetMask = true, typename U = T>                                  \
  ASCSIM_API void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, maskParameter,     \
                       const int32_t repeat, const int32_t dstRepStride,                        \
                       const int32_t srcBlkStride, const int32_t srcRepStride,                  \
                       ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                    \
    ascsim::abi::reduce_groups({#Name, ascsim::op::which, ascsim::Reduction::reduction,         \
                                static_cast<ascsim::ExtremeLayout>(order), ascsim::kDTypeOf<U>, \
                                ascsim::kDTypeOf<T>, dstRepStride, srcBlkStride, srcRepStride}, \
                               dst.ref_, src.ref_, extent);                                     \
  }
ASCSIM_OLD_MASKS(ASCSIM_OLD_REPEATS, WholeReduceSum, kReduceRepeats, kSum)
ASCSIM_OLD_MASKS(ASCSIM_OLD_REPEATS, WholeReduceMax, kReduceRepeats, kMax)
ASCSIM_OLD_MASKS(ASCSIM_OLD_REPEATS, WholeReduceMin, kReduceRepeats, kMin)
#undef ASCSIM_OLD_REPEATS
#undef ASCSIM_OLD_MASKS

template <typename T, bool isSetMask = true, typename U = T>
ASCSIM_API void RepeatReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src,
                                const int32_t repeat, const int32_t mask,
                                const int32_t /*dstBlkStride*/, const int32_t srcBlkStride,
                                const int32_t dstRepStride, const int32_t srcRepStride) {
  ascsim::abi::reduce_groups(
      {"RepeatReduceSum", ascsim::op::kReduceRepeats, ascsim::Reduction::kSum,
       ascsim::ExtremeLayout::kValue, ascsim::kDTypeOf<U>, ascsim::kDTypeOf<T>, dstRepStride,
       srcBlkStride, srcRepStride},
      dst.ref_, src.ref_, ascsim::by_mask<isSetMask>(mask, repeat));
}

template <typename T>
ASCSIM_API T GetAccVal() {
  return GetReduceRepeatSumSpr<T>();
}

template <typename T>
ASCSIM_API void GetReduceMaxMinCount(T& maxMinValue, T& maxMinIndex) {
  GetReduceRepeatMaxMinSpr(maxMinValue, maxMinIndex);
}

template <typename T>
ASCSIM_API void GetReduceMaxMinCount(T& maxMinValue) {
  GetReduceRepeatMaxMinSpr(maxMinValue);
}

}  // namespace AscendC
