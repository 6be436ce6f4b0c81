// Streams, and the callbacks that they run on the host.
#include <fmt/core.h>
#include <pthread.h>

#include "runtime/host_call.h"

namespace ascsim::runtime {
namespace {

constexpr size_t kMaxStreams = 1984;  // ACL reference: aclrtCreateStream, for one device

void open_stream(HostCall& call, aclrtStream* handle, uint32_t priority, uint32_t flags) {
  aclrtStream& created = call.require(handle, "stream");
  if ((flags & ~(ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC | ACL_STREAM_HUGE)) != 0) {
    call.fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
              fmt::format("ascsim has no streams with flag {:#x}", flags));
  }
  const std::shared_ptr<Context> context = call.context();
  if (call.streams_on_device(context->device).size() >= kMaxStreams) {
    call.fail(ACL_ERROR_RT_NO_STREAM_RESOURCE,
              fmt::format("a device has at most {} streams", kMaxStreams));
  }
  const std::shared_ptr<Stream> stream = call.create_stream(context);
  stream->priority = std::min(priority, kLeastPriority);
  stream->flags = flags;
  created = stream->handle;
}

void close_stream(HostCall& call, aclrtStream handle, bool force) {
  const auto stream =
      call.find(call.runtime.streams, handle, "stream", ACL_ERROR_RT_STREAM_CONTEXT);
  if (stream == stream->context->default_stream.lock())
    call.fail(ACL_ERROR_RT_PARAM_INVALID, "a default stream cannot be destroyed");
  call.destroy_stream(stream, force);
}

void set_failure_mode(Stream& stream, uint64_t mode) {
  if (mode != ACL_CONTINUE_ON_FAILURE && mode != ACL_STOP_ON_FAILURE) {
    HostCall::fail(ACL_ERROR_RT_PARAM_INVALID,
                   "mode takes ACL_CONTINUE_ON_FAILURE or ACL_STOP_ON_FAILURE");
  }
  stream.context->stop_on_failure = mode == ACL_STOP_ON_FAILURE;
}

[[noreturn]] void refuse_stream_attribute(aclrtStreamAttr attribute) {
  HostCall::fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                 fmt::format("ascsim's streams have no attribute {}", static_cast<int>(attribute)));
}

}  // namespace

ASCSIM_ACL_API aclError aclrtCreateStream(aclrtStream* stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { open_stream(call, stream, 0, 0); });
}

ASCSIM_ACL_API aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority,
                                                    uint32_t flag) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { open_stream(call, stream, priority, flag); });
}

ASCSIM_ACL_API aclError aclrtDestroyStream(aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { close_stream(call, stream, false); });
}

ASCSIM_ACL_API aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { close_stream(call, stream, true); });
}

ASCSIM_ACL_API aclError aclrtSynchronizeStream(aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { call.synchronize({call.stream(stream)}, -1); });
}

ASCSIM_ACL_API aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { call.synchronize({call.stream(stream)}, timeout); });
}

ASCSIM_ACL_API aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::shared_ptr<Stream> found = call.stream(stream);
    call.refuse_if_capturing(*found);
    call.require(status, "status") =
        found->tasks.empty() ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
    if (found->tasks.empty()) call.scheduler.acquire(found->clock);
  });
}

ASCSIM_ACL_API aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(streamId, "streamId") = static_cast<int32_t>(call.stream(stream)->id);
  });
}

ASCSIM_ACL_API aclError aclrtStreamGetPriority(aclrtStream stream, uint32_t* priority) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(priority, "priority") = call.stream(stream)->priority;
  });
}

ASCSIM_ACL_API aclError aclrtStreamGetFlags(aclrtStream stream, uint32_t* flags) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(flags, "flags") = call.stream(stream)->flags;
  });
}

ASCSIM_ACL_API aclError aclrtGetStreamAvailableNum(uint32_t* streamCount) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const size_t used = call.streams_on_device(call.context()->device).size();
    call.require(streamCount, "streamCount") = kMaxStreams - std::min(used, kMaxStreams);
  });
}

ASCSIM_ACL_API aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { set_failure_mode(*call.stream(stream), mode); });
}

