#include "runtime/scheduler.h"

#include <fmt/core.h>

#include <iostream>
#include <thread>

#include "check/report.h"

namespace ascsim::runtime {
namespace {

using std::chrono::steady_clock;

constexpr std::chrono::milliseconds kTick{1};
constexpr uint32_t kQuietTicksBeforeSleep = 50;
constexpr size_t kQueueDepth = 4096;
// Our choice: how long a program's only ACL thread may wait for work that cannot start, since a
// thread that we have not met yet might still release it.
constexpr std::chrono::seconds kStallLimit{3};

thread_local bool running_task = false;

bool is_blocked(const Task& task) {
  return (task.waits_for && !task.waits_for->reached) || (task.may_start && !task.may_start());
}

TaskResult run_guarded(const Task& task) {
  try {
    return task.run();
  } catch (const std::bad_alloc&) {
    return {.failure = {ACL_ERROR_RT_MEMORY_ALLOCATION, "the host is out of memory"}};
  }
}

}  // namespace

bool Scheduler::inside_task() { return running_task; }

std::shared_ptr<Stream> Scheduler::add_stream(std::shared_ptr<Context> context) {
  auto stream = std::make_shared<Stream>();
  stream->context = std::move(context);
  stream->id = next_stream_id_++;
  // Streams are kept in the order of their timelines, and the first gap is filled.
  auto place = streams_.begin();
  for (stream->timeline = 1; place != streams_.end() && (*place)->timeline == stream->timeline;
       ++place)
    ++stream->timeline;
  streams_.insert(place, stream);
  return stream;
}

void Scheduler::remove_stream(Lock& lock, const std::shared_ptr<Stream>& stream) {
  progress_.wait(lock, [&] { return !stream->running; });
  while (!stream->tasks.empty()) complete(*stream, {});
  acquire(stream->clock);
  std::erase(streams_, stream);
}

void Scheduler::submit(Lock& lock, const std::shared_ptr<Stream>& stream, Task task) {
  task.order = stream->submitted = ++order_;
  task.host_clock = host_clock_;
  if (task.reaches) {
    task.reaches->stamp = {stream->timeline, task.order};
    task.reaches->stream = stream;
  }
  stream->tasks.push_back(std::move(task));
  call_worker(false);
  while (stream->tasks.size() > kQueueDepth && !running_task && !stream->tasks.front().calls_host) {
    if (stream->running) {
      progress_.wait(lock);
    } else if (is_ready(*stream)) {
      run_first_task(lock, *stream);
    } else {
      break;
    }
  }
}

bool Scheduler::is_ready(Stream& stream) {
  if (stream.running || stream.tasks.empty()) return false;
  Task& task = stream.tasks.front();
  if (stream.context->stopped_by.code != ACL_SUCCESS || !is_blocked(task)) return true;
  if (task.wait_limit.count() == 0) return false;
  if (!task.blocked_since) task.blocked_since = steady_clock::now();
  return steady_clock::now() - *task.blocked_since >= task.wait_limit;
}

void Scheduler::run_first_task(Lock& lock, Stream& stream) {
  const Task& task = stream.tasks.front();
  if (stream.context->stopped_by.code != ACL_SUCCESS) return complete(stream, {});
  if (is_blocked(task)) {
    return complete(
        stream,
        {.failure = {ACL_ERROR_RT_WAIT_TIMEOUT,
                     fmt::format("{} timed out after {} s", task.api, task.wait_limit.count())}});
  }
  stream.clock.join(task.host_clock);
  if (task.waits_for) stream.clock.join(task.waits_for->clock);
  // A callback may tell other host threads, in ways that we cannot see, that the stream got here.
  if (task.calls_host) acquire(stream.clock);
  if (task.on_start) task.on_start(stream.clock);
  if (!task.run) return complete(stream, {});

  stream.running = running_task = true;
  lock.unlock();
  TaskResult result = run_guarded(task);
  lock.lock();
  stream.running = running_task = false;
  complete(stream, std::move(result));
}

void Scheduler::complete(Stream& stream, TaskResult result) {
  Task task = std::move(stream.tasks.front());
  stream.tasks.pop_front();
  const Stamp stamp{stream.timeline, task.order};
  stream.clock.advance(stamp);
  if (task.reaches) {
    task.reaches->reached = true;
    task.reaches->clock = stream.clock;
    task.reaches->time = steady_clock::now();
  }
  hold_races(detector_.add({.stamp = stamp,
                            .stream_id = (task.fails_on ? *task.fails_on : stream).id,
                            .site = task.site,
                            .kernel = std::move(task.kernel),
                            .touched = std::exchange(result.touched, {})},
                           stream.clock));

  const bool failed = result.failure.code != ACL_SUCCESS;
  if (failed && stream.context->stop_on_failure) stream.context->stopped_by = result.failure;
  if (failed && !task.fails_on)
    task.fails_on = *std::ranges::find(streams_, &stream, &std::shared_ptr<Stream>::get);
  if (failed || !result.output.empty() || !result.findings.empty()) {
    outcomes_.emplace(std::pair(stamp.order, 0),
                      Outcome{stamp, {}, std::move(result), std::move(task.fails_on)});
  }
  progress_.notify_all();
}

void Scheduler::hold_races(std::vector<Race> races) {
  for (Race& race : races) {
    outcomes_.emplace(std::pair(race.later.order, race.earlier.order),
                      Outcome{race.later, race.earlier, {.findings = {std::move(race.finding)}}});
  }
}

void Scheduler::deliver(const std::function<bool(const Outcome&)>& is_due) {
  for (auto entry = outcomes_.begin(); entry != outcomes_.end();) {
    Outcome& outcome = entry->second;
    if (!is_due(outcome)) {
      ++entry;
      continue;
    }
    TaskResult& result = outcome.result;
    if (!result.output.empty()) {
      std::cout.flush();
      std::fwrite(result.output.data(), 1, result.output.size(), stdout);
      std::fflush(stdout);
    }
    // A kernel's own findings have called the debugger's hook already, from its stack.
    if (outcome.other.order == 0) {
      publish(result.findings);
    } else {
      publish_from_host(result.findings.front());
    }
    if (result.failure.code != ACL_SUCCESS) {
      Stream& stream = *outcome.fails_on;
      failed_tasks_.push_back({static_cast<uint32_t>(outcome.stamp.order), stream.id,
                               static_cast<uint32_t>(stream.context->device), result.failure.code});
      if (stream.failure.code == ACL_SUCCESS) stream.failure = std::move(result.failure);
    }
    entry = outcomes_.erase(entry);
  }
}

void Scheduler::acquire(const StreamClock& clock) {
  host_clock_.join(clock);
  deliver([this](const Outcome& outcome) {
    return host_clock_.covers(outcome.stamp) && host_clock_.covers(outcome.other);
  });
  detector_.forget([this](Stamp stamp) {
    return host_clock_.covers(stamp) && std::ranges::all_of(streams_, [stamp](const auto& stream) {
             return stream->tasks.empty() || stream->timeline == stamp.timeline ||
                    stream->tasks.front().host_clock.covers(stamp);
           });
  });
}

bool Scheduler::has_unordered_work() const {
  return !std::ranges::all_of(streams_, [this](const auto& stream) {
    return host_clock_.covers({stream->timeline, stream->submitted});
  });
}

void Scheduler::add_host_activity(Activity activity) {
  activity.stamp = {kHostTimeline, ++order_};
  host_clock_.advance(activity.stamp);
  hold_races(detector_.add(std::move(activity), host_clock_));
}

void Scheduler::publish_races_with_host() {
  deliver([](const Outcome& outcome) { return outcome.stamp.timeline == kHostTimeline; });
}

bool Scheduler::is_stalled() {
  return std::ranges::none_of(streams_, [this](const auto& stream) {
    return stream->running || is_ready(*stream) ||
           (!stream->tasks.empty() && stream->tasks.front().wait_limit.count() != 0);
  });
}

Scheduler::Wait Scheduler::wait(Lock& lock, Stream& stream, uint64_t order,
                                std::optional<Instant> deadline) {
  constexpr std::chrono::milliseconds kLookAgain{100};
  std::optional<Instant> stalled_since;
  while (!stream.has_finished(order)) {
    if (!deadline && !stream.tasks.front().calls_host && is_ready(stream)) {
      run_first_task(lock, stream);
      continue;
    }
    const Instant now = steady_clock::now();
    if (deadline && now >= *deadline) return Wait::kTimedOut;
    if (deadline || host_threads_ > 1 || !is_stalled()) {
      stalled_since.reset();
    } else if (!stalled_since) {
      stalled_since = now;
    } else if (now - *stalled_since > kStallLimit) {
      return Wait::kStuck;
    }
    if (!stream.running) call_worker(true);
    progress_.wait_until(lock, std::min(now + kLookAgain, deadline.value_or(Instant::max())));
  }
  return Wait::kDone;
}

void Scheduler::settle(Lock& lock) {
  const uint64_t last = order_;
  while (true) {
    std::shared_ptr<Stream> oldest;
    bool busy = false;
    for (const std::shared_ptr<Stream>& stream : streams_) {
      if (stream->has_finished(last) || stream->tasks.front().calls_host) continue;
      busy |= stream->running;
      if (is_ready(*stream) &&
          (!oldest || stream->tasks.front().order < oldest->tasks.front().order))
        oldest = stream;
    }
    if (running_task || (!oldest && !busy)) return;
    if (oldest) {
      run_first_task(lock, *oldest);
    } else {
      progress_.wait(lock);
    }
  }
}

void Scheduler::finish(Lock& lock) {
  // A callback may be waiting for a program that has already ended.
  const Instant give_up = steady_clock::now() + kStallLimit;
  settle(lock);
  while (!running_task && !is_stalled() && steady_clock::now() < give_up) {
    call_worker(true);
    progress_.wait_for(lock, kTick);
    settle(lock);
  }
  deliver([](const Outcome&) { return true; });
}

void Scheduler::call_worker(bool at_once) {
  if (at_once) released_order_ = order_;
  if (idle_workers_ == 0) {
    try {
      std::thread(&Scheduler::work, this).detach();
    } catch (const std::system_error&) {
      return;  // the host runs the tasks when it waits for them
    }
    ++idle_workers_;
  } else if (at_once || ticking_workers_ == 0) {
    work_arrived_.notify_one();
  }
}

void Scheduler::work() {
  Lock lock(mutex_);
  const auto is_mine = [this](const auto& stream) {
    return !stream->has_finished(released_order_) && is_ready(*stream);
  };
  const auto is_waiting = [](const auto& stream) {
    return !stream->running && !stream->tasks.empty();
  };
  for (uint32_t quiet_ticks = 0;;) {
    if (const auto found = std::ranges::find_if(streams_, is_mine); found != streams_.end()) {
      const std::shared_ptr<Stream> stream = *found;
      --idle_workers_;
      // This task may take for ever, so another worker must watch the other streams.
      if (std::ranges::count_if(streams_, is_waiting) > 1) call_worker(false);
      run_first_task(lock, *stream);
      ++idle_workers_;
      quiet_ticks = 0;
      continue;
    }
    const bool has_work =
        std::ranges::any_of(streams_, [](const auto& s) { return !s->tasks.empty(); });
    if (ticking_workers_ != 0 || (!has_work && quiet_ticks > kQuietTicksBeforeSleep)) {
      work_arrived_.wait(lock);
      quiet_ticks = 0;
      continue;
    }
    const uint64_t seen = order_;
    ++ticking_workers_;
    work_arrived_.wait_for(lock, kTick);
    --ticking_workers_;
    released_order_ = std::max(released_order_, seen);
    quiet_ticks = order_ == seen ? quiet_ticks + 1 : 0;
  }
}

// The child has none of the parent's threads, and the parent's work is not its own.
void Scheduler::restart_after_fork() {
  std::construct_at(&progress_);
  std::construct_at(&work_arrived_);
  idle_workers_ = ticking_workers_ = 0;
  for (const std::shared_ptr<Stream>& stream : streams_) {
    stream->running = false;
    while (!stream->tasks.empty()) complete(*stream, {});
  }
  outcomes_.clear();
}

}  // namespace ascsim::runtime
