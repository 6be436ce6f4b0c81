// Modes that turn later copies to GM into atomic updates.
#pragma once

#include "ascsim/abi/atomic.h"
#include "ascsim/dtype_of.h"

namespace AscendC {

#define ASCSIM_SET_ATOMIC(Name)                                            \
  template <typename T>                                                    \
  ASCSIM_API void Name() {                                                 \
    ascsim::abi::set_dma_atomic(ascsim::op::k##Name, ascsim::kDTypeOf<T>); \
  }
ASCSIM_SET_ATOMIC(SetAtomicAdd)
ASCSIM_SET_ATOMIC(SetAtomicMax)
ASCSIM_SET_ATOMIC(SetAtomicMin)
ASCSIM_SET_ATOMIC(SetAtomicType)
#undef ASCSIM_SET_ATOMIC

ASCSIM_API void DisableDmaAtomic() { ascsim::abi::disable_dma_atomic(); }

enum class AtomicDtype {
  ATOMIC_NONE,
  ATOMIC_F32,
  ATOMIC_F16,
  ATOMIC_S16,
  ATOMIC_S32,
  ATOMIC_S8,
  ATOMIC_BF16,
};

enum class AtomicOp { ATOMIC_SUM };

// The manual names no instruction that follows this register, so it is only stored and read back.
template <AtomicDtype type, AtomicOp op>
ASCSIM_API void SetStoreAtomicConfig() {
  ascsim::abi::store_atomic_config() = {static_cast<uint16_t>(type), static_cast<uint16_t>(op)};
}

ASCSIM_API void GetStoreAtomicConfig(uint16_t& atomicType, uint16_t& atomicOp) {
  const ascsim::abi::StoreAtomicConfig config = ascsim::abi::store_atomic_config();
  atomicType = config.type;
  atomicOp = config.operation;
}

}  // namespace AscendC
