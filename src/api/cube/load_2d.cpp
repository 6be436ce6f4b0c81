// Fill, and the loads that move whole fractals.
#include <fmt/core.h>

#include "api/cube/modes.h"

namespace ascsim {
namespace {

constexpr int64_t kFractal = kFractalBytes;

// The memories that a load may write. An operand elsewhere is then refused as not being in L0A.
Memory l0_of(const TensorRef& tensor) {
  return tensor.memory == Memory::kL0B ? Memory::kL0B : Memory::kL0A;
}

struct LoadSides {
  Operand& to;
  Operand& from;
};

LoadSides add_fractal_sides(Call& call, const TensorRef& dst, Memory dst_memory,
                            const TensorRef& src, uint64_t first_fractal) {
  const DType dtype = call.instruction.dtype;
  const Memory src_memory = call.instruction.pipe == Pipe::kMte2 ? Memory::kGm : Memory::kL1;
  if (src.memory != src_memory) call.add("src", src, src_memory, dtype, Access::kRead);
  return {call.add("dst", dst, dst_memory, dtype, Access::kWrite).run(kFractalBytes),
          add_source(call, advanced(src, first_fractal * kFractalBytes), dtype).run(kFractalBytes)};
}

// False if there is nothing to do.
template <typename Params>
bool require_repeats(const Call& call, const Params& params) {
  call.require(cube_range::kStartIndex, params.startIndex);
  call.require(cube_range::kRepeatTimes, params.repeatTimes);
  if (params.repeatTimes > 1) {
    call.require(cube_range::kSrcStride, params.srcStride);
    call.require(cube_range::kDstGap, params.dstGap);
  }
  return params.repeatTimes != 0;
}

// In V2, `src_unit` is 1 and the fractals of a square may lie apart.
template <typename Params>
void issue_transposed(Call& call, const TensorRef& dst, Memory dst_memory, const TensorRef& src,
                      const Params& params, int64_t src_unit, uint32_t src_fractal_gap) {
  if (!require_repeats(call, params)) return;
  const uint32_t fractals = fractals_per_square(call.instruction.dtype);
  if (fractals > 1) {
    call.require(cube_range::kDstFracGap, params.dstFracGap);
    call.require(cube_range::kSrcFracGap, src_fractal_gap);
  }
  const auto [to, from] =
      add_fractal_sides(call, dst, dst_memory, src, params.startIndex * src_unit);
  to.times(fractals, (params.dstFracGap + int64_t{1}) * kFractal)
      .times(params.repeatTimes, (params.dstGap + int64_t{1}) * kFractal);
  from.times(fractals, (src_fractal_gap + int64_t{1}) * kFractal)
      .times(params.repeatTimes,
             params.srcStride * src_unit * (params.addrMode ? -kFractal : kFractal));
  check_written_once(call, to, "dstGap and dstFracGap");
  call.issue();
}

// The source is a matrix in Nz, and the destination is its transpose in Nz.
void set_transposed_tiles(const Call& call, const LoadSides& sides,
                          const AscendC::LoadData2DParamsV2& params) {
  const DType dtype = call.instruction.dtype;
  const int64_t fractals = fractals_per_square(dtype);
  const bool side_by_side = cube_bits_of(dtype) == 32;
  const uint32_t step = side_by_side ? params.kStep : params.mStep;
  if (step % fractals != 0) {
    call.reject(Kind::kBadParameter,
                fmt::format("was given {} = {}; to transpose {} it must be a multiple of {}",
                            side_by_side ? "kStep" : "mStep", step, name_of(dtype), fractals));
  }
  const int64_t src_column = params.srcStride * kFractal;
  const int64_t dst_column = params.dstStride * kFractal;
  if (side_by_side) {
    sides.from.times(params.kStep, src_column).times(params.mStep, kFractal);
    sides.to.times(fractals, dst_column)
        .times(params.kStep / fractals, kFractal)
        .times(params.mStep, fractals * dst_column);
    return;
  }
  sides.from.times(params.mStep, kFractal).times(params.kStep, src_column);
  sides.to.times(fractals, kFractal)
      .times(params.mStep / fractals, dst_column)
      .times(params.kStep, fractals * kFractal);
}

}  // namespace

namespace abi::cube {

void fill(const TensorRef& dst, DType dtype, uint32_t repeats, uint32_t blocks, uint32_t gap_blocks,
          const void* value) {
  const bool in_l0 = dst.memory == Memory::kL0A || dst.memory == Memory::kL0B;
  Call call(in_l0 ? op::kFillL0 : op::kFillL1, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require(cube_range::kFillRepeats, repeats);
  call.require(cube_range::kFillBlocks, blocks);
  if (repeats == 0 || blocks == 0) return;
  if (repeats > 1) call.require(cube_range::kFillGap, gap_blocks);
  const int64_t block_bytes = in_l0 ? kFractalBytes : kBlockBytes;
  call.instruction.scalar = element_bits(value, dtype);
  call.add("dst", dst, in_l0 ? dst.memory : Memory::kL1, dtype, Access::kWrite)
      .run(blocks * block_bytes)
      .times(repeats, (int64_t{blocks} + gap_blocks) * block_bytes);
  call.issue();
  if (cube_traits(call.arch()).loads_follow_fill)
    call.core().order(Pipe::kMte2, Pipe::kMte1, call.site());
}

void load_2d(const TensorRef& dst, const TensorRef& src, DType dtype,
             const AscendC::LoadData2DParams& params) {
  const bool from_gm = src.memory == Memory::kGm;
  const bool to_l1 = from_gm && dst.memory == Memory::kL1;
  Op op = params.ifTranspose ? op::kLoad2dTransposed : op::kLoad2d;
  if (from_gm) op = to_l1 ? op::kLoad2dGmToL1 : op::kLoad2dGmToL0;
  Call call(op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  if (!require_repeats(call, params)) return;
  if (from_gm && params.ifTranspose) {
    call.report(Kind::kBadParameter, Severity::kError,
                [] { return "ignores ifTranspose on the way from GM; transpose from L1 to L0"; });
  }
  const bool has_gap = to_l1 || cube_traits(call.arch()).load_2d_has_dst_gap;
  if (!has_gap && params.dstGap != 0 && params.repeatTimes > 1) {
    call.report(Kind::kBadParameter, Severity::kError,
                [] { return "ignores dstGap on this chip; use LoadData2DParamsV2"; });
  }
  const auto [to, from] =
      add_fractal_sides(call, dst, to_l1 ? Memory::kL1 : l0_of(dst), src, params.startIndex);
  to.times(params.repeatTimes, (has_gap ? params.dstGap + int64_t{1} : 1) * kFractal);
  from.times(params.repeatTimes, params.srcStride * (params.addrMode != 0 ? -kFractal : kFractal));
  call.issue();
}

void load_2d(const TensorRef& dst, const TensorRef& src, DType dtype,
             const AscendC::LoadData2DParamsV2& params) {
  const bool from_gm = src.memory == Memory::kGm;
  Op op = params.ifTranspose ? op::kLoad2dV2Transposed : op::kLoad2dV2;
  if (from_gm) op = op::kLoad2dV2GmToL1;
  Call call(op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require(cube_range::kMStep, params.mStep);
  call.require(cube_range::kKStep, params.kStep);
  if (params.mStep == 0 || params.kStep == 0) return;
  const uint64_t first_fractal =
      params.kStartPosition * static_cast<uint64_t>(std::abs(int64_t{params.srcStride})) +
      params.mStartPosition;
  const LoadSides sides =
      add_fractal_sides(call, dst, from_gm ? Memory::kL1 : l0_of(dst), src, first_fractal);
  if (op == op::kLoad2dV2Transposed) {
    set_transposed_tiles(call, sides, params);
  } else {
    sides.to.times(params.mStep, kFractal).times(params.kStep, params.dstStride * kFractal);
    sides.from.times(params.mStep, kFractal).times(params.kStep, params.srcStride * kFractal);
  }
  check_written_once(call, sides.to, "dstStride");
  call.issue();
}

void load_transposed(const TensorRef& dst, const TensorRef& src, DType dtype,
                     const AscendC::LoadData2dTransposeParams& params) {
  Call call(dst.memory == Memory::kL0A ? op::kLoadTransposedToL0A : op::kLoadTransposedToL0B,
            ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  issue_transposed(call, dst, dst.memory == Memory::kL0A ? Memory::kL0A : Memory::kL0B, src, params,
                   fractals_per_square(dtype), 0);
}

void load_transposed(const TensorRef& dst, const TensorRef& src, DType dtype,
                     const AscendC::LoadData2dTransposeParamsV2& params) {
  Call call(op::kLoadTransposedV2, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require({"repeatTimes", "repeats", {1, 255}}, params.repeatTimes);
  if (bits_of(dtype) == 32) {
    // The manual says that a repeat takes four such fractals, but not how they are arranged.
    call.reject(Kind::kUnsupported,
                "with LoadData2dTransposeParamsV2 on a 32-bit type is not implemented in ascsim");
  }
  issue_transposed(call, dst, Memory::kL0B, src, params, 1, params.srcFracGap);
}

void load_sparse(const TensorRef& dst, const TensorRef& src, const TensorRef& indices,
                 const AscendC::LoadData2DParams& params) {
  Call call(op::kLoadSparse, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(DType::kInt8);
  call.require(cube_range::kStartIndex, params.startIndex);
  call.require(cube_range::kRepeatTimes, params.repeatTimes);
  if (params.repeatTimes == 0) return;
  const auto [to, from] = add_fractal_sides(call, dst, Memory::kL0B, src, params.startIndex);
  to.times(params.repeatTimes, kFractal);
  from.times(params.repeatTimes, kFractal);
  constexpr uint64_t kIndexBytes = kFractalBytes / kWeightsPerIndexByte;
  call.add("idx", advanced(indices, params.startIndex * kIndexBytes), Memory::kL1, DType::kUint8,
           Access::kRead)
      .run(params.repeatTimes * kIndexBytes)
      .as(Role::kControl);
  call.instruction.set_args(sparse_indices_for(call.core(), dst.address));
  call.issue();
}

void copy_l1_to_ub(const TensorRef& dst, const TensorRef& src, DType dtype, uint8_t sub_block,
                   uint32_t count, const AscendC::DataCopyParams* bursts) {
  const OuterCallScope scope("DataCopyL1ToUB", ASCSIM_CALL_SITE);
  Call call(op::kCopyL1ToUb, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.add("dst", dst, Memory::kUb, dtype, Access::kWrite);
  call.add("src", src, Memory::kL1, dtype, Access::kRead);
  const TensorRef target = in_vector_core(call, dst, sub_block);
  if (bursts == nullptr) return copy_count(target, src, dtype, count);
  copy_bursts(target, src, dtype, dtype, *bursts);
}

}  // namespace abi::cube
}  // namespace ascsim
