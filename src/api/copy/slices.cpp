// Copies of a part of a tensor of several dimensions: by SliceInfo, and by NDDMA.
#include <fmt/core.h>

#include "api/copy/move.h"

namespace ascsim {
namespace {

constexpr size_t kMaxSliceRank = copy_range::kSliceRank.on_2201.max;

// One tensor's part in a sliced copy.
struct SlicedSide {
  uint64_t offset_bytes = 0;
  Step steps[kMaxSliceRank];
};

SlicedSide sliced_side(const Call& call, const char* name, Memory memory,
                       std::span<const AscendC::SliceInfo> slices) {
  SlicedSide side;
  uint64_t pitch_bytes = bytes_of(call.instruction.dtype);
  for (size_t i = 0; i < slices.size(); ++i) {
    const AscendC::SliceInfo& slice = slices[i];
    const auto reject = [&](Kind kind, const std::string& problem) {
      call.reject(kind, fmt::format("was given {}[{}] with {}", name, i, problem));
    };
    if (slice.burstLen == 0 || (i != 0 && slice.burstLen != 1)) {
      reject(Kind::kBadParameter, fmt::format("burstLen = {}; it must be {}1", slice.burstLen,
                                              i == 0 ? "at least " : ""));
    }
    const bool needs_shape = i + 1 < slices.size() || slice.shapeValue != 0;
    if (slice.startIndex > slice.endIndex || (needs_shape && slice.endIndex > slice.shapeValue)) {
      reject(Kind::kBadParameter,
             fmt::format("startIndex = {}, endIndex = {} and shapeValue = {}; they must ascend",
                         slice.startIndex, slice.endIndex, slice.shapeValue));
    }
    const uint64_t piece = i == 0 ? uint64_t{slice.burstLen} * kBlockBytes / pitch_bytes : 1;
    const uint64_t period = piece + slice.stride;
    const uint64_t reach = uint64_t{slice.endIndex} - slice.startIndex + 1 + slice.stride;
    if (reach % period != 0) {
      reject(Kind::kBadParameter,
             fmt::format("indices {} to {}, which do not hold a whole number of pieces of {} with "
                         "gaps of {}",
                         slice.startIndex, slice.endIndex, piece, slice.stride));
    }
    if (pitch_bytes > static_cast<uint64_t>(kHugeExtent) /
                          std::max<uint64_t>(reach + slice.startIndex, slice.shapeValue)) {
      reject(Kind::kOutOfBounds, "a shape that is larger than any memory");
    }
    side.offset_bytes += slice.startIndex * pitch_bytes;
    side.steps[i] = {reach / period, static_cast<int64_t>(period * pitch_bytes)};
    if (memory == Memory::kUb && reach > period && side.steps[i].stride_bytes % kBlockBytes != 0) {
      reject(Kind::kMisaligned, fmt::format("pieces {} bytes apart; in UB that must be a multiple "
                                            "of 32",
                                            side.steps[i].stride_bytes));
    }
    pitch_bytes *= slice.shapeValue;
  }
  return side;
}

using NdDmaSteps = std::array<Step, NdDmaArgs::kRank>;

// False if the operand has too few steps for this footprint.
bool set_box(Operand& operand, NdDmaSteps steps) {
  std::ranges::sort(steps, {}, &Step::stride_bytes);
  for (const auto& [count, stride_bytes] : steps) {
    if (count == 1 || (stride_bytes == 0 && operand.access == Access::kRead)) continue;
    if (operand.rank == kMaxSteps) return false;
    operand.times(count, stride_bytes);
  }
  return true;
}

void issue_nddma(Call& call, const TensorRef& dst, const TensorRef& src, NdDmaArgs args) {
  const DType dtype = call.instruction.dtype;
  const auto element_bytes = static_cast<int64_t>(bytes_of(dtype));
  NdDmaSteps written;
  NdDmaSteps read;
  for (size_t i = 0; i < NdDmaArgs::kRank; ++i) {
    written[i] = {uint64_t{args.left_pads[i]} + args.sizes[i] + args.right_pads[i],
                  args.dst_strides[i] * element_bytes};
    read[i] = {args.sizes[i], static_cast<int64_t>(args.src_strides[i]) * element_bytes};
  }
  call.instruction.operand_count = 0;
  Operand& to = add_destination(call, dst, dtype).run(element_bytes);
  Operand& from = add_source(call, src, dtype).run(element_bytes);
  if (!set_box(to, written) || !set_box(from, read)) {
    call.reject(Kind::kUnsupported,
                "over five dimensions, none of them with a stride of 1, is not implemented in "
                "ascsim");
  }
  check_written_once(call, to, "loopDstStride");
  call.instruction.set_args(args);
  call.issue();
}

}  // namespace

void abi::copy_slices(const TensorRef& dst, const TensorRef& src, DType dtype,
                      const AscendC::SliceInfo* dst_slices, const AscendC::SliceInfo* src_slices,
                      uint32_t rank) {
  Call call(copy_op(CopyForm::kSlice, dst, src, ASCSIM_CALL_SITE), ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require(copy_range::kSliceRank, rank);
  if (dst_slices == nullptr || src_slices == nullptr) {
    call.reject(Kind::kBadParameter, "was given a null array of SliceInfo");
  }
  const SlicedSide to = sliced_side(call, "dstSliceInfo", dst.memory, {dst_slices, rank});
  const SlicedSide from = sliced_side(call, "srcSliceInfo", src.memory, {src_slices, rank});
  CopyAxis axes[kMaxSliceRank];
  for (size_t i = 0; i < rank; ++i) {
    if (to.steps[i].count != from.steps[i].count ||
        dst_slices[i].burstLen != src_slices[i].burstLen) {
      call.reject(
          Kind::kBadParameter,
          fmt::format("needs equal slices, but dimension {} has {} pieces of burstLen {} in "
                      "src and {} of {} in dst",
                      i, from.steps[i].count, src_slices[i].burstLen, to.steps[i].count,
                      dst_slices[i].burstLen));
    }
    axes[i] = {to.steps[i].count, to.steps[i].stride_bytes, from.steps[i].stride_bytes};
  }
  issue_strided(call, advanced(dst, to.offset_bytes), advanced(src, from.offset_bytes),
                uint64_t{src_slices[0].burstLen} * kBlockBytes, {axes, rank}, "dstSliceInfo");
}

void abi::copy_nddma(const TensorRef& dst, const TensorRef& src, DType dtype,
                     const NdDmaLoops& loops, const AscendC::NdDmaConfig& config,
                     const void* pad_value) {
  Call call(copy_op(CopyForm::kNdDma, dst, src, ASCSIM_CALL_SITE), ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require(copy_range::kNdDmaRank, loops.rank);
  const auto pad = [&](const Range& range, uint16_t of_all, uint8_t own) -> uint8_t {
    if (of_all == AscendC::NdDmaConfig::unsetPad) return own;
    call.require(range, of_all);
    return of_all;
  };
  NdDmaArgs args{{}, {}, {1, 1, 1, 1, 1}, {}, {}, config.isNearestValueMode};
  bool padded = false;
  for (size_t i = 0; i < loops.rank; ++i) {
    call.require(copy_range::kNdDmaSrcStride, static_cast<int64_t>(loops.src_strides[i]));
    call.require(copy_range::kNdDmaDstStride, loops.dst_strides[i]);
    call.require(copy_range::kNdDmaSize, loops.sizes[i]);
    args.src_strides[i] = loops.src_strides[i];
    args.dst_strides[i] = loops.dst_strides[i];
    args.sizes[i] = loops.sizes[i];
    args.left_pads[i] = pad(copy_range::kNdDmaLeftPad, config.loopLpSize, loops.left_pads[i]);
    args.right_pads[i] = pad(copy_range::kNdDmaRightPad, config.loopRpSize, loops.right_pads[i]);
    padded = padded || args.left_pads[i] + args.right_pads[i] != 0;
  }
  call.instruction.scalar = element_bits(pad_value, dtype);
  if (padded && bits_of(dtype) == 64 && (args.pad_with_nearest || call.instruction.scalar != 0)) {
    call.report(Kind::kBadParameter, Severity::kError,
                [&] { return fmt::format("can pad {} only with the constant 0", name_of(dtype)); });
  }
  issue_nddma(call, dst, src, args);
}

}  // namespace ascsim
