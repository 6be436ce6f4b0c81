#include "runtime/runtime.h"

#include <pthread.h>

#include <atomic>
#include <charconv>

#include "ascsim/abi/launch.h"
#include "check/report.h"
#include "machine/core.h"
#include "machine/options.h"

namespace ascsim::runtime {
namespace {

std::atomic<Arch> declared_arch = Arch::k2201;

void finish_pending_work() {
  if (running_core != nullptr) return;  // a kernel has called exit, and cannot wait for itself
  Scheduler& scheduler = process_runtime().scheduler;
  Lock lock(scheduler.mutex());
  scheduler.finish(lock);
}

Runtime* start_runtime() {
  const RunOptions& options = process_options();
  const char* append = std::getenv("ASCSIM_REPORT_APPEND");
  start_reporting({.path = options.report_path,
                   .append = append != nullptr && std::string_view(append) == "on",
                   .suppressions = options.suppressions,
                   .before_exit = finish_pending_work});
  auto* runtime = new Runtime;  // never destroyed: workers and the program's destructors use it
  for (const int32_t id : visible_devices(std::getenv("ASCEND_RT_VISIBLE_DEVICES"))) {
    runtime->devices.push_back({.logical_id = id});
  }
  // Once here, before the program's statics are destroyed, and once more at the very end.
  std::atexit(finish_pending_work);
  pthread_atfork([] { process_runtime().scheduler.mutex().lock(); },
                 [] { process_runtime().scheduler.mutex().unlock(); },
                 [] {
                   process_runtime().scheduler.restart_after_fork();
                   process_runtime().scheduler.mutex().unlock();
                 });
  return runtime;
}

}  // namespace

void* new_handle() {
  static std::atomic<uintptr_t> next = 0xac1'0000'0000;
  return reinterpret_cast<void*>(next += 64);
}

Runtime& process_runtime() {
  static Runtime& runtime = *start_runtime();
  return runtime;
}

// On the heap, as dlopen has room for only a few hundred bytes of this library's thread-locals.
// Unlike a thread_local with a destructor, it is still there for the program's exit handlers.
ThreadState& thread_state() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void* state) { delete static_cast<ThreadState*>(state); });
    return created;
  }();
  auto* state = static_cast<ThreadState*>(pthread_getspecific(key));
  if (state == nullptr) {
    state = new ThreadState;
    pthread_setspecific(key, state);
  }
  return *state;
}

const Chip& current_chip() {
  const Chip* chosen = process_options().chip;
  return chosen != nullptr ? *chosen : default_chip(declared_arch);
}

// The list ends at the first thing that is not a larger device id and a comma.
std::vector<int32_t> visible_devices(const char* setting) {
  std::vector<int32_t> ids;
  if (setting == nullptr) {
    for (int32_t id = 0; id < kDeviceCount; ++id) ids.push_back(id);
    return ids;
  }
  const char* const end = setting + std::strlen(setting);
  for (const char* next = setting; next < end;) {
    int32_t id = -1;
    next = std::from_chars(next, end, id).ptr;
    if (id < 0 || id >= kDeviceCount || (!ids.empty() && id <= ids.back())) break;
    ids.push_back(id);
    if (*next++ != ',') break;
  }
  return ids;
}

}  // namespace ascsim::runtime

void ascsim::abi::declare_arch(Arch arch) { runtime::declared_arch = arch; }
