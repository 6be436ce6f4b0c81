#include "isa/reduce.h"

#include <fmt/core.h>

#include <new>

#include "api/narrow_results.h"

namespace ascsim {
namespace {

constexpr uint64_t whole_units(uint64_t amount, uint64_t unit) {
  return (amount + unit - 1) / unit;
}

Reduction reduction_of(Op op) {
  if (op == op::kReduceSum || op == op::kReduceSumByMask) return Reduction::kSum;
  return op == op::kReduceMax || op == op::kReduceMaxByMask ? Reduction::kMax : Reduction::kMin;
}

SumOrder sum_order_of(const Call& call, bool counted) {
  const Instruction& instruction = call.instruction;
  const ReduceRules& rules = reduce_rules(call.arch());
  if (bits_of(instruction.dtype) == 64) return SumOrder::kElementsFirst;
  if (counted && bytes_of(instruction.dtype, instruction.lanes.count) <= rules.elements_first_bytes)
    return SumOrder::kElementsFirst;
  return instruction.op == op::kReduceSum ? rules.counted_sum_order : SumOrder::kTree;
}

// Manual: the formulas for sharedTmpBuffer in ReduceSum and ReduceMax. Each round leaves one result
// for each repeat that it reads, and rounds are kept side by side only if an index is wanted.
uint64_t reduce_work_bytes(uint64_t repeats, uint64_t result_bytes, bool keeps_rounds) {
  uint64_t round_bytes = repeats * result_bytes;
  uint64_t blocks = whole_units(round_bytes, kBlockBytes);
  for (int round = 2; keeps_rounds && round <= 3; ++round) {
    round_bytes = whole_units(round_bytes, kRepeatBytes) * result_bytes;
    blocks += whole_units(round_bytes, kBlockBytes);
    keeps_rounds = round_bytes > result_bytes;
  }
  return blocks * kBlockBytes;
}

void set_reduced_lanes(Call& call, const VectorExtent& extent) {
  if (extent.form == VectorExtent::Form::kLeadingMask)
    call.require(kReduceMaskRange, static_cast<int64_t>(extent.low));
  call.set_lanes(extent, call.instruction.dtype);
}

void check_index_fits(const Call& call, const Operand& src) {
  const Instruction& instruction = call.instruction;
  if (bits_of(instruction.dtype) != 16) return;
  const int64_t elements = extent_of(instruction, src).end / 2;
  if (elements <= UINT16_MAX + 1) return;
  call.report(Kind::kBadParameter, Severity::kError, [&] {
    return fmt::format(
        "spans {} elements, but the index of a 16-bit type only reaches 65535; reduce in parts",
        elements);
  });
}

void check_group_types(const Call& call, const GroupReduction& reduction) {
  DType expected = reduction.src_dtype;
  if (reduction.reduction == Reduction::kSum) {
    if (expected == DType::kInt16) expected = DType::kInt32;
    if (expected == DType::kUint16) expected = DType::kUint32;
  } else if (reduction.op == op::kReducePairs) {
    call.reject(Kind::kBadParameter, "takes only ReduceType::SUM");
  }
  if (reduction.dst_dtype == expected) return;
  call.reject(
      Kind::kBadParameter,
      fmt::format("was given a dst of {}; a src of {} needs a dst of {}",
                  name_of(reduction.dst_dtype), name_of(reduction.src_dtype), name_of(expected)));
}

// Manual: table 3 of ReduceRepeat.
uint32_t repeat_result_bytes(ExtremeLayout layout, DType dtype) {
  if (layout == ExtremeLayout::kIndex) return sizeof(uint32_t);
  return bytes_of(dtype, layout == ExtremeLayout::kValue ? 1 : 2);
}

// Run r holds the results of repeat r. A count that ends within a repeat makes the last run short,
// which a footprint can say only if the runs follow one another and so are given as one.
void set_group_results(Operand& dst, const Lanes& lanes, uint32_t group_lanes,
                       const ReduceArgs& args) {
  const uint32_t lane_end = args.fills_masked_groups ? lanes.per_repeat : active_lane_end(lanes);
  const uint64_t run_bytes = bytes_of(dst.dtype, whole_units(lane_end, group_lanes));
  if (lanes.repeats > 1 && lanes.count % lanes.per_repeat != 0 &&
      run_bytes == args.dst_repeat_bytes) {
    dst.run(bytes_of(dst.dtype, whole_units(lanes.count, group_lanes)));
    return;
  }
  dst.run(run_bytes).times(lanes.repeats, args.dst_repeat_bytes, true);
}

}  // namespace

void abi::reduce_all(Op op, DType dtype, const TensorRef& dst, const TensorRef& src,
                     const TensorRef& work, const VectorExtent& extent, int32_t src_repeat_stride,
                     bool with_index) {
  Call call(op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require(kReduceSrcRepeatStride, src_repeat_stride);
  const ReduceRules& rules = reduce_rules(call.arch());
  if (extent.form == VectorExtent::Form::kCurrentMask && !rules.sum_heeds_is_set_mask) {
    call.set_lanes(by_count(static_cast<int64_t>(extent.low)), dtype);
  } else {
    set_reduced_lanes(call, extent);
  }

  const bool counted = extent.form == VectorExtent::Form::kCount ||
                       call.core().modes.counter_mask ||
                       (op == op::kReduceSum && !rules.sum_heeds_is_set_mask);
  const Reduction reduction = reduction_of(op);
  const bool sums = reduction == Reduction::kSum;
  // Built in place: copying bytes that were just stored one by one stalls the CPU.
  const ReduceArgs& args = *new (call.instruction.raw_args) ReduceArgs{
      .reduction = reduction,
      .layout = with_index ? ExtremeLayout::kValueIndex : ExtremeLayout::kValue,
      .order = sum_order_of(call, counted),
      .sets_register = sums ? op == op::kReduceSum : call.core().rules(op::kReadExtreme).available};

  const uint64_t dst_bytes = bytes_of(dtype, with_index ? 2 : 1);
  call.add("dst", dst, Memory::kUb, dtype, Access::kWrite).run(dst_bytes).aligned(dst_bytes);
  const Operand& source = call.add_lanes("src", src, dtype, Access::kRead,
                                         {1, static_cast<uint32_t>(src_repeat_stride)});
  if (with_index) check_index_fits(call, source);
  const uint64_t result_bytes = bytes_of(dtype, sums ? 1 : 2);
  if (args.sets_register) {
    call.add_register("the reduction register", sums ? kSumRegister : kExtremeRegister,
                      result_bytes, Access::kWrite);
  }
  if (sums ? args.order == SumOrder::kTree : rules.extremes_use_work_tensor) {
    const Lanes& lanes = call.instruction.lanes;
    const uint64_t repeats =
        counted ? lanes.count >> std::countr_zero(lanes.per_repeat) : lanes.repeats;
    call.add("sharedTmpBuffer", work, Memory::kUb, dtype, Access::kWrite)
        .run(reduce_work_bytes(std::max<uint64_t>(repeats, 1), result_bytes, with_index))
        .as(Role::kScratch);
  }
  call.issue();
}

void abi::reduce_groups(const GroupReduction& reduction, const TensorRef& dst, const TensorRef& src,
                        const VectorExtent& extent) {
  Call call(reduction.op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  Core& core = call.core();
  call.instruction.api = core.user_api(reduction.api);
  call.set_dtype(reduction.src_dtype);
  check_group_types(call, reduction);
  call.require(kReduceOrderRange, static_cast<int64_t>(reduction.layout));
  call.require(kReduceDstRepeatStride, reduction.dst_repeat_stride);
  call.require(kReduceSrcBlockStride, reduction.src_block_stride);
  call.require(kReduceSrcRepeatStride, reduction.src_repeat_stride);
  const bool counted = core.modes.counter_mask;
  if (!counted) call.require(kReduceRepeatsRange, extent.repeats);
  set_reduced_lanes(call, extent);

  const Lanes& lanes = call.instruction.lanes;
  const bool sums = reduction.reduction == Reduction::kSum;
  // The manual does not say that a count fills the rest of its last repeat, so we do not.
  ReduceArgs args{.reduction = reduction.reduction,
                  .layout = sums ? ExtremeLayout::kValue : reduction.layout,
                  .fills_masked_groups = reduce_rules(call.arch()).fills_masked_groups && !counted};
  Operand& results = call.add("dst", dst, Memory::kUb, reduction.dst_dtype, Access::kWrite);
  call.add_lanes("src", src, reduction.src_dtype, Access::kRead,
                 {static_cast<uint32_t>(reduction.src_block_stride),
                  static_cast<uint32_t>(reduction.src_repeat_stride)});
  uint32_t unit_bytes = 0;
  if (reduction.op == op::kReduceRepeats) {
    unit_bytes = repeat_result_bytes(args.layout, reduction.dst_dtype);
    args.dst_repeat_bytes = unit_bytes * reduction.dst_repeat_stride;
    results.run(unit_bytes).times(lanes.repeats, args.dst_repeat_bytes, true);
    args.sets_register = !sums && core.rules(op::kReadExtreme).available;
  } else {
    const uint32_t group_lanes =
        reduction.op == op::kReducePairs ? 2 : lanes.per_repeat * kBlockBytes / kRepeatBytes;
    unit_bytes = kRepeatBytes / group_lanes;
    args.dst_repeat_bytes = unit_bytes * reduction.dst_repeat_stride;
    set_group_results(results, lanes, group_lanes, args);
  }
  results.aligned(std::min(unit_bytes, kBlockBytes));
  if (args.sets_register) {
    call.add_register("the reduction register", kExtremeRegister, bytes_of(reduction.src_dtype, 2),
                      Access::kWrite);
  }
  if (core.checking()) {
    check_results_trail(call, call.instruction.operands[1],
                        std::min<uint64_t>(results.run_bytes, unit_bytes), args.dst_repeat_bytes);
  }
  call.instruction.set_args(args);
  call.issue();
}

void abi::read_reduction(Op op, DType dtype, void* value, void* index) {
  Call call(op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  const uint32_t size_bytes = bytes_of(dtype);
  const std::byte* held = call.core().read_register(
      op == op::kReadSum ? kSumRegister : kExtremeRegister,
      index != nullptr ? 2 * size_bytes : size_bytes, call.instruction.api, call.site());
  std::memcpy(value, held, size_bytes);
  if (index != nullptr) std::memcpy(index, held + size_bytes, size_bytes);
}

}  // namespace ascsim
