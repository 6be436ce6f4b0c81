// What orders one stream after another: events, notifies and waits on memory.
#include <fmt/core.h>

#include <atomic>

#include "runtime/host_memory.h"

namespace ascsim::runtime {
namespace {

void create_event(HostCall& call, aclrtEvent* handle, uint32_t flags) {
  aclrtEvent& created = call.require(handle, "event");
  constexpr uint32_t kKnown = ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS |
                              ACL_EVENT_TIME_LINE | ACL_EVENT_DEVICE_USE_ONLY;
  if ((flags & ~kKnown) != 0)
    call.fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
              fmt::format("ascsim has no events with flag {:#x}", flags));
  call.context();
  created = new_handle();
  call.runtime.events[created] = std::make_shared<Event>(Event{.id = ++call.runtime.next_id});
}

std::shared_ptr<Event> find_event(const HostCall& call, aclrtEvent handle) {
  return call.find(call.runtime.events, handle, "event");
}

// The last recording, for the host to look at. Null if there is none.
std::shared_ptr<Marker> marker_for_host(const HostCall& call, aclrtEvent handle) {
  const std::shared_ptr<Event> event = find_event(call, handle);
  if (event->marker && event->marker->captured)
    call.fail(ACL_ERROR_RT_EVENT_CAPTURED, "the event was last recorded in a capture");
  return event->marker;
}

// A host that sees an event complete has synchronised with it.
bool query_event(HostCall& call, aclrtEvent handle) {
  const std::shared_ptr<Marker> marker = marker_for_host(call, handle);
  if (marker && marker->reached) call.scheduler.acquire(marker->clock);
  return !marker || marker->reached;
}

void synchronize_event(HostCall& call, aclrtEvent handle, int32_t timeout_ms) {
  const std::shared_ptr<Marker> marker = marker_for_host(call, handle);
  if (!marker) return;
  const std::shared_ptr<Stream> stream = marker->stream.lock();
  if (stream) call.wait(*stream, marker->stamp.order, timeout_ms, ACL_ERROR_RT_EVENT_SYNC_TIMEOUT);
  call.scheduler.acquire(marker->clock);
  if (stream && stream->failure.code != ACL_SUCCESS)
    call.fail(stream->failure.code, stream->failure.message);
}

Instant time_of(HostCall& call, aclrtEvent handle) {
  const std::shared_ptr<Marker> marker = marker_for_host(call, handle);
  if (!marker) call.fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "the event has not been recorded");
  if (!query_event(call, handle))
    call.fail(ACL_ERROR_RT_EVENT_NOT_COMPLETE,
              "the stream has not reached the event; synchronise first");
  return marker->time;
}

// A stream that waits for a captured event becomes part of that capture.
void join_capture_of(const Event& event, const std::shared_ptr<Stream>& stream) {
  const std::shared_ptr<Model> model = event.captured_in.lock();
  if (!event.marker->captured) {
    if (stream->capture)
      HostCall::fail(ACL_ERROR_RT_CAPTURE_DEPENDENCY, "the event was recorded outside the capture");
    return;
  }
  if (!model || !model->capturing)
    HostCall::fail(ACL_ERROR_RT_EVENT_CAPTURED,
                   "the event was recorded in a capture that has ended");
  if (stream->capture == model) return;
  if (stream->capture)
    HostCall::fail(ACL_ERROR_STREAM_CAPTURE_CONFLICT,
                   "the event and the stream are in different captures");
  stream->capture = model;
  model->captured_streams.push_back(stream);
}

void wait_for_event(HostCall& call, aclrtStream stream_handle, aclrtEvent handle) {
  const std::shared_ptr<Stream> stream = call.stream(stream_handle);
  const std::shared_ptr<Event> event = find_event(call, handle);
  if (!event->marker) return;
  join_capture_of(*event, stream);
  const auto passed = std::make_shared<Marker>();
  std::erase_if(event->waits, [](const auto& wait) { return wait.expired(); });
  if (!stream->capture) event->waits.push_back(passed);
  call.submit(stream,
              {.api = call.api, .site = call.site, .waits_for = event->marker, .reaches = passed});
}

