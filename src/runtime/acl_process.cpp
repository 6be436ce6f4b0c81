// Initialisation, errors, settings and small helpers.
#include <bit>
#include <cstdarg>

#include "acl/acl.h"
#include "ascsim/number_types.h"
#include "runtime/host_call.h"
#include "runtime/json_files.h"

namespace ascsim::runtime {
namespace {

void finalize(HostCall& call) {
  if (call.runtime.finalized) call.fail(ACL_ERROR_REPEAT_FINALIZE, "it has been called already");
  call.runtime.init_count = 0;
  call.runtime.finalized = true;
  call.runtime.default_device.reset();
  call.scheduler.finish(call.lock);
}

}  // namespace

ASCSIM_ACL_API aclError aclInit(const char* configPath) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    if (call.runtime.init_count != 0) {
      ++call.runtime.init_count;
      call.fail(ACL_ERROR_REPEAT_INITIALIZE, "it has been called already");
    }
    if (configPath != nullptr && *configPath != '\0')
      call.runtime.default_device = read_default_device(configPath);
    call.runtime.init_count = 1;
    call.runtime.finalized = false;
  });
}

ASCSIM_ACL_API aclError aclFinalize() {
  return host_call(ASCSIM_THIS_CALL, [](HostCall& call) { finalize(call); });
}

ASCSIM_ACL_API aclError aclFinalizeReference(uint64_t* refCount) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    if (call.runtime.init_count > 1) {
      --call.runtime.init_count;
    } else {
      finalize(call);
    }
    if (refCount != nullptr) *refCount = call.runtime.init_count;
  });
}

// Our choice: the reference gives no number.
ASCSIM_ACL_API aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion,
                                        int32_t* patchVersion) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(majorVersion, "majorVersion") = 1;
    call.require(minorVersion, "minorVersion") = 0;
    call.require(patchVersion, "patchVersion") = 0;
  });
}

ASCSIM_ACL_API const char* aclGetRecentErrMsg() {
  ThreadState& thread = thread_state();
  if (thread.recent_message[0] == '\0') return nullptr;
  std::ranges::copy(thread.recent_message, thread.returned_message);
  thread.recent_message[0] = '\0';
  return thread.returned_message;
}

ASCSIM_ACL_API aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) {
  return std::exchange(thread_state().last_error, ACL_SUCCESS);
}

ASCSIM_ACL_API aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) {
  return thread_state().last_error;
}

ASCSIM_ACL_API aclError aclrtSetExceptionInfoCallback(aclrtExceptionInfoCallback callback) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { call.runtime.exception_callback = callback; });
}

// Runs are always deterministic and always checked, so the options are only remembered.
ASCSIM_ACL_API aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { call.runtime.options[opt] = value; });
}

ASCSIM_ACL_API aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(value, "value") = call.runtime.options[opt];
  });
}

// Limits that are set for the device's speed would cut short a correct kernel on a CPU, and a
// kernel that hangs is found without them. So they are accepted and not applied.
ASCSIM_ACL_API aclError aclrtSetOpWaitTimeout(uint32_t /*timeout*/) { return ACL_SUCCESS; }
ASCSIM_ACL_API aclError aclrtSetOpExecuteTimeOut(uint32_t /*timeout*/) { return ACL_SUCCESS; }
ASCSIM_ACL_API aclError aclrtSetOpExecuteTimeOutWithMs(uint32_t /*timeout*/) { return ACL_SUCCESS; }
ASCSIM_ACL_API aclError aclrtSetOpExecuteTimeOutV2(uint64_t timeout, uint64_t* actualTimeout) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { call.require(actualTimeout, "actualTimeout") = timeout; });
}

ASCSIM_ACL_API float aclFloat16ToFloat(aclFloat16 value) { return std::bit_cast<half>(value); }

ASCSIM_ACL_API aclFloat16 aclFloatToFloat16(float value) {
  return std::bit_cast<aclFloat16>(half(value));
}

ASCSIM_ACL_API size_t aclDataTypeSize(aclDataType dataType) {
  switch (dataType) {
    case ACL_INT8:
    case ACL_UINT8:
    case ACL_BOOL:
    case ACL_INT4:
    case ACL_UINT1:
    case ACL_HIFLOAT8:
    case ACL_FLOAT8_E5M2:
    case ACL_FLOAT8_E4M3FN:
    case ACL_FLOAT8_E8M0:
    case ACL_FLOAT6_E3M2:
    case ACL_FLOAT6_E2M3:
    case ACL_FLOAT4_E2M1:
    case ACL_FLOAT4_E1M2:
      return 1;
    case ACL_FLOAT16:
    case ACL_BF16:
    case ACL_INT16:
    case ACL_UINT16:
      return 2;
    case ACL_FLOAT:
    case ACL_INT32:
    case ACL_UINT32:
    case ACL_COMPLEX32:
      return 4;
    case ACL_DOUBLE:
    case ACL_INT64:
    case ACL_UINT64:
    case ACL_COMPLEX64:
      return 8;
    case ACL_COMPLEX128:
      return 16;
    default:
      return 0;
  }
}

// ascsim keeps no log files, so errors go to standard error and the rest nowhere.
ASCSIM_ACL_API void aclAppLog(aclLogLevel logLevel, const char* func, const char* file,
                              uint32_t line, const char* fmt, ...) {
  if (logLevel != ACL_ERROR || func == nullptr || file == nullptr || fmt == nullptr) return;
  char message[1024];
  va_list arguments;
  va_start(arguments, fmt);
  std::vsnprintf(message, sizeof message, fmt, arguments);
  va_end(arguments);
  std::fprintf(stderr, "[ERROR] %s:%u %s: %s\n", file, line, func, message);
}

}  // namespace ascsim::runtime
