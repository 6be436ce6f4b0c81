// Devices, contexts, memory, streams and events. Valid as C and as C++.
#pragma once

#include "acl/acl_base.h"
#include "acl/acl_rt_binary.h"
#include "acl/acl_rt_types.h"

// Devices
ASCSIM_ACL_API aclError aclrtSetDevice(int32_t deviceId);
ASCSIM_ACL_API aclError aclrtResetDevice(int32_t deviceId);
ASCSIM_ACL_API aclError aclrtResetDeviceForce(int32_t deviceId);
ASCSIM_ACL_API aclError aclrtGetDevice(int32_t* deviceId);
ASCSIM_ACL_API aclError aclrtGetDeviceCount(uint32_t* count);
ASCSIM_ACL_API aclError aclrtGetRunMode(aclrtRunMode* runMode);
ASCSIM_ACL_API aclError aclrtQueryDeviceStatus(int32_t deviceId, aclrtDeviceStatus* deviceStatus);
ASCSIM_ACL_API aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value);
ASCSIM_ACL_API aclError aclrtSynchronizeDevice(void);
ASCSIM_ACL_API aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout);
ASCSIM_ACL_API aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode);
ASCSIM_ACL_API aclError aclrtGetDeviceSatMode(aclrtFloatOverflowMode* mode);
ASCSIM_ACL_API aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId,
                                                 int32_t peerDeviceId);
ASCSIM_ACL_API aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t flags);
ASCSIM_ACL_API aclError aclrtDeviceDisablePeerAccess(int32_t peerDeviceId);
ASCSIM_ACL_API aclError aclrtDeviceGetStreamPriorityRange(int32_t* leastPriority,
                                                          int32_t* greatestPriority);
ASCSIM_ACL_API aclError aclrtGetLogicDevIdByUserDevId(int32_t userDevid, int32_t* logicDevId);
ASCSIM_ACL_API aclError aclrtGetUserDevIdByLogicDevId(int32_t logicDevId, int32_t* userDevid);
ASCSIM_ACL_API aclError aclrtGetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type,
                                               uint32_t* value);
ASCSIM_ACL_API aclError aclrtSetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type,
                                               uint32_t value);
ASCSIM_ACL_API aclError aclrtResetDeviceResLimit(int32_t deviceId);
ASCSIM_ACL_API aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* value);
ASCSIM_ACL_API aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value);
ASCSIM_ACL_API aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t* value);
ASCSIM_ACL_API aclError aclrtSetOpWaitTimeout(uint32_t timeout);
ASCSIM_ACL_API aclError aclrtSetOpExecuteTimeOut(uint32_t timeout);
ASCSIM_ACL_API aclError aclrtSetOpExecuteTimeOutV2(uint64_t timeout, uint64_t* actualTimeout);
ASCSIM_ACL_API aclError aclrtSetOpExecuteTimeOutWithMs(uint32_t timeout);
ASCSIM_ACL_API aclError aclrtGetHardwareSyncAddr(void** addr);

// Contexts
ASCSIM_ACL_API aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId);
ASCSIM_ACL_API aclError aclrtDestroyContext(aclrtContext context);
ASCSIM_ACL_API aclError aclrtSetCurrentContext(aclrtContext context);
ASCSIM_ACL_API aclError aclrtGetCurrentContext(aclrtContext* context);
ASCSIM_ACL_API aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream);
ASCSIM_ACL_API aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t* flags, int32_t* active);
ASCSIM_ACL_API aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value);
ASCSIM_ACL_API aclError aclrtCtxGetSysParamOpt(aclSysParamOpt opt, int64_t* value);

// Streams
ASCSIM_ACL_API aclError aclrtCreateStream(aclrtStream* stream);
ASCSIM_ACL_API aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority,
                                                    uint32_t flag);