ASCSIM_ACL_API aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType,
                                                aclrtStreamAttrValue* value) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::shared_ptr<Stream> found = call.stream(stream);
    const aclrtStreamAttrValue& given = call.require(value, "value");
    if (stmAttrType == ACL_STREAM_ATTR_FAILURE_MODE) {
      set_failure_mode(*found, given.failureMode);
    } else if (stmAttrType == ACL_STREAM_ATTR_USER_CUSTOM_TAG) {
      found->user_tag = given.userCustomTag;
    } else if (stmAttrType == ACL_STREAM_ATTR_PRIORITY) {
      found->priority = std::min(given.streamPriority, kLeastPriority);
    } else {
      refuse_stream_attribute(stmAttrType);
    }
  });
}

ASCSIM_ACL_API aclError aclrtGetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType,
                                                aclrtStreamAttrValue* value) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::shared_ptr<Stream> found = call.stream(stream);
    aclrtStreamAttrValue& answer = call.require(value, "value");
    if (stmAttrType == ACL_STREAM_ATTR_FAILURE_MODE) {
      answer.failureMode =
          found->context->stop_on_failure ? ACL_STOP_ON_FAILURE : ACL_CONTINUE_ON_FAILURE;
    } else if (stmAttrType == ACL_STREAM_ATTR_USER_CUSTOM_TAG) {
      answer.userCustomTag = found->user_tag;
    } else if (stmAttrType == ACL_STREAM_ATTR_PRIORITY) {
      answer.streamPriority = found->priority;
    } else {
      refuse_stream_attribute(stmAttrType);
    }
  });
}

ASCSIM_ACL_API aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(fn, "fn");
    const auto run = [fn, args] {
      fn(args);
      return TaskResult{};
    };
    call.submit(call.stream(stream),
                {.api = call.api, .site = call.site, .run = run, .calls_host = true});
  });
}

ASCSIM_ACL_API aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::shared_ptr<Stream> found = call.stream(stream);
    if (found->callback_thread)
      call.fail(ACL_ERROR_RT_STREAM_SUBSCRIBE, "the stream already has a thread");
    found->callback_thread = threadId;
  });
}

ASCSIM_ACL_API aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::shared_ptr<Stream> found = call.stream(stream);
    if (found->callback_thread != threadId)
      call.fail(ACL_ERROR_RT_STREAM_SUBSCRIBE, "the stream is not subscribed to this thread");
    found->callback_thread.reset();
  });
}

ASCSIM_ACL_API aclError aclrtLaunchCallback(aclrtCallback fn, void* userData,
                                            aclrtCallbackBlockType blockType, aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(fn, "fn");
    const std::shared_ptr<Stream> found = call.stream(stream);
    if (!found->callback_thread)
      call.fail(ACL_ERROR_RT_STREAM_NO_CB_REG, "call aclrtSubscribeReport for the stream first");
    const PostedCallback callback{fn, userData, std::make_shared<uint64_t>(0)};
    const auto post = [callback,
                       &mailbox = call.runtime.mailboxes[*found->callback_thread]](StreamClock&) {
      ++*callback.unfinished;
      mailbox.push_back(callback);
    };
    call.submit(found, {.api = call.api, .site = call.site, .on_start = post, .calls_host = true});
    if (blockType == ACL_CALLBACK_NO_BLOCK) return;
    call.submit(found, {.api = call.api, .site = call.site, .may_start = [callback] {
                          return *callback.unfinished == 0;
                        }});
  });
}

ASCSIM_ACL_API aclError aclrtProcessReport(int32_t timeout) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    if (timeout < -1 || timeout == 0)
      call.fail(ACL_ERROR_INVALID_PARAM, "timeout takes -1 or a number of milliseconds");
    std::deque<PostedCallback>& mailbox = call.runtime.mailboxes[pthread_self()];
    const auto has_mail = [&] { return !mailbox.empty(); };
    if (timeout == -1) {
      call.scheduler.progress().wait(call.lock, has_mail);
    } else if (!call.scheduler.progress().wait_for(call.lock, std::chrono::milliseconds(timeout),
                                                   has_mail)) {
      call.fail(ACL_ERROR_RT_REPORT_TIMEOUT, "no callback arrived in time");
    }
    const PostedCallback callback = std::move(mailbox.front());
    mailbox.pop_front();
    call.lock.unlock();
    callback.function(callback.argument);
    call.lock.lock();
    --*callback.unfinished;
    call.scheduler.wake();
  });
}

}  // namespace ascsim::runtime
