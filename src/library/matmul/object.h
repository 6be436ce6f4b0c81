// What a core remembers of each Matmul object, and the start of every member.
#pragma once

#include <deque>

#include "library/matmul/problem.h"
#include "library/matmul/server.h"

namespace ascsim::matmul {

struct Input {
  std::optional<TensorRef> ref;
  std::optional<uint64_t> scalar_bits;
  bool transposed = false;
};

// What an asynchronous Iterate has started, for GetTensorC to collect.
struct PendingTiles {
  Problem problem;
  uint64_t next_number = 0;
  std::optional<TensorRef> stored;  // the next tile in the workspace, unless it is made on demand
  Ticket ticket = 0;
};

// Likewise for IterateNBatch.
struct PendingBatches {
  TensorRef stored{};
  uint64_t round_bytes = 0;
  uint32_t rounds_left = 0;
  Ticket ticket = 0;
};

struct Object {
  const MatmulHandle* handle = nullptr;
  const MatmulSpec* spec = nullptr;
  std::optional<TCubeTiling> tiling;
  uint32_t m = 0, n = 0, k = 0;
  uint32_t whole_m = 0, whole_n = 0, whole_ka = 0, whole_kb = 0;
  uint32_t result_columns = 0;  // 0 stands for whole_n
  Input a, b;
  std::optional<TensorRef> bias, scales, sparse_indices, workspace;
  std::optional<uint64_t> scale;
  uint32_t batches_a = 0, batches_b = 0;
  bool hf32 = false, hf32_ties_to_zero = false;
  uint64_t user_info = 0, user_data = 0;
  std::optional<uint8_t> sub_block;

  uint64_t next_number = 0;
  std::optional<std::pair<Problem, Tile>> computed;  // by the last Iterate
  std::optional<PendingTiles> pending_tiles;
  PendingBatches pending_batches;
  std::deque<Ticket> awaitable;
  bool last_was_unawaitable = false;
};

class MemberCall {
 public:
  MemberCall(const MatmulHandle& handle, Op op, Site site);

  // Both kinds of core may run the code, and an object lives on only one of them.
  bool skipped() const { return skipped_; }
  // True on a vector core.
  bool is_remote() const { return call.core().identity().kind == CoreKind::kVector; }
  const TCubeTiling& tiling() const;

  // The product of what has been set, ready to be computed.
  Problem problem() const;
  Output output(const Problem& problem, const TensorRef& tensor, MatmulStore store) const;

  // Has the cube core do `work`. Work that reaches into UB is always waited for.
  Ticket submit(Request kind, bool uses_ub, MatmulWait wait, std::function<void()> work) const;
  // Notes a request for WaitIterateAll or WaitIterateBatch.
  void keep_ticket(Ticket ticket, MatmulWait wait) const;
  // A lease means something only on the core that gave it.
  TensorRef for_cube(TensorRef tensor) const;

  Call call;
  const MatmulSpec& spec;
  const MatmulConfig& config;
  Object& object;

 private:
  OuterCallScope scope_;
  bool skipped_;
};

bool reads_ub(const Problem& problem);

// Copies a result from the workspace into UB, on MTE2.
void fetch_result(const TensorRef& local, const TensorRef& stored, DType dtype, uint64_t size_bytes,
                  bool sync);

}  // namespace ascsim::matmul
