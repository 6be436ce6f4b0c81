// The hardware's flags and barriers between cores.
#include <fmt/core.h>

#include "api/call.h"
#include "ascsim/abi/sync.h"
#include "machine/block.h"
#include "machine/channels.h"

namespace ascsim {
namespace {

constexpr uint32_t kCrossCoreIds = 16;
constexpr size_t kCounterLimit = 15;
constexpr uint32_t kOneToOneMode = 4;

constexpr char kAllOfAKind[] = "mode 0";
constexpr char kBothVectorCores[] = "mode 1";
constexpr char kCubeToVectors[] = "mode 2, from the cube core";
constexpr char kVectorsToCube[] = "mode 2, to the cube core";
constexpr char kCubeToOneVector[] = "mode 4, from the cube core";
constexpr char kOneVectorToCube[] = "mode 4, to the cube core";
constexpr char kSyncAllCores[] = "SyncAll";

bool is_cube(const Core& core) { return core.identity().kind == CoreKind::kCube; }

uint32_t number_of(const Core& core) {
  return core.identity().block * kCoresPerBlock + core.seat();
}

uint32_t cores_of_this_kind(const Core& core) {
  return core.identity().block_count * core.identity().sub_block_count;
}

// The channel that a flag uses: the one that `core` sends on, or the one that it receives on.
Channel flag_channel(const Core& core, uint32_t mode, uint32_t id, bool sending) {
  const int64_t block = core.identity().block;
  const uint32_t vectors = seats_of(core.kernel().kind).vector_cores();
  const bool from_cube = is_cube(core) == sending;
  if (mode == kOneToOneMode) {
    // The cube core numbers the second vector core's flags from 16.
    const uint64_t key = is_cube(core)
                             ? id % (2 * kCrossCoreIds)
                             : id % kCrossCoreIds + core.identity().sub_block * kCrossCoreIds;
    return {block, from_cube ? kCubeToOneVector : kOneVectorToCube, key, 1, 1, from_cube};
  }
  id %= kCrossCoreIds;
  if (mode == 1) return {block, kBothVectorCores, id, vectors, vectors};
  if (mode == 2)
    return from_cube ? Channel{block, kCubeToVectors, id, 1, vectors, true}
                     : Channel{block, kVectorsToCube, id, vectors, 1};
  const uint32_t peers = cores_of_this_kind(core);
  return {Channel::kWholeLaunch, kAllOfAKind, id + (is_cube(core) ? kCrossCoreIds : 0), peers,
          peers};
}

void check_flag(const Call& call, uint32_t mode, Pipe pipe, uint32_t id) {
  const bool has_one_to_one = architecture(call.arch()).cross_core_wait_names_its_pipe;
  if (mode > 2 && (mode != kOneToOneMode || !has_one_to_one)) {
    call.reject(Kind::kBadParameter, fmt::format("was given modeId = {}; {} has modes 0, 1{}", mode,
                                                 architecture(call.arch()).name,
                                                 has_one_to_one ? ", 2 and 4" : " and 2"));
  }
  if (pipe == Pipe::kAll) call.reject(Kind::kBadParameter, "needs one pipe, not PIPE_ALL");
  const uint32_t ids =
      mode == kOneToOneMode && is_cube(call.core()) ? 2 * kCrossCoreIds : kCrossCoreIds;
  if (id >= ids) {
    call.report(Kind::kBadParameter, Severity::kWarning, [&] {
      return fmt::format("was given flagId = {}; the range is 0 to {}, so this is flag {}", id,
                         ids - 1, id % ids);
    });
  }
}

}  // namespace

void abi::cross_core_set_flag(uint32_t mode, Pipe pipe, uint32_t id) {
  const Call call(op::kCrossCoreSetFlag, ASCSIM_CALL_SITE);
  Core& core = call.core();
  check_flag(call, mode, pipe, id);
  if (pipe == Pipe::kS && mode != kOneToOneMode) {
    call.report(Kind::kBadParameter, Severity::kWarning, [] {
      return "does not take PIPE_S in this mode; name the pipe whose work it announces";
    });
  }
  if (mode == 1 && is_cube(core)) return;
  const auto check_counter = [&core, id, site = call.site()](size_t waiting) {
    if (waiting != kCounterLimit + 1 || !core.checking()) return;
    core.report({.kind = Kind::kUnpairedFlag,
                 .severity = Severity::kWarning,
                 .site = site,
                 .message = fmt::format("nothing stops this core from setting cross-core flag {} "
                                        "{} times before a wait, and its counter holds {}",
                                        id, kCounterLimit + 1, kCounterLimit),
                 .notes = {{nullptr,
                            "unless the waiting core is always the faster, make it reply with a "
                            "flag of its own"}}});
  };
  const Channel channel = flag_channel(core, mode, id, true);
  send_signal(core, pipe, channel, number_of(core), call.site(),
              mode == 0 ? std::function<void(size_t)>() : check_counter);
}

void abi::cross_core_wait_flag(uint32_t mode, Pipe pipe, uint32_t id) {
  const Call call(op::kCrossCoreWaitFlag, ASCSIM_CALL_SITE);
  Core& core = call.core();
  if (!architecture(call.arch()).cross_core_wait_names_its_pipe) {
    mode = 0;
    pipe = Pipe::kS;
  }
  check_flag(call, mode, pipe, id);
  // Modes 0, 1 and 2 feed one counter.
  std::vector<Channel> channels{flag_channel(core, mode == kOneToOneMode ? mode : 2, id, false)};
  if (mode != kOneToOneMode) {
    if (!is_cube(core)) channels.push_back(flag_channel(core, 1, id, false));
    channels.push_back(flag_channel(core, 0, id, false));
  }
  await_signal(core, pipe, std::move(channels), number_of(core), call.site(),
               [id] { return fmt::format("CrossCoreWaitFlag({})", id); });
}

void abi::sync_all(bool vector_only, Pipe signalling, Pipe waiting) {
  const bool all_pipes = signalling == Pipe::kAll && waiting == Pipe::kAll;
  const Call call(all_pipes ? op::kSyncAll : op::kSyncAllByPipes, ASCSIM_CALL_SITE);
  Core& core = call.core();
  const Seats seats = seats_of(core.kernel().kind);
  if (vector_only && is_cube(core) && core.is_mixed_kernel()) return;
  if (!vector_only && !core.is_mixed_kernel()) {
    call.reject(
        Kind::kDeadlock,
        "with isAIVOnly = false waits for both kinds of core, and this kernel starts only one");
  }
  const uint32_t cores =
      vector_only ? cores_of_this_kind(core) : core.identity().block_count * seats.count();
  const Channel channel{Channel::kWholeLaunch, kSyncAllCores, vector_only, cores, cores};
  if (signalling == Pipe::kAll) core.barrier(Pipe::kAll, call.site());
  send_signal(core, signalling == Pipe::kAll ? Pipe::kS : signalling, channel, number_of(core),
              call.site());
  await_signal(core, waiting == Pipe::kAll ? Pipe::kS : waiting, {channel}, number_of(core),
               call.site(), [] { return "SyncAll"; });
}

}  // namespace ascsim
