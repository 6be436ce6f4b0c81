// The Tensor API, which ascsim lacks. Every kernel that uses it makes tensors with these.
#pragma once

#include "kernel_operator.h"

namespace AscendC::Te {

template <typename... Types, typename... Args>
ASCSIM_LACKS("the Tensor API (tensor_api/tensor.h)")
int MakeTensor(Args...);
template <typename... Types, typename... Args>
ASCSIM_LACKS("the Tensor API (tensor_api/tensor.h)")
int MakeMemPtr(Args...);

}  // namespace AscendC::Te
