#include <gtest/gtest.h>

#include <atomic>

#include "check/report.h"
#include "tikicpulib.h"

namespace ascsim {
namespace {

class CpuDebug : public testing::Test {
 protected:
  CpuDebug() {
    set_finding_sink([this](const Finding& finding) { kinds_.push_back(finding.kind); });
  }
  ~CpuDebug() override { set_finding_sink(nullptr); }

  std::vector<Kind> kinds_;
};

struct CoreCounts {
  std::atomic<int> cube = 0, vector = 0;
};

void count_core(CoreCounts* counts) {
  ++(abi::identity().kind == CoreKind::kCube ? counts->cube : counts->vector);
}

TEST_F(CpuDebug, KernelModeChoosesTheCoresOfThreeBlocks) {
  struct Case {
    KernelMode mode;
    int cube, vector;
  };
  constexpr Case kCases[] = {{KernelMode::AIV_MODE, 0, 3},
                             {KernelMode::AIC_MODE, 3, 0},
                             {KernelMode::MIX_AIC_1_1, 3, 3},
                             {KernelMode::MIX_MODE, 3, 6}};
  for (const Case& expected : kCases) {
    CoreCounts counts;
    AscendC::SetKernelMode(expected.mode);
    ICPU_RUN_KF(count_core, 3, &counts);
    EXPECT_EQ(counts.cube, expected.cube);
    EXPECT_EQ(counts.vector, expected.vector);
  }
}

TEST_F(CpuDebug, KernelWithNoArgumentsSeesTheTilingKey) {
  std::atomic<uint64_t> seen = 0;
  const auto kernel = [&seen] { seen = abi::identity().tiling_key; };
  ICPU_SET_TILING_KEY(10086);
  ICPU_RUN_KF(kernel, 1);
  EXPECT_EQ(seen, 10086U);
}

TEST_F(CpuDebug, ZeroBlocksIsAFinding) {
  CoreCounts counts;
  ICPU_RUN_KF(count_core, 0, &counts);
  EXPECT_EQ(kinds_, std::vector{Kind::kBadParameter});
}

TEST_F(CpuDebug, GmFreeNamesAStrangePointerAndASecondFree) {
  auto* memory = static_cast<uint8_t*>(AscendC::GmAlloc(64));
  AscendC::GmFree(memory + 1);
  AscendC::GmFree(memory);
  AscendC::GmFree(memory);
  EXPECT_EQ(kinds_, (std::vector{Kind::kBadParameter, Kind::kUseAfterFree}));
}

}  // namespace
}  // namespace ascsim
