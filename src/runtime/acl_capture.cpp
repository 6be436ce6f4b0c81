// Capture and replay. A replay queues copies of the captured tasks, so it is checked like any
// other work: the lanes of a model race unless its events order them.
#include <fmt/core.h>

#include "runtime/host_call.h"
#include "runtime/json_files.h"

namespace ascsim::runtime {
namespace {

std::shared_ptr<Model> find_model(const HostCall& call, aclmdlRI handle) {
  return call.find(call.runtime.models, handle, "modelRI");
}

std::shared_ptr<Model> find_finished_model(const HostCall& call, aclmdlRI handle) {
  std::shared_ptr<Model> model = find_model(call, handle);
  if (model->capturing) call.fail(ACL_ERROR_RT_MODEL_CAPTURED, "the capture has not ended");
  return model;
}

// Does the first lane come after every task of the others?
bool all_lanes_rejoin(const Model& model) {
  std::vector<StreamClock> lanes(model.captured_streams.size());
  std::map<const Marker*, StreamClock> at_marker;
  std::vector<Stamp> work;
  uint64_t order = 0;
  for (const auto& [lane, task] : model.steps) {
    const Stamp stamp{static_cast<uint32_t>(lane), ++order};
    lanes[lane].advance(stamp);
    if (task.waits_for) lanes[lane].join(at_marker[task.waits_for.get()]);
    if (task.reaches) at_marker[task.reaches.get()] = lanes[lane];
    if (!task.reaches) work.push_back(stamp);
  }
  return std::ranges::all_of(work, [&](Stamp stamp) { return lanes[0].covers(stamp); });
}

void replay(HostCall& call, Model& model, const std::shared_ptr<Stream>& stream) {
  call.refuse_if_capturing(*stream);
  while (model.side_lanes.size() + 1 < model.captured_streams.size()) {
    model.side_lanes.push_back(call.scheduler.add_stream(stream->context));
  }
  const std::vector<std::shared_ptr<Stream>> side_lanes = model.side_lanes;
  std::vector<Model::Step> steps = model.steps;
  // A model runs once at a time, on whichever stream.
  const auto ended = std::make_shared<Marker>();
  steps.insert(
      steps.begin(),
      {0,
       {.api = call.api, .site = call.site, .waits_for = std::exchange(model.last_replay, ended)}});

  std::map<const Marker*, std::shared_ptr<Marker>> copies;
  for (auto& [lane, task] : steps) {
    if (task.waits_for && task.waits_for->captured) task.waits_for = copies[task.waits_for.get()];
    if (task.reaches) task.reaches = copies[task.reaches.get()] = std::make_shared<Marker>();
    if (lane != 0) task.fails_on = stream;
  }
  for (auto& [lane, task] : steps)
    call.submit(lane == 0 ? stream : side_lanes[lane - 1], std::move(task));
  for (const std::shared_ptr<Stream>& lane : side_lanes) {
    const auto lane_ended = std::make_shared<Marker>();
    call.submit(lane, {.api = call.api, .site = call.site, .reaches = lane_ended});
    call.submit(stream, {.api = call.api, .site = call.site, .waits_for = lane_ended});
  }
  call.submit(stream, {.api = call.api, .site = call.site, .reaches = ended});
}

}  // namespace

ASCSIM_ACL_API aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::shared_ptr<Stream> found = call.stream(stream);
    if (found == found->context->default_stream.lock())
      call.fail_with_warning(ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT,
                             "a default stream cannot be captured");
    if (found->capture)
      call.fail(ACL_ERROR_RT_STREAM_CAPTURED, "the stream is already being captured");
    found->capture = std::make_shared<Model>(Model{.id = ++call.runtime.next_id,
                                                   .handle = new_handle(),
                                                   .captured_streams = {found},
                                                   .mode = mode,
                                                   .thread = call.thread.number});
    call.runtime.models[found->capture->handle] = found->capture;
  });
}

ASCSIM_ACL_API aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status,
                                               aclmdlRI* modelRI) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::shared_ptr<Model> model = call.stream(stream)->capture;
    if (modelRI != nullptr) *modelRI = model ? model->handle : nullptr;
    if (status == nullptr) return;
    *status = ACL_MODEL_RI_CAPTURE_STATUS_NONE;
    if (model)
      *status = model->invalidated ? ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED
                                   : ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE;
  });
}

