// Older names of the copy and atomic APIs.
#pragma once

#include "basic_api/kernel_operator_data_copy_intf.h"
#include "basic_api/kernel_operator_set_atomic_intf.h"

namespace AscendC {

ASCSIM_API void SetAtomicNone() { DisableDmaAtomic(); }

using MultiCopyConfig = NdDmaConfig;
template <uint8_t dim>
using MultiCopyLoopInfo = NdDmaLoopInfo<dim>;
template <typename T, uint8_t dim>
using MultiCopyParams = NdDmaParams<T, dim>;

}  // namespace AscendC
