#include "ascsim/abi/cpu_debug.h"

#include <algorithm>
#include <atomic>

#include "runtime/host_memory.h"

namespace ascsim::abi {
namespace {

using runtime::host_call;
using runtime::HostCall;

std::atomic<KernelKind> chosen_kernel_kind = KernelKind::kMix1To2;
std::atomic<uint64_t> chosen_tiling_key = 0;

}  // namespace

void* cpu_allocate(uint64_t size_bytes) {
  // Programs allocate an empty workspace and pass it on, so that is no error.
  return global_memory().allocate(std::max<uint64_t>(size_bytes, 1), Allocation::Origin::kDevice,
                                  /*track_writes=*/false, __builtin_return_address(0));
}

void cpu_free(void* address) {
  host_call("GmFree", __builtin_return_address(0), [address](HostCall& call) {
    // A `<<<>>>` launch may still be using the memory.
    call.scheduler.settle(call.lock);
    const std::shared_ptr<const Allocation> allocation = global_memory().find(address);
    if (allocation && allocation->freed) {
      call.report(runtime::with_history(
          {.kind = Kind::kUseAfterFree, .message = "GmFree frees a buffer a second time"},
          *allocation));
    } else if (!allocation || allocation->origin != Allocation::Origin::kDevice ||
               call.runtime.device_of_allocation.contains(address) ||
               !global_memory().release(static_cast<std::byte*>(address), call.site)) {
      call.report({.kind = Kind::kBadParameter,
                   .severity = Severity::kWarning,
                   .message = "GmFree is given a pointer that GmAlloc did not return"});
    }
  });
}

void cpu_set_kernel_kind(KernelKind kind) { chosen_kernel_kind = kind; }

void cpu_set_tiling_key(uint64_t key) { chosen_tiling_key = key; }

KernelKind cpu_kernel_kind() { return chosen_kernel_kind; }

uint64_t cpu_tiling_key() { return chosen_tiling_key; }

void cpu_wait() {
  host_call("ICPU_RUN_KF", __builtin_return_address(0),
            [](HostCall& call) { call.synchronize({call.stream(nullptr)}, -1); });
}

}  // namespace ascsim::abi
