// Devices and contexts.
#include <fmt/core.h>

#include "machine/global_memory.h"
#include "runtime/host_call.h"

namespace ascsim::runtime {
namespace {

void reset_device(HostCall& call, int32_t id, bool force) {
  Device& device = call.device(id);
  if (!force && device.references > 1) {
    --device.references;
    return;
  }
  device.references = 0;
  if (device.primary) call.destroy_context(std::exchange(device.primary, nullptr));
}

void synchronize_device(HostCall& call, int32_t timeout_ms) {
  call.synchronize(call.streams_on_device(call.context_or_fallback()->device), timeout_ms);
}

int64_t device_attribute(const Device& device, aclrtDevAttr attribute) {
  const Chip& chip = current_chip();
  const Arch arch = chip.arch.value_or(Arch::k2201);
  switch (attribute) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:
      return chip.cube_cores;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:
      return chip.vector_cores;
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE:
      return architecture(arch).memory_bytes[static_cast<size_t>(Memory::kUb)];
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
      return kDeviceMemoryBytes;
    case ACL_DEV_ATTR_L2_CACHE_SIZE:
      return l2_cache_bytes(arch);
    case ACL_DEV_ATTR_PHY_CHIP_ID:
      return device.logical_id;
    case ACL_DEV_ATTR_AICPU_CORE_NUM:
    case ACL_DEV_ATTR_SMP_ID:
    case ACL_DEV_ATTR_IS_VIRTUAL:
      return 0;
    case ACL_DEV_ATTR_NPU_ARCH:
      return arch == Arch::k2201 ? 2201 : 3510;
    default:
      HostCall::fail(
          ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
          fmt::format("ascsim has no value for attribute {}", static_cast<int>(attribute)));
  }
}

uint32_t cores_of_kind(aclrtDevResLimitType type) {
  if (type != ACL_RT_DEV_RES_CUBE_CORE && type != ACL_RT_DEV_RES_VECTOR_CORE) {
    HostCall::fail(ACL_ERROR_RT_PARAM_INVALID, "type is not an aclrtDevResLimitType");
  }
  return type == ACL_RT_DEV_RES_CUBE_CORE ? current_chip().cube_cores : current_chip().vector_cores;
}

uint32_t core_limit(const Device& device, aclrtDevResLimitType type) {
  const uint32_t cores = cores_of_kind(type);
  return device.core_limits[type].value_or(cores);
}

}  // namespace

// A function with C linkage is the same function in whichever namespace it is defined.
ASCSIM_ACL_API aclError aclrtSetDevice(int32_t deviceId) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { call.set_device(deviceId); });
}

ASCSIM_ACL_API aclError aclrtResetDevice(int32_t deviceId) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { reset_device(call, deviceId, false); });
}

ASCSIM_ACL_API aclError aclrtResetDeviceForce(int32_t deviceId) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { reset_device(call, deviceId, true); });
}

ASCSIM_ACL_API aclError aclrtGetDevice(int32_t* deviceId) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(deviceId, "deviceId") = call.probe_context()->device;
  });
}

ASCSIM_ACL_API aclError aclrtGetDeviceCount(uint32_t* count) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(count, "count") = call.runtime.devices.size();
  });
}

ASCSIM_ACL_API aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { call.require(runMode, "runMode") = ACL_HOST; });
}

ASCSIM_ACL_API const char* aclrtGetSocName() { return current_chip().name; }

ASCSIM_ACL_API aclError aclrtQueryDeviceStatus(int32_t deviceId, aclrtDeviceStatus* deviceStatus) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.device(deviceId);
    call.require(deviceStatus, "deviceStatus") = ACL_RT_DEVICE_STATUS_NORMAL;
  });
}

ASCSIM_ACL_API aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(value, "value") = device_attribute(call.device(deviceId), attr);
  });
}

ASCSIM_ACL_API aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo,
                                               int64_t* value) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    constexpr aclrtDevAttr kSame[] = {ACL_DEV_ATTR_AICORE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM,
                                      ACL_DEV_ATTR_L2_CACHE_SIZE};
    const auto index = static_cast<size_t>(deviceInfo);
    if (index >= std::size(kSame))
      call.fail(ACL_ERROR_INVALID_PARAM, "deviceInfo is not an aclDeviceInfo");
    call.require(value, "value") = device_attribute(call.device(deviceId), kSame[index]);
  });
}

ASCSIM_ACL_API aclError aclrtSynchronizeDevice() {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { synchronize_device(call, -1); });
}

ASCSIM_ACL_API aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { synchronize_device(call, timeout); });
}

ASCSIM_ACL_API aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    if (mode == ACL_RT_OVERFLOW_MODE_INFNAN) return;
    call.fail_with_warning(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                           "ascsim has only ACL_RT_OVERFLOW_MODE_INFNAN");
  });
}

ASCSIM_ACL_API aclError aclrtGetDeviceSatMode(aclrtFloatOverflowMode* mode) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(mode, "mode") = ACL_RT_OVERFLOW_MODE_INFNAN;
  });
}

