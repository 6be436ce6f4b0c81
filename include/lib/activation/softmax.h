// Softmax along each row.
#pragma once

#include "ascsim/abi/softmax.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
ASCSIM_API void SoftMax(const LocalTensor<T>& dstTensor, const LocalTensor<T>& sumTensor,
                        const LocalTensor<T>& maxTensor, const LocalTensor<T>& srcTensor,
                        const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                        const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax(
      ascsim::op::kSoftMax,
      {ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>, isBasicBlock, isDataFormatNZ, config,
       softmaxShapeInfo, srcTensor.shape_, tiling.srcM, tiling.srcK, &sharedTmpBuffer.ref_},
      dstTensor.ref_, &sumTensor.ref_, &maxTensor.ref_, srcTensor.ref_);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
ASCSIM_API void SoftMax(const LocalTensor<T>& dstTensor, const LocalTensor<T>& sumTensor,
                        const LocalTensor<T>& maxTensor, const LocalTensor<T>& srcTensor,
                        const SoftMaxTiling& tiling,
                        const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax(
      ascsim::op::kSoftMax,
      {ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>, isBasicBlock, isDataFormatNZ, config,
       softmaxShapeInfo, srcTensor.shape_, tiling.srcM, tiling.srcK, nullptr},
      dstTensor.ref_, &sumTensor.ref_, &maxTensor.ref_, srcTensor.ref_);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
ASCSIM_API void SoftMax(const LocalTensor<half>& dstTensor, const LocalTensor<float>& sumTensor,
                        const LocalTensor<float>& maxTensor, const LocalTensor<half>& srcTensor,
                        const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                        const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax(
      ascsim::op::kSoftMax,
      {ascsim::kDTypeOf<half>, ascsim::kDTypeOf<float>, isBasicBlock, isDataFormatNZ, config,
       softmaxShapeInfo, srcTensor.shape_, tiling.srcM, tiling.srcK, &sharedTmpBuffer.ref_},
      dstTensor.ref_, &sumTensor.ref_, &maxTensor.ref_, srcTensor.ref_);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
ASCSIM_API void SoftMax(const LocalTensor<half>& dstTensor, const LocalTensor<float>& sumTensor,
                        const LocalTensor<float>& maxTensor, const LocalTensor<half>& srcTensor,
                        const SoftMaxTiling& tiling,
                        const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax(
      ascsim::op::kSoftMax,
      {ascsim::kDTypeOf<half>, ascsim::kDTypeOf<float>, isBasicBlock, isDataFormatNZ, config,
       softmaxShapeInfo, srcTensor.shape_, tiling.srcM, tiling.srcK, nullptr},
      dstTensor.ref_, &sumTensor.ref_, &maxTensor.ref_, srcTensor.ref_);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
ASCSIM_API void SoftMax(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
                        const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                        const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax(
      ascsim::op::kSoftMax,
      {ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>, isBasicBlock, false, config, softmaxShapeInfo,
       srcTensor.shape_, tiling.srcM, tiling.srcK, &sharedTmpBuffer.ref_},
      dstTensor.ref_, nullptr, nullptr, srcTensor.ref_);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
ASCSIM_API void SoftMax(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
                        const SoftMaxTiling& tiling,
                        const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax(ascsim::op::kSoftMax,
                       {ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>, isBasicBlock, false, config,
                        softmaxShapeInfo, srcTensor.shape_, tiling.srcM, tiling.srcK, nullptr},
                       dstTensor.ref_, nullptr, nullptr, srcTensor.ref_);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
ASCSIM_API void SimpleSoftMax(const LocalTensor<T>& dstTensor, const LocalTensor<T>& inSumTensor,
                              const LocalTensor<T>& inMaxTensor, const LocalTensor<T>& srcTensor,
                              const LocalTensor<uint8_t>& sharedTmpBuffer,
                              const SoftMaxTiling& tiling,
                              const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax(
      ascsim::op::kSimpleSoftMax,
      {ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>, isBasicBlock, isDataFormatNZ, config,
       softmaxShapeInfo, srcTensor.shape_, tiling.srcM, tiling.srcK, &sharedTmpBuffer.ref_},
      dstTensor.ref_, &inSumTensor.ref_, &inMaxTensor.ref_, srcTensor.ref_);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
ASCSIM_API void SimpleSoftMax(const LocalTensor<T>& dstTensor, const LocalTensor<T>& inSumTensor,
                              const LocalTensor<T>& inMaxTensor, const LocalTensor<T>& srcTensor,
                              const SoftMaxTiling& tiling,
                              const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax(
      ascsim::op::kSimpleSoftMax,
      {ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>, isBasicBlock, isDataFormatNZ, config,
       softmaxShapeInfo, srcTensor.shape_, tiling.srcM, tiling.srcK, nullptr},
      dstTensor.ref_, &inSumTensor.ref_, &inMaxTensor.ref_, srcTensor.ref_);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
ASCSIM_API void SimpleSoftMax(const LocalTensor<half>& dstTensor,
                              const LocalTensor<float>& inSumTensor,
                              const LocalTensor<float>& inMaxTensor,
                              const LocalTensor<half>& srcTensor,
                              const LocalTensor<uint8_t>& sharedTmpBuffer,
                              const SoftMaxTiling& tiling,
                              const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax(
      ascsim::op::kSimpleSoftMax,
      {ascsim::kDTypeOf<half>, ascsim::kDTypeOf<float>, isBasicBlock, isDataFormatNZ, config,
       softmaxShapeInfo, srcTensor.shape_, tiling.srcM, tiling.srcK, &sharedTmpBuffer.ref_},
      dstTensor.ref_, &inSumTensor.ref_, &inMaxTensor.ref_, srcTensor.ref_);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
ASCSIM_API void SimpleSoftMax(const LocalTensor<half>& dstTensor,
                              const LocalTensor<float>& inSumTensor,
                              const LocalTensor<float>& inMaxTensor,
                              const LocalTensor<half>& srcTensor, const SoftMaxTiling& tiling,
                              const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax(
      ascsim::op::kSimpleSoftMax,
      {ascsim::kDTypeOf<half>, ascsim::kDTypeOf<float>, isBasicBlock, isDataFormatNZ, config,
       softmaxShapeInfo, srcTensor.shape_, tiling.srcM, tiling.srcK, nullptr},
      dstTensor.ref_, &inSumTensor.ref_, &inMaxTensor.ref_, srcTensor.ref_);
}

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
ASCSIM_API void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum,
                           const LocalTensor<T>& max, const LocalTensor<T>& src,
                           const LocalTensor<uint8_t>& sharedTmpBuffer,
                           const LogSoftMaxTiling& tiling,
                           const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  ascsim::abi::softmax(ascsim::op::kLogSoftMax,
                       {ascsim::kDTypeOf<T>,
                        ascsim::kDTypeOf<T>,
                        false,
                        isDataFormatNZ,
                        {},
                        softmaxShapeInfo,
                        src.shape_,
                        tiling.srcM,
                        tiling.srcK,
                        &sharedTmpBuffer.ref_},
                       dst.ref_, &sum.ref_, &max.ref_, src.ref_);
}

template <typename T1, typename T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
ASCSIM_API bool AdjustSoftMaxRes(const LocalTensor<T1>& softMaxRes,
                                 const LocalTensor<T2>& maxTensor, const uint32_t from, const T1 to,
                                 const SoftMaxShapeInfo& softmaxShapeInfo) {
  return ascsim::abi::adjust_softmax({ascsim::kDTypeOf<T1>,
                                      ascsim::kDTypeOf<T2>,
                                      false,
                                      isDataFormatNZ,
                                      {},
                                      softmaxShapeInfo,
                                      softMaxRes.shape_,
                                      0,
                                      0,
                                      nullptr},
                                     softMaxRes.ref_, maxTensor.ref_, stepSizeMode != 0, from,
                                     static_cast<float>(to));
}

}  // namespace AscendC
