// Copies and fills, at once or on a stream. As on the device, the addresses decide the direction,
// whatever aclrtMemcpyKind says.
#include <fmt/core.h>

#include "machine/options.h"
#include "runtime/host_memory.h"

namespace ascsim::runtime {
namespace {

struct Side {
  std::byte* address = nullptr;
  uint64_t pitch_bytes = 0;
  std::shared_ptr<const Allocation> allocation = {};  // null for pageable memory
};

// With no source, it fills with `pattern`.
struct Transfer {
  const char* api;
  Site site;
  uint64_t width_bytes;
  uint64_t rows;
  Side to = {};
  Side from = {};
  uint32_t pattern = 0;

  uint64_t span_bytes(const Side& side) const {
    return (rows - 1) * side.pitch_bytes + width_bytes;
  }
  bool is_empty() const { return width_bytes == 0 || rows == 0; }
  bool is_pageable() const {
    return !to.allocation || (from.address != nullptr && !from.allocation);
  }
};

Side checked_side(const HostCall& call, const Transfer& transfer, const char* name,
                  const void* address, uint64_t pitch_bytes, Access access) {
  if (pitch_bytes > UINT64_MAX / transfer.rows)
    call.fail_with_warning(ACL_ERROR_INVALID_PARAM, "pitch times height overflows");
  Side side{static_cast<std::byte*>(const_cast<void*>(address)), pitch_bytes};
  side.allocation = check_range(call, name, address, transfer.span_bytes(side), access);
  return side;
}

void require_room(const HostCall& call, const char* name, uint64_t bytes, const char* limit_name,
                  uint64_t limit_bytes) {
  if (bytes <= limit_bytes) return;
  call.fail_with_warning(ACL_ERROR_INVALID_PARAM,
                         fmt::format("{} is {} bytes, which is more than {}, {}", name, bytes,
                                     limit_name, limit_bytes));
}

Transfer plan_copy_2d(const HostCall& call, void* dst, uint64_t dpitch, const void* src,
                      uint64_t spitch, uint64_t width, uint64_t height) {
  require_room(call, "width", width, "dpitch", dpitch);
  require_room(call, "width", width, "spitch", spitch);
  Transfer transfer{call.api, call.site, width, height};
  if (transfer.is_empty()) return transfer;
  transfer.to = checked_side(call, transfer, "dst", dst, dpitch, Access::kWrite);
  transfer.from = checked_side(call, transfer, "src", src, spitch, Access::kRead);
  return transfer;
}

Transfer plan_copy(const HostCall& call, void* dst, uint64_t dest_max, const void* src,
                   uint64_t count, aclrtMemcpyKind kind) {
  if (static_cast<uint32_t>(kind) > ACL_MEMCPY_INTER_DEVICE_TO_DEVICE)
    call.fail_with_warning(ACL_ERROR_INVALID_PARAM, "kind is not an aclrtMemcpyKind");
  require_room(call, "count", count, "destMax", dest_max);
  return plan_copy_2d(call, dst, count, src, count, count, 1);
}

Transfer plan_fill(const HostCall& call, void* dst, uint64_t max_bytes, uint32_t pattern,
                   uint64_t count_bytes) {
  require_room(call, "the fill", count_bytes, "the maximum", max_bytes);
  Transfer transfer{.api = call.api,
                    .site = call.site,
                    .width_bytes = count_bytes,
                    .rows = 1,
                    .pattern = pattern};
  if (!transfer.is_empty())
    transfer.to = checked_side(call, transfer, "the pointer", dst, count_bytes, Access::kWrite);
  return transfer;
}

uint32_t in_every_byte(int32_t value) { return (value & 0xFF) * 0x01010101U; }
uint64_t bytes_of_words(uint64_t count) { return count > UINT64_MAX / 4 ? UINT64_MAX : count * 4; }

void fill_row(std::byte* row, uint64_t size_bytes, uint32_t pattern) {
  if (pattern == in_every_byte(static_cast<int32_t>(pattern))) {
    std::memset(row, static_cast<int>(pattern & 0xFF), size_bytes);
    return;
  }
  for (uint64_t offset = 0; offset < size_bytes; offset += sizeof pattern)
    std::memcpy(row + offset, &pattern, sizeof pattern);
}

void move_bytes(const Transfer& transfer) {
  const Allocation* const target = transfer.to.allocation.get();
  for (uint64_t row = 0; row < transfer.rows; ++row) {
    std::byte* const to = transfer.to.address + row * transfer.to.pitch_bytes;
    const std::byte* const from = transfer.from.address + row * transfer.from.pitch_bytes;
    if (from == nullptr) {
      fill_row(to, transfer.width_bytes, transfer.pattern);
    } else {
      std::memmove(to, from, transfer.width_bytes);
    }
    if (target != nullptr && target->written)
      global_memory().note_host_write(to, transfer.width_bytes, from);
  }
}

std::vector<GlobalFootprint> footprints_of(const Transfer& transfer) {
  std::vector<GlobalFootprint> touched;
  const auto add = [&](const Side& side, Access access) {
    if (!side.allocation) return;
    StridedRange range{reinterpret_cast<uintptr_t>(side.address), transfer.span_bytes(side)};
    if (transfer.rows > 1 && side.pitch_bytes > transfer.width_bytes)
      range = {range.begin, transfer.width_bytes, side.pitch_bytes, transfer.rows};
    touched.push_back({range, transfer.site, transfer.api, access, false});
  };
  if (!process_options().check) return touched;
  add(transfer.to, Access::kWrite);
  add(transfer.from, Access::kRead);
  return touched;
}

// Memory can be freed while the copy waits behind a callback or another stream.
TaskResult run_queued_transfer(const Transfer& transfer) {
  for (const Side* side : {&transfer.to, &transfer.from}) {
    if (!side->allocation || !side->allocation->freed) continue;
    const std::string message = fmt::format("{} runs after its {} has been freed", transfer.api,
                                            noun_for(*side->allocation));
    return {.failure = {ACL_ERROR_RT_SYS_DMA, message},
            .findings = {with_history(
                {.kind = Kind::kUseAfterFree, .site = transfer.site, .message = message},
                *side->allocation)}};
  }
  move_bytes(transfer);
  return {.touched = footprints_of(transfer)};
}

// ACL reference: aclmdlRICaptureBegin. A synchronous call would be left out of the model.
void refuse_during_capture(const HostCall& call) {
  const aclmdlRICaptureMode own_mode = call.thread.capture_mode;
  if (own_mode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED) return;
  for (const auto& [handle, model] : call.runtime.models) {
    if (!model->capturing || model->mode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED) continue;
    const bool both_global =
        model->mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL && own_mode == model->mode;
    if (model->thread != call.thread.number && !both_global) continue;
    call.fail_with_warning(
        ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT,
        "it is synchronous, and a stream is being captured in a mode that is not relaxed");
  }
}

void transfer_now(HostCall& call, const Transfer& transfer) {
  refuse_during_capture(call);
  if (transfer.is_empty()) return;
  const bool may_race = process_options().check && call.scheduler.has_unordered_work();
  if (may_race)
    call.scheduler.add_host_activity(
        {.site = call.site, .callers = call.callers(), .touched = footprints_of(transfer)});
  move_bytes(transfer);

  // A program may abort over a wrong result, so a race on the way back is reported at once.
  const auto on_device = [](const Side& side) {
    return side.allocation && side.allocation->origin == Allocation::Origin::kDevice;
  };
  if (may_race && on_device(transfer.from) && !on_device(transfer.to)) {
    call.scheduler.settle(call.lock);
    call.scheduler.publish_races_with_host();
  }
}

void transfer_on(HostCall& call, aclrtStream handle, const Transfer& transfer) {
  const std::shared_ptr<Stream> stream = call.stream(handle);
  if (transfer.is_empty()) return;
  if (transfer.is_pageable() && stream->capture) {
    call.fail_with_warning(
        ACL_ERROR_RT_CAPTURE_MODE_BLOCK_ASYNC,
        "only memory from aclrtMalloc or aclrtMallocHost can be copied in a capture");
  }
  call.submit(stream, {.api = call.api, .site = call.site, .run = [transfer] {
                         return run_queued_transfer(transfer);
                       }});
  // ACL reference: with pageable host memory, the call returns only when the copy is done.
  if (!transfer.is_pageable()) return;
  call.wait(*stream, stream->submitted);
  call.scheduler.acquire(stream->clock);
}

// `stream` is empty for a synchronous batch.
void transfer_batch(HostCall& call, void** dsts, const size_t* dest_maxs, void** srcs,
                    const size_t* sizes, size_t count, size_t* fail_index,
                    std::optional<aclrtStream> stream) {
  if (dsts == nullptr || dest_maxs == nullptr || srcs == nullptr || sizes == nullptr ||
      count == 0) {
    call.fail(ACL_ERROR_INVALID_PARAM, "an array is null, or numBatches is 0");
  }
  std::vector<Transfer> transfers;
  for (size_t i = 0; i < count; ++i) {
    if (fail_index != nullptr) *fail_index = i;
    transfers.push_back(
        plan_copy(call, dsts[i], dest_maxs[i], srcs[i], sizes[i], ACL_MEMCPY_DEFAULT));
  }
  if (fail_index != nullptr) *fail_index = SIZE_MAX;
  for (const Transfer& transfer : transfers) {
    if (stream) {
      transfer_on(call, *stream, transfer);
    } else {
      transfer_now(call, transfer);
    }
  }
}

}  // namespace

ASCSIM_ACL_API aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                                    aclrtMemcpyKind kind) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    transfer_now(call, plan_copy(call, dst, destMax, src, count, kind));
  });
}

