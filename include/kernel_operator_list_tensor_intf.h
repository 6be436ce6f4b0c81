// A list of tensors in global memory. The list is 64-bit words: the byte offset of the pointers,
// then for each tensor a word of rank (low half) and index (high half) and a word for each
// dimension, then the pointers.
#pragma once

#include "ascsim/abi/system.h"
#include "kernel_tensor.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  ASCSIM_API void SetShapeAddr(uint64_t* shapePtr) { entry_.shape = shapePtr; }
  ASCSIM_API uint64_t GetDim() const { return entry_.rank; }
  ASCSIM_API uint64_t GetIndex() const { return entry_.index; }
  ASCSIM_API uint64_t GetShape(uint32_t offset) const {
    return ascsim::abi::listed_extent(entry_, offset);
  }
  ASCSIM_API T* GetDataPtr() const { return static_cast<T*>(entry_.data); }
  ASCSIM_API GlobalTensor<T> GetDataObj() const {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(GetDataPtr());
    return tensor;
  }

  ascsim::ListedTensor entry_{};
};

class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ASCSIM_API ListTensorDesc(__gm__ void* data, uint32_t length = UINT32_MAX,
                            uint32_t shapeSize = UINT32_MAX) {
    Init(data, length, shapeSize);
  }
  ASCSIM_API void Init(__gm__ void* data, uint32_t length = UINT32_MAX,
                       uint32_t shapeSize = UINT32_MAX) {
    list_ = ascsim::abi::open_tensor_list(data, length, shapeSize);
  }
  template <class T>
  ASCSIM_API void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
    ascsim::abi::read_listed_tensor(list_, index, desc.entry_);
  }
  template <class T>
  ASCSIM_API T* GetDataPtr(uint32_t index) const {
    return static_cast<T*>(ascsim::abi::listed_data(list_, index));
  }
  ASCSIM_API uint32_t GetSize() const { return list_.count; }

 private:
  ascsim::TensorList list_{};
};

}  // namespace AscendC