ASCSIM_ACL_API aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    std::swap(call.require(mode, "mode"), call.thread.capture_mode);
  });
}

ASCSIM_ACL_API aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    aclmdlRI& result = call.require(modelRI, "modelRI");
    const std::shared_ptr<Stream> found = call.stream(stream);
    const std::shared_ptr<Model> model = found->capture;
    if (!model) call.fail(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "the stream is not being captured");
    if (found != model->captured_streams[0])
      call.fail(ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED, "the capture began on another stream");
    if (model->mode != ACL_MODEL_RI_CAPTURE_MODE_RELAXED && model->thread != call.thread.number) {
      call.fail(ACL_ERROR_RT_STREAM_CAPTURE_WRONG_THREAD, "the capture began on another thread");
    }
    model->capturing = false;
    for (const std::shared_ptr<Stream>& member : model->captured_streams) member->capture.reset();
    result = nullptr;
    if (!model->invalidated && all_lanes_rejoin(*model)) {
      result = model->handle;
      return;
    }
    call.runtime.models.erase(model->handle);
    if (model->invalidated)
      call.fail_with_warning(ACL_ERROR_RT_STREAM_CAPTURE_INVALIDATED,
                             "an earlier error has spoiled the capture");
    call.fail_with_warning(ACL_ERROR_RT_STREAM_UNJOINED,
                           "a stream joined the capture and did not come back; record an event on "
                           "it and wait for that on the first stream");
  });
}

ASCSIM_ACL_API aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    replay(call, *find_finished_model(call, modelRI), call.stream(stream));
  });
}

ASCSIM_ACL_API aclError aclmdlRIExecute(aclmdlRI modelRI, int32_t timeout) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::shared_ptr<Stream> stream = call.stream(nullptr);
    replay(call, *find_finished_model(call, modelRI), stream);
    call.synchronize({stream}, timeout);
  });
}

ASCSIM_ACL_API aclError aclmdlRIDestroy(aclmdlRI modelRI) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::shared_ptr<Model> model = find_finished_model(call, modelRI);
    for (const std::shared_ptr<Stream>& lane : model->side_lanes) call.wait(*lane, lane->submitted);
    call.runtime.models.erase(modelRI);
    for (const std::shared_ptr<Stream>& lane : model->side_lanes)
      call.scheduler.remove_stream(call.lock, lane);
  });
}

ASCSIM_ACL_API aclError aclmdlRISetName(aclmdlRI modelRI, const char* name) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    find_model(call, modelRI)->name = &call.require(name, "name");
  });
}

ASCSIM_ACL_API aclError aclmdlRIGetName(aclmdlRI modelRI, uint32_t maxLen, char* name) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::string own = find_model(call, modelRI)->name;
    if (own.size() >= maxLen)
      call.fail(ACL_ERROR_RT_PARAM_INVALID, fmt::format("the name needs {} bytes", own.size() + 1));
    std::memcpy(&call.require(name, "name"), own.c_str(), own.size() + 1);
  });
}

ASCSIM_ACL_API aclError aclmdlRIGetId(aclmdlRI modelRI, uint32_t* modelRIId) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(modelRIId, "modelRIId") = find_model(call, modelRI)->id;
  });
}

// The device prints to its log; we have none, and use standard error.
ASCSIM_ACL_API aclError aclmdlRIDebugPrint(aclmdlRI modelRI) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    const std::shared_ptr<Model> model = find_model(call, modelRI);
    for (const auto& [lane, task] : model->steps) {
      const std::string line =
          fmt::format("model {}, stream {}: {}\n", model->id, model->captured_streams[lane]->id,
                      task.kernel.empty() ? task.api : task.kernel);
      std::fputs(line.c_str(), stderr);
    }
  });
}

ASCSIM_ACL_API aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char* path,
                                               uint32_t /*flags*/) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    write_model_trace(*find_model(call, modelRI), &call.require(path, "path"));
  });
}

}  // namespace ascsim::runtime
