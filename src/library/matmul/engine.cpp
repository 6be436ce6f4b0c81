#include "library/matmul/engine.h"

#include <fmt/core.h>

#include "api/cube/fixpipe.h"
#include "api/cube/modes.h"
#include "ascsim/abi/atomic.h"
#include "kernel_tensor.h"
#include "library/matmul/load.h"

namespace ascsim::matmul {
namespace {

using AscendC::CO2Layout;

struct SumsInL0C {
  const void* owner = nullptr;
};

void require_own_sums(const Problem& problem) {
  const void* owner = running_core->state<SumsInL0C>().owner;
  if (owner == nullptr || owner == problem.owner) return;
  report(
      "needs the sums that Iterate left in L0C, but another Matmul object has overwritten them; "
      "finish with one object, and call End, before starting the next",
      Kind::kOverlap);
}

void issue_product(const Problem& problem, const Tile& tile, uint32_t depth, const TensorRef& sums,
                   bool first, bool biased) {
  const bool gemv = problem.a.storage == Factor::Storage::kVector;
  // With m = 1 the cube would take A as a plain row.
  AscendC::MmadParams params(gemv ? 1 : std::max(tile.m, 2U), tile.n, depth, 0, first && biased,
                             first && !biased);
  params.kDirectionAlign = !problem.a.depth_is_inner;
  const TensorRef left = place_in(Memory::kL0A);
  const TensorRef right = place_in(Memory::kL0B);
  if (problem.spec->sparse) return abi::cube::mmad_sparse(sums, left, right, params);
  abi::cube::mmad({&sums, sum_dtype(problem.a.dtype)}, {&left, problem.a.dtype},
                  {&right, problem.b.dtype}, {}, params);
}

void call_back_for_result(const Problem& problem, const Tile& tile, const Output& output,
                          const TensorRef& dst, uint64_t stride, const TensorRef& scales) {
  constexpr uint32_t kBlocksPerLine = kSumLineBytes / kBlockBytes;
  const uint64_t rows = round_up(tile.m, kFractalLines);
  const AscendC::DataCopyOutParams params{
      .cBurstNum = static_cast<uint16_t>(ceil_divide(tile.n, kFractalLines)),
      .burstLen = static_cast<uint16_t>(tile.m * kBlocksPerLine),
      .srcStride = static_cast<uint16_t>((rows - tile.m) * kBlocksPerLine),
      .dstStride = static_cast<uint32_t>(stride),
      .oriNSize = static_cast<uint16_t>(tile.n),
      .quantScalar = output.scale,
      .cbufWorkspaceAddr = reinterpret_cast<uint64_t>(scales.address)};
  AscendC::LocalTensor<int8_t> sums;
  sums.ref_ = place_in(Memory::kL0C);
  sums.ref_.size_bytes = rows * params.cBurstNum * kSumLineBytes;
  sums.position_ = AscendC::TPosition::CO1;
  const CallbackScope scope;
  problem.spec->copy_out(dst.address, sums, &params, problem.user_info, problem.user_data);
}

void issue_result(const Problem& problem, const Tile& tile, const Output& output,
                  const TensorRef& scales) {
  const uint64_t pitch = output.sequential ? sequential_pitch(output, tile) : output.pitch;
  const uint64_t offset = output.sequential ? 0 : offset_of(problem, output, tile);
  const TensorRef dst = advanced(output.ref, bytes_of(output.dtype, offset));
  const bool nz = output.layout == CO2Layout::NZ;
  const uint64_t stride =
      nz ? bytes_of(output.dtype, pitch * output.fractal_columns) / kBlockBytes : pitch;
  if (problem.spec->copy_out != nullptr && dst.memory == Memory::kGm)
    return call_back_for_result(problem, tile, output, dst, stride, scales);

  const TensorRef sums = place_in(Memory::kL0C);
  const abi::cube::TypedTensor to{&dst, output.dtype};
  const abi::cube::TypedTensor from{&sums, sum_dtype(problem.a.dtype)};
  AscendC::FixpipeParamsV220 params(
      round_up(tile.n, nz ? output.fractal_columns : 1), tile.m, round_up(tile.m, kFractalLines),
      stride, problem.spec->config->enableRelu, output.quant, output.scale, 1, 0, 0, 0);
  if (nz && output.fractal_columns > kFractalLines) params.nSize = round_up(tile.n, kFractalLines);
  params.isChannelSplit = output.fractal_columns < kFractalLines;
  if (dst.memory == Memory::kUb) return fixpipe_to_vector_core(to, from, scales, nz, params);
  if (output.layout != CO2Layout::COLUMN_MAJOR)
    return abi::cube::fixpipe(to, from, &scales, {output.layout}, params);

  Fixpipe3510Fields fields;
  fields.nSize = params.nSize;
  fields.mSize = params.mSize;
  fields.srcStride = params.srcStride;
  fields.dstStride = params.dstStride;
  fields.quantPre = params.quantPre;
  fields.deqScalar = params.deqScalar;
  fields.reluEn = params.reluEn;
  const AscendC::Nz2DnParams columns{.srcNzC0Stride = 1};
  abi::cube::fixpipe(to, from, &scales, {output.layout}, fields, &columns);
}

}  // namespace

void multiply(const Problem& problem, const Tile& tile, bool accumulate,
              const TensorRef* own_sums) {
  Core& core = *running_core;
  if (own_sums == nullptr) {
    if (accumulate) require_own_sums(problem);
    core.state<SumsInL0C>().owner = problem.owner;
    order(Pipe::kFix, Pipe::kM);
  }
  if (tile.m == 0 || tile.n == 0) return;
  CubeModes& modes = core.state<CubeModes>();
  const std::pair modes_before{modes.hf32, modes.hf32_ties_to_zero};
  if (problem.hf32) {
    abi::cube::set_hf32(true);
    abi::cube::set_hf32_rounding(problem.hf32_ties_to_zero);
  }

  const Span columns{tile.column, tile.n};
  const DType bias_dtype = problem.spec->bias.dtype;
  const bool biased = problem.bias && !accumulate;
  for (uint32_t done = 0; done < tile.k; done += problem.l1_depth) {
    const Span depth{tile.first_k + done, std::min(problem.l1_depth, tile.k - done)};
    order(Pipe::kMte1, Pipe::kMte2);
    const Block left = stage_block(problem, problem.a, {tile.row, tile.m}, depth);
    const Block right = stage_block(problem, problem.b, columns, depth);
    if (problem.spec->sparse) stage_sparse_indices(problem, columns, depth);
    const TensorRef bias = biased && done == 0
                               ? stage_row(*problem.bias, bias_dtype, columns, problem.l1.bias)
                               : TensorRef{};
    order(Pipe::kMte2, Pipe::kMte1);
    for (uint32_t first = 0; first < depth.count; first += problem.l0_depth) {
      const Span part{first, std::min(problem.l0_depth, depth.count - first)};
      const bool starts = done + first == 0 && !accumulate;
      order(Pipe::kM, Pipe::kMte1);
      load_block(problem, problem.a, left, tile.m, part);
      load_block(problem, problem.b, right, tile.n, part);
      if (starts && biased) load_bias(bias, bias_dtype, sum_dtype(problem.a.dtype), tile.n);
      order(Pipe::kMte1, Pipe::kM);
      issue_product(problem, tile, part.count,
                    own_sums != nullptr ? *own_sums : place_in(Memory::kL0C), starts, biased);
    }
  }
  std::tie(modes.hf32, modes.hf32_ties_to_zero) = modes_before;
}

void store(const Problem& problem, const Tile& tile, const Output& output) {
  require_own_sums(problem);
  if (tile.m == 0 || tile.n == 0) return;
  const bool per_column = kQuantRules[output.quant].scaling == Scaling::kPerColumn;
  TensorRef scales{};
  if (per_column) {
    order(Pipe::kMte1, Pipe::kMte2);
    scales = stage_row(output.scales, DType::kUint64, {tile.column, tile.n}, problem.l1.scales);
    order(Pipe::kMte2, Pipe::kFix);
  }
  order(Pipe::kM, Pipe::kFix);

  constexpr Op kAtomicSetters[] = {op::kSetAtomicAdd, op::kSetAtomicMax, op::kSetAtomicMin};
  const Modes modes_before = running_core->modes;
  if (output.atomic != 0) abi::set_dma_atomic(kAtomicSetters[output.atomic - 1], output.dtype);
  issue_result(problem, tile, output, scales);
  running_core->modes = modes_before;

  if (per_column) order(Pipe::kFix, Pipe::kMte2);
  if (output.ref.memory == Memory::kL1) order(Pipe::kFix, Pipe::kMte1);
}

void multiply_all(const Problem& problem, Output output) {
  uint64_t number = 0;
  while (const std::optional<Tile> tile = next_tile(problem, number)) {
    multiply(problem, *tile, false);
    store(problem, *tile, output);
    if (output.sequential) output.ref = advanced(output.ref, sequential_bytes(output, *tile));
  }
}

}  // namespace ascsim::matmul
