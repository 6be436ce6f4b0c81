#include "ascsim/abi/sync.h"

#include "isa/api_table.h"

namespace ascsim {
namespace {

constexpr ApiRow sync_row(const char* name, ProductSet products, Op op = {},
                          RunsOn runs_on = RunsOn::kBoth, const char* variant = "") {
  return {.name = name,
          .variant = variant,
          .op = op,
          .pipe = Pipe::kS,
          .runs_on = runs_on,
          .overlap = Overlap::kAny,
          .support = {{{products}}}};
}

constexpr ProductSet kWithSoftSync = kOnBothArchs | kOn310P | kOn910;
constexpr ProductSet kWithGroupBarrier{Product::k950, Product::kA2};

constexpr ApiRow kSyncApis[] = {
    sync_row("SetFlag", kWithSoftSync),
    sync_row("WaitFlag", kWithSoftSync),
    sync_row("TQueSync::SetFlag", kOnEveryAiCore),
    sync_row("TQueSync::WaitFlag", kOnEveryAiCore),
    sync_row("PipeBarrier", kOnEveryAiCore),
    sync_row("DataSyncBarrier", kOnBothArchs | kOn310B),
    sync_row("Mutex::Lock", kOn3510, op::kLock),
    sync_row("Mutex::Unlock", kOn3510, op::kUnlock),
    sync_row("AllocMutexID", kOn3510, op::kAllocMutex),
    sync_row("ReleaseMutexID", kOn3510, op::kReleaseMutex),
    sync_row("CrossCoreSetFlag", kOnBothArchs, op::kCrossCoreSetFlag),
    sync_row("CrossCoreWaitFlag", kOnBothArchs, op::kCrossCoreWaitFlag),
    sync_row("SyncAll", kOnBothArchs, op::kSyncAll, RunsOn::kBoth, "hardware"),
    sync_row("SyncAll", kOn3510, op::kSyncAllByPipes, RunsOn::kBoth, "with chosen pipes"),
    sync_row("SyncAll", kWithSoftSync, op::kSoftSyncAll, RunsOn::kVector, "software"),
    sync_row("IBSet", kWithSoftSync, op::kIbSet, RunsOn::kVector),
    sync_row("IBWait", kWithSoftSync, op::kIbWait, RunsOn::kVector),
    sync_row("InitDetermineComputeWorkspace", kOnBothArchs | kOn310P, op::kInitBlockOrder,
             RunsOn::kVector),
    sync_row("WaitPreBlock", kOnBothArchs | kOn310P, op::kWaitPreBlock, RunsOn::kVector),
    sync_row("NotifyNextBlock", kOnBothArchs | kOn310P, op::kNotifyNextBlock, RunsOn::kVector),
    sync_row("GroupBarrier::Arrive", kWithGroupBarrier, op::kGroupArrive, RunsOn::kVector),
    sync_row("GroupBarrier::Wait", kWithGroupBarrier, op::kGroupWait, RunsOn::kVector),
    sync_row("GroupBarrier::GetWorkspaceLen", kWithGroupBarrier),
    sync_row("SetNextTaskStart", kOnEveryAiCore | kOn310PVector),
    sync_row("WaitPreTaskEnd", kOnEveryAiCore | kOn310PVector),
};

constexpr ApiRow kCacheApis[] = {
    sync_row("DataCacheCleanAndInvalid", kOnBothArchs | kOn310B | kOn310P),
    sync_row("DataCachePreload", kOnBothArchs | kOn310B | kOn310P),
    sync_row("ICachePreLoad", kOnBothArchs | kOn310P),
    sync_row("GetICachePreloadStatus", kOnBothArchs),
};

const ApiGroup kSyncGroup("Synchronisation", kSyncApis);
const ApiGroup kCacheGroup("Caches", kCacheApis);

}  // namespace
}  // namespace ascsim
