// The gradient of softmax.
#pragma once

#include "ascsim/abi/softmax.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
ASCSIM_API void SoftmaxGrad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& gradTensor,
                            const LocalTensor<T>& srcTensor,
                            const LocalTensor<uint8_t>& sharedTmpBuffer,
                            const SoftMaxTiling& tiling, bool isFront = false,
                            const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax_grad(ascsim::op::kSoftmaxGrad,
                            {ascsim::kDTypeOf<T>,
                             ascsim::kDTypeOf<T>,
                             false,
                             isDataFormatNZ,
                             {},
                             softmaxShapeInfo,
                             srcTensor.shape_,
                             tiling.srcM,
                             tiling.srcK,
                             &sharedTmpBuffer.ref_},
                            dstTensor.ref_, gradTensor.ref_, srcTensor.ref_, isFront);
}

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
ASCSIM_API void SoftmaxGrad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& gradTensor,
                            const LocalTensor<T>& srcTensor, const SoftMaxTiling& tiling,
                            bool isFront = false, const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax_grad(ascsim::op::kSoftmaxGrad,
                            {ascsim::kDTypeOf<T>,
                             ascsim::kDTypeOf<T>,
                             false,
                             isDataFormatNZ,
                             {},
                             softmaxShapeInfo,
                             srcTensor.shape_,
                             tiling.srcM,
                             tiling.srcK,
                             nullptr},
                            dstTensor.ref_, gradTensor.ref_, srcTensor.ref_, isFront);
}

template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>
ASCSIM_API void SoftmaxGradFront(const LocalTensor<T>& dstTensor, const LocalTensor<T>& gradTensor,
                                 const LocalTensor<T>& srcTensor,
                                 const LocalTensor<uint8_t>& sharedTmpBuffer,
                                 const SoftMaxTiling& tiling,
                                 const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax_grad(ascsim::op::kSoftmaxGradFront,
                            {ascsim::kDTypeOf<T>,
                             ascsim::kDTypeOf<T>,
                             isBasicBlock,
                             isDataFormatNZ,
                             {},
                             softmaxShapeInfo,
                             srcTensor.shape_,
                             tiling.srcM,
                             tiling.srcK,
                             &sharedTmpBuffer.ref_},
                            dstTensor.ref_, gradTensor.ref_, srcTensor.ref_, true);
}

template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>
ASCSIM_API void SoftmaxGradFront(const LocalTensor<T>& dstTensor, const LocalTensor<T>& gradTensor,
                                 const LocalTensor<T>& srcTensor, const SoftMaxTiling& tiling,
                                 const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax_grad(ascsim::op::kSoftmaxGradFront,
                            {ascsim::kDTypeOf<T>,
                             ascsim::kDTypeOf<T>,
                             isBasicBlock,
                             isDataFormatNZ,
                             {},
                             softmaxShapeInfo,
                             srcTensor.shape_,
                             tiling.srcM,
                             tiling.srcK,
                             nullptr},
                            dstTensor.ref_, gradTensor.ref_, srcTensor.ref_, true);
}

}  // namespace AscendC
