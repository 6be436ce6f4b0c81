// IterateBatch and IterateNBatch: many products of one shape, in the layouts of attention.
#include <fmt/core.h>

#include "library/matmul/engine.h"
#include "library/matmul/object.h"

namespace ascsim::matmul {
namespace {

// Where each matrix of a batch lies, in elements. In BSNGD the matrices of one B interleave.
struct Stack {
  uint64_t pitch, stride;
  uint64_t interleaved = UINT64_MAX, group_stride = 0;

  uint64_t offset(uint64_t number) const {
    return number / interleaved * group_stride + number % interleaved * stride;
  }
};

struct LayoutAxes {
  int32_t b, s, n, g, d;
};

// `packed` is the stack in which whole matrices follow one another.
Stack stack_of(LayoutMode layout, const LayoutAxes& axes, const Stack& packed, char name) {
  if (layout == LayoutMode::NONE || layout == LayoutMode::NORMAL) return packed;
  if (std::min({axes.b, axes.s, axes.n, axes.g, axes.d}) <= 0) {
    reject(fmt::format("needs the axes of {0} in its tiling; call Set{0}Layout on the host", name));
  }
  const uint64_t heads = static_cast<uint64_t>(axes.n) * axes.g;
  const uint64_t width = axes.d;
  if (layout == LayoutMode::BSNGD) return {heads * width, width, heads, axes.s * heads * width};
  if (layout == LayoutMode::SBNGD) return {axes.b * heads * width, width};
  return {width, axes.s * width};
}

// Gives the factor the pitch of one matrix of its batch.
Stack stack_of_factor(Factor& factor, const MatrixSpec& matrix, const LayoutAxes& axes,
                      uint32_t lines, uint32_t depth, uint32_t given_stride, char name) {
  const uint64_t outer = factor.depth_is_inner ? lines : depth;
  const uint64_t inner = factor.depth_is_inner ? depth : lines;
  const uint64_t padded_inner = round_up(inner, c0_of(factor.dtype));
  Stack stack{1, inner};
  if (factor.storage == Factor::Storage::kFractals) {
    stack = {round_up(outer, kFractalLines), round_up(outer, kFractalLines) * padded_inner};
  } else if (factor.storage == Factor::Storage::kRows && factor.ref.memory == Memory::kUb) {
    stack = {padded_inner, outer * padded_inner};
  } else if (factor.storage == Factor::Storage::kRows) {
    stack = stack_of(matrix.layout, axes, {inner, outer * inner}, name);
  }
  if (given_stride != 0) stack = {stack.pitch, given_stride};
  factor.pitch = stack.pitch;
  return stack;
}

struct BatchProblem {
  Problem first;
  Output output;
  Stack a, b, c;
  uint64_t count;                // of products
  uint32_t a_reuse, b_reuse;     // how many products one matrix serves
  uint32_t products_per_result;  // more than 1 where C has no G axis
  bool accumulate;
};

BatchProblem batch_problem(const MemberCall& member, const TensorRef& result, uint32_t rounds,
                           MatmulBatches batches, MatmulStore how) {
  const MatmulSpec& spec = member.spec;
  const TCubeTiling& t = member.tiling();
  if (!spec.served) {
    batches.a = member.object.batches_a;
    batches.b = member.object.batches_b;
  }
  member.call.require({"batchA", "matrices", {1, INT32_MAX}}, batches.a);
  member.call.require({"batchB", "matrices", {1, INT32_MAX}}, batches.b);
  const uint32_t count = std::max(batches.a, batches.b);
  if (count % batches.a != 0 || count % batches.b != 0) {
    reject(fmt::format("was given batchA = {} and batchB = {}; one must be a multiple of the other",
                       batches.a, batches.b));
  }
  if (spec.a.layout == LayoutMode::NONE || spec.b.layout == LayoutMode::NONE)
    reject("needs a LayoutMode in the MatmulType of A and of B");
  if (spec.a.dtype == DType::kInt4) reject("does not take int4b_t");

  Problem problem = member.problem();
  const Stack a = stack_of_factor(
      problem.a, spec.a,
      {t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD}, problem.m,
      problem.k, batches.a_stride_elements, 'A');
  const Stack b = stack_of_factor(
      problem.b, spec.b,
      {t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD}, problem.n,
      problem.k, batches.b_stride_elements, 'B');

  Output output = member.output(problem, result, {.atomic = how.atomic});
  const Tile whole{.m = problem.m, .n = problem.n};
  Stack c{sequential_pitch(output, whole),
          sequential_bytes(output, whole) / bytes_of(output.dtype)};
  const bool is_plain = output.layout == AscendC::CO2Layout::ROW_MAJOR && !output.align_rows;
  if (is_plain && !how.sequential) {
    c = stack_of(spec.c.layout,
                 {t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2},
                 c, 'C');
  }
  output.pitch = c.pitch;
  const bool sums_groups = spec.a.layout != LayoutMode::NORMAL && t.CLayoutInfoG == 1;
  const int64_t groups = sums_groups ? std::max({t.ALayoutInfoG, t.BLayoutInfoG, 1}) : 1;
  return {problem,
          output,
          a,
          b,
          c,
          uint64_t{count} * rounds,
          count / batches.a,
          count / batches.b,
          static_cast<uint32_t>(std::min<int64_t>(groups, count)),
          batches.accumulate};
}

void multiply_batches(const BatchProblem& batch) {
  const Problem& first = batch.first;
  const auto moved = [](const TensorRef& ref, DType dtype, uint64_t offset) {
    return advanced(ref, bytes_of(dtype, offset));
  };
  for (uint64_t start = 0; start < batch.count; start += batch.products_per_result) {
    const uint64_t result = start / batch.products_per_result;
    const uint64_t stop = std::min(start + batch.products_per_result, batch.count);
    Problem problem = first;
    if (first.bias && first.spec->config->isBiasBatch)
      problem.bias = moved(*first.bias, first.spec->bias.dtype, result * first.n);
    Output output = batch.output;
    output.ref = moved(output.ref, output.dtype, batch.c.offset(result));
    uint64_t number = 0;
    while (const std::optional<Tile> tile = next_tile(problem, number)) {
      for (uint64_t i = start; i < stop; ++i) {
        problem.a.ref = moved(first.a.ref, first.a.dtype, batch.a.offset(i / batch.a_reuse));
        problem.b.ref = moved(first.b.ref, first.b.dtype, batch.b.offset(i / batch.b_reuse));
        multiply(problem, *tile, i != start || batch.accumulate);
      }
      store(problem, *tile, output);
    }
  }
}

Ticket submit_batches(const MemberCall& member, const BatchProblem& batch, MatmulWait wait) {
  const bool uses_ub = reads_ub(batch.first) || batch.output.ref.memory == Memory::kUb;
  const Ticket ticket =
      member.submit(Request::kWork, uses_ub, wait, [batch] { multiply_batches(batch); });
  member.keep_ticket(ticket, wait);
  return ticket;
}

}  // namespace
}  // namespace ascsim::matmul

