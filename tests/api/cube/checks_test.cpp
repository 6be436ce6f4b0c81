// What the checker makes of padding, unwritten operands and unordered Mmads.
#include "harness.h"

namespace ascsim::test {
namespace {

struct Product {
  uint16_t loaded_rows = 16;   // of the left matrix
  uint16_t loaded_depth = 16;  // rows of the right matrix
  uint16_t m = 16, k = 16, stored_rows = 16;
  bool from_zero = true;
};

// One fractal of each matrix, of which only the loaded lines are written.
LaunchResult run_product(const Product& p) {
  using AscendC::LocalTensor;
  const DeviceArray<half> ones(std::vector<half>(256, 1));
  const DeviceArray<float> result(256);
  return simulate(cube_on(Arch::k2201), [&] {
    const LocalTensor<half> a(TPosition::A1, 0, 256), b(TPosition::B1, 512, 256);
    const LocalTensor<half> left(TPosition::A2, 0, 256), right(TPosition::B2, 0, 256);
    const LocalTensor<float> sums(TPosition::CO1, 0, 256);
    DataCopy(a, global_of(ones), p.loaded_rows * 16);
    DataCopy(b, global_of(ones), p.loaded_depth * 16);
    settle();
    LoadData(left, a, {0, 1, 0, 0, 0, false, 0});
    LoadData(right, b, {0, 1, 0, 0, 0, true, 0});
    settle();
    Mmad(sums, left, right, {p.m, 16, p.k, 0, false, p.from_zero});
    settle();
    Fixpipe(global_of(result), sums, {16, p.stored_rows, 16, 16, false});
    settle();
  });
}

TEST(CubeChecks, LeavesPaddingAlone) {
  EXPECT_TRUE(is_clean(run_product({.loaded_rows = 5, .loaded_depth = 7, .m = 5, .k = 7})));
  EXPECT_TRUE(is_clean(run_product({.loaded_rows = 5, .stored_rows = 5})));
  EXPECT_TRUE(is_clean(run_product({.loaded_rows = 5})));
}

TEST(CubeChecks, FindsUnwrittenDataInASum) {
  for (const Product& product :
       {Product{.loaded_depth = 7}, Product{.loaded_rows = 0}, Product{.from_zero = false}}) {
    EXPECT_TRUE(has_error(run_product(product), Kind::kUninitialized, "Fixpipe stores"));
  }
}

TEST(CubeChecks, OnlyWarnsOfAPlacedTensorThatLeavesOutItsPadding) {
  const LaunchResult result = simulate(cube_on(Arch::k2201), [] {
    const std::vector<half> ones(256, 1);
    Mmad(AscendC::LocalTensor<float>(TPosition::CO1, 0, 5 * 16), local_with(ones, 0, TPosition::A2),
         local_with(ones, 0, TPosition::B2), {5, 16, 16, 0, false, true});
    settle();
  });
  EXPECT_TRUE(has_warning(result, Kind::kOutOfBounds, "whole fractals"));
}

TEST(CubeChecks, WantsABarrierOnlyBetweenSmallMmads) {
  const auto twice = [](uint16_t n) {
    return simulate(cube_on(Arch::k2201), [&] {
      const std::vector<half> ones(4096, 1);
      const auto left = local_with(ones, 0, TPosition::A2);
      const auto right = local_with(ones, 0, TPosition::B2);
      const AscendC::LocalTensor<float> sums(TPosition::CO1, 0, 4096);
      Mmad(sums, left, right, {16, n, 16, 0, false, true});
      Mmad(sums, left, right, {16, n, 16, 0, false, false});
      settle();
    });
  };
  EXPECT_TRUE(is_clean(twice(160)));
  EXPECT_TRUE(has_no_error(twice(144)));
  EXPECT_TRUE(has_warning(twice(144), Kind::kPipeHazard, "PIPE_M"));
}

}  // namespace
}  // namespace ascsim::test
