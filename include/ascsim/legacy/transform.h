// Older names of the tensor transforms.
#pragma once

#include "lib/pad/broadcast.h"
#include "lib/transpose/transpose.h"

namespace AscendC {

template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false, typename... Tmp>
ASCSIM_API void BroadCast(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal,
                          const uint32_t dstShape[dim], const uint32_t srcShape[dim],
                          const Tmp&... sharedTmpBuffer) {
  Broadcast<T, dim, axis, isReuseSource>(dstLocal, srcLocal, dstShape, srcShape,
                                         sharedTmpBuffer...);
}

template <typename T, typename... Rest>
ASCSIM_API void ConfusionTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                   const Rest&... rest) {
  Transpose(dst, src, rest...);
}

}  // namespace AscendC
