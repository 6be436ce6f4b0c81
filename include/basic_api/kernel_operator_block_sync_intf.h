// Flags and barriers, within a core and between cores.
#pragma once

#include "ascsim/abi/sync.h"
#include "ascsim/legacy/sync.h"
#include "kernel_event.h"
#include "kernel_tensor.h"

namespace AscendC {

template <HardEvent event>
ASCSIM_API void SetFlag(int32_t eventID) {
  constexpr ascsim::PipePair kPipes = ascsim::pipes_of(event);
  ascsim::abi::set_flag(kPipes.from, kPipes.to, eventID);
}

template <HardEvent event>
ASCSIM_API void WaitFlag(int32_t eventID) {
  constexpr ascsim::PipePair kPipes = ascsim::pipes_of(event);
  ascsim::abi::wait_flag(kPipes.from, kPipes.to, eventID);
}

template <pipe_t src, pipe_t dst>
class TQueSync {
 public:
  ASCSIM_API void SetFlag(TEventID id) {
    ascsim::abi::set_flag(ascsim::Pipe{src}, ascsim::Pipe{dst}, id);
  }
  ASCSIM_API void WaitFlag(TEventID id) {
    ascsim::abi::wait_flag(ascsim::Pipe{src}, ascsim::Pipe{dst}, id);
  }
};

template <pipe_t pipe>
ASCSIM_API void PipeBarrier() {
  ascsim::abi::pipe_barrier(ascsim::Pipe{pipe});
}

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

template <MemDsbT memory>
ASCSIM_API void DataSyncBarrier() {
  ascsim::abi::data_sync_barrier();
}

using MutexID = uint8_t;

class Mutex {
 public:
  template <pipe_t pipe>
  static ASCSIM_API void Lock(MutexID id) {
    ascsim::abi::lock_mutex(ascsim::Pipe{pipe}, id);
  }
  template <pipe_t pipe>
  static ASCSIM_API void Unlock(MutexID id) {
    ascsim::abi::unlock_mutex(ascsim::Pipe{pipe}, id);
  }
};

ASCSIM_API MutexID AllocMutexID() { return ascsim::abi::alloc_mutex(); }
ASCSIM_API void ReleaseMutexID(MutexID id) { ascsim::abi::release_mutex(id); }

template <uint8_t modeId, pipe_t pipe>
ASCSIM_API void CrossCoreSetFlag(uint16_t flagId) {
  ascsim::abi::cross_core_set_flag(modeId, ascsim::Pipe{pipe}, flagId);
}

template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
ASCSIM_API void CrossCoreWaitFlag(uint16_t flagId) {
  ascsim::abi::cross_core_wait_flag(modeId, ascsim::Pipe{pipe}, flagId);
}

struct SyncAllConfig {
  pipe_t triggerPipe = PIPE_ALL;
  pipe_t waitPipe = PIPE_ALL;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG{};

template <bool isAIVOnly = true, const SyncAllConfig& config = DEFAULT_SYNC_ALL_CONFIG>
ASCSIM_API void SyncAll() {
  ascsim::abi::sync_all(isAIVOnly, ascsim::Pipe{config.triggerPipe}, ascsim::Pipe{config.waitPipe});
}

template <bool isAIVOnly = true>
ASCSIM_API void SyncAll(const GlobalTensor<int32_t>& gmWorkspace,
                        const LocalTensor<int32_t>& ubWorkspace, int32_t usedCores = 0) {
  ascsim::abi::soft_sync_all(gmWorkspace.ref_, ubWorkspace.ref_, usedCores);
}

template <bool isAIVOnly = true>
ASCSIM_API void IBSet(const GlobalTensor<int32_t>& gmWorkspace,
                      const LocalTensor<int32_t>& ubWorkspace, int32_t blockIdx, int32_t eventID) {
  ascsim::abi::ib_set(gmWorkspace.ref_, ubWorkspace.ref_, blockIdx, eventID);
}

template <bool isAIVOnly = true>
ASCSIM_API void IBWait(const GlobalTensor<int32_t>& gmWorkspace,
                       const LocalTensor<int32_t>& ubWorkspace, int32_t blockIdx, int32_t eventID) {
  ascsim::abi::ib_wait(gmWorkspace.ref_, ubWorkspace.ref_, blockIdx, eventID);
}

ASCSIM_API void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& gmWorkspace,
                                              const LocalTensor<int32_t>& ubWorkspace) {
  ascsim::abi::init_block_order(gmWorkspace.ref_, ubWorkspace.ref_);
}
ASCSIM_API void WaitPreBlock(const GlobalTensor<int32_t>& gmWorkspace,
                             const LocalTensor<int32_t>& ubWorkspace) {
  ascsim::abi::wait_previous_block(gmWorkspace.ref_, ubWorkspace.ref_);
}
ASCSIM_API void NotifyNextBlock(const GlobalTensor<int32_t>& gmWorkspace,
                                const LocalTensor<int32_t>& ubWorkspace) {
  ascsim::abi::notify_next_block(gmWorkspace.ref_, ubWorkspace.ref_);
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode pipeMode>
class GroupBarrier {
  static_assert(pipeMode == PipeMode::MTE3_MODE, "GroupBarrier takes only PipeMode::MTE3_MODE");

 public:
  GroupBarrier(GM_ADDR groupWorkspace, uint32_t arriveSize, uint32_t waitSize)
      : barrier_{groupWorkspace, arriveSize, waitSize} {}

  ASCSIM_API void Arrive(uint32_t arriveIndex) { ascsim::abi::group_arrive(barrier_, arriveIndex); }
  ASCSIM_API void Wait(uint32_t waitIndex) { ascsim::abi::group_wait(barrier_, waitIndex); }
  // The manual gives no formula. Ours is one 512-byte message for each core of the larger group.
  uint64_t GetWorkspaceLen() const {
    return uint64_t{512} *
           (barrier_.arriving > barrier_.waiting ? barrier_.arriving : barrier_.waiting);
  }

 private:
  ascsim::abi::GroupBarrier barrier_;
};

// These let neighbouring kernels of a SuperKernel overlap. Kernels on a stream never overlap here,
// which is also what a card does outside a SuperKernel.
template <pipe_t vectorPipe = PIPE_MTE3, pipe_t cubePipe = PIPE_FIX, bool force = false>
ASCSIM_API void SetNextTaskStart() {}
template <bool force = false>
ASCSIM_API void WaitPreTaskEnd() {}

}  // namespace AscendC