std::shared_ptr<Notify> find_notify(const HostCall& call, aclrtNotify handle) {
  return call.find(call.runtime.notifies, handle, "notify");
}

std::shared_ptr<const Allocation> check_word(const HostCall& call, void* address, Access access) {
  std::shared_ptr<const Allocation> allocation =
      check_range(call, "devAddr", address, sizeof(uint64_t), access);
  if (!allocation) call.fail(ACL_ERROR_RT_INVALID_MEMORY_TYPE, "devAddr is not device memory");
  if (reinterpret_cast<uintptr_t>(address) % sizeof(uint64_t) != 0)
    call.fail(ACL_ERROR_RT_ADDR_UNALIGNED, "devAddr is not a multiple of 8");
  return allocation;
}

bool satisfies(uint64_t word, uint64_t value, uint32_t condition) {
  if (condition == ACL_STREAM_WAIT_VALUE_GEQ) return static_cast<int64_t>(word - value) >= 0;
  if (condition == ACL_STREAM_WAIT_VALUE_EQ) return word == value;
  return (condition == ACL_STREAM_WAIT_VALUE_AND ? word & value : ~(word | value)) != 0;
}

bool device_is_busy(const Scheduler& scheduler) {
  return std::ranges::any_of(scheduler.streams(), [](const auto& stream) {
    return stream->running && !stream->tasks.front().calls_host;
  });
}

}  // namespace

ASCSIM_ACL_API aclError aclrtCreateEvent(aclrtEvent* event) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { create_event(call, event, 0); });
}

ASCSIM_ACL_API aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { create_event(call, event, flag); });
}

ASCSIM_ACL_API aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { create_event(call, event, flag); });
}

ASCSIM_ACL_API aclError aclrtDestroyEvent(aclrtEvent event) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    find_event(call, event);
    call.runtime.events.erase(event);
  });
}

ASCSIM_ACL_API aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::shared_ptr<Event> found = find_event(call, event);
    const std::shared_ptr<Stream> recorder = call.stream(stream);
    const auto marker = std::make_shared<Marker>();
    call.submit(recorder, {.api = call.api, .site = call.site, .reaches = marker});
    found->marker = marker;
    found->captured_in = recorder->capture;
  });
}

// Waits that are already queued keep the recording that they were given.
ASCSIM_ACL_API aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.stream(stream);
    find_event(call, event)->marker.reset();
  });
}

ASCSIM_ACL_API aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(status, "status") =
        query_event(call, event) ? ACL_EVENT_STATUS_COMPLETE : ACL_EVENT_STATUS_NOT_READY;
  });
}

ASCSIM_ACL_API aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(status, "status") = query_event(call, event) ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                                              : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  });
}

ASCSIM_ACL_API aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    // A wait's marker lives only as long as its task.
    const std::shared_ptr<Event> found = find_event(call, event);
    const bool passed = std::ranges::all_of(found->waits, &std::weak_ptr<Marker>::expired);
    call.require(status, "status") =
        passed ? ACL_EVENT_WAIT_STATUS_COMPLETE : ACL_EVENT_WAIT_STATUS_NOT_READY;
    if (passed && !found->waits.empty()) query_event(call, event);
  });
}

ASCSIM_ACL_API aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { synchronize_event(call, event, -1); });
}

ASCSIM_ACL_API aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { synchronize_event(call, event, timeout); });
}

ASCSIM_ACL_API aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent,
                                              aclrtEvent endEvent) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(ms, "ms") = std::chrono::duration<float, std::milli>(time_of(call, endEvent) -
                                                                      time_of(call, startEvent))
                                 .count();
  });
}

ASCSIM_ACL_API aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* timestamp) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(timestamp, "timestamp") =
        time_of(call, event).time_since_epoch() / std::chrono::microseconds(1);
  });
}

ASCSIM_ACL_API aclError aclrtGetEventId(aclrtEvent event, uint32_t* eventId) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(eventId, "eventId") = find_event(call, event)->id;
  });
}

