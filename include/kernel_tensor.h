// LocalTensor and GlobalTensor.
#pragma once

#include "ascsim/abi/core.h"
#include "ascsim/dtype_of.h"
#include "ascsim/position.h"
#include "ascsim/qualifiers.h"

namespace ascsim {

// What both kinds of tensor share. API wrappers pass `tensor.ref_` to the library.
template <typename T>
class TensorBase {
 public:
  ASCSIM_API T GetValue(uint64_t index) const {
    return *reinterpret_cast<const T*>(
        abi::scalar_access(ref_, index * sizeof(T), sizeof(T), abi::ScalarAccess::kRead));
  }
  ASCSIM_API void SetValue(uint64_t index, T value) const {
    *reinterpret_cast<T*>(
        abi::scalar_access(ref_, index * sizeof(T), sizeof(T), abi::ScalarAccess::kWrite)) = value;
  }

  TensorRef ref_{};

 protected:
  ASCSIM_API TensorRef slice(uint64_t offset_elements) const {
    const uint64_t bytes = offset_elements * kBitsOf<T> / 8;
    TensorRef ref = ref_;
    ref.address += bytes;
    if (ref.size_bytes != kUnbounded)
      ref.size_bytes -= bytes < ref.size_bytes ? bytes : ref.size_bytes;
    return ref;
  }
};

}  // namespace ascsim

namespace AscendC {

template <typename T>
class LocalTensor : public ascsim::TensorBase<T> {
 public:
  LocalTensor() = default;
  ASCSIM_API LocalTensor(TPosition position, uint32_t addr, uint32_t tileSize) {
    const ascsim::Memory memory = ascsim::memory_of(position);
    this->ref_ = {ascsim::abi::memory_base(memory) + addr, tileSize * ascsim::kBitsOf<T> / 8, 0,
                  memory};
  }
  ASCSIM_API LocalTensor operator[](uint32_t offset) const {
    LocalTensor result;
    result.ref_ = this->slice(offset);
    return result;
  }
};

template <typename T>
class GlobalTensor : public ascsim::TensorBase<T> {
 public:
  ASCSIM_API void SetGlobalBuffer(__gm__ T* buffer) {
    this->ref_ = {reinterpret_cast<std::byte*>(buffer), ascsim::kUnbounded, 0, ascsim::Memory::kGm};
  }
  ASCSIM_API void SetGlobalBuffer(__gm__ T* buffer, uint64_t bufferSize) {
    SetGlobalBuffer(buffer);
    this->ref_.size_bytes = bufferSize * ascsim::kBitsOf<T> / 8;
  }
  ASCSIM_API GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor result;
    result.ref_ = this->slice(offset);
    return result;
  }
};

}  // namespace AscendC
