// Interleave and DeInterleave.
#pragma once

#include "ascsim/abi/rearrange.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T>
ASCSIM_API void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                           const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                           const int32_t count) {
  ascsim::abi::interleave(ascsim::op::kInterleave, ascsim::kDTypeOf<T>, dst0.ref_, dst1.ref_,
                          src0.ref_, &src1.ref_, count);
}

template <typename T>
ASCSIM_API void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                             const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                             const int32_t count) {
  ascsim::abi::interleave(ascsim::op::kDeinterleave, ascsim::kDTypeOf<T>, dst0.ref_, dst1.ref_,
                          src0.ref_, &src1.ref_, count);
}

template <typename T>
ASCSIM_API void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                             const LocalTensor<T>& src, const int32_t srcCount) {
  ascsim::abi::interleave(ascsim::op::kDeinterleave, ascsim::kDTypeOf<T>, dst0.ref_, dst1.ref_,
                          src.ref_, nullptr, srcCount);
}

}  // namespace AscendC
