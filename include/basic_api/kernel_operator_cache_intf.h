// The scalar unit's caches.
#pragma once

#include "ascsim/abi/sync.h"
#include "kernel_tensor.h"

namespace AscendC {

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine entireType, DcciDst dcciDst = DcciDst::CACHELINE_OUT>
ASCSIM_API void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst) {
  if (dcciDst == DcciDst::CACHELINE_UB) return;
  ascsim::abi::clean_data_cache(entireType == CacheLine::ENTIRE_DATA_CACHE ? nullptr
                                                                           : dst.ref_.address);
}

// Scalar access to UB is not cached, so only a clean of the whole cache has anything to do.
template <typename T, CacheLine entireType, DcciDst dcciDst>
ASCSIM_API void DataCacheCleanAndInvalid(const LocalTensor<T>& /*dst*/) {
  if (entireType == CacheLine::ENTIRE_DATA_CACHE && dcciDst != DcciDst::CACHELINE_UB)
    ascsim::abi::clean_data_cache(nullptr);
}

// Preloading changes only how long a kernel takes, and here it is over at once.
template <typename T>
ASCSIM_API void DataCachePreload(const GlobalTensor<uint64_t>& /*src*/, T /*cacheOffset*/) {}
ASCSIM_API void ICachePreLoad(int64_t /*preFetchLen*/) {}
ASCSIM_API int64_t GetICachePreloadStatus() { return 0; }

}  // namespace AscendC
