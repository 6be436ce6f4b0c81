// Iterate, IterateAll, and the members that collect their results.
#include <fmt/core.h>

#include "library/matmul/engine.h"
#include "library/matmul/object.h"

namespace ascsim::matmul {
namespace {

// The workspace may still hold results that this core is copying into UB.
void start_tiles(const MemberCall& member, const Problem& problem) {
  Object& object = member.object;
  PendingTiles& pending = object.pending_tiles.emplace(PendingTiles{.problem = problem});
  if (member.spec.c.memory != Memory::kUb) return;
  if (!object.workspace) {
    if (member.call.core().rules(op::kFixpipeToUb).available) return;
    reject("has nowhere to keep its results; call SetWorkspace before an asynchronous Iterate");
  }
  const Output output = member.output(problem, *object.workspace, {.sequential = true});
  order(Pipe::kMte2, Pipe::kMte3);
  pending.stored = object.workspace;
  pending.ticket = member.submit(Request::kWork, reads_ub(problem), MatmulWait::kNever,
                                 [problem, output] { multiply_all(problem, output); });
}

void store_tile(const MemberCall& member, const Problem& problem, const Tile& tile, bool compute,
                const TensorRef* global, const TensorRef* local, MatmulStore how) {
  std::vector<Output> outputs;
  if (global != nullptr) outputs.push_back(member.output(problem, *global, how));
  // An asynchronous result comes into UB tile by tile.
  how.sequential |= compute;
  if (local != nullptr) outputs.push_back(member.output(problem, *local, how));
  const bool uses_ub =
      (local != nullptr && local->memory == Memory::kUb) || (compute && reads_ub(problem));
  member.submit(Request::kWork, uses_ub, MatmulWait::kNow, [=] {
    if (compute) multiply(problem, tile, false);
    for (const Output& output : outputs) store(problem, tile, output);
  });
}

TensorRef collect_tile(const MemberCall& member, PendingTiles& pending, const TensorRef* global,
                       const TensorRef* local, MatmulStore how) {
  const std::optional<Tile> tile = next_tile(pending.problem, pending.next_number);
  if (!tile) reject("has already been given every tile that Iterate made", Kind::kDeadlock);
  if (!pending.stored) {
    if (global == nullptr && local == nullptr)
      reject("returns a place in the workspace; put C in VECIN and call SetWorkspace");
    store_tile(member, pending.problem, *tile, true, global, local, how);
    return {};
  }
  const TensorRef stored = *pending.stored;
  const uint64_t size_bytes = sequential_bytes(member.output(pending.problem, stored, how), *tile);
  pending.stored = advanced(stored, size_bytes);
  await_reply(pending.ticket);
  if (global != nullptr) store_tile(member, pending.problem, *tile, true, global, nullptr, how);
  if (local != nullptr)
    fetch_result(*local, stored, member.spec.c.dtype, size_bytes, how.wait == MatmulWait::kNow);
  return stored;
}

}  // namespace

void fetch_result(const TensorRef& local, const TensorRef& stored, DType dtype, uint64_t size_bytes,
                  bool sync) {
  order(Pipe::kV, Pipe::kMte2);
  order(Pipe::kMte2, Pipe::kMte2);
  abi::copy_padded(local, stored, dtype, {1, static_cast<uint32_t>(size_bytes), 0, 0, 0}, {},
                   AscendC::PaddingMode::Normal);
  if (sync) order(Pipe::kMte2, Pipe::kV);
}

}  // namespace ascsim::matmul

