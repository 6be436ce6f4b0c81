// The state of the ACL runtime in this process.
#pragma once

#include <array>

#include "acl/acl_mdl.h"
#include "isa/chip.h"
#include "runtime/scheduler.h"

namespace ascsim::runtime {

// Our choice: the machine has eight devices of 64 GiB, like an Atlas 800 server.
inline constexpr int32_t kDeviceCount = 8;
inline constexpr uint64_t kDeviceMemoryBytes = uint64_t{64} << 30;
inline constexpr uint32_t kLeastPriority = 7;

// Manual: the pages on architecture versions 2201 and 3510.
constexpr uint64_t l2_cache_bytes(Arch arch) { return (arch == Arch::k2201 ? 192U : 128U) << 20; }

// A handle is a number that is never given out twice, so a stale one is always recognised.
void* new_handle();

template <typename T>
using Handles = std::map<const void*, std::shared_ptr<T>>;

struct Device {
  int32_t logical_id = 0;
  std::shared_ptr<Context> primary = {};
  uint64_t references = 0;
  uint64_t bytes_in_use = 0;
  std::array<std::optional<uint32_t>, 2> core_limits = {};  // by aclrtDevResLimitType
};

struct Event {
  uint32_t id = 0;
  std::shared_ptr<Marker> marker;  // the last recording
  std::weak_ptr<Model> captured_in;
  std::vector<std::weak_ptr<Marker>> waits;
};

struct Notify {
  uint32_t id = 0;
  // Our choice: a count, so that a record is not lost when the waiting stream is slow on a CPU.
  uint64_t unconsumed = 0;
  StreamClock clock;
};

// Captured tasks, one lane for each stream that took part.
struct Model {
  struct Step {
    size_t lane;
    Task task;
  };

  uint32_t id = 0;
  aclmdlRI handle = nullptr;
  std::string name;
  std::vector<Step> steps;
  std::vector<std::shared_ptr<Stream>> captured_streams;  // the first began the capture
  std::vector<std::shared_ptr<Stream>> side_lanes;        // replay all lanes but the first
  std::shared_ptr<Marker> last_replay;
  aclmdlRICaptureMode mode = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;
  uint32_t thread = 0;
  bool capturing = true;
  bool invalidated = false;
};

struct PostedCallback {
  aclrtCallback function;
  void* argument;
  std::shared_ptr<uint64_t> unfinished;
};

struct Runtime {
  Scheduler scheduler;
  uint64_t init_count = 0;
  bool finalized = false;
  std::optional<int32_t> default_device;  // from aclInit's configuration
  std::vector<Device> devices;            // the visible ones
  std::shared_ptr<Context> fallback_context;

  Handles<Context> contexts;
  Handles<Stream> streams;
  Handles<Event> events;
  Handles<Notify> notifies;
  Handles<Model> models;
  uint32_t next_id = 0;

  std::map<const void*, int32_t> device_of_allocation;
  std::map<const std::byte*, uint64_t> registered_bytes;
  std::map<uint64_t, std::deque<PostedCallback>> mailboxes;  // by subscribed thread
  std::map<int, int64_t> options;
  aclrtExceptionInfoCallback exception_callback = nullptr;
};

// Trivially destructible, since programs call ACL from the destructors of their statics.
struct ThreadState {
  uint32_t number = 0;  // 0 until its first call
  aclrtContext context = nullptr;
  aclError last_error = ACL_SUCCESS;
  aclmdlRICaptureMode capture_mode = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;
  char recent_message[1024] = "";
  char returned_message[1024] = "";
};

Runtime& process_runtime();
ThreadState& thread_state();

// ASCSIM_SOC, or else the default chip of the architecture that the program was built for.
const Chip& current_chip();

// The logical ids that a value of ASCEND_RT_VISIBLE_DEVICES leaves; all of them for null.
std::vector<int32_t> visible_devices(const char* setting);

}  // namespace ascsim::runtime
