// The registers that later copies follow, and scalar atomics.
#include <fmt/core.h>

#include "api/copy/move.h"
#include "ascsim/abi/atomic.h"

namespace ascsim {
namespace {

int64_t loop_stride(const Call& call, const char* name, uint64_t stride_bytes, bool in_ub) {
  call.require({name, "bytes", {0, in_ub ? copy_range::kMax21 : copy_range::kMax40}},
               static_cast<int64_t>(stride_bytes));
  if (in_ub && stride_bytes % kBlockBytes != 0) {
    call.reject(Kind::kMisaligned,
                fmt::format("was given {} = {}; a stride in UB must be a multiple of 32 bytes",
                            name, stride_bytes));
  }
  return static_cast<int64_t>(stride_bytes);
}

}  // namespace

void abi::set_pad_value(DType dtype, const void* value) {
  Call call(op::kSetPadValue, ASCSIM_CALL_SITE);
  call.set_dtype(dtype);
  call.core().state<CopyModes>().pad_bits = element_bits(value, dtype);
}

void abi::set_loop_mode(AscendC::DataCopyMVType direction, const AscendC::LoopModeParams* params) {
  const Call call(params != nullptr ? op::kSetLoopMode : op::kResetLoopMode, ASCSIM_CALL_SITE);
  const bool load = direction == AscendC::DataCopyMVType::OUT_TO_UB;
  CopyModes& modes = call.core().state<CopyModes>();
  CopyModes::Loops& loops = load ? modes.loads : modes.stores;
  if (params == nullptr) return loops.reset();
  call.require({"loop1Size", "", {0, copy_range::kMax21}}, params->loop1Size);
  call.require({"loop2Size", "", {0, copy_range::kMax21}}, params->loop2Size);
  loops = {{{params->loop1Size, loop_stride(call, "loop1DstStride", params->loop1DstStride, load),
             loop_stride(call, "loop1SrcStride", params->loop1SrcStride, !load)},
            {params->loop2Size, loop_stride(call, "loop2DstStride", params->loop2DstStride, load),
             loop_stride(call, "loop2SrcStride", params->loop2SrcStride, !load)}}};
}

// Our NDDMA copies read GM itself, so there is only the chip to check.
void abi::invalidate_nddma_cache() { const Call call(op::kNdDmaDci, ASCSIM_CALL_SITE); }

void abi::set_dma_atomic(Op setter, DType dtype) {
  Call call(setter, ASCSIM_CALL_SITE);
  call.set_dtype(dtype);
  Modes& modes = call.core().modes;
  modes.atomic_dtype = dtype;
  if (setter == op::kSetAtomicAdd) modes.atomic = Atomic::kAdd;
  if (setter == op::kSetAtomicMax) modes.atomic = Atomic::kMax;
  if (setter == op::kSetAtomicMin) modes.atomic = Atomic::kMin;
}

void abi::disable_dma_atomic() {
  current_core("DisableDmaAtomic", ASCSIM_CALL_SITE).modes.atomic = Atomic::kNone;
}

abi::StoreAtomicConfig& abi::store_atomic_config() {
  return current_core("SetStoreAtomicConfig or GetStoreAtomicConfig", ASCSIM_CALL_SITE)
      .state<StoreAtomicConfig>();
}

void abi::scalar_atomic(Op op, DType dtype, void* address, void* value, const void* expected) {
  Call call(op, ASCSIM_CALL_SITE);
  call.set_dtype(dtype);
  Instruction& instruction = call.instruction;
  // To the machine, any kind of atomic means that the update is indivisible.
  instruction.atomic = Atomic::kAdd;
  if (op == op::kAtomicMax) instruction.atomic = Atomic::kMax;
  if (op == op::kAtomicMin) instruction.atomic = Atomic::kMin;
  instruction.atomic_dtype = dtype;
  instruction.scalar = element_bits(value, dtype);
  instruction.set_args(ScalarAtomicArgs{element_bits(expected, dtype), value});
  const TensorRef target{static_cast<std::byte*>(address), kUnbounded, 0, Memory::kGm};
  call.add("address", target, Memory::kGm, dtype, Access::kUpdate)
      .run(bytes_of(dtype))
      .aligned(bytes_of(dtype));
  call.issue();
}

}  // namespace ascsim
