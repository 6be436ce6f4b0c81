// TQue, TQueBind, TSCM and TBuf.
#pragma once

#include "ascsim/abi/buffers.h"
#include "kernel_tensor.h"

namespace AscendC {

using TBufHandle = uint8_t*;

struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

}  // namespace AscendC

namespace ascsim {

constexpr AscendC::TQueConfig queue_config(const AscendC::TQueConfig* config) { return *config; }
constexpr AscendC::TQueConfig queue_config(int /*mask*/) { return {}; }

// The path that a TQue at `position` stands for (manual: TQueBind).
constexpr AscendC::TPosition queue_source(AscendC::TPosition position) {
  using AscendC::TPosition;
  switch (position) {
    case TPosition::A2:
      return TPosition::A1;
    case TPosition::B2:
      return TPosition::B1;
    case TPosition::C2:
    case TPosition::C2PIPE2GM:
    case TPosition::C2PIPE2LOCAL:
      return TPosition::C1;
    case TPosition::VECOUT:
    case TPosition::VECCALC:
    case TPosition::CO1:
    case TPosition::CO2:
      return position;
    default:
      return TPosition::GM;
  }
}

constexpr AscendC::TPosition queue_destination(AscendC::TPosition position) {
  using AscendC::TPosition;
  if (position == TPosition::VECOUT || position == TPosition::CO2) return TPosition::GM;
  return position == TPosition::CO1 ? TPosition::CO2 : position;
}

}  // namespace ascsim

namespace AscendC {

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
 public:
  template <typename T>
  ASCSIM_API LocalTensor<T> AllocTensor() {
    static_assert(depth != 0, "a queue of depth 0 takes AllocTensor(tensor)");
    LocalTensor<T> tensor;
    ascsim::abi::alloc_tensor(handle_, tensor);
    return tensor;
  }
  template <typename T>
  ASCSIM_API void AllocTensor(LocalTensor<T>& tensor) {
    static_assert(depth == 0, "AllocTensor(tensor) needs a queue of depth 0");
    ascsim::abi::alloc_tensor(handle_, tensor);
  }
  template <typename T>
  ASCSIM_API void FreeTensor(const LocalTensor<T>& tensor) {
    ascsim::abi::free_tensor(handle_, tensor.ref_);
  }

  template <typename T>
  ASCSIM_API bool EnQue(const LocalTensor<T>& tensor) {
    return ascsim::abi::enqueue(handle_, tensor.ref_);
  }
  template <TPosition srcUserPos, TPosition dstUserPos, typename T>
  ASCSIM_API bool EnQue(const LocalTensor<T>& tensor) {
    return ascsim::abi::enqueue_on_path(handle_, tensor.ref_, srcUserPos, dstUserPos);
  }

  template <typename T>
  ASCSIM_API LocalTensor<T> DeQue() {
    static_assert(depth != 0, "a queue of depth 0 takes DeQue(tensor)");
    LocalTensor<T> tensor;
    ascsim::abi::dequeue(handle_, tensor);
    return tensor;
  }
  template <typename T>
  ASCSIM_API void DeQue(LocalTensor<T>& tensor) {
    static_assert(depth == 0, "DeQue(tensor) needs a queue of depth 0");
    ascsim::abi::dequeue_in_place(handle_, tensor.ref_);
  }
  template <TPosition srcUserPos, TPosition dstUserPos, typename T>
  ASCSIM_API LocalTensor<T> DeQue() {
    static_assert(depth != 0, "a queue of depth 0 takes DeQue(tensor)");
    LocalTensor<T> tensor;
    ascsim::abi::dequeue_on_path(handle_, tensor, srcUserPos, dstUserPos);
    return tensor;
  }

  ASCSIM_API int32_t GetTensorCountInQue() const {
    static_assert(depth != 0, "a queue of depth 0 does not count its tensors");
    return ascsim::abi::queued_count(handle_);
  }
  ASCSIM_API bool VacantInQue() const { return GetTensorCountInQue() < depth; }
  ASCSIM_API bool HasTensorInQue() const { return GetTensorCountInQue() != 0; }
  ASCSIM_API bool HasIdleBuffer() const {
    static_assert(depth != 0, "a queue of depth 0 has no HasIdleBuffer");
    return ascsim::abi::has_idle_buffer(handle_);
  }
  ASCSIM_API void FreeAllEvent() {
    static_assert(depth != 0, "a queue of depth 0 has no FreeAllEvent");
    ascsim::abi::free_queue_events(handle_);
  }

  // For pools that a program writes itself.
  ASCSIM_API void InitStartBufHandle(TBufHandle /*startBufhandle*/, uint8_t /*num*/,
                                     uint32_t /*len*/) {
    ascsim::abi::init_empty_queue(handle_, type());
  }
  template <typename Pool>
  ASCSIM_API void InitBufHandle(Pool* bufPool, uint32_t /*index*/, TBufHandle /*bufhandle*/,
                                uint32_t curPoolAddr, uint32_t len) {
    ascsim::abi::add_queue_buffer(&bufPool->pool_, handle_, curPoolAddr, len);
  }

  static constexpr ascsim::QueueType type() {
    constexpr TQueConfig kConfig = ascsim::queue_config(+mask);
    return {src, dst, depth, kConfig.bufferLen, kConfig.bufferNumber};
  }

  ascsim::QueueHandle handle_{};
};

template <TPosition pos, int32_t depth, auto mask = 0>
class TQue
    : public TQueBind<ascsim::queue_source(pos), ascsim::queue_destination(pos), depth, mask> {};

template <TPosition pos, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

template <TPosition pos = TPosition::LCM>
class TBuf {
 public:
  template <typename T>
  ASCSIM_API LocalTensor<T> Get() const {
    LocalTensor<T> tensor;
    tensor.ref_ = whole_.ref_;
    tensor.position_ = pos;
    return tensor;
  }
  template <typename T>
  ASCSIM_API LocalTensor<T> Get(uint32_t len) const {
    return GetWithOffset<T>(len, 0);
  }
  template <typename T>
  ASCSIM_API LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset) const {
    const uint64_t bytes = (size * ascsim::kBitsOf<T> + 7) / 8;
    if (bufOffset + bytes > whole_.ref_.size_bytes || bufOffset % 32 != 0)
      ascsim::abi::report_bad_slice(whole_.ref_, bufOffset, size, bytes);
    LocalTensor<T> tensor = Get<T>();
    if (tensor.ref_.address != nullptr) tensor.ref_.address += bufOffset;
    tensor.ref_.size_bytes = bytes;
    return tensor;
  }

  // A TBuf has the members of a queue, and they order nothing.
  template <typename T>
  ASCSIM_API LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <typename T>
  ASCSIM_API LocalTensor<T> DeQue() const {
    return Get<T>();
  }
  template <typename T>
  ASCSIM_API bool EnQue(const LocalTensor<T>& /*tensor*/) const {
    return true;
  }
  template <typename T>
  ASCSIM_API void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

  ASCSIM_API void InitStartBufHandle(TBufHandle /*startBufhandle*/, uint8_t /*num*/,
                                     uint32_t /*len*/) {}
  template <typename Pool>
  ASCSIM_API void InitBufHandle(Pool* bufPool, uint32_t /*index*/, TBufHandle /*bufhandle*/,
                                uint32_t curPoolAddr, uint32_t len) {
    ascsim::abi::place_buffer(&bufPool->pool_, whole_, pos, curPoolAddr, len);
  }

  ascsim::TensorData whole_;
};

}  // namespace AscendC
