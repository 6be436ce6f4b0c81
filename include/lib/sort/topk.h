// TopK.
#pragma once

#include "ascsim/abi/library_sort.h"
#include "kernel_tensor.h"
#include "kernel_tiling/topk_tiling.h"

namespace AscendC {

inline constexpr TopKConfig defaultTopKConfig = {TopKAlgo::MERGE_SORT, TopKOrder::UNSET, true};

template <typename T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig>
ASCSIM_API void TopK(const LocalTensor<T>& dstValueLocal, const LocalTensor<int32_t>& dstIndexLocal,
                     const LocalTensor<T>& srcLocal, const LocalTensor<int32_t>& srcIndexLocal,
                     const LocalTensor<bool>& finishLocal, const LocalTensor<uint8_t>& tmpLocal,
                     const int32_t k, const TopkTiling& tilling, const TopKInfo& topKInfo,
                     const bool isLargest = true) {
  ascsim::abi::top_k({ascsim::kDTypeOf<T>, isInitIndex ? &srcIndexLocal.ref_ : nullptr,
                      isHasfinish ? &finishLocal.ref_ : nullptr, &tmpLocal.ref_, topKInfo, k,
                      tilling.sortRepeat, topkMode, config, isLargest, isReuseSrc},
                     dstValueLocal.ref_, dstIndexLocal.ref_, srcLocal.ref_);
}

template <typename T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig>
ASCSIM_API void TopK(const LocalTensor<T>& dstValueLocal, const LocalTensor<int32_t>& dstIndexLocal,
                     const LocalTensor<T>& srcLocal, const LocalTensor<int32_t>& srcIndexLocal,
                     const LocalTensor<bool>& finishLocal, const int32_t k,
                     const TopkTiling& tilling, const TopKInfo& topKInfo,
                     const bool isLargest = true) {
  ascsim::abi::top_k({ascsim::kDTypeOf<T>, isInitIndex ? &srcIndexLocal.ref_ : nullptr,
                      isHasfinish ? &finishLocal.ref_ : nullptr, nullptr, topKInfo, k,
                      tilling.sortRepeat, topkMode, config, isLargest, isReuseSrc},
                     dstValueLocal.ref_, dstIndexLocal.ref_, srcLocal.ref_);
}

}  // namespace AscendC
