#include <cstdio>

#include "library/matmul_tiling/problem.h"

namespace ascsim::matmul_plan {
namespace {

// One scale block for each base block, along every axis.
constexpr int32_t kUnitScaleFactors = 0x01010101;

void fill_shapes(const Problem& problem, const CoreSplit& split, TCubeTiling& tiling) {
  const abi::MatmulRequest& request = problem.request;
  const auto original = [](int64_t given, int64_t size) { return given > 0 ? given : size; };
  tiling.usedCoreNum = split.cores;
  tiling.M = original(request.original.m, problem.shape.m);
  tiling.N = original(request.original.n, problem.shape.n);
  tiling.Ka = original(request.original.k, problem.shape.k);
  tiling.Kb = original(request.original_kb, problem.shape.k);
  tiling.singleCoreM = split.single.m;
  tiling.singleCoreN = split.single.n;
  tiling.singleCoreK = split.single.k;
  tiling.isBias = request.has_bias ? 1 : 0;
  tiling.iterateOrder = request.traverse == matmul_tiling::MatrixTraverse::FIRSTN ? 1 : 0;
  tiling.mxTypePara = request.mad == matmul_tiling::MatrixMadType::MXMODE ? kUnitScaleFactors : 0;
}

// transLength and shareUbSize stay 0: neither chip converts formats in UB.
void fill_blocks(const Blocks& blocks, TCubeTiling& tiling) {
  tiling.baseM = blocks.base.m;
  tiling.baseN = blocks.base.n;
  tiling.baseK = blocks.base.k;
  tiling.depthA1 = blocks.a.depth();
  tiling.depthB1 = blocks.b.depth();
  tiling.stepM = blocks.a.step;
  tiling.stepN = blocks.b.step;
  tiling.stepKa = blocks.a.step_k;
  tiling.stepKb = blocks.b.step_k;
  tiling.dbL0A = blocks.l0a_buffers;
  tiling.dbL0B = blocks.l0b_buffers;
  tiling.dbL0C = blocks.l0c_buffers;
  tiling.shareL1Size = blocks.l1_bytes();
  tiling.shareL0CSize = blocks.l0c_bytes();
}

void fill_batches(const abi::MatmulRequest& request, TCubeTiling& tiling) {
  tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
  tiling.ALayoutInfoB = request.a_layout.b;
  tiling.ALayoutInfoS = request.a_layout.s;
  tiling.ALayoutInfoN = request.a_layout.n;
  tiling.ALayoutInfoG = request.a_layout.g;
  tiling.ALayoutInfoD = request.a_layout.d;
  tiling.BLayoutInfoB = request.b_layout.b;
  tiling.BLayoutInfoS = request.b_layout.s;
  tiling.BLayoutInfoN = request.b_layout.n;
  tiling.BLayoutInfoG = request.b_layout.g;
  tiling.BLayoutInfoD = request.b_layout.d;
  tiling.CLayoutInfoB = request.c_layout.b;
  tiling.CLayoutInfoS1 = request.c_layout.s;
  tiling.CLayoutInfoN = request.c_layout.n;
  tiling.CLayoutInfoG = request.c_layout.g;
  tiling.CLayoutInfoS2 = request.c_layout.d;
  tiling.BatchNum = request.batches;
}

// Manual, enableL1BankConflictOptimise: the lower half of L1 takes only second buffers and factors.
bool fits_l1_halves(const Problem& problem, const Blocks& blocks) {
  const abi::MatmulRequest& request = problem.request;
  const int64_t upper_bytes = blocks.a.bytes() / blocks.a.buffers +
                              blocks.b.bytes() / blocks.b.buffers + blocks.column_bytes;
  return request.platform.socVersion == platform_ascendc::SocVersion::ASCEND950 &&
         request.config_type == 1 && request.mad != matmul_tiling::MatrixMadType::MXMODE &&
         !problem.a_in_l1 && !problem.b_in_l1 && 2 * upper_bytes <= problem.l1_bytes;
}

}  // namespace
}  // namespace ascsim::matmul_plan

namespace ascsim::abi {

void describe_platform(const platform_ascendc::PlatformAscendC& platform, MatmulRequest& request) {
  using platform_ascendc::CoreMemType;
  request.platform.socVersion = platform.GetSocVersion();
  platform.GetCoreMemSize(CoreMemType::L1, request.platform.l1Size);
  platform.GetCoreMemSize(CoreMemType::L0_A, request.platform.l0ASize);
  platform.GetCoreMemSize(CoreMemType::L0_B, request.platform.l0BSize);
  platform.GetCoreMemSize(CoreMemType::L0_C, request.platform.l0CSize);
  platform.GetCoreMemSize(CoreMemType::UB, request.platform.ubSize);
  request.cube_cores = platform.GetCoreNumAic();
  request.vector_cores = platform.GetCoreNumAiv();
}

bool plan_matmul(const MatmulRequest& request, MatmulPlan& plan) {
  using namespace matmul_plan;
  try {
    const Problem problem = check_request(request);
    const CoreSplit split = split_among_cores(problem);
    const Blocks blocks = cut_into_blocks(problem, split.single);
    fill_shapes(problem, split, plan.tiling);
    fill_blocks(blocks, plan.tiling);
    fill_batches(request, plan.tiling);
    plan.m_cores = split.count.m;
    plan.n_cores = split.count.n;
    plan.fits_l1_halves = fits_l1_halves(problem, blocks);
    return true;
  } catch (const Impossible& impossible) {
    // The manual tells users to search their log for "MatmulApi Tiling".
    std::fprintf(stderr, "ascsim: MatmulApi Tiling: GetTiling returns -1: %s\n", impossible.what());
    return false;
  }
}

}  // namespace ascsim::abi
