// Pad and UnPad.
#pragma once

#include "ascsim/abi/library_transform.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T>
ASCSIM_API void Pad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
                    const PadParams& padParams, const LocalTensor<uint8_t>& sharedTmpBuffer,
                    const PadTiling& tiling) {
  ascsim::abi::pad_rows(ascsim::kDTypeOf<T>, dstTensor.ref_, srcTensor.ref_, &sharedTmpBuffer.ref_,
                        padParams, tiling);
}

template <typename T>
ASCSIM_API void Pad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
                    const PadParams& padParams, const PadTiling& tiling) {
  ascsim::abi::pad_rows(ascsim::kDTypeOf<T>, dstTensor.ref_, srcTensor.ref_, nullptr, padParams,
                        tiling);
}

template <typename T>
ASCSIM_API void UnPad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
                      const UnPadParams& unPadParams, const LocalTensor<uint8_t>& sharedTmpBuffer,
                      const UnPadTiling& tiling) {
  ascsim::abi::unpad_rows(ascsim::kDTypeOf<T>, dstTensor.ref_, srcTensor.ref_,
                          &sharedTmpBuffer.ref_, unPadParams, tiling);
}

template <typename T>
ASCSIM_API void UnPad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
                      const UnPadParams& unPadParams, const UnPadTiling& tiling) {
  ascsim::abi::unpad_rows(ascsim::kDTypeOf<T>, dstTensor.ref_, srcTensor.ref_, nullptr, unPadParams,
                          tiling);
}

}  // namespace AscendC
