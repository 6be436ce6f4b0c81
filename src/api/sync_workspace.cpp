// Sync between cores that a card does by polling a workspace in GM. Here the workspace only names
// the channel, so a hang is found at once. The manual does not say which pipes these calls drain;
// the vendor's samples need all of them.
#include <fmt/core.h>

#include "api/call.h"
#include "ascsim/abi/sync.h"
#include "machine/channels.h"

namespace ascsim {
namespace {

constexpr char kSoftBarrier[] = "software SyncAll";
constexpr char kBlockEvent[] = "IBSet";
constexpr char kBlockOrder[] = "NotifyNextBlock";
constexpr char kGroupArrival[] = "GroupBarrier";

struct BlockOrderState {
  bool initialised = false;
};

uint32_t vector_core_count(const Core& core) {
  return core.identity().block_count * core.identity().sub_block_count;
}

// The channel for slot number `slot` of a workspace that has one 32-byte block for each.
Channel slot_channel(const char* kind, const void* workspace, uint64_t slot, uint32_t senders,
                     uint32_t receivers) {
  return {Channel::kWholeLaunch, kind, reinterpret_cast<uintptr_t>(workspace) + slot * kBlockBytes,
          senders, receivers};
}

// Drains the pipes, checks both workspaces, and leaves arbitrary bytes in the one in UB.
void use_workspaces(Call& call, const TensorRef& workspace, uint64_t slots,
                    const TensorRef& scratch, uint64_t scratch_slots) {
  Core& core = call.core();
  core.barrier(Pipe::kAll, call.site());
  core.inspect(workspace, slots * kBlockBytes, call.instruction.api, call.site());
  call.add("ubWorkspace", scratch, Memory::kUb, DType::kInt32, Access::kWrite)
      .run(scratch_slots * kBlockBytes)
      .as(Role::kScratch);
  call.issue();
  core.barrier(Pipe::kAll, call.site());
}

void require_zeroed_slot(const Call& call, const TensorRef& workspace, uint64_t slot) {
  int32_t value = 0;
  std::memcpy(&value, workspace.address + slot * kBlockBytes, sizeof value);
  if (value == 0) return;
  call.report(Kind::kBadParameter, Severity::kError, [&] {
    return fmt::format("needs gmWorkspace to start as zeros, but it holds {} at byte {}", value,
                       slot * kBlockBytes);
  });
}

uint64_t event_slot(const Call& call, int32_t block, int32_t event) {
  const uint32_t cores = vector_core_count(call.core());
  call.require({"blockIdx", "", {0, cores - 1}}, block);
  call.require({"eventID", "", {0, INT32_MAX}}, event);
  return uint64_t{cores} * event + block;
}

Channel group_channel(const Call& call, const abi::GroupBarrier& barrier) {
  constexpr uintptr_t kAlignmentBytes = 512;
  if (const uintptr_t past = reinterpret_cast<uintptr_t>(barrier.workspace) % kAlignmentBytes;
      past != 0) {
    call.reject(Kind::kMisaligned,
                fmt::format("needs groupWorkspace on a multiple of {} bytes, but it is {} past one",
                            kAlignmentBytes, past));
  }
  return slot_channel(kGroupArrival, barrier.workspace, 0, barrier.arriving, barrier.waiting);
}

}  // namespace

void abi::soft_sync_all(const TensorRef& workspace, const TensorRef& scratch, int32_t cores) {
  Call call(op::kSoftSyncAll, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  Core& core = call.core();
  call.require({"usedCores", "cores", {0, vector_core_count(core)}}, cores);
  const uint32_t count = cores == 0 ? vector_core_count(core) : cores;
  const uint32_t index = core.identity().index;
  use_workspaces(call, workspace, count, scratch, count);
  if (index >= count) return;
  require_zeroed_slot(call, workspace, index);
  const Channel channel = slot_channel(kSoftBarrier, workspace.address, 0, count, count);
  send_signal(core, Pipe::kS, channel, index, call.site());
  await_signal(core, Pipe::kS, {channel}, index, call.site(), [] { return "SyncAll"; });
}

void abi::ib_set(const TensorRef& workspace, const TensorRef& scratch, int32_t block,
                 int32_t event) {
  Call call(op::kIbSet, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const uint64_t slot = event_slot(call, block, event);
  use_workspaces(call, workspace, slot + 1, scratch, 1);
  require_zeroed_slot(call, workspace, slot);
  send_signal(call.core(), Pipe::kS, slot_channel(kBlockEvent, workspace.address, slot, 1, 1), 0,
              call.site());
}

void abi::ib_wait(const TensorRef& workspace, const TensorRef& scratch, int32_t block,
                  int32_t event) {
  Call call(op::kIbWait, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const uint64_t slot = event_slot(call, block, event);
  use_workspaces(call, workspace, slot + 1, scratch, 1);
  await_signal(call.core(), Pipe::kS, {slot_channel(kBlockEvent, workspace.address, slot, 1, 1)}, 0,
               call.site(),
               [=] { return fmt::format("IBWait for event {} of block {}", event, block); });
}

void abi::init_block_order(const TensorRef& workspace, const TensorRef& scratch) {
  Call call(op::kInitBlockOrder, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  const uint32_t cores = vector_core_count(call.core());
  use_workspaces(call, workspace, cores, scratch, cores + 1);
  call.core().state<BlockOrderState>().initialised = true;
}

namespace {

void use_block_order_workspaces(Call& call, const TensorRef& workspace, const TensorRef& scratch) {
  if (!call.core().state<BlockOrderState>().initialised) {
    call.report(Kind::kBadParameter, Severity::kError,
                [] { return "needs InitDetermineComputeWorkspace to be called first"; });
  }
  const uint32_t cores = vector_core_count(call.core());
  use_workspaces(call, workspace, cores, scratch, cores + 1);
}

}  // namespace

void abi::wait_previous_block(const TensorRef& workspace, const TensorRef& scratch) {
  Call call(op::kWaitPreBlock, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  use_block_order_workspaces(call, workspace, scratch);
  const int64_t index = call.core().identity().index;
  if (index == 0) return;
  await_signal(call.core(), Pipe::kS,
               {slot_channel(kBlockOrder, workspace.address, index - 1, 1, 1)}, 0, call.site(),
               [] { return "WaitPreBlock"; });
}

void abi::notify_next_block(const TensorRef& workspace, const TensorRef& scratch) {
  Call call(op::kNotifyNextBlock, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  use_block_order_workspaces(call, workspace, scratch);
  const int64_t index = call.core().identity().index;
  send_signal(call.core(), Pipe::kS, slot_channel(kBlockOrder, workspace.address, index, 1, 1), 0,
              call.site());
}

void abi::group_arrive(const GroupBarrier& barrier, uint32_t index) {
  const Call call(op::kGroupArrive, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.require({"arriveIndex", "", {0, int64_t{barrier.arriving} - 1}}, index);
  call.core().barrier(Pipe::kAll, call.site());
  send_signal(call.core(), Pipe::kS, group_channel(call, barrier), index, call.site());
}

void abi::group_wait(const GroupBarrier& barrier, uint32_t index) {
  const Call call(op::kGroupWait, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.require({"waitIndex", "", {0, int64_t{barrier.waiting} - 1}}, index);
  await_signal(call.core(), Pipe::kS, {group_channel(call, barrier)}, index, call.site(),
               [] { return "GroupBarrier::Wait"; });
}

}  // namespace ascsim
