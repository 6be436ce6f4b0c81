// Broadcast.
#pragma once

#include "ascsim/abi/library_transform.h"
#include "ascsim/unsupported.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>
ASCSIM_API void Broadcast(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal,
                          const uint32_t dstShape[dim], const uint32_t srcShape[dim],
                          const LocalTensor<uint8_t>& sharedTmpBuffer) {
  ascsim::abi::broadcast_axis(ascsim::kDTypeOf<T>, dstLocal.ref_, srcLocal.ref_,
                              &sharedTmpBuffer.ref_, dstShape, srcShape, dim, axis);
}

template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>
ASCSIM_API void Broadcast(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal,
                          const uint32_t dstShape[dim], const uint32_t srcShape[dim]) {
  ascsim::abi::broadcast_axis(ascsim::kDTypeOf<T>, dstLocal.ref_, srcLocal.ref_, nullptr, dstShape,
                              srcShape, dim, axis);
}

struct BroadcastTiling {};

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr,
          uint32_t* constSrcShape = nullptr>
ASCSIM_LACKS("Broadcast with a dynamic shape")
void GetBroadcastTilingInfo(uint32_t, const uint32_t*, const uint32_t*, bool, BroadcastTiling&);

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr,
          uint32_t* constSrcShape = nullptr, bool constSrcInnerPad = false>
ASCSIM_LACKS("Broadcast with a dynamic shape")
void Broadcast(const LocalTensor<T>&, const LocalTensor<T>&, const uint32_t*, const uint32_t*,
               BroadcastTiling*);

}  // namespace AscendC
