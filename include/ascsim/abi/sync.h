// Ordering within a core and between cores, and the scalar data cache.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim {

namespace op {
inline constexpr Op kCrossCoreSetFlag{8};
inline constexpr Op kCrossCoreWaitFlag{9};
inline constexpr Op kSyncAll{10};
inline constexpr Op kSyncAllByPipes{11};
inline constexpr Op kSoftSyncAll{12};
inline constexpr Op kIbSet{13};
inline constexpr Op kIbWait{14};
inline constexpr Op kInitBlockOrder{15};
inline constexpr Op kWaitPreBlock{16};
inline constexpr Op kNotifyNextBlock{17};
inline constexpr Op kGroupArrive{18};
inline constexpr Op kGroupWait{19};
inline constexpr Op kLock{20};
inline constexpr Op kUnlock{21};
inline constexpr Op kAllocMutex{22};
inline constexpr Op kReleaseMutex{23};
}  // namespace op

namespace abi {

ASCSIM_EXPORT void set_flag(Pipe from, Pipe to, int32_t id);
ASCSIM_EXPORT void wait_flag(Pipe from, Pipe to, int32_t id);
ASCSIM_EXPORT void pipe_barrier(Pipe pipe);
ASCSIM_EXPORT void data_sync_barrier();
// Of the line that holds `address`, or of the whole cache if that is null.
ASCSIM_EXPORT void clean_data_cache(const void* address);

ASCSIM_EXPORT void lock_mutex(Pipe pipe, uint32_t id);
ASCSIM_EXPORT void unlock_mutex(Pipe pipe, uint32_t id);
ASCSIM_EXPORT uint8_t alloc_mutex();
ASCSIM_EXPORT void release_mutex(uint32_t id);

ASCSIM_EXPORT void cross_core_set_flag(uint32_t mode, Pipe pipe, uint32_t id);
ASCSIM_EXPORT void cross_core_wait_flag(uint32_t mode, Pipe pipe, uint32_t id);
ASCSIM_EXPORT void sync_all(bool vector_only, Pipe signalling, Pipe waiting);

// These poll a workspace in GM on a card.
ASCSIM_EXPORT void soft_sync_all(const TensorRef& workspace, const TensorRef& scratch,
                                 int32_t cores);
ASCSIM_EXPORT void ib_set(const TensorRef& workspace, const TensorRef& scratch, int32_t block,
                          int32_t event);
ASCSIM_EXPORT void ib_wait(const TensorRef& workspace, const TensorRef& scratch, int32_t block,
                           int32_t event);
ASCSIM_EXPORT void init_block_order(const TensorRef& workspace, const TensorRef& scratch);
ASCSIM_EXPORT void wait_previous_block(const TensorRef& workspace, const TensorRef& scratch);
ASCSIM_EXPORT void notify_next_block(const TensorRef& workspace, const TensorRef& scratch);

struct GroupBarrier {
  void* workspace;
  uint32_t arriving;
  uint32_t waiting;
};
ASCSIM_EXPORT void group_arrive(const GroupBarrier& barrier, uint32_t index);
ASCSIM_EXPORT void group_wait(const GroupBarrier& barrier, uint32_t index);

}  // namespace abi
}  // namespace ascsim
