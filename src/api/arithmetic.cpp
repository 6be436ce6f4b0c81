#include "isa/arithmetic.h"

#include <fmt/core.h>

#include "api/call.h"

namespace ascsim {
namespace {

// A fixed size for each width, since a call to memcpy would cost more than the rest of the call.
uint64_t read_scalar_bits(const void* scalar, DType dtype) {
  switch (bits_of(dtype)) {
    case 16:
      return *static_cast<const uint16_t*>(scalar);
    case 32:
      return *static_cast<const uint32_t*>(scalar);
    case 64: {
      uint64_t bits;
      std::memcpy(&bits, scalar, sizeof bits);
      return bits;
    }
    default:
      return *static_cast<const uint8_t*>(scalar);
  }
}

void set_repeated_lanes(Call& call, VectorExtent extent, DType dtype, uint32_t dst_block_stride) {
  if (!kRepeatFormDTypes.contains(dtype)) {
    call.reject(
        Kind::kBadParameter,
        fmt::format("takes {} only with a count, not with a mask and repeatTime", name_of(dtype)));
  }
  const auto repeats = static_cast<uint8_t>(extent.repeats);
  if (repeats != extent.repeats && !call.core().modes.counter_mask) {
    call.report(Kind::kBadParameter, Severity::kError, [&] {
      return fmt::format(
          "was given repeatTime = {}, which is cut to {}; the range is 0 to 255, so split the call",
          extent.repeats, repeats);
    });
  }
  extent.repeats = repeats;
  call.set_lanes(extent, dtype);

  const Lanes& lanes = call.instruction.lanes;
  if (dst_block_stride != 0 || lanes.empty()) return;
  const uint32_t per_block = kBlockBytes * 8 / bits_of(dtype);
  if (lanes.count <= per_block && (lanes.mask[0] >> per_block | lanes.mask[1]) == 0) return;
  const bool same_values = call.instruction.op == op::kDuplicate;
  call.report(Kind::kBadParameter, same_values ? Severity::kWarning : Severity::kError, [] {
    return std::string(
        "was given dstBlkStride = 0, so the blocks of a repeat overwrite one another; use 1 for no "
        "gaps");
  });
}

// `dst_strides` is null in a call that takes a count.
[[gnu::always_inline]] inline void start_arithmetic(Call& call, Arithmetic what,
                                                    const TensorRef& dst,
                                                    const VectorExtent& extent,
                                                    const VectorStrides* dst_strides) {
  const ArithmeticRules& rules = arithmetic_rules(call.arch());
  DType widest = what.result;
  if (what.source == what.result && what.op != op::kComplexAbs) {
    call.set_dtype(what.source);
  } else {
    call.set_dtypes(what.source, what.result);
    if (bits_of(what.source) > bits_of(widest)) widest = what.source;
    call.instruction.dtype = widest;
  }
  if (what.subnormals != Subnormals::kChipDefault && !rules.takes_precision_config) {
    call.reject(Kind::kBadParameter,
                fmt::format("takes no precision config on {}", architecture(call.arch()).name));
  }
  const bool flush = rules.takes_precision_config && has_precision_config(what.op) &&
                     what.subnormals != Subnormals::kKeep;
  call.instruction.saturate &= rules.saturating.contains(what.result);
  call.instruction.set_args(ArithmeticArgs{flush, what.scalar_first});

  if (dst_strides != nullptr) {
    set_repeated_lanes(call, extent, widest, dst_strides->block);
  } else if (extent.form != VectorExtent::Form::kCount && rules.count_always_sets_mask) {
    call.set_lanes(by_count(static_cast<int64_t>(extent.low)), widest);
  } else {
    call.set_lanes(extent, widest);
  }
  call.add_lanes("dst", dst, what.result,
                 accumulates_into_dst(what.op) ? Access::kUpdate : Access::kWrite,
                 dst_strides != nullptr ? *dst_strides : kPacked);
}

[[gnu::always_inline]] inline void start_with_one_source(
    Call& call, Arithmetic what, const TensorRef& dst, const TensorRef& src,
    const VectorExtent& extent, const AscendC::UnaryRepeatParams* strides) {
  if (strides == nullptr) {
    start_arithmetic(call, what, dst, extent, nullptr);
    call.add_lanes("src", src, what.source, Access::kRead);
    return;
  }
  const VectorStrides dst_strides{strides->dstBlkStride, strides->dstRepStride};
  start_arithmetic(call, what, dst, extent, &dst_strides);
  call.add_lanes("src", src, what.source, Access::kRead,
                 {strides->srcBlkStride, strides->srcRepStride});
}

void add_scalar_element(Call& call, const char* name, const TensorRef& element, DType dtype) {
  const auto size_bytes = static_cast<uint16_t>(bytes_of(dtype));
  call.add(name, element, Memory::kUb, dtype, Access::kRead).run(size_bytes).aligned(size_bytes);
}

void require_shift_in_range(const Call& call, DType dtype, uint64_t bits) {
  constexpr DTypeSet kSigned{DType::kInt8, DType::kInt16, DType::kInt32, DType::kInt64};
  const uint32_t spare_bits = 64 - bits_of(dtype);
  const int64_t amount = kSigned.contains(dtype)
                             ? static_cast<int64_t>(bits << spare_bits) >> spare_bits
                             : static_cast<int64_t>(std::min<uint64_t>(bits, INT64_MAX));
  call.require(bits_of(dtype) <= 16 ? kNarrowShiftRange : kWideShiftRange, amount);
}

// Manual, And and Or: a chip that lacks 32-bit forms takes such tensors, but counts 16-bit lanes.
Arithmetic with_bitwise_lanes(const Call& call, Arithmetic what, uint64_t count) {
  const bool wide = what.source == DType::kInt32 || what.source == DType::kUint32;
  if (!wide || call.core().rules(what.op).dtypes.contains(what.source)) return what;
  call.report(Kind::kBadParameter, Severity::kWarning, [&] {
    return fmt::format(
        "counts 16-bit lanes on {}, so count = {} covers only {} {} elements; use "
        "ReinterpretCast<uint16_t>() to make that plain",
        architecture(call.arch()).name, count, count / 2, name_of(what.source));
  });
  return {what.op, DType::kUint16, DType::kUint16};
}

}  // namespace

void abi::compute_unary(Arithmetic what, const TensorRef& dst, const TensorRef& src,
                        const VectorExtent& extent, const AscendC::UnaryRepeatParams* strides) {
  Call call(what.op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  start_with_one_source(call, what, dst, src, extent, strides);
  call.issue();
}

void abi::compute_binary(Arithmetic what, const TensorRef& dst, const TensorRef& src0,
                         const TensorRef& src1, const VectorExtent& extent,
                         const AscendC::BinaryRepeatParams* strides) {
  Call call(what.op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  if (strides == nullptr) {
    if (what.op == op::kAnd || what.op == op::kOr)
      what = with_bitwise_lanes(call, what, extent.low);
    start_arithmetic(call, what, dst, extent, nullptr);
    call.add_lanes("src0", src0, what.source, Access::kRead);
    call.add_lanes("src1", src1, what.source, Access::kRead);
  } else {
    const VectorStrides dst_strides{strides->dstBlkStride, strides->dstRepStride};
    start_arithmetic(call, what, dst, extent, &dst_strides);
    call.add_lanes("src0", src0, what.source, Access::kRead,
                   {strides->src0BlkStride, strides->src0RepStride});
    call.add_lanes("src1", src1, what.source, Access::kRead,
                   {strides->src1BlkStride, strides->src1RepStride});
  }
  call.issue();
}

void abi::compute_with_scalar(Arithmetic what, const TensorRef& dst, const TensorRef& src,
                              const void* scalar, const VectorExtent& extent,
                              const AscendC::UnaryRepeatParams* strides) {
  Call call(what.op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  start_with_one_source(call, what, dst, src, extent, strides);
  call.instruction.scalar = read_scalar_bits(scalar, what.source);
  if (shifts_by_scalar(what.op)) require_shift_in_range(call, what.source, call.instruction.scalar);
  call.issue();
}

void abi::compute_with_element(Arithmetic what, const TensorRef& dst, const TensorRef& src,
                               const TensorRef& element, const VectorExtent& extent,
                               const AscendC::UnaryRepeatParams* strides) {
  Call call(what.op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  start_with_one_source(call, what, dst, src, extent, strides);
  call.instruction.operands[1].name = what.scalar_first ? "src1" : "src0";
  add_scalar_element(call, what.scalar_first ? "src0" : "src1", element, what.source);
  call.issue();
}

void abi::fill_lanes(Arithmetic what, const TensorRef& dst, const void* scalar,
                     const VectorExtent& extent, const VectorStrides* strides) {
  Call call(what.op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  start_arithmetic(call, what, dst, extent, strides);
  call.instruction.scalar = read_scalar_bits(scalar, what.source);
  call.issue();
}

void abi::fill_with_element(DType dtype, const TensorRef& dst, const TensorRef& element,
                            int64_t count) {
  Call call(op::kDuplicateElement, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  start_arithmetic(call, {op::kDuplicateElement, dtype, dtype}, dst, by_count(count), nullptr);
  add_scalar_element(call, "src", element, dtype);
  call.issue();
}

void abi::multiply_wide(DType dtype, const TensorRef& low, const TensorRef& high,
                        const TensorRef& src0, const TensorRef& src1, int64_t count) {
  Call call(op::kMull, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.set_lanes(by_count(count), dtype);
  call.add_lanes("dst0", low, dtype, Access::kWrite);
  call.add_lanes("dst1", high, dtype, Access::kWrite);
  call.add_lanes("src0", src0, dtype, Access::kRead);
  call.add_lanes("src1", src1, dtype, Access::kRead);
  call.issue();
}

}  // namespace ascsim