namespace ascsim::abi::cube::mm {

using matmul::MemberCall;

void iterate_batch(const MatmulHandle& handle, const TensorRef& result, MatmulBatches batches,
                   MatmulStore store) {
  const MemberCall member(handle, op::kMatmulIterateBatch, ASCSIM_CALL_SITE);
  if (member.skipped()) return;
  matmul::submit_batches(member, matmul::batch_problem(member, result, 1, batches, store),
                         store.wait);
}

void iterate_batches(const MatmulHandle& handle, uint32_t rounds, MatmulBatches batches,
                     MatmulStore store) {
  const MemberCall member(handle, op::kMatmulIterateNBatch, ASCSIM_CALL_SITE);
  if (member.skipped()) return;
  const std::optional<TensorRef>& workspace = member.object.workspace;
  if (!workspace) matmul::reject("has nowhere to keep its results; call SetWorkspace first");
  if (!member.config.isNBatch) matmul::report("needs isNBatch in its MatmulConfig");
  if (rounds == 0) return;
  const matmul::BatchProblem batch =
      matmul::batch_problem(member, *workspace, rounds, batches, store);
  const uint64_t round_bytes =
      batch.count / rounds / batch.products_per_result *
      matmul::sequential_bytes(batch.output, {.m = batch.first.m, .n = batch.first.n});
  matmul::order(Pipe::kMte2, Pipe::kMte3);
  member.object.pending_batches = {*workspace, round_bytes, rounds,
                                   matmul::submit_batches(member, batch, store.wait)};
}

TensorRef get_batch_result(const MatmulHandle& handle, const TensorRef* local, bool sync) {
  const MemberCall member(handle, op::kMatmulGetBatchC, ASCSIM_CALL_SITE);
  if (member.skipped()) return {};
  matmul::PendingBatches& pending = member.object.pending_batches;
  if (pending.rounds_left == 0)
    matmul::reject("has no result left to give; IterateNBatch makes batchLoop", Kind::kDeadlock);
  --pending.rounds_left;
  matmul::await_reply(pending.ticket);
  const TensorRef stored = pending.stored;
  pending.stored = advanced(stored, pending.round_bytes);
  if (local != nullptr)
    matmul::fetch_result(*local, stored, member.spec.c.dtype, pending.round_bytes, sync);
  return stored;
}

}  // namespace ascsim::abi::cube::mm
