// The host calls of the vendor's CPU debug mode, in which a program runs kernels without ACL.
#pragma once

#include "ascsim/abi/launch.h"

namespace ascsim::abi {

// Global memory that the host reads and writes directly. Null if the host has no room.
ASCSIM_EXPORT void* cpu_allocate(uint64_t size_bytes);
ASCSIM_EXPORT void cpu_free(void* address);

ASCSIM_EXPORT void cpu_set_kernel_kind(KernelKind kind);
ASCSIM_EXPORT void cpu_set_tiling_key(uint64_t key);
// What those two last set. The default kind is the manual's MIX_MODE.
ASCSIM_EXPORT KernelKind cpu_kernel_kind();
ASCSIM_EXPORT uint64_t cpu_tiling_key();

// Returns when the kernels on the default stream have ended.
ASCSIM_EXPORT void cpu_wait();

}  // namespace ascsim::abi