ASCSIM_ACL_API aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                                         aclrtMemcpyKind kind, aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    transfer_on(call, stream, plan_copy(call, dst, destMax, src, count, kind));
  });
}

ASCSIM_ACL_API aclError aclrtMemcpyAsyncWithCondition(void* dst, size_t destMax, const void* src,
                                                      size_t count, aclrtMemcpyKind kind,
                                                      aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    transfer_on(call, stream, plan_copy(call, dst, destMax, src, count, kind));
  });
}

ASCSIM_ACL_API aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch,
                                      size_t width, size_t height, aclrtMemcpyKind /*kind*/) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    transfer_now(call, plan_copy_2d(call, dst, dpitch, src, spitch, width, height));
  });
}

ASCSIM_ACL_API aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch,
                                           size_t width, size_t height, aclrtMemcpyKind /*kind*/,
                                           aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    transfer_on(call, stream, plan_copy_2d(call, dst, dpitch, src, spitch, width, height));
  });
}

ASCSIM_ACL_API aclError aclrtMemcpyBatch(void** dsts, size_t* destMaxs, void** srcs, size_t* sizes,
                                         size_t numBatches, aclrtMemcpyBatchAttr* /*attrs*/,
                                         size_t* /*attrsIndexes*/, size_t /*numAttrs*/,
                                         size_t* failIndex) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    transfer_batch(call, dsts, destMaxs, srcs, sizes, numBatches, failIndex, std::nullopt);
  });
}

