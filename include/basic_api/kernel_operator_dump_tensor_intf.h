// Prints tensors and time stamps.
#pragma once

#include "../kernel_tensor.h"
#include "basic_api/kernel_prof_trace_intf.h"
#include "utils/debug/asc_printf.h"

namespace AscendC {

#define ASCSIM_DUMPS(Tensor)                                                                  \
  template <typename T>                                                                       \
  ASCSIM_API void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize) {     \
    if (!ascsim::kDumpOn) return;                                                             \
    ascsim::abi::dump_tensor(ascsim::op::kDumpTensor, tensor.ref_, ascsim::kDTypeOf<T>, desc, \
                             dumpSize, nullptr);                                              \
  }                                                                                           \
  template <typename T>                                                                       \
  ASCSIM_API void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize,       \
                             const ShapeInfo& shapeInfo) {                                    \
    if (!ascsim::kDumpOn) return;                                                             \
    ascsim::abi::dump_tensor(ascsim::op::kDumpTensor, tensor.ref_, ascsim::kDTypeOf<T>, desc, \
                             dumpSize, &shapeInfo);                                           \
  }                                                                                           \
  template <typename T>                                                                       \
  ASCSIM_API void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t index, uint32_t countOff, \
                                  uint32_t dumpSize) {                                        \
    if (!ascsim::kDumpOn) return;                                                             \
    ascsim::abi::dump_tensor(ascsim::op::kDumpAccChkPoint, tensor[countOff].ref_,             \
                             ascsim::kDTypeOf<T>, index, dumpSize, nullptr);                  \
  }
ASCSIM_DUMPS(LocalTensor)
ASCSIM_DUMPS(GlobalTensor)
#undef ASCSIM_DUMPS

ASCSIM_API void PrintTimeStamp(uint32_t descId) { asc_time_stamp(descId); }

}  // namespace AscendC
