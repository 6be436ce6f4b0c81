// The C++ overloads of the runtime calls. ACL reference: "C++ extension APIs". Those that only
// turn T* into void* need no wrapper.
#pragma once

#include "acl/acl_rt.h"

// C programs' headers often put the include of acl.h inside extern "C".
extern "C++" {

#define ASCSIM_OVERLOAD __attribute__((always_inline, artificial)) inline aclError

ASCSIM_OVERLOAD aclrtSynchronizeDevice(int32_t timeout) {
  return aclrtSynchronizeDeviceWithTimeout(timeout);
}
ASCSIM_OVERLOAD aclrtSynchronizeStream(aclrtStream stream, int32_t timeout) {
  return aclrtSynchronizeStreamWithTimeout(stream, timeout);
}
ASCSIM_OVERLOAD aclrtSynchronizeEvent(aclrtEvent event, int32_t timeout) {
  return aclrtSynchronizeEventWithTimeout(event, timeout);
}
ASCSIM_OVERLOAD aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event, int32_t timeout) {
  return aclrtStreamWaitEventWithTimeout(stream, event, timeout);
}
ASCSIM_OVERLOAD aclrtCreateStream(aclrtStream* stream, uint32_t priority, uint32_t flag) {
  return aclrtCreateStreamWithConfig(stream, priority, flag);
}
ASCSIM_OVERLOAD aclrtCreateEvent(aclrtEvent* event, uint32_t flag) {
  return aclrtCreateEventExWithFlag(event, flag);
}
ASCSIM_OVERLOAD aclrtSetOpExecuteTimeOut(uint64_t timeout, uint64_t* actualTimeout) {
  return aclrtSetOpExecuteTimeOutV2(timeout, actualTimeout);
}

template <typename T>
ASCSIM_OVERLOAD aclrtMalloc(T** devPtr, size_t size, aclrtMemMallocPolicy policy,
                            aclrtMallocConfig* cfg = nullptr) {
  return aclrtMallocWithCfg((void**)devPtr, size, policy, cfg);
}
template <typename T>
ASCSIM_OVERLOAD aclrtMalloc(T** devPtr, size_t size, aclrtMallocConfig* cfg = nullptr) {
  return aclrtMallocWithCfg((void**)devPtr, size, ACL_MEM_MALLOC_HUGE_FIRST, cfg);
}
template <typename T>
ASCSIM_OVERLOAD aclrtMallocHost(T** hostPtr, size_t size, aclrtMallocConfig* cfg = nullptr) {
  return aclrtMallocHostWithCfg((void**)hostPtr, size, cfg);
}
template <typename T>
ASCSIM_OVERLOAD aclrtHostRegister(T* ptr, uint64_t size, aclrtHostRegisterType type, T** devPtr) {
  return aclrtHostRegister((void*)ptr, size, type, (void**)devPtr);
}
template <typename T>
ASCSIM_OVERLOAD aclrtHostRegister(T* ptr, uint64_t size, uint32_t flag) {
  return aclrtHostRegisterV2(ptr, size, flag);
}
template <typename T>
ASCSIM_OVERLOAD aclrtHostGetDevicePointer(T* pHost, T** pDevice, uint32_t flag) {
  return aclrtHostGetDevicePointer((void*)pHost, (void**)pDevice, flag);
}
template <typename T, typename U>
ASCSIM_OVERLOAD aclrtMemcpyBatch(T** dsts, size_t* destMaxs, U** srcs, size_t* sizes,
                                 size_t numBatches, aclrtMemcpyBatchAttr* attrs,
                                 size_t* attrsIndexes, size_t numAttrs) {
  return aclrtMemcpyBatchV2((void**)dsts, destMaxs, (void**)srcs, sizes, numBatches, attrs,
                            attrsIndexes, numAttrs);
}
template <typename T, typename U>
ASCSIM_OVERLOAD aclrtMemcpyBatch(T** dsts, size_t* destMaxs, U** srcs, size_t* sizes,
                                 size_t numBatches, aclrtMemcpyBatchAttr attr) {
  size_t first = 0;
  return aclrtMemcpyBatch(dsts, destMaxs, srcs, sizes, numBatches, &attr, &first, 1);
}
template <typename T, typename U>
ASCSIM_OVERLOAD aclrtMemcpyBatchAsync(T** dsts, size_t* destMaxs, U** srcs, size_t* sizes,
                                      size_t numBatches, aclrtMemcpyBatchAttr* attrs,
                                      size_t* attrsIndexes, size_t numAttrs, aclrtStream stream) {
  return aclrtMemcpyBatchAsyncV2((void**)dsts, destMaxs, (void**)srcs, sizes, numBatches, attrs,
                                 attrsIndexes, numAttrs, stream);
}
template <typename T, typename U>
ASCSIM_OVERLOAD aclrtMemcpyBatchAsync(T** dsts, size_t* destMaxs, U** srcs, size_t* sizes,
                                      size_t numBatches, aclrtMemcpyBatchAttr attr,
                                      aclrtStream stream) {
  size_t first = 0;
  return aclrtMemcpyBatchAsync(dsts, destMaxs, srcs, sizes, numBatches, &attr, &first, 1, stream);
}

#undef ASCSIM_OVERLOAD
}
