// TBufPool, and the members of a pool that a program writes itself.
#pragma once

#include "ascsim/queue.h"

namespace AscendC {

inline constexpr uint32_t defaultBufIDSize = 4;

template <TPosition pos, uint32_t bufIDSize = defaultBufIDSize>
class TBufPool {
  static_assert(ascsim::memory_of(pos) == ascsim::Memory::kUb ||
                    ascsim::memory_of(pos) == ascsim::Memory::kL1,
                "a TBufPool must be in UB or L1");

 public:
  template <class T>
  ASCSIM_API bool InitBuffer(T& que, uint8_t num, uint32_t len) {
    ascsim::abi::init_queue(&pool_, que.handle_, T::type(), num, len);
    return true;
  }
  template <TPosition bufPos>
  ASCSIM_API bool InitBuffer(TBuf<bufPos>& buf, uint32_t len) {
    ascsim::abi::init_buffer(&pool_, buf.whole_, bufPos, len);
    return true;
  }
  template <class T>
  ASCSIM_API bool InitBufPool(T& bufPool, uint32_t len) {
    ascsim::abi::init_pool(&pool_, bufPool.pool_, len, nullptr);
    return true;
  }
  template <class T, class U>
  ASCSIM_API bool InitBufPool(T& bufPool, uint32_t len, U& shareBuf) {
    ascsim::abi::init_pool(&pool_, bufPool.pool_, len, &shareBuf.pool_);
    return true;
  }
  ASCSIM_API void Reset() { ascsim::abi::reset_pool(pool_); }

  ascsim::BufferPool pool_{pos, bufIDSize};
};

}  // namespace AscendC

// The core keeps what the chip keeps behind a TBufHandle, so a handle only has to be distinct.
#define EXTERN_IMPL_BUFPOOL(EXT_BUFPOOL, POSITION, BUFID_SIZE)                                \
 public:                                                                                      \
  ASCSIM_API void Init() { pool_ = {POSITION, BUFID_SIZE}; }                                  \
  ASCSIM_API void Reset() { ::ascsim::abi::reset_pool(pool_); }                               \
  ASCSIM_API ::AscendC::TBufHandle GetBufHandle(uint8_t offset) { return &handles_[offset]; } \
  ASCSIM_API void SetCurAddr(uint32_t curAddr) { pool_.next_bytes = curAddr; }                \
  ASCSIM_API uint32_t GetCurAddr() const { return pool_.next_bytes; }                         \
  ASCSIM_API void SetCurBufSize(uint8_t curBufSize) { pool_.buffer_count = curBufSize; }      \
  ASCSIM_API uint8_t GetCurBufSize() const { return pool_.buffer_count; }                     \
  ::ascsim::BufferPool pool_{POSITION, BUFID_SIZE};                                           \
  uint8_t handles_[256];
