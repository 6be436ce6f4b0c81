// dst[i] = firstValue + i * diffValue. Manual: Arange.
#pragma once

#include "ascsim/abi/filter.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T>
ASCSIM_API void Arange(const LocalTensor<T>& dst, const T firstValue, const T diffValue,
                       const int32_t count) {
  ascsim::abi::arange(ascsim::kDTypeOf<T>, dst.ref_, &firstValue, &diffValue, count);
}

}  // namespace AscendC
