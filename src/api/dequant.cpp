// SetDeqScale and CastDequant.
#include <fmt/core.h>

#include "api/cast_state.h"

namespace ascsim {
namespace {

using DeqForm = DeqScaleState::Form;

constexpr uint32_t kDeqLanesPerBlock = kBlockBytes / sizeof(int16_t);
constexpr uint64_t kDeqTableBytes = kDeqTableEntries * sizeof(Requantization);

void require_deq_alignment(const Call& call, const char* name, const TensorRef& tensor) {
  const uintptr_t excess = reinterpret_cast<uintptr_t>(tensor.address) % kBlockBytes;
  if (excess == 0) return;
  call.reject(Kind::kMisaligned,
              fmt::format("needs {} on a {}-byte boundary, but it is {} bytes past one", name,
                          kBlockBytes, excess));
}

void check_sign_mode(const Call& call, const DeqScaleState& deq, DType to) {
  const bool wants_signed = to == DType::kInt8;
  if (!(wants_signed ? deq.any_unsigned : deq.any_signed)) return;
  call.report(Kind::kBadParameter, Severity::kError, [&] {
    return fmt::format("writes {}, which needs signMode = {} in SetDeqScale", name_of(to),
                       wants_signed);
  });
}

// The lanes of `whole` that fall in one block of each repeat, with that block as the repeat.
Lanes lanes_of_deq_block(const Lanes& whole, uint32_t block) {
  const uint32_t first = block * kDeqLanesPerBlock;
  if (whole.count == 0) {
    const uint64_t mask = (whole.mask[first / 64] >> (first % 64)) & 0xFFFF;
    return {0, {mask, 0}, whole.repeats, kDeqLanesPerBlock, false};
  }
  const uint64_t tail = whole.count % whole.per_repeat;
  const uint64_t count =
      whole.count / whole.per_repeat * kDeqLanesPerBlock +
      std::min<uint64_t>(tail - std::min<uint64_t>(tail, first), kDeqLanesPerBlock);
  const auto repeats = static_cast<uint32_t>((count + kDeqLanesPerBlock - 1) / kDeqLanesPerBlock);
  return {count, {0, 0}, repeats, kDeqLanesPerBlock, false};
}

Operand& add_deq_block(Call& call, const char* name, const CastOperand& operand, uint32_t block,
                       uint32_t skip_bytes, Access access) {
  const uint64_t offset = uint64_t{block} * operand.strides.block * kBlockBytes + skip_bytes;
  TensorRef tensor = *operand.tensor;
  tensor.address =
      reinterpret_cast<std::byte*>(reinterpret_cast<uintptr_t>(tensor.address) + offset);
  if (tensor.size_bytes != kUnbounded) tensor.size_bytes -= std::min(offset, tensor.size_bytes);
  const bool packed = operand.strides.repeat == kPacked.repeat;
  return call.add_lanes(name, tensor, operand.dtype, access,
                        {1, packed ? kRepeatBytes / kBlockBytes : operand.strides.repeat});
}

// Each block of int16_t fills half a block of dst, which no one footprint of lanes describes. So
// each of a repeat's eight blocks gets an instruction of its own.
void requantize_blocks(Call& call, const CastOperand& dst, const CastOperand& src, bool by_table,
                       bool second_half) {
  const DeqScaleState& deq = deq_scale(call, by_table ? DeqForm::kTable : DeqForm::kOneSetting);
  check_sign_mode(call, deq, dst.dtype);
  require_deq_alignment(call, "dst", *dst.tensor);
  Instruction& instruction = call.instruction;
  instruction.scalar = deq.setting.bits;
  const Lanes whole = instruction.lanes;
  for (uint32_t block = 0; block < kRepeatBytes / kBlockBytes; ++block) {
    instruction.lanes = lanes_of_deq_block(whole, block);
    instruction.operand_count = 0;
    add_deq_block(call, "dst", dst, block, second_half ? kDeqLanesPerBlock : 0, Access::kWrite)
        .aligned(kDeqLanesPerBlock);
    add_deq_block(call, "src", src, block, 0, Access::kRead);
    if (by_table) {
      call.add("vdeq", deq.table, Memory::kUb, DType::kUint64, Access::kRead)
          .run(kDeqTableBytes)
          .as(Role::kControl);
    }
    call.issue();
  }
}

}  // namespace

const DeqScaleState& deq_scale(const Call& call, DeqForm needed) {
  constexpr const char* kOverloads[] = {"SetDeqScale(half scale)",
                                        "SetDeqScale(scale, offset, signMode)",
                                        "SetDeqScale(vdeq, vdeqInfo)"};
  const auto& deq = call.core().state<DeqScaleState>();
  if (deq.form == needed) return deq;
  call.reject(Kind::kBadParameter,
              fmt::format("needs the scale to be set with {} first{}",
                          kOverloads[static_cast<size_t>(needed)],
                          needed == DeqForm::kHalfScale ? ""
                          : needed == DeqForm::kTable   ? ", as isVecDeq is true"
                                                        : ", as isVecDeq is false"));
}

void abi::set_deq_half_scale(uint16_t half_bits) {
  const Call call(op::kSetDeqScale, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.core().state<DeqScaleState>() = {.scale = half::from_bits(half_bits)};
}

void abi::set_deq_scale(float scale, int16_t offset, bool is_signed) {
  const Call call(op::kSetDeqScale, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.core().state<DeqScaleState>() = {.form = DeqForm::kOneSetting,
                                        .setting = Requantization::of(scale, offset, is_signed),
                                        .any_signed = is_signed,
                                        .any_unsigned = !is_signed};
}

void abi::set_deq_table(const TensorRef& table, const float* scales, const int16_t* offsets,
                        const bool* is_signed) {
  Call call(op::kSetDeqScale, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.add("vdeq", table, Memory::kUb, DType::kUint64, Access::kWrite);
  require_deq_alignment(call, "vdeq", table);
  Core& core = call.core();
  DeqScaleState deq{.form = DeqForm::kTable, .table = table};
  for (int i = 0; i < kDeqTableEntries; ++i) {
    const auto entry = Requantization::of(scales[i], offsets[i], is_signed[i]);
    std::memcpy(core.scalar_access(table, i * sizeof entry, sizeof entry, ScalarAccess::kWrite,
                                   call.instruction.api, call.site()),
                &entry, sizeof entry);
    (is_signed[i] ? deq.any_signed : deq.any_unsigned) = true;
  }
  // The manual's example goes straight on to CastDequant.
  core.order(Pipe::kS, Pipe::kV, call.site());
  core.state<DeqScaleState>() = deq;
}

void abi::cast_dequant(const CastOperand& dst, const CastOperand& src, bool by_table,
                       bool second_half, const VectorExtent& extent) {
  Call call(op::kCastDequant, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtypes(src.dtype, dst.dtype);
  if (src.dtype == DType::kInt16) {
    call.set_lanes(extent, src.dtype);
    return requantize_blocks(call, dst, src, by_table, second_half);
  }
  add_cast_operands(call, dst, src, extent);
  call.instruction.set_args(cast_args(call, src.dtype, dst.dtype, Rounding::kNearestEven));
  call.issue();
}

}  // namespace ascsim