namespace ascsim::abi::cube::mm {

using matmul::MemberCall;
using matmul::Object;
using matmul::Problem;
using matmul::Request;
using matmul::Tile;

bool iterate(const MatmulHandle& handle, bool sync, bool accumulate, const TensorRef* sums) {
  const MemberCall member(handle, op::kMatmulIterate, ASCSIM_CALL_SITE);
  if (member.skipped()) return false;
  Object& object = member.object;
  const Problem problem = member.problem();
  if (accumulate && sums == nullptr && (problem.m > problem.base_m || problem.n > problem.base_n)) {
    matmul::report(fmt::format(
        "can add to the sums in L0C only if C is one base block, but it is {} by {} and a base "
        "block is {} by {}",
        problem.m, problem.n, problem.base_m, problem.base_n));
  }
  object.pending_tiles.reset();
  // With no workspace, a lone tile can wait in L0C, and partial sums must.
  const bool stays_in_l0c = !object.workspace && problem.m <= problem.base_m &&
                            problem.n <= problem.base_n && !member.config.isPartialOutput &&
                            member.call.core().rules(op::kFixpipeToUb).available;
  if (!sync && member.is_remote() && !accumulate && !stays_in_l0c) {
    matmul::start_tiles(member, problem);
    return true;
  }

  const std::optional<Tile> tile = matmul::next_tile(problem, object.next_number);
  if (!tile) {
    object.next_number = 0;
    return false;
  }
  object.computed.emplace(problem, *tile);
  const std::optional<TensorRef> own_sums =
      sums != nullptr ? std::optional(member.for_cube(*sums)) : std::nullopt;
  member.submit(Request::kHoldingWork, matmul::reads_ub(problem), MatmulWait::kNow, [=] {
    matmul::multiply(problem, *tile, accumulate, own_sums ? &*own_sums : nullptr);
  });
  return true;
}

TensorRef get_result(const MatmulHandle& handle, const TensorRef* global, const TensorRef* local,
                     MatmulStore store) {
  const MemberCall member(handle, op::kMatmulGetC, ASCSIM_CALL_SITE);
  if (member.skipped()) return {};
  Object& object = member.object;
  if (object.pending_tiles)
    return matmul::collect_tile(member, *object.pending_tiles, global, local, store);
  if (!object.computed) matmul::reject("has no result to give; call Iterate first");
  if (global == nullptr && local == nullptr)
    matmul::reject("returns a place in the workspace only after an asynchronous Iterate");
  if (member.config.isPartialOutput && !store.sequential)
    matmul::report("needs enSequentialWrite with isPartialOutput, or each part replaces the last");
  const auto& [problem, tile] = *object.computed;
  matmul::store_tile(member, problem, tile, false, global, local, store);
  return {};
}

AscendC::MatrixOffset result_offset(const MatmulHandle& handle) {
  const MemberCall member(handle, op::kMatmulGetOffset, ASCSIM_CALL_SITE);
  if (member.skipped()) return {};
  if (!member.object.computed) matmul::reject("has no result to place; call Iterate first");
  const auto& [problem, tile] = *member.object.computed;
  const uint64_t offset = matmul::offset_of(problem, member.output(problem, {}, {}), tile);
  return {static_cast<int32_t>(offset), static_cast<int32_t>(tile.row / problem.base_m),
          static_cast<int32_t>(tile.column / problem.base_n), static_cast<int32_t>(tile.m),
          static_cast<int32_t>(tile.n)};
}

void iterate_all(const MatmulHandle& handle, const TensorRef& result, MatmulStore store,
                 bool pretend) {
  const MemberCall member(handle, op::kMatmulIterateAll, ASCSIM_CALL_SITE);
  if (member.skipped()) return;
  if (member.config.isPartialOutput)
    matmul::reject("cannot be used with isPartialOutput; use Iterate and GetTensorC");
  // Manual: with both A and B shared, the two vector cores ask for one and the same product.
  const bool joint = member.spec.a.shared && member.spec.b.shared && result.memory == Memory::kGm;
  const Request kind = joint ? Request::kJointWork : Request::kWork;
  member.object.next_number = 0;
  if (pretend) return member.keep_ticket(member.submit(kind, false, store.wait, [] {}), store.wait);

  Problem problem = member.problem();
  if (joint) problem.split = Problem::Split::kNone;
  const matmul::Output output = member.output(problem, result, store);
  const bool uses_ub = matmul::reads_ub(problem) || result.memory == Memory::kUb;
  member.keep_ticket(
      member.submit(kind, uses_ub, store.wait, [=] { matmul::multiply_all(problem, output); }),
      store.wait);
}

void wait_for_result(const MatmulHandle& handle, Op waiter) {
  const MemberCall member(handle, waiter, ASCSIM_CALL_SITE);
  if (member.skipped() || !member.is_remote()) return;
  if (waiter == op::kMatmulWaitGetC) return matmul::order(Pipe::kMte2, Pipe::kV);
  Object& object = member.object;
  if (!object.awaitable.empty()) {
    matmul::await_reply(object.awaitable.front());
    object.awaitable.pop_front();
  } else if (object.last_was_unawaitable) {
    matmul::reject(
        fmt::format("would wait for ever; give the asynchronous call {} = true",
                    waiter == op::kMatmulWaitAll ? "waitIterateAll" : "waitIterateBatch"),
        Kind::kDeadlock);
  }
}

void end(const MatmulHandle& handle) {
  const MemberCall member(handle, op::kMatmulEnd, ASCSIM_CALL_SITE);
  if (member.skipped()) return;
  member.object.next_number = 0;
  if (member.is_remote()) matmul::release_sums();
}

}  // namespace ascsim::abi::cube::mm
