// Streams and the tasks that they hold. The runtime's lock guards all of it.
#pragma once

#include <chrono>
#include <map>
#include <memory>

#include "acl/acl_rt.h"
#include "runtime/races.h"

namespace ascsim::runtime {

using Instant = std::chrono::steady_clock::time_point;

struct Failure {
  aclError code = ACL_SUCCESS;
  std::string message = {};
};

struct TaskResult {
  Failure failure;
  std::string output;
  std::vector<Finding> findings;
  std::vector<GlobalFootprint> touched;
};

struct Model;
struct Stream;

// A point in a stream. Each recording of an event makes a new one.
struct Marker {
  bool reached = false;
  Stamp stamp;
  StreamClock clock;
  Instant time;
  std::weak_ptr<Stream> stream;
  bool captured = false;  // it stands in a model, and each replay reaches a copy
};

struct Task {
  const char* api;
  Site site;
  std::string kernel = {};

  // The steps of a task, in order. Only `run` is called without the lock.
  std::shared_ptr<Marker> waits_for = {};
  std::function<bool()> may_start = {};
  std::function<void(StreamClock&)> on_start = {};
  std::function<TaskResult()> run = {};
  std::shared_ptr<Marker> reaches = {};

  bool calls_host = false;             // it runs the program's own code, or wakes a thread to
  std::chrono::seconds wait_limit{0};  // for `waits_for` and `may_start`; 0 is for ever

  // Set on submission.
  uint64_t order = 0;
  StreamClock host_clock = {};
  std::shared_ptr<Stream> fails_on = {};  // the stream whose synchronise returns its failure
  std::optional<Instant> blocked_since = {};
};

struct Context {
  int32_t device = 0;
  bool is_primary = false;  // made by aclrtSetDevice
  aclrtContext handle = nullptr;
  std::weak_ptr<Stream> default_stream;
  bool stop_on_failure = false;
  Failure stopped_by;
  std::map<int, int64_t> options;
};

struct Stream {
  uint32_t timeline = 0;
  uint32_t id = 0;  // the number in messages; never reused
  aclrtStream handle = nullptr;
  std::shared_ptr<Context> context;
  uint32_t priority = 0;
  uint32_t flags = 0;
  uint32_t user_tag = 0;

  std::deque<Task> tasks;  // the first stays here while it runs
  bool running = false;
  uint64_t submitted = 0;  // the order of the last task
  StreamClock clock;       // what its finished tasks come after
  Failure failure;         // the first since the last synchronise

  std::shared_ptr<Model> capture;  // while set, tasks go there instead
  std::optional<uint64_t> callback_thread;

  bool has_finished(uint64_t order) const { return tasks.empty() || tasks.front().order > order; }
};

}  // namespace ascsim::runtime
