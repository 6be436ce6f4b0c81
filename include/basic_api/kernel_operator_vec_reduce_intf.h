// Sums, maxima and minima.
#pragma once

#include "ascsim/abi/reduce.h"
#include "basic_api/kernel_struct_repeat.h"
#include "kernel_tensor.h"

// The two ways to give a mask: expands `form(its parameter, the extent that it makes)` for each.
#define ASCSIM_REDUCE_MASKS(form, Name, op, isSetMask, Source)                     \
  form(Name, op, const int32_t mask, ascsim::by_mask<isSetMask>(mask, repeatTime)) \
      form(Name, op, const uint64_t mask[],                                        \
           ascsim::by_bits<isSetMask>(mask, repeatTime, ascsim::kBitsOf<Source> / 8))

namespace AscendC {

enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t {
  ORDER_VALUE_INDEX,
  ORDER_INDEX_VALUE,
  ORDER_ONLY_VALUE,
  ORDER_ONLY_INDEX,
};

template <typename T, bool isSetMask = true>
ASCSIM_API void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const LocalTensor<T>& sharedTmpBuffer, const int32_t count) {
  ascsim::abi::reduce_all(ascsim::op::kReduceSum, ascsim::kDTypeOf<T>, dst.ref_, src.ref_,
                          sharedTmpBuffer.ref_, ascsim::by_count<isSetMask>(count),
                          DEFAULT_REPEAT_STRIDE, false);
}

#define ASCSIM_REDUCE_SUM(Name, op, maskParameter, extent)                                     \
  template <typename T>                                                                        \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                   \
                       const LocalTensor<T>& sharedTmpBuffer, maskParameter,                   \
                       const int32_t repeatTime, const int32_t srcRepStride) {                 \
    ascsim::abi::reduce_all(op, ascsim::kDTypeOf<T>, dst.ref_, src.ref_, sharedTmpBuffer.ref_, \
                            extent, srcRepStride, false);                                      \
  }
ASCSIM_REDUCE_MASKS(ASCSIM_REDUCE_SUM, ReduceSum, ascsim::op::kReduceSumByMask, true, T)
#undef ASCSIM_REDUCE_SUM

#define ASCSIM_REDUCE_EXTREME(Name, op)                                                        \
  template <typename T>                                                                        \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                   \
                       const LocalTensor<T>& sharedTmpBuffer, const int32_t count,             \
                       bool calIndex = false) {                                                \
    ascsim::abi::reduce_all(op, ascsim::kDTypeOf<T>, dst.ref_, src.ref_, sharedTmpBuffer.ref_, \
                            ascsim::by_count(count), DEFAULT_REPEAT_STRIDE, calIndex);         \
  }
ASCSIM_REDUCE_EXTREME(ReduceMax, ascsim::op::kReduceMax)
ASCSIM_REDUCE_EXTREME(ReduceMin, ascsim::op::kReduceMin)
#undef ASCSIM_REDUCE_EXTREME

#define ASCSIM_REDUCE_EXTREME(Name, op, maskParameter, extent)                                 \
  template <typename T>                                                                        \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                   \
                       const LocalTensor<T>& sharedTmpBuffer, maskParameter,                   \
                       const int32_t repeatTime, const int32_t srcRepStride,                   \
                       bool calIndex = false) {                                                \
    ascsim::abi::reduce_all(op, ascsim::kDTypeOf<T>, dst.ref_, src.ref_, sharedTmpBuffer.ref_, \
                            extent, srcRepStride, calIndex);                                   \
  }
ASCSIM_REDUCE_MASKS(ASCSIM_REDUCE_EXTREME, ReduceMax, ascsim::op::kReduceMaxByMask, true, T)
ASCSIM_REDUCE_MASKS(ASCSIM_REDUCE_EXTREME, ReduceMin, ascsim::op::kReduceMinByMask, true, T)
#undef ASCSIM_REDUCE_EXTREME

#define ASCSIM_REDUCE_GROUPS(Name, op, maskParameter, extent)                                  \
  template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>              \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, maskParameter,    \
                       const int32_t repeatTime, const int32_t dstRepStride,                   \
                       const int32_t srcBlkStride, const int32_t srcRepStride) {               \
    ascsim::abi::reduce_groups(                                                                \
        {#Name, op, static_cast<ascsim::Reduction>(reduceType), ascsim::ExtremeLayout::kValue, \
         ascsim::kDTypeOf<T>, ascsim::kDTypeOf<U>, dstRepStride, srcBlkStride, srcRepStride},  \
        dst.ref_, src.ref_, extent);                                                           \
  }
ASCSIM_REDUCE_MASKS(ASCSIM_REDUCE_GROUPS, ReducePairElem, ascsim::op::kReducePairs, isSetMask, U)
ASCSIM_REDUCE_MASKS(ASCSIM_REDUCE_GROUPS, ReduceDataBlock, ascsim::op::kReduceBlocks, isSetMask, U)
#undef ASCSIM_REDUCE_GROUPS

#define ASCSIM_REDUCE_REPEATS(Name, op, maskParameter, extent)                                  \
  template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>               \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, maskParameter,     \
                       const int32_t repeatTime, const int32_t dstRepStride,                    \
                       const int32_t srcBlkStride, const int32_t srcRepStride,                  \
                       ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                    \
    ascsim::abi::reduce_groups({#Name, op, static_cast<ascsim::Reduction>(reduceType),          \
                                static_cast<ascsim::ExtremeLayout>(order), ascsim::kDTypeOf<T>, \
                                ascsim::kDTypeOf<U>, dstRepStride, srcBlkStride, srcRepStride}, \
                               dst.ref_, src.ref_, extent);                                     \
  }
ASCSIM_REDUCE_MASKS(ASCSIM_REDUCE_REPEATS, ReduceRepeat, ascsim::op::kReduceRepeats, isSetMask, U)
#undef ASCSIM_REDUCE_REPEATS
#undef ASCSIM_REDUCE_MASKS

template <typename T>
ASCSIM_API T GetReduceRepeatSumSpr() {
  T sum{};
  ascsim::abi::read_reduction(ascsim::op::kReadSum, ascsim::kDTypeOf<T>, &sum, nullptr);
  return sum;
}

template <typename T>
ASCSIM_API void GetReduceRepeatMaxMinSpr(T& maxMinValue, T& maxMinIndex) {
  ascsim::abi::read_reduction(ascsim::op::kReadExtreme, ascsim::kDTypeOf<T>, &maxMinValue,
                              &maxMinIndex);
}

template <typename T>
ASCSIM_API void GetReduceRepeatMaxMinSpr(T& maxMinValue) {
  ascsim::abi::read_reduction(ascsim::op::kReadExtremeValue, ascsim::kDTypeOf<T>, &maxMinValue,
                              nullptr);
}

}  // namespace AscendC