// All devices share the process's address space, so peers can always reach each other.
ASCSIM_ACL_API aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId,
                                                 int32_t peerDeviceId) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(canAccessPeer, "canAccessPeer") =
        static_cast<int32_t>(&call.device(deviceId) != &call.device(peerDeviceId));
  });
}

ASCSIM_ACL_API aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t /*flags*/) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { call.device(peerDeviceId); });
}

ASCSIM_ACL_API aclError aclrtDeviceDisablePeerAccess(int32_t peerDeviceId) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { call.device(peerDeviceId); });
}

ASCSIM_ACL_API aclError aclrtDeviceGetStreamPriorityRange(int32_t* leastPriority,
                                                          int32_t* greatestPriority) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall&) {
    if (leastPriority != nullptr) *leastPriority = kLeastPriority;
    if (greatestPriority != nullptr) *greatestPriority = 0;
  });
}

ASCSIM_ACL_API aclError aclrtGetLogicDevIdByUserDevId(int32_t userDevid, int32_t* logicDevId) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(logicDevId, "logicDevId") = call.device(userDevid).logical_id;
  });
}

ASCSIM_ACL_API aclError aclrtGetUserDevIdByLogicDevId(int32_t logicDevId, int32_t* userDevid) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::vector<Device>& devices = call.runtime.devices;
    const auto found = std::ranges::find(devices, logicDevId, &Device::logical_id);
    if (found == devices.end())
      call.fail(ACL_ERROR_RT_INVALID_DEVICEID, fmt::format("device {} is not visible", logicDevId));
    call.require(userDevid, "userDevid") = static_cast<int32_t>(found - devices.begin());
  });
}

// As on the device, a limit is advice to tiling code; it does not hold back a launch.
ASCSIM_ACL_API aclError aclrtSetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type,
                                               uint32_t value) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    if (value > cores_of_kind(type)) {
      call.fail(ACL_ERROR_RT_PARAM_INVALID, fmt::format("value is {}, but there are {} such cores",
                                                        value, cores_of_kind(type)));
    }
    call.device(deviceId).core_limits[type] = value;
  });
}

ASCSIM_ACL_API aclError aclrtGetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type,
                                               uint32_t* value) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(value, "value") = core_limit(call.device(deviceId), type);
  });
}

ASCSIM_ACL_API aclError aclrtResetDeviceResLimit(int32_t deviceId) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { call.device(deviceId).core_limits = {}; });
}

ASCSIM_ACL_API aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* value) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(value, "value") =
        core_limit(call.device(call.context_or_fallback()->device), type);
  });
}

// Kernels only hand this address on to SetSyncBaseAddr.
ASCSIM_ACL_API aclError aclrtGetHardwareSyncAddr(void** addr) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    static std::byte* const page =
        global_memory().allocate(4096, Allocation::Origin::kPinned, false, nullptr);
    call.require(addr, "addr") = page;
  });
}

ASCSIM_ACL_API aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    aclrtContext& created = call.require(context, "context");
    created = call.thread.context = call.create_context(deviceId)->handle;
  });
}

ASCSIM_ACL_API aclError aclrtDestroyContext(aclrtContext context) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const auto found =
        call.find(call.runtime.contexts, context, "context", ACL_ERROR_RT_CONTEXT_NULL);
    if (found->is_primary)
      call.fail(ACL_ERROR_RT_PARAM_INVALID, "only aclrtResetDevice destroys the default context");
    call.destroy_context(found);
    // Our choice: the thread falls back on its device's default context.
    const std::shared_ptr<Context>& primary = call.device(found->device).primary;
    if (call.thread.context == nullptr && primary) call.thread.context = primary->handle;
  });
}

ASCSIM_ACL_API aclError aclrtSetCurrentContext(aclrtContext context) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.thread.context =
        call.find(call.runtime.contexts, context, "context", ACL_ERROR_RT_CONTEXT_NULL)->handle;
  });
}

ASCSIM_ACL_API aclError aclrtGetCurrentContext(aclrtContext* context) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(context, "context") = call.probe_context()->handle;
  });
}

ASCSIM_ACL_API aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(stream, "stream") = call.context()->default_stream.lock()->handle;
  });
}

ASCSIM_ACL_API aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t* flags,
                                                int32_t* active) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(active, "active") = static_cast<int32_t>(call.device(deviceId).primary != nullptr);
    if (flags != nullptr) *flags = 0;
  });
}

ASCSIM_ACL_API aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { call.context()->options[opt] = value; });
}

ASCSIM_ACL_API aclError aclrtCtxGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::shared_ptr<Context> context = call.context();
    if (!context->options.contains(opt))
      call.fail(ACL_ERROR_RT_SYSPARAMOPT_NOT_SET, "the option has not been set");
    call.require(value, "value") = context->options[opt];
  });
}

}  // namespace ascsim::runtime
