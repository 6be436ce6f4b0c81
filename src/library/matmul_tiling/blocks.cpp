// Cuts one core's share into base blocks. The limits are the manual's table of TCubeTiling
// constraints.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "library/matmul_tiling/problem.h"

namespace ascsim::matmul_plan {
namespace {

using matmul_tiling::ScheduleType;

constexpr int64_t kAccumulatorBytes = 4;
constexpr int64_t kQuantFactorBytes = 8;
constexpr int64_t kElementsPerScale = 32;
// Our choice: a kernel that takes C in UB keeps two or three blocks of it there.
constexpr int64_t kUbBlockBytes = 64 * 1024;

// What a base block lacks; nothing if `buffer` is null.
struct Shortage {
  const char* buffer = nullptr;
  int64_t needed_bytes = 0, usable_bytes = 0;
};

std::vector<int64_t> base_sizes(const char* axis, int64_t fixed, int64_t min, int64_t max,
                                int64_t unit, int64_t whole) {
  if (fixed > whole) {
    throw Impossible(
        fmt::format("SetFixSplit gave base{0} = {1}; it must be at most {2}, which is "
                    "singleCore{0} in whole fractals",
                    axis, fixed, whole));
  }
  if (fixed > 0) return {fixed};
  const int64_t last =
      std::min(whole, max > 0 ? round_up(std::min(max, 4 * kLongestBase), unit) : kLongestBase);
  std::vector<int64_t> sizes;
  for (int64_t size = round_up(std::max<int64_t>(min, 1), unit); size < last; size += unit)
    sizes.push_back(size);
  sizes.push_back(last);
  return sizes;
}

int64_t block_bytes(const Problem& problem, int64_t rows, int64_t row_unit, int64_t base_k) {
  return round_up(rows, row_unit) * base_k * problem.input_bits / 8;
}

// The least that the schedule lets L1 hold.
void stage_least(const Problem& problem, const Shape& single, Blocks& blocks) {
  const abi::MatmulRequest& request = problem.request;
  const Shape& base = blocks.base;
  const int64_t k_blocks = pieces(single.k, base.k);
  const auto staging = [&](bool in_l1, int64_t size, int64_t rows, int64_t unit) {
    if (in_l1) return Staging{.step = pieces(size, rows), .step_k = k_blocks};
    const bool scaled = request.mad == matmul_tiling::MatrixMadType::MXMODE;
    return Staging{.block_bytes = block_bytes(problem, rows, unit, base.k) +
                                  (scaled ? rows * base.k / kElementsPerScale : 0)};
  };
  blocks.a = staging(problem.a_in_l1, single.m, base.m, problem.unit.m);
  blocks.b = staging(problem.b_in_l1, single.n, base.n, problem.unit.n);
  if (request.schedule == ScheduleType::N_BUFFER_33) {
    blocks.a.step = pieces(single.m, base.m);
    blocks.a.step_k = blocks.b.step_k = k_blocks;
    blocks.b.buffers = 2;
  } else if (request.schedule == ScheduleType::OUTER_PRODUCT) {
    Staging& paired =
        request.traverse == matmul_tiling::MatrixTraverse::FIRSTN ? blocks.a : blocks.b;
    paired.step = std::max<int64_t>(paired.step, 2);
  }
}

// Double buffers, then longer steps along K. Both inputs take the same step, which meets the MDL
// template's rule that one's count of steps divides the other's.
void stage_more(const Problem& problem, const Shape& single, Blocks& blocks) {
  if (problem.request.schedule == ScheduleType::N_BUFFER_33) return;
  const auto grow = [&](int64_t Staging::*field, int64_t value, int64_t limit_bytes) {
    Blocks grown = blocks;
    if (!problem.a_in_l1) grown.a.*field = value;
    if (!problem.b_in_l1) grown.b.*field = value;
    if (grown.l1_bytes() <= limit_bytes) blocks = grown;
  };
  // Unless told what is free, leave half of L1 to the kernel's own buffers and other Matmul
  // objects.
  const int64_t share_bytes = problem.l1_bytes / (problem.request.space.l1_bytes == -1 ? 2 : 1);
  grow(&Staging::buffers, 2, problem.l1_bytes);
  const int64_t k_blocks = pieces(single.k, blocks.base.k);
  for (const int64_t step : {int64_t{2}, int64_t{4}, k_blocks}) {
    grow(&Staging::step_k, std::min(step, k_blocks), share_bytes);
  }
}

Shortage fit(const Problem& problem, const Shape& single, Blocks& blocks) {
  const abi::MatmulRequest& request = problem.request;
  const Shape& base = blocks.base;
  const int64_t bias_bytes = request.has_bias ? base.n * kAccumulatorBytes : 0;
  const bool quantises_by_column = request.dequant == matmul_tiling::DequantType::TENSOR;
  blocks.column_bytes = bias_bytes + (quantises_by_column ? base.n * kQuantFactorBytes : 0);
  stage_least(problem, single, blocks);
  const Shortage l0a = {"L0A", block_bytes(problem, base.m, problem.unit.m, base.k),
                        problem.l0a_bytes};
  const Shortage l0b = {"L0B", block_bytes(problem, base.n, problem.unit.n, base.k),
                        problem.l0b_bytes};
  const Shortage l0c = {"L0C", base.m * base.n * kAccumulatorBytes, problem.l0c_bytes};
  for (const Shortage& need :
       {l0c, l0a, l0b, Shortage{"the bias table", bias_bytes, problem.bias_table_bytes},
        Shortage{"L1", blocks.l1_bytes(), problem.l1_bytes}}) {
    if (need.needed_bytes > need.usable_bytes) return need;
  }
  const auto buffers = [](const Shortage& need) {
    return 2 * need.needed_bytes <= need.usable_bytes ? 2 : 1;
  };
  blocks.l0a_buffers = buffers(l0a);
  blocks.l0b_buffers = buffers(l0b);
  blocks.l0c_buffers = buffers(l0c);
  return {};
}

// The shortest baseK that the schedule allows.
int64_t shortest_base_k(const Problem& problem, const Shape& single) {
  const ScheduleType schedule = problem.request.schedule;
  if (schedule == ScheduleType::OUTER_PRODUCT) return round_up(single.k, problem.unit.k);
  if (schedule == ScheduleType::N_BUFFER_33)
    return round_up(pieces(single.k, kNBufferBlocks), problem.unit.k);
  return problem.unit.k;
}

// The longest baseK that can be double-buffered, shortened by up to half if that leaves no tail.
int64_t preferred_base_k(const Problem& problem, const Shape& single, const Shape& base) {
  const abi::MatmulRequest& request = problem.request;
  const int64_t unit = problem.unit.k;
  const int64_t whole = round_up(single.k, unit);
  const int64_t fitting =
      unit * std::min(problem.l0a_bytes / block_bytes(problem, base.m, problem.unit.m, unit),
                      problem.l0b_bytes / block_bytes(problem, base.n, problem.unit.n, unit));
  // The manual does not promise to honour SetFixSplit's baseK, so one that cannot be is no error.
  if (request.base.k > 0) return std::min({round_up(request.base.k, unit), whole, fitting});
  int64_t longest =
      std::max<int64_t>(fitting / 2 / unit * unit,
                        std::min(fitting, round_up(std::max(request.base_min.k, 1), unit)));
  if (request.base_max.k > 0) longest = std::min(longest, round_up(request.base_max.k, unit));
  longest = std::min(longest, whole);
  for (int64_t size = longest; size > longest / 2 && size >= request.base_min.k; size -= unit) {
    if (whole % size == 0) return size;
  }
  return longest;
}

// Smaller is better.
auto rank_of(const Problem& problem, const Shape& single, const Blocks& blocks) {
  const Shape& base = blocks.base;
  const int64_t ub_block_bytes = base.m * base.n * problem.output_bits / 8;
  const int64_t ub_excess_bytes =
      problem.c_in_ub
          ? std::max<int64_t>(ub_block_bytes - std::min(kUbBlockBytes, problem.ub_bytes), 0)
          : 0;
  const bool lacks_l0c_pair =
      problem.request.schedule == ScheduleType::OUTER_PRODUCT && blocks.l0c_buffers == 1;
  const Shape count = {pieces(single.m, base.m), pieces(single.n, base.n), 0};
  const int64_t padding = count.m * base.m - round_up(single.m, kFractalRows) + count.n * base.n -
                          round_up(single.n, kFractalRows);
  const double loaded_rows =
      static_cast<double>(count.n * single.m + count.m * single.n) * (padding > 0 ? 1.25 : 1);
  return std::tuple(ub_excess_bytes, lacks_l0c_pair, loaded_rows, padding, -base.n, -base.m);
}

}  // namespace

Blocks cut_into_blocks(const Problem& problem, const Shape& single) {
  const abi::MatmulRequest& request = problem.request;
  const bool holds_all_a = request.schedule == ScheduleType::N_BUFFER_33;
  const int64_t c0 = std::max(problem.unit.n, 256 / problem.input_bits);
  const auto ms = base_sizes("M", request.base.m, request.base_min.m, request.base_max.m,
                             problem.unit.m, round_up(single.m, kFractalRows));
  const auto ns =
      base_sizes("N", request.base.n, request.base_min.n, request.base_max.n, problem.unit.n,
                 round_up(single.n, request.base.n > 0 ? c0 : problem.unit.n));
  if (holds_all_a && single.m > kNBufferBlocks * ms.back()) {
    throw Impossible(fmt::format(
        "N_BUFFER_33 holds at most 3 base blocks of {} rows, and singleCoreM is {}; use more cores",
        ms.back(), single.m));
  }

  const int64_t shortest_k = shortest_base_k(problem, single);
  std::optional<Blocks> best;
  std::string first_failure;
  for (const int64_t m : ms) {
    if (holds_all_a && single.m > kNBufferBlocks * m) continue;
    for (const int64_t n : ns) {
      Blocks blocks = {};
      blocks.base = {m, n, 0};
      blocks.base.k = std::max(preferred_base_k(problem, single, blocks.base), shortest_k);
      Shortage shortage = fit(problem, single, blocks);
      while (shortage.buffer != nullptr && blocks.base.k > shortest_k) {
        blocks.base.k = std::max(blocks.base.k / 2 / problem.unit.k * problem.unit.k, shortest_k);
        shortage = fit(problem, single, blocks);
      }
      if (shortage.buffer == nullptr) {
        if (!best || rank_of(problem, single, blocks) < rank_of(problem, single, *best))
          best = blocks;
        continue;
      }
      if (first_failure.empty()) {
        first_failure = fmt::format(
            "the smallest base block allowed, {} x {} x {} (M, N, K), needs {} bytes of {}, and {} "
            "are usable",
            m, n, blocks.base.k, shortage.needed_bytes, shortage.buffer, shortage.usable_bytes);
      }
      break;  // a wider block needs more still
    }
  }
  if (!best) throw Impossible(first_failure);
  stage_more(problem, single, *best);
  return *best;
}

}  // namespace ascsim::matmul_plan
