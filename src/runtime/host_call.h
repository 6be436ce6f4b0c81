// One ACL call: it holds the runtime's lock, looks up handles and turns a failure into a code.
#pragma once

#include "runtime/runtime.h"

namespace ascsim::runtime {

class HostCall {
 public:
  HostCall(const char* api, Site site);

  // These end the call with `code`, and leave the message for aclGetRecentErrMsg.
  [[noreturn]] static void fail(aclError code, std::string message);
  // Also warns, for the failures that programs tend not to check and cannot mean.
  [[noreturn]] void fail_with_warning(aclError code, const std::string& message) const;
  [[noreturn]] void fail_with(aclError code, Finding finding) const;
  // Publishes a finding at this call.
  void report(Finding finding) const;
  // The return addresses above `site`.
  std::vector<Site> callers() const;

  template <typename T>
  static T& require(T* pointer, const char* name) {
    if (pointer == nullptr) fail_null(name);
    return *pointer;
  }
  template <typename T>
  static std::shared_ptr<T> find(const Handles<T>& handles, const void* handle, const char* name,
                                 aclError stale_code = ACL_ERROR_RT_INVALID_HANDLE) {
    if (handle == nullptr) fail_null(name);
    const auto found = handles.find(handle);
    if (found == handles.end()) fail_stale(stale_code, name);
    return found->second;
  }

  Device& device(int64_t id);
  // The thread's context; the call fails if it has none.
  std::shared_ptr<Context> context();
  // The same without a warning, for the calls that programs use to ask whether there is one.
  std::shared_ptr<Context> probe_context();
  // The thread's context, or else one on device 0, for programs that only launch and wait.
  std::shared_ptr<Context> context_or_fallback();
  // Null is the default stream.
  std::shared_ptr<Stream> stream(aclrtStream handle);

  std::shared_ptr<Context> create_context(int32_t device_id);
  void set_device(int32_t id);
  std::shared_ptr<Stream> create_stream(std::shared_ptr<Context> context);
  void destroy_stream(const std::shared_ptr<Stream>& stream, bool force);
  void destroy_context(const std::shared_ptr<Context>& context);
  std::vector<std::shared_ptr<Stream>> streams_on_device(int32_t id) const;

  // Queues the task, or captures it.
  void submit(const std::shared_ptr<Stream>& stream, Task task);
  // Waits for the stream's tasks up to `order`. A negative timeout is for ever.
  void wait(Stream& stream, uint64_t order, int32_t timeout_ms = -1,
            aclError timeout_code = ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
  // Waits for all of these streams, and fails as the first failed task on them did.
  void synchronize(const std::vector<std::shared_ptr<Stream>>& streams, int32_t timeout_ms);
  // Fails, and spoils the capture, if the stream is being captured.
  static void refuse_if_capturing(Stream& stream);

  const char* const api;
  const Site site;
  Runtime& runtime;
  Scheduler& scheduler;
  ThreadState& thread;
  Lock lock;

 private:
  [[noreturn]] static void fail_null(const char* name);
  [[noreturn]] static void fail_stale(aclError code, const char* name);
  std::shared_ptr<Context> context_if_any();
};

aclError run_host_call(const char* api, Site site, void (*invoke)(const void*, HostCall&),
                       const void* body);

template <typename Body>
aclError host_call(const char* api, Site site, const Body& body) {
  const auto invoke = [](const void* erased, HostCall& call) {
    (*static_cast<const Body*>(erased))(call);
  };
  return run_host_call(api, site, invoke, &body);
}

}  // namespace ascsim::runtime

// The first two arguments of `host_call`, in an exported function.
#define ASCSIM_THIS_CALL __func__, __builtin_return_address(0)
