// What every copy call does: finds its path, and describes its two sides.
#pragma once

#include "api/call.h"
#include "isa/copy.h"

namespace ascsim {

[[noreturn]] void reject_path(CopyForm form, const TensorRef& dst, const TensorRef& src, Site site);

// Ends the launch if no chip has this path.
inline Op copy_op(CopyForm form, const TensorRef& dst, const TensorRef& src, Site site) {
  static constexpr auto kOps = [] {
    std::array<std::array<std::array<Op, kMemoryCount>, kMemoryCount>, kCopyFormCount> ops{};
    for (const auto& [kind, from, to, op] : kCopyPaths) {
      ops[static_cast<size_t>(kind)][static_cast<size_t>(from)][static_cast<size_t>(to)] = op;
    }
    return ops;
  }();
  const Op op = kOps[static_cast<size_t>(form)][static_cast<size_t>(src.memory)]
                    [static_cast<size_t>(dst.memory)];
  if (op == Op{}) [[unlikely]]
    reject_path(form, dst, src, site);
  return op;
}

void check_atomic_dtype(const Call& call, DType dtype);

// A destination in GM follows SetAtomicAdd and its kin.
inline Operand& add_destination(Call& call, const TensorRef& dst, DType dtype) {
  if (dst.memory == Memory::kGm) call.follow_atomic_mode();
  const bool atomic = call.instruction.atomic != Atomic::kNone;
  if (atomic) check_atomic_dtype(call, dtype);
  return call.add("dst", dst, dst.memory, dtype, atomic ? Access::kUpdate : Access::kWrite);
}

inline Operand& add_source(Call& call, const TensorRef& src, DType dtype) {
  return call.add("src", src, src.memory, dtype, Access::kRead);
}

// The rest of `tensor`, from `offset_bytes` on.
inline TensorRef advanced(TensorRef tensor, uint64_t offset_bytes) {
  tensor.address =
      reinterpret_cast<std::byte*>(reinterpret_cast<uintptr_t>(tensor.address) + offset_bytes);
  if (tensor.size_bytes != kUnbounded)
    tensor.size_bytes -= std::min(offset_bytes, tensor.size_bytes);
  return tensor;
}

constexpr uint64_t round_up_to_blocks(uint64_t size_bytes) {
  return (size_bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
}

// The bits of the element at `value`.
inline uint64_t element_bits(const void* value, DType dtype) {
  uint64_t bits = 0;
  std::memcpy(&bits, value, bytes_of(dtype));
  return bits;
}

// One loop of a copy.
struct CopyAxis {
  uint64_t count;
  int64_t dst_stride_bytes, src_stride_bytes;
};

// Copies `run_bytes` at every combination of `axes`, innermost first, in as many instructions as
// their footprints need. `strides` is as for check_written_once.
void issue_strided(Call& call, const TensorRef& dst, const TensorRef& src, uint64_t run_bytes,
                   std::span<const CopyAxis> axes, const char* strides);

// Reports an overlap if a strided destination covers a byte twice, which the chip does in no stated
// order. `strides` names the parameters to change.
void check_written_once(const Call& call, const Operand& dst, const char* strides);

// What SetPadValue and SetLoopModePara leave.
struct CopyModes {
  using Loops = std::optional<std::array<CopyAxis, 2>>;
  std::optional<uint64_t> pad_bits;
  Loops loads, stores;
};

// Repeats a copy between GM and UB as loop mode says.
void apply_loop_mode(Call& call, Operand& dst, Operand& src);

}  // namespace ascsim
