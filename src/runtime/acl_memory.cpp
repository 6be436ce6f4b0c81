// Allocating, registering and freeing memory.
#include <fmt/core.h>
#include <unistd.h>

#include "runtime/host_memory.h"

namespace ascsim::runtime {
namespace {

using Origin = Allocation::Origin;

void allocate_for(HostCall& call, void** pointer, uint64_t size_bytes, Origin origin) {
  void*& result = call.require(pointer, "the pointer");
  if (size_bytes == 0) call.fail(ACL_ERROR_INVALID_PARAM, "size is 0");
  const bool on_device = origin == Origin::kDevice;
  const int32_t device_id = on_device ? call.context()->device : 0;
  if (on_device) {
    const uint64_t free_bytes = kDeviceMemoryBytes - call.device(device_id).bytes_in_use;
    if (size_bytes > free_bytes) {
      call.fail(
          ACL_ERROR_RT_MEMORY_ALLOCATION,
          fmt::format("size is {} bytes, and the device has {} free", size_bytes, free_bytes));
    }
  }
  std::byte* const address = global_memory().allocate(size_bytes, origin, on_device, call.site);
  if (address == nullptr)
    call.fail(ACL_ERROR_RT_MEMORY_ALLOCATION,
              fmt::format("the host has no room for {} bytes", size_bytes));
  if (on_device) {
    call.device(device_id).bytes_in_use += size_bytes;
    call.runtime.device_of_allocation[address] = device_id;
  }
  result = address;
}

std::shared_ptr<const Allocation> allocation_to_free(HostCall& call, void* pointer, Origin origin) {
  if (pointer == nullptr) call.fail(ACL_ERROR_INVALID_PARAM, "the pointer is null");
  std::shared_ptr<const Allocation> allocation = global_memory().find(pointer);
  if (allocation && allocation->freed) {
    call.fail_with(ACL_ERROR_RT_PARAM_INVALID,
                   with_history({.kind = Kind::kUseAfterFree,
                                 .message = fmt::format("{} frees a {} a second time", call.api,
                                                        noun_for(*allocation))},
                                *allocation));
  }
  if (!allocation || allocation->address != pointer || allocation->origin != origin) {
    call.fail_with_warning(
        ACL_ERROR_RT_PARAM_INVALID,
        fmt::format("the pointer is not one that {} returned",
                    origin == Origin::kDevice ? "aclrtMalloc" : "aclrtMallocHost"));
  }
  return allocation;
}

// The device frees at once. We finish the queued work first, and warn if it used this memory.
void release_after_pending_work(HostCall& call, std::byte* address, uint64_t size_bytes) {
  if (call.scheduler.has_unordered_work()) {
    call.scheduler.settle(call.lock);
    const GlobalFootprint whole{{reinterpret_cast<uintptr_t>(address), size_bytes},
                                call.site,
                                call.api,
                                Access::kWrite,
                                false};
    if (auto finding = call.scheduler.check_free({.site = call.site, .touched = {whole}}))
      call.report(std::move(*finding));
  }
  global_memory().release(address, call.site);
}

void free_for(HostCall& call, void* pointer, Origin origin) {
  const std::shared_ptr<const Allocation> allocation = allocation_to_free(call, pointer, origin);
  if (const auto owner = call.runtime.device_of_allocation.extract(pointer)) {
    call.device(owner.mapped()).bytes_in_use -= allocation->size_bytes;
  }
  release_after_pending_work(call, allocation->address, allocation->size_bytes);
}

void wait_for_device(HostCall& call) {
  for (const auto& stream : call.streams_on_device(call.context_or_fallback()->device)) {
    call.wait(*stream, stream->submitted);
    call.scheduler.acquire(stream->clock);
  }
}

// The registered range that holds `address`, or else the first one after it.
auto registration_from(const Runtime& runtime, const std::byte* address) {
  auto found = runtime.registered_bytes.upper_bound(address);
  if (found == runtime.registered_bytes.begin()) return found;
  const auto before = std::prev(found);
  return address < before->first + before->second ? before : found;
}

void register_host_memory(HostCall& call, void* pointer, uint64_t size_bytes) {
  if (size_bytes == 0) call.fail(ACL_ERROR_INVALID_PARAM, "size is 0");
  const auto allocation = check_range(call, "ptr", pointer, size_bytes, Access::kRead);
  if (allocation && allocation->origin == Origin::kDevice)
    call.fail(ACL_ERROR_RT_INVALID_MEMORY_TYPE, "ptr is device memory");
  auto* const address = static_cast<std::byte*>(pointer);
  const auto next = registration_from(call.runtime, address);
  if (next != call.runtime.registered_bytes.end() && next->first < address + size_bytes) {
    call.fail(ACL_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "the memory is already registered");
  }
  call.runtime.registered_bytes[address] = size_bytes;
  if (!allocation) global_memory().borrow(address, size_bytes, call.site);
}

}  // namespace

ASCSIM_ACL_API aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { allocate_for(call, devPtr, size, Origin::kDevice); });
}