ASCSIM_ACL_API aclError aclrtDestroyStream(aclrtStream stream);
ASCSIM_ACL_API aclError aclrtDestroyStreamForce(aclrtStream stream);
ASCSIM_ACL_API aclError aclrtSynchronizeStream(aclrtStream stream);
ASCSIM_ACL_API aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout);
ASCSIM_ACL_API aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status);
ASCSIM_ACL_API aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId);
ASCSIM_ACL_API aclError aclrtStreamGetPriority(aclrtStream stream, uint32_t* priority);
ASCSIM_ACL_API aclError aclrtStreamGetFlags(aclrtStream stream, uint32_t* flags);
ASCSIM_ACL_API aclError aclrtGetStreamAvailableNum(uint32_t* streamCount);
ASCSIM_ACL_API aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode);
ASCSIM_ACL_API aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType,
                                                aclrtStreamAttrValue* value);
ASCSIM_ACL_API aclError aclrtGetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType,
                                                aclrtStreamAttrValue* value);

// Events, notifies and waits on memory
ASCSIM_ACL_API aclError aclrtCreateEvent(aclrtEvent* event);
ASCSIM_ACL_API aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag);
ASCSIM_ACL_API aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag);
ASCSIM_ACL_API aclError aclrtDestroyEvent(aclrtEvent event);
ASCSIM_ACL_API aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);
ASCSIM_ACL_API aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream);
ASCSIM_ACL_API aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status);
ASCSIM_ACL_API aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status);
ASCSIM_ACL_API aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status);
ASCSIM_ACL_API aclError aclrtSynchronizeEvent(aclrtEvent event);
ASCSIM_ACL_API aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout);
ASCSIM_ACL_API aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent,
                                              aclrtEvent endEvent);
ASCSIM_ACL_API aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* timestamp);
ASCSIM_ACL_API aclError aclrtGetEventId(aclrtEvent event, uint32_t* eventId);
ASCSIM_ACL_API aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);
ASCSIM_ACL_API aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event,
                                                        int32_t timeout);
ASCSIM_ACL_API aclError aclrtCreateNotify(aclrtNotify* notify, uint64_t flag);
ASCSIM_ACL_API aclError aclrtDestroyNotify(aclrtNotify notify);
ASCSIM_ACL_API aclError aclrtRecordNotify(aclrtNotify notify, aclrtStream stream);
ASCSIM_ACL_API aclError aclrtWaitAndResetNotify(aclrtNotify notify, aclrtStream stream,
                                                uint32_t timeout);
ASCSIM_ACL_API aclError aclrtGetNotifyId(aclrtNotify notify, uint32_t* notifyId);
ASCSIM_ACL_API aclError aclrtNotifyBatchReset(aclrtNotify* notifies, size_t num);
ASCSIM_ACL_API aclError aclrtValueWrite(void* devAddr, uint64_t value, uint32_t flag,
                                        aclrtStream stream);
ASCSIM_ACL_API aclError aclrtValueWait(void* devAddr, uint64_t value, uint32_t flag,
                                       aclrtStream stream);

// Host callbacks
ASCSIM_ACL_API aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args);
ASCSIM_ACL_API aclError aclrtLaunchCallback(aclrtCallback fn, void* userData,
                                            aclrtCallbackBlockType blockType, aclrtStream stream);
ASCSIM_ACL_API aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream);
ASCSIM_ACL_API aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream);
ASCSIM_ACL_API aclError aclrtProcessReport(int32_t timeout);

// Memory
ASCSIM_ACL_API aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy);
ASCSIM_ACL_API aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy);
ASCSIM_ACL_API aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy policy);
ASCSIM_ACL_API aclError aclrtMallocWithCfg(void** devPtr, size_t size, aclrtMemMallocPolicy policy,
                                           aclrtMallocConfig* cfg);
ASCSIM_ACL_API aclError aclrtFree(void* devPtr);
ASCSIM_ACL_API aclError aclrtFreeWithDevSync(void* devPtr);
ASCSIM_ACL_API aclError aclrtMemFlush(void* devPtr, size_t size);
ASCSIM_ACL_API aclError aclrtMemInvalidate(void* devPtr, size_t size);
ASCSIM_ACL_API aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total);
ASCSIM_ACL_API aclError aclrtMallocHost(void** hostPtr, size_t size);
ASCSIM_ACL_API aclError aclrtMallocHostWithCfg(void** ptr, uint64_t size, aclrtMallocConfig* cfg);
ASCSIM_ACL_API aclError aclrtFreeHost(void* hostPtr);
ASCSIM_ACL_API aclError aclrtFreeHostWithDevSync(void* hostPtr);
ASCSIM_ACL_API aclError aclrtHostRegister(void* ptr, uint64_t size, aclrtHostRegisterType type,
                                          void** devPtr);
