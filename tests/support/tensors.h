// Puts data into tensors and takes it out, with no copy instruction, so that a test exercises only
// the call that it is about. Use these inside a kernel.
#pragma once

#include "kernel_tensor.h"
#include "machine/core.h"
#include "support/simulate.h"

namespace ascsim::test {

// A tensor at `offset_bytes` of an on-chip memory, holding `values`, which count as written.
template <typename T>
AscendC::LocalTensor<T> local_with(const std::vector<T>& values, uint32_t offset_bytes,
                                   AscendC::TPosition position = AscendC::TPosition::VECCALC) {
  AscendC::LocalTensor<T> tensor(position, offset_bytes,
                                 values.size() * sizeof(T) * 8 / kBitsOf<T>);
  abi::expose(tensor.ref_);
  if (!values.empty()) std::memcpy(tensor.ref_.address, values.data(), values.size() * sizeof(T));
  return tensor;
}

template <typename T>
std::vector<T> values_of(const AscendC::LocalTensor<T>& tensor) {
  const auto* first = reinterpret_cast<const T*>(tensor.ref_.address);
  return {first, first + tensor.ref_.size_bytes / sizeof(T)};
}

template <typename T>
AscendC::GlobalTensor<T> global_of(const DeviceArray<T>& array) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(array.data(), array.size() * sizeof(T) * 8 / kBitsOf<T>);
  return tensor;
}

}  // namespace ascsim::test