ASCSIM_ACL_API aclError aclrtMemcpyBatchAsync(void** dsts, size_t* destMaxs, void** srcs,
                                              size_t* sizes, size_t numBatches,
                                              aclrtMemcpyBatchAttr* /*attrs*/,
                                              size_t* /*attrsIndexes*/, size_t /*numAttrs*/,
                                              size_t* failIndex, aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    transfer_batch(call, dsts, destMaxs, srcs, sizes, numBatches, failIndex, stream);
  });
}

ASCSIM_ACL_API aclError aclrtMemcpyBatchV2(void** dsts, size_t* destMaxs, void** srcs,
                                           size_t* sizes, size_t numBatches,
                                           aclrtMemcpyBatchAttr* /*attrs*/,
                                           size_t* /*attrsIndexes*/, size_t /*numAttrs*/) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    transfer_batch(call, dsts, destMaxs, srcs, sizes, numBatches, nullptr, std::nullopt);
  });
}

ASCSIM_ACL_API aclError aclrtMemcpyBatchAsyncV2(void** dsts, size_t* destMaxs, void** srcs,
                                                size_t* sizes, size_t numBatches,
                                                aclrtMemcpyBatchAttr* /*attrs*/,
                                                size_t* /*attrsIndexes*/, size_t /*numAttrs*/,
                                                aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    transfer_batch(call, dsts, destMaxs, srcs, sizes, numBatches, nullptr, stream);
  });
}

ASCSIM_ACL_API aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    transfer_now(call, plan_fill(call, devPtr, maxCount, in_every_byte(value), count));
  });
}

ASCSIM_ACL_API aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                                         aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    transfer_on(call, stream, plan_fill(call, devPtr, maxCount, in_every_byte(value), count));
  });
}

ASCSIM_ACL_API aclError aclrtMemsetD32(void* ptr, size_t memSize, uint32_t value, size_t N) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    transfer_now(call, plan_fill(call, ptr, memSize, value, bytes_of_words(N)));
  });
}

ASCSIM_ACL_API aclError aclrtMemsetD32Async(void* ptr, size_t memSize, uint32_t value, size_t N,
                                            aclrtStream stream) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    transfer_on(call, stream, plan_fill(call, ptr, memSize, value, bytes_of_words(N)));
  });
}

}  // namespace ascsim::runtime