ASCSIM_ACL_API aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { wait_for_event(call, stream, event); });
}

// The event has been recorded, so it will come; a limit set for the device's speed is not applied.
ASCSIM_ACL_API aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event,
                                                        int32_t /*timeout*/) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) { wait_for_event(call, stream, event); });
}

ASCSIM_ACL_API aclError aclrtCreateNotify(aclrtNotify* notify, uint64_t /*flag*/) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    aclrtNotify& created = call.require(notify, "notify");
    call.context();
    created = new_handle();
    call.runtime.notifies[created] = std::make_shared<Notify>(Notify{.id = ++call.runtime.next_id});
  });
}

ASCSIM_ACL_API aclError aclrtDestroyNotify(aclrtNotify notify) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    find_notify(call, notify);
    call.runtime.notifies.erase(notify);
  });
}

ASCSIM_ACL_API aclError aclrtRecordNotify(aclrtNotify notify, aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const auto set = [found = find_notify(call, notify)](StreamClock& clock) {
      ++found->unconsumed;
      found->clock.join(clock);
    };
    call.submit(call.stream(stream), {.api = call.api, .site = call.site, .on_start = set});
  });
}

ASCSIM_ACL_API aclError aclrtWaitAndResetNotify(aclrtNotify notify, aclrtStream stream,
                                                uint32_t timeout) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::shared_ptr<Notify> found = find_notify(call, notify);
    const auto consume = [found](StreamClock& clock) {
      --found->unconsumed;
      clock.join(found->clock);
    };
    call.submit(call.stream(stream), {.api = call.api,
                                      .site = call.site,
                                      .may_start = [found] { return found->unconsumed != 0; },
                                      .on_start = consume,
                                      .wait_limit = std::chrono::seconds(timeout)});
  });
}

ASCSIM_ACL_API aclError aclrtGetNotifyId(aclrtNotify notify, uint32_t* notifyId) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(notifyId, "notifyId") = find_notify(call, notify)->id;
  });
}

ASCSIM_ACL_API aclError aclrtNotifyBatchReset(aclrtNotify* notifies, size_t num) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    for (aclrtNotify notify : std::span(&call.require(notifies, "notifies"), num))
      find_notify(call, notify)->unconsumed = 0;
  });
}

ASCSIM_ACL_API aclError aclrtValueWrite(void* devAddr, uint64_t value, uint32_t /*flag*/,
                                        aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const auto write = [devAddr, value,
                        allocation = check_word(call, devAddr, Access::kWrite)](StreamClock&) {
      if (allocation->freed) return;
      std::atomic_ref(*static_cast<uint64_t*>(devAddr)).store(value);
      global_memory().note_host_write(devAddr, sizeof value);
    };
    call.submit(call.stream(stream), {.api = call.api, .site = call.site, .on_start = write});
  });
}

// We cannot tell which task stored the value, so the wait comes after every finished one, and
// holds on until no kernel or copy is running.
ASCSIM_ACL_API aclError aclrtValueWait(void* devAddr, uint64_t value, uint32_t flag,
                                       aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    if (flag > ACL_STREAM_WAIT_VALUE_NOR)
      call.fail(ACL_ERROR_RT_PARAM_INVALID, "flag is not an ACL_STREAM_WAIT_VALUE constant");
    const Scheduler& scheduler = call.scheduler;
    const auto has_arrived = [=, &scheduler,
                              allocation = check_word(call, devAddr, Access::kRead)] {
      return !allocation->freed && !device_is_busy(scheduler) &&
             satisfies(std::atomic_ref(*static_cast<uint64_t*>(devAddr)).load(), value, flag);
    };
    const auto follow_all = [&scheduler](StreamClock& clock) {
      clock.join(scheduler.host_clock());
      for (const std::shared_ptr<Stream>& other : scheduler.streams()) clock.join(other->clock);
    };
    call.submit(
        call.stream(stream),
        {.api = call.api, .site = call.site, .may_start = has_arrived, .on_start = follow_all});
  });
}

}  // namespace ascsim::runtime
