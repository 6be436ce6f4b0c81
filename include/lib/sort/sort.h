// Sort, and the calls that prepare, merge and unpack its 8-byte records.
#pragma once

#include "ascsim/abi/library_sort.h"
#include "ascsim/unsupported.h"
#include "basic_api/kernel_operator_proposal_intf.h"

namespace AscendC {

// The pages of both say bytes, but the example of MrgSort indexes a tensor with the result, so it
// counts elements of T.
template <typename T>
constexpr uint32_t GetSortLen(const uint32_t elemCount) {
  return elemCount * (8 / sizeof(T));
}

template <typename T>
constexpr uint32_t GetSortOffset(const uint32_t elemOffset) {
  return GetSortLen<T>(elemOffset);
}

template <typename T>
ASCSIM_API void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src,
                       const LocalTensor<T>& /*tmp*/, const int32_t repeatTime) {
  ascsim::abi::check_concat(ascsim::kDTypeOf<T>, repeatTime);
  concat = src;
}

template <typename T>
ASCSIM_API void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex,
                        const LocalTensor<T>& sorted, const int32_t repeatTime) {
  ascsim::abi::extract_records(ascsim::kDTypeOf<T>, dstValue.ref_, dstIndex.ref_, sorted.ref_,
                               repeatTime);
}

template <typename T, bool isFullSort>
ASCSIM_API void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat,
                     const LocalTensor<uint32_t>& index, const LocalTensor<T>& tmp,
                     const int32_t repeatTime) {
  ascsim::abi::sort_records(ascsim::kDTypeOf<T>, dst.ref_, concat.ref_, index.ref_, tmp.ref_,
                            repeatTime, isFullSort);
}

template <typename T, bool isExhaustedSuspension = false>
ASCSIM_API void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList,
                        const uint16_t elementCountList[4], uint32_t sortedNum[4],
                        uint16_t validBit, const int32_t repeatTime) {
  ascsim::abi::merge_records(
      ascsim::kDTypeOf<T>, dst.ref_,
      {{&sortList.src1.ref_, &sortList.src2.ref_, &sortList.src3.ref_, &sortList.src4.ref_},
       elementCountList,
       validBit,
       static_cast<uint32_t>(repeatTime),
       isExhaustedSuspension},
      sortedNum);
}

inline constexpr SortConfig DEFAULT_SORT_CONFIG = {SortType::RADIX_SORT, false, false, false};

#define ASCSIM_SORT_WITH_CONFIG(...)                        \
  template <typename T, bool isReuseSource = false,         \
            const SortConfig& config = DEFAULT_SORT_CONFIG> \
  ASCSIM_LACKS("Sort with a SortConfig")                    \
  void Sort(LocalTensor<T>& dstTensor, __VA_ARGS__, uint32_t calCount);

ASCSIM_SORT_WITH_CONFIG(const LocalTensor<T>&)
ASCSIM_SORT_WITH_CONFIG(const LocalTensor<T>&, const LocalTensor<uint8_t>&)
ASCSIM_SORT_WITH_CONFIG(LocalTensor<uint32_t>&, const LocalTensor<T>&)
ASCSIM_SORT_WITH_CONFIG(LocalTensor<uint32_t>&, const LocalTensor<T>&, const LocalTensor<uint8_t>&)

#undef ASCSIM_SORT_WITH_CONFIG

template <typename T, typename U, bool isReuseSource = false,
          const SortConfig& config = DEFAULT_SORT_CONFIG, typename... Rest>
ASCSIM_LACKS("Sort with a SortConfig")
void Sort(const LocalTensor<T>&, const LocalTensor<U>&, const LocalTensor<T>&,
          const LocalTensor<U>&, const Rest&...);

}  // namespace AscendC
