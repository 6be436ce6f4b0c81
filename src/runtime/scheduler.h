// Runs the tasks of all streams.
//
// A host thread that waits for a stream runs its tasks itself, so a launch followed by a
// synchronise costs no switch of thread. Workers take whatever has been left for a millisecond.
// What a task prints or finds is held until the host has synchronised with it, which makes its
// place among the program's own output the same on every run.
#pragma once

#include <condition_variable>
#include <mutex>
#include <utility>

#include "runtime/stream.h"

namespace ascsim::runtime {

using Lock = std::unique_lock<std::mutex>;

struct FailedTask {
  uint32_t task_id;
  uint32_t stream_id;
  uint32_t device_id;
  aclError code;
};

// Every call needs the lock. Those that take it as an argument may let it go for a while.
class Scheduler {
 public:
  enum class Wait : uint8_t { kDone, kTimedOut, kStuck };

  std::mutex& mutex() { return mutex_; }
  const std::vector<std::shared_ptr<Stream>>& streams() const { return streams_; }
  const StreamClock& host_clock() const { return host_clock_; }

  std::shared_ptr<Stream> add_stream(std::shared_ptr<Context> context);
  // Drops the tasks that have not started.
  void remove_stream(Lock& lock, const std::shared_ptr<Stream>& stream);
  void submit(Lock& lock, const std::shared_ptr<Stream>& stream, Task task);

  // Waits for the tasks up to `order`. This alone orders nothing: `acquire` does.
  Wait wait(Lock& lock, Stream& stream, uint64_t order, std::optional<Instant> deadline);
  // Finishes the work that needs nothing more from the host. It orders nothing.
  void settle(Lock& lock);
  // The host now comes after `clock`.
  void acquire(const StreamClock& clock);
  // Hands over what has finished, synchronised or not. For the end of the process.
  void finish(Lock& lock);

  // Has the host yet to synchronise with some task?
  bool has_unordered_work() const;
  void add_host_activity(Activity activity);
  void publish_races_with_host();
  std::optional<Finding> check_free(Activity free) {
    return detector_.check_free(std::move(free), host_clock_);
  }

  std::vector<FailedTask> take_failed_tasks() { return std::exchange(failed_tasks_, {}); }
  // Something that a task may be waiting for has changed.
  void wake() { progress_.notify_all(); }
  std::condition_variable& progress() { return progress_; }
  void count_host_thread() { ++host_threads_; }
  void restart_after_fork();

  // True inside a kernel or a callback that this thread is running.
  static bool inside_task();

 private:
  struct Outcome {
    Stamp stamp;
    Stamp other;  // the earlier side of a race
    TaskResult result;
    std::shared_ptr<Stream> fails_on = {};
  };

  bool is_ready(Stream& stream);
  void run_first_task(Lock& lock, Stream& stream);
  void complete(Stream& stream, TaskResult result);
  void hold_races(std::vector<Race> races);
  void deliver(const std::function<bool(const Outcome&)>& is_due);
  bool is_stalled();
  void call_worker(bool at_once);
  void work();

  std::mutex mutex_;
  std::condition_variable progress_;
  std::condition_variable work_arrived_;
  std::vector<std::shared_ptr<Stream>> streams_;
  uint64_t order_ = 0;
  uint32_t next_stream_id_ = 0;
  StreamClock host_clock_;
  RaceDetector detector_;
  std::multimap<std::pair<uint64_t, uint64_t>, Outcome> outcomes_;  // by their two orders
  std::vector<FailedTask> failed_tasks_;

  uint64_t released_order_ = 0;  // workers take the tasks up to this one
  uint32_t idle_workers_ = 0;
  uint32_t ticking_workers_ = 0;
  uint32_t host_threads_ = 0;
};

}  // namespace ascsim::runtime
