// Scalar atomics on GM. Each returns what the address held.
#pragma once

#include "ascsim/abi/atomic.h"
#include "ascsim/dtype_of.h"

namespace AscendC {

#define ASCSIM_SCALAR_ATOMIC(Name)                                                                 \
  template <typename T>                                                                            \
  ASCSIM_API T Name(T* address, T value) {                                                         \
    ascsim::abi::scalar_atomic(ascsim::op::k##Name, ascsim::kDTypeOf<T>, address, &value, &value); \
    return value;                                                                                  \
  }
ASCSIM_SCALAR_ATOMIC(AtomicAdd)
ASCSIM_SCALAR_ATOMIC(AtomicMax)
ASCSIM_SCALAR_ATOMIC(AtomicMin)
ASCSIM_SCALAR_ATOMIC(AtomicExch)
#undef ASCSIM_SCALAR_ATOMIC

template <typename T>
ASCSIM_API T AtomicCas(T* address, T value1, T value2) {
  ascsim::abi::scalar_atomic(ascsim::op::kAtomicCas, ascsim::kDTypeOf<T>, address, &value2,
                             &value1);
  return value2;
}

}  // namespace AscendC
