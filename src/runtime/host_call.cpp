#include "runtime/host_call.h"

#include <execinfo.h>
#include <fmt/core.h>
#include <unistd.h>

#include "check/report.h"

struct aclrtExceptionInfo {
  ascsim::runtime::FailedTask task;
  uint32_t thread_id;
};

namespace ascsim::runtime {
namespace {

aclError remember_failure(const char* api, const Failure& failure) {
  ThreadState& thread = thread_state();
  thread.last_error = failure.code;
  // The newest message comes first, and old ones fall off the end.
  const std::string all = fmt::format("{} failed with error {}: {}\n{}", api, failure.code,
                                      failure.message, thread.recent_message);
  thread.recent_message[all.copy(thread.recent_message, sizeof thread.recent_message - 1)] = '\0';
  return failure.code;
}

}  // namespace

aclError run_host_call(const char* api, Site site, void (*invoke)(const void*, HostCall&),
                       const void* body) {
  HostCall call(api, site);
  aclError code = ACL_SUCCESS;
  try {
    invoke(body, call);
  } catch (const Failure& failure) {
    code = remember_failure(api, failure);
  } catch (const std::bad_alloc&) {
    code = remember_failure(api, {ACL_ERROR_BAD_ALLOC, "the host is out of memory"});
  }
  if (!call.lock.owns_lock()) return code;
  const std::vector<FailedTask> failed = call.scheduler.take_failed_tasks();
  const aclrtExceptionInfoCallback callback = call.runtime.exception_callback;
  call.lock.unlock();
  for (const FailedTask& task : failed) {
    aclrtExceptionInfo info{task, static_cast<uint32_t>(gettid())};
    if (callback != nullptr) callback(&info);
  }
  return code;
}

HostCall::HostCall(const char* api, Site site)
    : api(api),
      site(site),
      runtime(process_runtime()),
      scheduler(runtime.scheduler),
      thread(thread_state()),
      lock(scheduler.mutex()) {
  if (thread.number != 0) return;
  thread.number = ++runtime.next_id;
  scheduler.count_host_thread();
}

void HostCall::fail(aclError code, std::string message) { throw Failure{code, std::move(message)}; }

void HostCall::fail_null(const char* name) {
  fail(ACL_ERROR_INVALID_PARAM, fmt::format("{} is null", name));
}

void HostCall::fail_stale(aclError code, const char* name) {
  fail(code, fmt::format("the {} has been destroyed, or was never created", name));
}

void HostCall::fail_with_warning(aclError code, const std::string& message) const {
  report({.kind = Kind::kBadParameter,
          .severity = Severity::kWarning,
          .message = fmt::format("{} fails with error {}: {}", api, code, message)});
  fail(code, message);
}

void HostCall::fail_with(aclError code, Finding finding) const {
  std::string message = finding.message;
  report(std::move(finding));
  fail(code, std::move(message));
}

void HostCall::report(Finding finding) const {
  finding.site = site;
  finding.callers = callers();
  publish_from_host(finding);
}

std::vector<Site> HostCall::callers() const {
  void* frames[40];
  void** const end = frames + backtrace(frames, std::size(frames));
  void** const own = std::find(frames, end, site);
  return {own == end ? end : own + 1, end};
}

Device& HostCall::device(int64_t id) {
  if (runtime.devices.empty())
    fail(ACL_ERROR_RT_NO_DEVICE, "ASCEND_RT_VISIBLE_DEVICES leaves no device");
  if (id < 0 || id >= std::ssize(runtime.devices)) {
    fail(ACL_ERROR_RT_INVALID_DEVICEID,
         fmt::format("there is no device {}; the ids are 0 to {}", id, runtime.devices.size() - 1));
  }
  return runtime.devices[id];
}

std::shared_ptr<Context> HostCall::context_if_any() {
  if (thread.context == nullptr && runtime.default_device) set_device(*runtime.default_device);
  const auto found = runtime.contexts.find(thread.context);
  return found == runtime.contexts.end() ? nullptr : found->second;
}

std::shared_ptr<Context> HostCall::context() {
  if (std::shared_ptr<Context> current = context_if_any()) return current;
  fail_with_warning(
      ACL_ERROR_RT_CONTEXT_NULL,
      "this thread has no context; call aclrtSetDevice or aclrtSetCurrentContext first");
}

std::shared_ptr<Context> HostCall::probe_context() {
  if (std::shared_ptr<Context> current = context_if_any()) return current;
  fail(ACL_ERROR_RT_CONTEXT_NULL, "this thread has no context");
}

std::shared_ptr<Context> HostCall::context_or_fallback() {
  if (std::shared_ptr<Context> current = context_if_any()) return current;
  if (!runtime.fallback_context) runtime.fallback_context = create_context(0);
  return runtime.fallback_context;
}

std::shared_ptr<Stream> HostCall::stream(aclrtStream handle) {
  if (handle == nullptr) return context_or_fallback()->default_stream.lock();
  return find(runtime.streams, handle, "stream", ACL_ERROR_RT_STREAM_CONTEXT);
}

std::shared_ptr<Context> HostCall::create_context(int32_t device_id) {
  device(device_id);
  auto context = std::make_shared<Context>();
  context->device = device_id;
  context->handle = new_handle();
  context->default_stream = create_stream(context);
  runtime.contexts[context->handle] = context;
  return context;
}

void HostCall::set_device(int32_t id) {
  Device& chosen = device(id);
  if (!chosen.primary) {
    chosen.primary = create_context(id);
    chosen.primary->is_primary = true;
  }
  ++chosen.references;
  thread.context = chosen.primary->handle;
}

std::shared_ptr<Stream> HostCall::create_stream(std::shared_ptr<Context> context) {
  std::shared_ptr<Stream> stream = scheduler.add_stream(std::move(context));
  stream->handle = new_handle();
  runtime.streams[stream->handle] = stream;
  return stream;
}

void HostCall::destroy_stream(const std::shared_ptr<Stream>& stream, bool force) {
  if (Scheduler::inside_task())
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a callback cannot destroy a stream");
  if (stream->capture) std::exchange(stream->capture, nullptr)->invalidated = true;
  runtime.streams.erase(stream->handle);
  if (force) {
    scheduler.settle(lock);
  } else {
    // If it is stuck, what is left is dropped.
    scheduler.wait(lock, *stream, stream->submitted, std::nullopt);
  }
  scheduler.remove_stream(lock, stream);
}

void HostCall::destroy_context(const std::shared_ptr<Context>& context) {
  if (Scheduler::inside_task())
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a callback cannot destroy a context");
  runtime.contexts.erase(context->handle);
  if (thread.context == context->handle) thread.context = nullptr;
  for (const std::shared_ptr<Stream>& stream : streams_on_device(context->device)) {
    if (stream->context == context) destroy_stream(stream, false);
  }
}

std::vector<std::shared_ptr<Stream>> HostCall::streams_on_device(int32_t id) const {
  std::vector<std::shared_ptr<Stream>> streams;
  for (const auto& [handle, stream] : runtime.streams) {
    if (stream->context->device == id) streams.push_back(stream);
  }
  return streams;
}

void HostCall::submit(const std::shared_ptr<Stream>& stream, Task task) {
  if (const std::shared_ptr<Model>& model = stream->capture) {
    if (model->invalidated)
      fail(ACL_ERROR_RT_STREAM_CAPTURE_INVALIDATED, "an earlier error has spoiled the capture");
    if (task.reaches) task.reaches->captured = true;
    const size_t lane =
        std::ranges::find(model->captured_streams, stream) - model->captured_streams.begin();
    model->steps.push_back({lane, std::move(task)});
    return;
  }
  scheduler.submit(lock, stream, std::move(task));
}

void HostCall::wait(Stream& stream, uint64_t order, int32_t timeout_ms, aclError timeout_code) {
  if (Scheduler::inside_task() && !stream.has_finished(order)) {
    fail_with_warning(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a callback cannot wait for a stream");
  }
  std::optional<Instant> deadline;
  if (timeout_ms > 0)
    deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(timeout_ms);
  const Scheduler::Wait outcome = scheduler.wait(lock, stream, order, deadline);
  if (outcome == Scheduler::Wait::kTimedOut) {
    fail(timeout_code,
         fmt::format("stream {} has not finished after {} ms", stream.id, timeout_ms));
  }
  if (outcome == Scheduler::Wait::kDone) return;
  Finding finding{
      .kind = Kind::kDeadlock,
      .message = fmt::format("{} waits for stream {}, which can never finish", api, stream.id)};
  for (const std::shared_ptr<Stream>& other : scheduler.streams()) {
    if (other->tasks.empty()) continue;
    const Task& task = other->tasks.front();
    finding.notes.push_back(
        {task.site, fmt::format("stream {} waits here, in {}", other->id, task.api)});
  }
  fail_with(timeout_code, std::move(finding));
}

void HostCall::synchronize(const std::vector<std::shared_ptr<Stream>>& streams,
                           int32_t timeout_ms) {
  if (timeout_ms < -1) {
    fail(ACL_ERROR_RT_PARAM_INVALID,
         fmt::format("timeout is {}; it takes -1 or a number of milliseconds", timeout_ms));
  }
  for (const std::shared_ptr<Stream>& stream : streams) refuse_if_capturing(*stream);
  StreamClock finished;
  for (const std::shared_ptr<Stream>& stream : streams) {
    wait(*stream, stream->submitted, timeout_ms);
    finished.join(stream->clock);
  }
  scheduler.acquire(finished);
  Failure first;
  for (const std::shared_ptr<Stream>& stream : streams) {
    Failure failure = std::exchange(stream->failure, {});
    if (first.code == ACL_SUCCESS)
      first = failure.code == ACL_SUCCESS ? stream->context->stopped_by : std::move(failure);
  }
  if (first.code != ACL_SUCCESS) fail(first.code, std::move(first.message));
}

void HostCall::refuse_if_capturing(Stream& stream) {
  if (!stream.capture) return;
  stream.capture->invalidated = true;
  fail(ACL_ERROR_RT_STREAM_CAPTURED,
       fmt::format("stream {} is being captured; call aclmdlRICaptureEnd first", stream.id));
}

}  // namespace ascsim::runtime

namespace {
constexpr uint32_t kNoExceptionInfo = UINT32_MAX;
}  // namespace

uint32_t aclrtGetTaskIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return info == nullptr ? kNoExceptionInfo : info->task.task_id;
}
uint32_t aclrtGetStreamIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return info == nullptr ? kNoExceptionInfo : info->task.stream_id;
}
uint32_t aclrtGetThreadIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return info == nullptr ? kNoExceptionInfo : info->thread_id;
}
uint32_t aclrtGetDeviceIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return info == nullptr ? kNoExceptionInfo : info->task.device_id;
}
uint32_t aclrtGetErrorCodeFromExceptionInfo(const aclrtExceptionInfo* info) {
  return info == nullptr ? kNoExceptionInfo : info->task.code;
}
