// Sum, Mean and ReduceXorSum.
#include "library/reduce/sizes.h"
#include "library/support/library_call.h"
#include "library/support/strided.h"

namespace ascsim {
namespace library::reducing {
namespace {

// Manual: Sum adds neighbouring pairs, as a tree, which the basic call does only in its mask form.
void sum_as_tree(Core& core, const Tile& total, const Tile& row, const Tile& work) {
  core.modes.counter_mask = true;
  abi::reduce_all(op::kReduceSumByMask, row.dtype, total.ref, row.ref, work.ref,
                  by_mask(row.count, 1), kRepeatBytes / kBlockBytes, false);
  core.modes.counter_mask = false;
  core.modes.mask[0] = core.modes.mask[1] = UINT64_MAX;
}

void mean_in_wider_type(Core& core, const Tile& dst, const Grid& src, DType sum_dtype,
                        Scratch& scratch) {
  const Tile wide = scratch.take(sum_dtype, src.columns);
  const Tile total = scratch.take(sum_dtype, 1);
  const Tile narrow{wide.ref, dst.dtype, 1};
  for (uint64_t row = 0; row < src.rows; ++row) {
    convert(wide, src.row(row));
    sum_as_tree(core, total, wide, wide);
    with_scalar(op::kMuls, total, total, 1.0 / src.columns);
    convert(narrow, total);
    move_elements(dst.slice(row, 1), narrow, 1);
  }
}

void run_sum_rows(LibraryCall& call, const RowReduction& how, const TensorRef& dst_ref,
                  const TensorRef& src_ref, const TensorRef* tmp) {
  const DType dtype = how.dtype;
  how.op == op::kRowMean ? call.set_dtypes(dtype, how.sum_dtype) : call.set_dtype(dtype);
  call.require_multiple("inner", how.stride_elements, per_block(dtype));
  call.require({"n", "elements, as inner is", {1, how.stride_elements}}, how.columns);
  if (how.rows == 0) return;
  const Tile dst = call.operand("dstTensor", dst_ref, dtype, how.rows);
  const Tile src = call.operand("srcTensor", src_ref, dtype,
                                span_of_rows(how.rows, how.stride_elements, how.columns));
  call.require_apart(dst, src);
  const uint64_t tmp_bytes = row_sum_bytes(dtype, how.sum_dtype, how.columns);
  Scratch scratch(call, tmp, tmp_bytes, tmp_bytes);
  const Grid rows{src, how.rows, how.columns, how.stride_elements};
  if (how.sum_dtype != dtype)
    return mean_in_wider_type(call.core(), dst, rows, how.sum_dtype, scratch);

  if (tmp_bytes == 0) {
    reduce_rows(Reduction::kSum, dst, rows, {});
  } else {
    const Tile work = scratch.take(DType::kUint8, tmp_bytes);
    for (uint64_t row = 0; row < how.rows; ++row)
      sum_as_tree(call.core(), dst.slice(row, 1), rows.row(row), work);
  }
  if (how.op == op::kRowMean) with_scalar(op::kMuls, dst, dst, 1.0 / how.columns);
}

// The total is a float, which the last cast saturates.
void run_sum_xors(const Tile& dst, const Tile& left, const Tile& right, Scratch& scratch) {
  const uint64_t lanes = round_down(scratch.free_bytes() / kXorSumLaneBytes, per_block(dst.dtype));
  const Tile xors = scratch.take(dst.dtype, lanes);
  const Tile wide = scratch.take(DType::kFloat, lanes);
  const Tile totals = scratch.take(DType::kFloat, lanes);
  duplicate(totals, 0);
  for (uint64_t done = 0; done < left.count; done += lanes) {
    const uint64_t count = std::min(lanes, left.count - done);
    const Tile either = xors.first(count);
    const Tile both = wide.as(dst.dtype).first(count);
    binary(op::kOr, either, left.slice(done, count), right.slice(done, count));
    binary(op::kAnd, both, left.slice(done, count), right.slice(done, count));
    unary(op::kNot, both, both);
    binary(op::kAnd, either, either, both);
    convert(wide.first(count), either);
    binary(op::kAdd, totals.first(count), totals, wide);
  }
  reduce(Reduction::kSum, wide, totals, totals);
  convert(dst, wide);
}

}  // namespace
}  // namespace library::reducing

void abi::sum_rows(const RowReduction& how, const TensorRef& dst, const TensorRef& src,
                   const TensorRef* tmp) {
  library::LibraryCall call(how.op, ASCSIM_CALL_SITE);
  if (!call.skipped()) library::reducing::run_sum_rows(call, how, dst, src, tmp);
}

void abi::sum_xors(DType dtype, const TensorRef& dst, const TensorRef& src0, const TensorRef& src1,
                   const TensorRef* tmp, uint32_t count, bool reuses_source) {
  using namespace library;
  LibraryCall call(op::kXorSum, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  const Tile total = call.operand("dstTensor", dst, dtype, 1);
  const Tile left = call.operand("src0Tensor", src0, dtype, count);
  const Tile right = call.operand("src1Tensor", src1, dtype, count);
  call.require_apart(total, left);
  call.require_apart(total, right);
  Scratch scratch(call, tmp, reducing::kXorSumMinBytes, reducing::kXorSumMaxBytes);
  reducing::run_sum_xors(total, left, right, scratch);
  if (!reuses_source) return;
  call.clobber("src0Tensor", left);
  call.clobber("src1Tensor", right);
}

}  // namespace ascsim
