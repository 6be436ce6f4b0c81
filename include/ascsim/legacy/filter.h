// The older names of Arange and of the high-level Select.
#pragma once

#include "lib/index/arithprogression.h"
#include "lib/select/selectwithbytesmask.h"

namespace AscendC {

template <typename T>
ASCSIM_API void ArithProgression(const LocalTensor<T>& dst, const T firstValue, const T diffValue,
                                 const int32_t count) {
  Arange<T>(dst, firstValue, diffValue, count);
}

template <typename T, typename U, bool isReuseMask = true, typename Src0, typename Src1>
ASCSIM_API void SelectWithBytesMask(const LocalTensor<T>& dst, const Src0& src0, const Src1& src1,
                                    const LocalTensor<U>& mask,
                                    const LocalTensor<uint8_t>& sharedTmpBuffer,
                                    const SelectWithBytesMaskShapeInfo& info) {
  Select<T, U, isReuseMask>(dst, src0, src1, mask, sharedTmpBuffer, info);
}

}  // namespace AscendC