ASCSIM_ACL_API aclError aclrtHostRegisterV2(void* ptr, uint64_t size, uint32_t flag);
ASCSIM_ACL_API aclError aclrtHostGetDevicePointer(void* pHost, void** pDevice, uint32_t flag);
ASCSIM_ACL_API aclError aclrtHostUnregister(void* ptr);
ASCSIM_ACL_API aclError aclrtPointerGetAttributes(const void* ptr, aclrtPtrAttributes* attributes);

// Copies
ASCSIM_ACL_API aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                                    aclrtMemcpyKind kind);
ASCSIM_ACL_API aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                                         aclrtMemcpyKind kind, aclrtStream stream);
ASCSIM_ACL_API aclError aclrtMemcpyAsyncWithCondition(void* dst, size_t destMax, const void* src,
                                                      size_t count, aclrtMemcpyKind kind,
                                                      aclrtStream stream);
ASCSIM_ACL_API aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch,
                                      size_t width, size_t height, aclrtMemcpyKind kind);
ASCSIM_ACL_API aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch,
                                           size_t width, size_t height, aclrtMemcpyKind kind,
                                           aclrtStream stream);
ASCSIM_ACL_API aclError aclrtMemcpyBatch(void** dsts, size_t* destMaxs, void** srcs, size_t* sizes,
                                         size_t numBatches, aclrtMemcpyBatchAttr* attrs,
                                         size_t* attrsIndexes, size_t numAttrs, size_t* failIndex);
ASCSIM_ACL_API aclError aclrtMemcpyBatchAsync(void** dsts, size_t* destMaxs, void** srcs,
                                              size_t* sizes, size_t numBatches,
                                              aclrtMemcpyBatchAttr* attrs, size_t* attrsIndexes,
                                              size_t numAttrs, size_t* failIndex,
                                              aclrtStream stream);
ASCSIM_ACL_API aclError aclrtMemcpyBatchV2(void** dsts, size_t* destMaxs, void** srcs,
                                           size_t* sizes, size_t numBatches,
                                           aclrtMemcpyBatchAttr* attrs, size_t* attrsIndexes,
                                           size_t numAttrs);
ASCSIM_ACL_API aclError aclrtMemcpyBatchAsyncV2(void** dsts, size_t* destMaxs, void** srcs,
                                                size_t* sizes, size_t numBatches,
                                                aclrtMemcpyBatchAttr* attrs, size_t* attrsIndexes,
                                                size_t numAttrs, aclrtStream stream);
ASCSIM_ACL_API aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count);
ASCSIM_ACL_API aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                                         aclrtStream stream);
ASCSIM_ACL_API aclError aclrtMemsetD32(void* ptr, size_t memSize, uint32_t value, size_t N);
ASCSIM_ACL_API aclError aclrtMemsetD32Async(void* ptr, size_t memSize, uint32_t value, size_t N,
                                            aclrtStream stream);

// Errors
ASCSIM_ACL_API aclError aclrtGetLastError(aclrtLastErrLevel level);
ASCSIM_ACL_API aclError aclrtPeekAtLastError(aclrtLastErrLevel level);
ASCSIM_ACL_API aclError aclrtSetExceptionInfoCallback(aclrtExceptionInfoCallback callback);
ASCSIM_ACL_API uint32_t aclrtGetTaskIdFromExceptionInfo(const aclrtExceptionInfo* info);
ASCSIM_ACL_API uint32_t aclrtGetStreamIdFromExceptionInfo(const aclrtExceptionInfo* info);
ASCSIM_ACL_API uint32_t aclrtGetThreadIdFromExceptionInfo(const aclrtExceptionInfo* info);
ASCSIM_ACL_API uint32_t aclrtGetDeviceIdFromExceptionInfo(const aclrtExceptionInfo* info);
ASCSIM_ACL_API uint32_t aclrtGetErrorCodeFromExceptionInfo(const aclrtExceptionInfo* info);

#ifdef __cplusplus
#include "acl/acl_rt_api.h"
#endif
