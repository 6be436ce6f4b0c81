// Copy, the vector unit's move within UB.
#include "api/copy/move.h"

namespace ascsim {
namespace {

// Manual: in counter mode the mask counts the elements of each repeat, and repeatTime still holds.
void issue_counted_rows(Call& call, const TensorRef& dst, const TensorRef& src,
                        const VectorExtent& extent, const AscendC::CopyRepeatParams& params) {
  Modes& modes = call.core().modes;
  if (extent.form != VectorExtent::Form::kCurrentMask) modes.mask[0] = extent.low;
  call.require(copy_range::kRowLength, static_cast<int64_t>(modes.mask[0]));
  if (extent.repeats == 0) return;
  constexpr int64_t kBlock = kBlockBytes;
  constexpr const char* kStrides = "dstStride and dstRepeatSize";
  const uint64_t row_bytes = bytes_of(call.instruction.dtype, modes.mask[0]);
  const CopyAxis axes[] = {
      {row_bytes / kBlockBytes, params.dstStride * kBlock, params.srcStride * kBlock},
      {static_cast<uint64_t>(extent.repeats), params.dstRepeatSize * kBlock,
       params.srcRepeatSize * kBlock}};
  const auto& [blocks, repeats] = axes;
  if (blocks.count != 0) issue_strided(call, dst, src, kBlockBytes, axes, kStrides);
  if (row_bytes % kBlockBytes == 0) return;
  issue_strided(call, advanced(dst, blocks.count * blocks.dst_stride_bytes),
                advanced(src, blocks.count * blocks.src_stride_bytes), row_bytes % kBlockBytes,
                {&repeats, 1}, kStrides);
}

}  // namespace

void abi::vector_copy(const TensorRef& dst, const TensorRef& src, DType dtype,
                      const VectorExtent& extent, const AscendC::CopyRepeatParams& params) {
  Op op = op::kVectorCopyCount;
  if (extent.form != VectorExtent::Form::kCount) {
    const bool rows = current_core("Copy", ASCSIM_CALL_SITE).modes.counter_mask;
    op = rows ? op::kVectorCopyRows : op::kVectorCopy;
  }
  Call call(op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require(copy_range::kDstRepeatSize, params.dstRepeatSize);
  call.require(copy_range::kSrcRepeatSize, params.srcRepeatSize);
  if (op == op::kVectorCopyRows) {
    call.add("dst", dst, Memory::kUb, dtype, Access::kWrite);
    call.add("src", src, Memory::kUb, dtype, Access::kRead);
    return issue_counted_rows(call, dst, src, extent, params);
  }
  call.set_lanes(extent, dtype);
  call.add_lanes("dst", dst, dtype, Access::kWrite, {params.dstStride, params.dstRepeatSize});
  call.add_lanes("src", src, dtype, Access::kRead, {params.srcStride, params.srcRepeatSize});
  call.issue();
}

}  // namespace ascsim
