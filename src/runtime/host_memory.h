// Checks the memory that the host names in an ACL call.
#pragma once

#include "machine/global_memory.h"
#include "runtime/host_call.h"

namespace ascsim::runtime {

// True if the process can make this access without a fault.
bool is_accessible(const void* address, uint64_t size_bytes, Access access);

const char* noun_for(const Allocation& allocation);  // "device buffer"

// Adds notes on where the buffer was allocated, and where it was freed if it has been.
Finding with_history(Finding finding, const Allocation& allocation);

// Fails the call, with a finding, unless it can make this access. Returns the allocation, or null
// for the program's own pageable memory.
std::shared_ptr<const Allocation> check_range(const HostCall& call, const char* name,
                                              const void* address, uint64_t size_bytes,
                                              Access access);

}  // namespace ascsim::runtime