ASCSIM_ACL_API aclError aclrtMallocAlign32(void** devPtr, size_t size,
                                           aclrtMemMallocPolicy /*policy*/) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { allocate_for(call, devPtr, size, Origin::kDevice); });
}

ASCSIM_ACL_API aclError aclrtMallocCached(void** devPtr, size_t size,
                                          aclrtMemMallocPolicy /*policy*/) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { allocate_for(call, devPtr, size, Origin::kDevice); });
}

ASCSIM_ACL_API aclError aclrtMallocWithCfg(void** devPtr, size_t size,
                                           aclrtMemMallocPolicy /*policy*/,
                                           aclrtMallocConfig* /*cfg*/) {
  return host_call("aclrtMalloc", __builtin_return_address(0),
                   [&](HostCall& call) { allocate_for(call, devPtr, size, Origin::kDevice); });
}

ASCSIM_ACL_API aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { allocate_for(call, hostPtr, size, Origin::kPinned); });
}

ASCSIM_ACL_API aclError aclrtMallocHostWithCfg(void** ptr, uint64_t size,
                                               aclrtMallocConfig* /*cfg*/) {
  return host_call("aclrtMallocHost", __builtin_return_address(0),
                   [&](HostCall& call) { allocate_for(call, ptr, size, Origin::kPinned); });
}

ASCSIM_ACL_API aclError aclrtFree(void* devPtr) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { free_for(call, devPtr, Origin::kDevice); });
}

ASCSIM_ACL_API aclError aclrtFreeHost(void* hostPtr) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { free_for(call, hostPtr, Origin::kPinned); });
}

ASCSIM_ACL_API aclError aclrtFreeWithDevSync(void* devPtr) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    wait_for_device(call);
    free_for(call, devPtr, Origin::kDevice);
  });
}

ASCSIM_ACL_API aclError aclrtFreeHostWithDevSync(void* hostPtr) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    wait_for_device(call);
    free_for(call, hostPtr, Origin::kPinned);
  });
}

// The host sees device memory through no cache of ours.
ASCSIM_ACL_API aclError aclrtMemFlush(void* devPtr, size_t size) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    check_range(call, "devPtr", devPtr, size, Access::kRead);
  });
}

ASCSIM_ACL_API aclError aclrtMemInvalidate(void* devPtr, size_t size) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    check_range(call, "devPtr", devPtr, size, Access::kRead);
  });
}

ASCSIM_ACL_API aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(free, "free") =
        kDeviceMemoryBytes - call.device(call.context()->device).bytes_in_use;
    call.require(total, "total") = kDeviceMemoryBytes;
  });
}

ASCSIM_ACL_API aclError aclrtHostRegister(void* ptr, uint64_t size, aclrtHostRegisterType /*type*/,
                                          void** devPtr) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    void*& mapped = call.require(devPtr, "devPtr");
    register_host_memory(call, ptr, size);
    mapped = ptr;
  });
}

ASCSIM_ACL_API aclError aclrtHostRegisterV2(void* ptr, uint64_t size, uint32_t /*flag*/) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { register_host_memory(call, ptr, size); });
}

ASCSIM_ACL_API aclError aclrtHostGetDevicePointer(void* pHost, void** pDevice, uint32_t /*flag*/) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const auto allocation = global_memory().find(pHost);
    if (!allocation || allocation->freed || allocation->origin == Origin::kDevice) {
      call.fail(ACL_ERROR_HOST_MEMORY_NOT_REGISTERED, "pHost is not registered");
    }
    call.require(pDevice, "pDevice") = pHost;
  });
}

ASCSIM_ACL_API aclError aclrtHostUnregister(void* ptr) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    auto* const address = static_cast<std::byte*>(ptr);
    if (call.runtime.registered_bytes.erase(address) == 0)
      call.fail(ACL_ERROR_HOST_MEMORY_NOT_REGISTERED, "ptr is not registered");
    const auto allocation = global_memory().find(ptr);
    if (allocation && allocation->origin == Origin::kBorrowed)
      release_after_pending_work(call, address, allocation->size_bytes);
  });
}

ASCSIM_ACL_API aclError aclrtPointerGetAttributes(const void* ptr, aclrtPtrAttributes* attributes) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    if (ptr == nullptr) call.fail(ACL_ERROR_INVALID_PARAM, "ptr is null");
    aclrtPtrAttributes& answer = call.require(attributes, "attributes");
    answer = {.location = {0, ACL_MEM_LOCATION_TYPE_UNREGISTERED}};
    const auto allocation = global_memory().find(ptr);
    if (!allocation || allocation->freed) return;
    answer.pageSize = getpagesize();
    answer.location.type = allocation->origin == Origin::kDevice ? ACL_MEM_LOCATION_TYPE_DEVICE
                                                                 : ACL_MEM_LOCATION_TYPE_HOST;
    const auto owner = call.runtime.device_of_allocation.find(allocation->address);
    if (owner != call.runtime.device_of_allocation.end()) answer.location.id = owner->second;
  });
}

}  // namespace ascsim::runtime
