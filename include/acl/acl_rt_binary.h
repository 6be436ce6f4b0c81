// Loads the binaries that aclrtc builds, and launches their kernels. Valid as C and as C++.
#pragma once

#include "acl/acl_base.h"

typedef void* aclrtBinHandle;
typedef void* aclrtFuncHandle;
typedef void* aclrtArgsHandle;
typedef void* aclrtParamHandle;

#define ACL_RT_BINARY_MAGIC_ELF_AICORE 0x43554245U
#define ACL_RT_BINARY_MAGIC_ELF_VECTOR_CORE 0x41415246U
#define ACL_RT_BINARY_MAGIC_ELF_CUBE_CORE 0x41494343U

typedef enum aclrtBinaryLoadOptionType {
  ACL_RT_BINARY_LOAD_OPT_LAZY_LOAD = 1,
  ACL_RT_BINARY_LOAD_OPT_LAZY_MAGIC = 2,
  ACL_RT_BINARY_LOAD_OPT_MAGIC = 2,
  ACL_RT_BINARY_LOAD_OPT_CPU_KERNEL_MODE = 3,
} aclrtBinaryLoadOptionType;

typedef union aclrtBinaryLoadOptionValue {
  uint32_t isLazyLoad;
  uint32_t magic;
  int32_t cpuKernelMode;
  uint32_t rsv[4];
} aclrtBinaryLoadOptionValue;

typedef struct {
  aclrtBinaryLoadOptionType type;
  aclrtBinaryLoadOptionValue value;
} aclrtBinaryLoadOption;

typedef struct aclrtBinaryLoadOptions {
  aclrtBinaryLoadOption* options;
  size_t numOpt;
} aclrtBinaryLoadOptions;

typedef enum { ACL_RT_ENGINE_TYPE_AIC = 0, ACL_RT_ENGINE_TYPE_AIV } aclrtEngineType;

typedef struct {
  uint32_t timeoutLow;
  uint32_t timeoutHigh;
} aclrtTimeoutUs;

typedef enum aclrtLaunchKernelAttrId {
  ACL_RT_LAUNCH_KERNEL_ATTR_SCHEM_MODE = 1,
  ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE,
  ACL_RT_LAUNCH_KERNEL_ATTR_ENGINE_TYPE,
  ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET,
  ACL_RT_LAUNCH_KERNEL_ATTR_BLOCK_TASK_PREFETCH,
  ACL_RT_LAUNCH_KERNEL_ATTR_DATA_DUMP,
  ACL_RT_LAUNCH_KERNEL_ATTR_TIMEOUT,
  ACL_RT_LAUNCH_KERNEL_ATTR_TIMEOUT_US,
  ACL_RT_LAUNCH_KERNEL_ATTR_ENABLE_PROFILING,
} aclrtLaunchKernelAttrId;

typedef union aclrtLaunchKernelAttrValue {
  uint8_t schemMode;
  uint32_t dynUBufSize;
  aclrtEngineType engineType;
  uint32_t blockDimOffset;
  uint8_t isBlockTaskPrefetch;
  uint8_t isDataDump;
  uint16_t timeout;
  aclrtTimeoutUs timeoutUs;
  uint32_t rsv[4];
} aclrtLaunchKernelAttrValue;

typedef struct aclrtLaunchKernelAttr {
  aclrtLaunchKernelAttrId id;
  aclrtLaunchKernelAttrValue value;
} aclrtLaunchKernelAttr;

typedef struct aclrtLaunchKernelCfg {
  aclrtLaunchKernelAttr* attrs;
  size_t numAttrs;
} aclrtLaunchKernelCfg;

typedef struct {
  uint32_t addrOffset;
  uint32_t dataOffset;
} aclrtPlaceHolderInfo;

ASCSIM_ACL_API aclError aclrtBinaryLoadFromData(const void* data, size_t length,
                                                const aclrtBinaryLoadOptions* options,
                                                aclrtBinHandle* binHandle);
ASCSIM_ACL_API aclError aclrtBinaryLoadFromFile(const char* binPath,
                                                aclrtBinaryLoadOptions* options,
                                                aclrtBinHandle* binHandle);
ASCSIM_ACL_API aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle);
ASCSIM_ACL_API aclError aclrtBinaryGetFunction(aclrtBinHandle binHandle, const char* kernelName,
                                               aclrtFuncHandle* funcHandle);
ASCSIM_ACL_API aclError aclrtFunctionGetBinary(aclrtFuncHandle funcHandle,
                                               aclrtBinHandle* binHandle);
ASCSIM_ACL_API aclError aclrtGetFunctionName(aclrtFuncHandle funcHandle, uint32_t maxLen,
                                             char* name);
ASCSIM_ACL_API aclError aclrtFunctionGetParamCount(const void* func, size_t* paramCount);
ASCSIM_ACL_API aclError aclrtFunctionGetParamInfo(const void* func, size_t paramIndex,
                                                  size_t* paramOffset, size_t* paramSize);

ASCSIM_ACL_API aclError aclrtLaunchKernelWithArgsArray(void* func, uint32_t numBlocks,
                                                       aclrtStream stream,
                                                       aclrtLaunchKernelCfg* cfg, void** args);
ASCSIM_ACL_API aclError aclrtLaunchKernel(aclrtFuncHandle funcHandle, uint32_t numBlocks,
                                          const void* argsData, size_t argsSize,
                                          aclrtStream stream);
ASCSIM_ACL_API aclError aclrtLaunchKernelV2(aclrtFuncHandle funcHandle, uint32_t numBlocks,
                                            const void* argsData, size_t argsSize,
                                            aclrtLaunchKernelCfg* cfg, aclrtStream stream);
ASCSIM_ACL_API aclError aclrtLaunchKernelWithHostArgs(
    aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream, aclrtLaunchKernelCfg* cfg,
    void* hostArgs, size_t argsSize, aclrtPlaceHolderInfo* placeHolderArray, size_t placeHolderNum);

ASCSIM_ACL_API aclError aclrtKernelArgsInit(aclrtFuncHandle funcHandle,
                                            aclrtArgsHandle* argsHandle);
ASCSIM_ACL_API aclError aclrtKernelArgsAppend(aclrtArgsHandle argsHandle, void* param,
                                              size_t paramSize, aclrtParamHandle* paramHandle);
ASCSIM_ACL_API aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle argsHandle,
                                                         aclrtParamHandle* paramHandle);
ASCSIM_ACL_API aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle argsHandle,
                                                            aclrtParamHandle paramHandle,
                                                            size_t dataSize, void** bufferAddr);
ASCSIM_ACL_API aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle argsHandle,
                                                  aclrtParamHandle paramHandle, void* param,
                                                  size_t paramSize);
ASCSIM_ACL_API aclError aclrtKernelArgsFinalize(aclrtArgsHandle argsHandle);
ASCSIM_ACL_API aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle funcHandle, uint32_t numBlocks,
                                                    aclrtStream stream, aclrtLaunchKernelCfg* cfg,
                                                    aclrtArgsHandle argsHandle, void* reserve);
