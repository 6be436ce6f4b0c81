// The life of the TPipe, its event ids and its SPM buffer.
#include <fmt/core.h>

#include <bit>

#include "api/buffers/state.h"
#include "api/call.h"
#include "ascsim/abi/system.h"

namespace ascsim::abi {

void open_pipe(void* pipe) {
  const BufferCall call("TPipe", ASCSIM_CALL_SITE);
  PipeState& state = call.state;
  if (state.live_pipes++ != 0) {
    // On the chip the two would hand out the same memory and ids, if the first has given any.
    call.report(Kind::kQueueMisuse, state.buffer_count == 0 ? Severity::kWarning : Severity::kError,
                [&](Finding& finding) {
                  finding.message = "is made while another is live; call Destroy on that one first";
                  finding.notes = {{state.opened_at, "the other was made here"}};
                });
  }
  state.pipe = pipe;
  state.opened_at = call.site;
  init_soc_state();
}

// The manual does not say whether Reset waits for the pipes; we let it, as Destroy does.
void close_pipe(PipeEnd how) {
  const BufferCall call(how == PipeEnd::kReset ? "Reset" : "Destroy", ASCSIM_CALL_SITE);
  PipeState& state = call.state;
  if (how != PipeEnd::kReset && state.live_pipes > 0) --state.live_pipes;
  for (Queue& queue : state.queues) settle_queue(call, queue);
  if (how != PipeEnd::kDestroyWithoutBarrier) {
    call.core.barrier(Pipe::kAll, call.site);
    state.buffers_in_use = 0;
  }
  if (how == PipeEnd::kReset) init_soc_state();
  state.queues.clear();
  state.carvings.clear();
  state.next_bytes = {};
  state.buffer_count = 0;
  state.reserved_ids = {};
  state.ids_in_use = {};
  state.closed_at = call.site;
}

void* current_pipe() { return BufferCall("GetTPipePtr", ASCSIM_CALL_SITE).state.pipe; }

int32_t take_event_id(Pipe from, Pipe to, bool reserve) {
  const BufferCall call(reserve ? "AllocEventID" : "FetchEventID", ASCSIM_CALL_SITE);
  if (call.state.pipe == nullptr)
    call.fail(Kind::kBadParameter, "needs a TPipe, and this kernel has made none");
  if (from >= Pipe::kAll || to >= Pipe::kAll) call.fail(Kind::kBadParameter, "was given no event");
  const size_t pair = QueuePipes{from, to}.index();
  uint8_t& reserved = call.state.reserved_ids[pair];
  const int32_t id = std::countr_one(reserved);
  if (id == kEventIdCount) {
    call.fail(
        Kind::kBadParameter,
        fmt::format("found all {} {}_{} event ids taken; call ReleaseEventID when one is done",
                    kEventIdCount, name_of(from), name_of(to)));
  }
  if (reserve) {
    reserved |= 1U << id;
    ++call.state.ids_in_use[pair];
  }
  return id;
}

void release_event_id(Pipe from, Pipe to, int32_t id) {
  const BufferCall call("ReleaseEventID", ASCSIM_CALL_SITE);
  if (from >= Pipe::kAll || to >= Pipe::kAll) call.fail(Kind::kBadParameter, "was given no event");
  const size_t pair = QueuePipes{from, to}.index();
  uint8_t& reserved = call.state.reserved_ids[pair];
  if (id >= 0 && id < kEventIdCount && (reserved >> id & 1) != 0) {
    reserved &= ~(1U << id);
    --call.state.ids_in_use[pair];
    return;
  }
  call.report(Kind::kBadParameter, Severity::kWarning, [&](Finding& finding) {
    finding.message = fmt::format("was given id {}, which AllocEventID<{}_{}> has not handed out",
                                  id, name_of(from), name_of(to));
  });
}

void init_spm(const TensorRef& workspace, int64_t size_bytes) {
  const BufferCall call("InitSpmBuffer", ASCSIM_CALL_SITE);
  if (size_bytes < 0)
    call.fail(Kind::kBadParameter, fmt::format("was given bufferSize = {}", size_bytes));
  call.state.spm = workspace;
  call.state.spm.size_bytes = size_bytes;
}

void spm_tensor(TensorData& tensor, int64_t offset_bytes) {
  const BufferCall call("WriteSpmBuffer or ReadSpmBuffer", ASCSIM_CALL_SITE);
  const TensorRef& spm = call.state.spm;
  if (spm.address == nullptr) call.fail(Kind::kBadParameter, "needs InitSpmBuffer first");
  if (static_cast<uint64_t>(offset_bytes) > spm.size_bytes) {
    call.fail(Kind::kOutOfBounds, fmt::format("was given offset {} into an SPM buffer of {} bytes",
                                              offset_bytes, spm.size_bytes));
  }
  tensor.ref_ = {spm.address + offset_bytes, spm.size_bytes - offset_bytes, 0, Memory::kGm};
}

void wait_for_all_pipes() {
  const BufferCall call("WriteSpmBuffer or ReadSpmBuffer", ASCSIM_CALL_SITE);
  call.core.barrier(Pipe::kAll, call.site);
}

}  // namespace ascsim::abi
