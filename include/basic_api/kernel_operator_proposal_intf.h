// Sort32 and MrgSort.
#pragma once

#include "ascsim/abi/sort.h"
#include "kernel_tensor.h"

namespace AscendC {

inline constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;

template <typename T>
struct MrgSortSrcList {
  MrgSortSrcList() {}
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second,
                 const LocalTensor<T>& third, const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1, src2, src3, src4;
};

struct MrgSort4Info {
  constexpr MrgSort4Info() {}
  constexpr MrgSort4Info(const uint16_t lengths[MRG_SORT_ELEMENT_LEN], bool suspends,
                         uint16_t valid, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(suspends),
        validBit(valid),
        repeatTimes(repeats) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint16_t repeatTimes = 1;
};

template <typename T>
ASCSIM_API void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                       const LocalTensor<uint32_t>& src1, const int32_t repeatTime) {
  ascsim::abi::sort32(ascsim::kDTypeOf<T>, dst.ref_, src0.ref_, src1.ref_, repeatTime);
}

template <typename T>
ASCSIM_API void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src,
                        const MrgSort4Info& params) {
  ascsim::abi::merge_sort(ascsim::kDTypeOf<T>, dst.ref_,
                          {{&src.src1.ref_, &src.src2.ref_, &src.src3.ref_, &src.src4.ref_},
                           params.elementLengths,
                           params.validBit,
                           params.repeatTimes,
                           params.ifExhaustedSuspension});
}

ASCSIM_API void GetMrgSortResult(uint16_t& mrgSortList1, uint16_t& mrgSortList2,
                                 uint16_t& mrgSortList3, uint16_t& mrgSortList4) {
  const ascsim::MergedCounts counts = ascsim::abi::read_merged_counts();
  mrgSortList1 = counts.records[0];
  mrgSortList2 = counts.records[1];
  mrgSortList3 = counts.records[2];
  mrgSortList4 = counts.records[3];
}

}  // namespace AscendC
