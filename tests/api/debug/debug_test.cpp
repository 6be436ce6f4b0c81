// Assertions must be on, whatever the build.
#undef NDEBUG

#include "support/tensors.h"
// Its macros rename printf and assert, so it follows the test library.
#include "kernel_operator.h"
#include "utils/debug/asc_time.h"

namespace ascsim::test {
namespace {

TEST(Printf, FormatsByArgumentType) {
  const LaunchResult result = simulate([] {
    printf("plain 100%%\n");
    AscendC::printf("%f %u %d %x", half(1.5F), int64_t{1} << 40, int8_t{-3}, 255);
    PRINTF(" %5.2f|%-4s|%03ld|%*d|%c\n", bfloat16_t(2), "ab", 7, 3, true, 'z');
  });
  EXPECT_TRUE(is_clean(result));
  EXPECT_EQ(result.output,
            "[AIV Block 0/1] plain 100%\n"
            "[AIV Block 0/1] 1.500000 1099511627776 -3 ff  2.00|ab  |007|  1|z\n");
}

TEST(Printf, NamesEachCoreOfAMixedKernel) {
  const LaunchResult result = simulate({.kind = KernelKind::kMix1To2}, [] {
    printf("%d %d\n", AscendC::GetSubBlockIdx(), AscendC::GetTaskRation());
  });
  EXPECT_EQ(result.output, "[AIC Block 0/1] 0 1\n[AIV Block 0/2] 0 2\n[AIV Block 1/2] 1 2\n");
}

TEST(Printf, WarnsOfArgumentsThatDoNotFit) {
  const std::pair<const char*, void (*)()> cases[] = {
      {"needs more", [] { printf("%d %s", 1); }},
      {"its format uses 0", [] { printf("", 1); }},
      {"does not fit %s", [] { printf("%s", 12); }},
      {"does not fit %d", [] { printf("%d", 1.5F); }},
      {"does not know the format %n", [] { printf("%n", nullptr); }},
  };
  for (const auto& [text, kernel] : cases)
    EXPECT_TRUE(has_warning(simulate(kernel), Kind::kBadParameter, text));
}

TEST(Printf, HostCallsGoStraightToStandardOutput) {
  testing::internal::CaptureStdout();
  EXPECT_EQ(std::printf("%x %.1f\n", -1, half(2)), 13);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "ffffffff 2.0\n");
}

TEST(DumpTensor, PrintsTheManualsText) {
  const uint32_t shape[] = {2, 2, 2};
  const LaunchResult result = simulate([&] {
    const auto halves = local_with<half>({0.5, -2}, 64);
    const auto bytes = local_with<int8_t>({1, -2, 3, 4, 5}, 0);
    AscendC::DumpTensor(halves, 5, 2);
    AscendC::DumpTensor(bytes, 6, 5, {3, shape});
    AscendC::DumpTensor(bytes, 7, 5, {2, shape});
    asc_dump(reinterpret_cast<half*>(halves.GetPhyAddr(1)), 8, 1);
  });
  EXPECT_TRUE(is_clean(result));
  EXPECT_EQ(result.output,
            "DumpTensor: desc=5, addr=0x40, data_type=float16, position=UB, dump_size=2\n"
            "[0.500000, -2.000000]\n"
            "DumpTensor: desc=6, addr=0x0, data_type=int8, position=UB, dump_size=5\n"
            "shape is [2, 2, 2], dumpSize is 5, data is not enough.\n"
            "[[[1,-2],\n[3,4]],\n[[5,-],\n[-,-]]]\n"
            "DumpTensor: desc=7, addr=0x0, data_type=int8, position=UB, dump_size=5\n"
            "shape is [2, 2], dumpSize is 5, dumpSize is greater than shapeSize.\n"
            "[[1,-2],\n[3,4]]\n"
            "DumpTensor: desc=8, addr=0x42, data_type=float16, position=UB, dump_size=1\n"
            "[-2.000000]\n");
}

TEST(DumpTensor, BreaksTheLineAfter31ValuesAndStaysInBounds) {
  std::vector<uint32_t> values(40);
  for (uint32_t i = 0; i < values.size(); ++i) values[i] = i;
  const DeviceArray<uint32_t> array(values);
  const auto dump = [&](uint32_t count) {
    return simulate([&] { AscendC::DumpAccChkPoint(global_of(array), 0, 8, count); });
  };
  EXPECT_TRUE(dump(32).output.ends_with("37, 38,\n39]\n"));
  EXPECT_TRUE(has_error(dump(7000), Kind::kOutOfBounds));
}

TEST(Assert, FailsTheLaunchOnlyWhenFalse) {
  const std::pair<const char*, void (*)(int)> cases[] = {
      {": : Assertion `n == 1' failed.\n", [](int n) { assert(n == 1); }},
      {": Assertion `n == 1' n is 2.\n", [](int n) { ascendc_assert(n == 1, "n is %d.\n", n); }},
      {"[KERNEL_ERROR] bad 2\n",
       [](int n) { ASCENDC_ASSERT(n == 1, { KERNEL_LOG(KERNEL_ERROR, "bad %d", n); }); }},
      {"", [](int n) { n == 1 ? void() : AscendC::Trap(); }},
  };
  for (const auto& test : cases) {
    EXPECT_TRUE(is_clean(simulate([&] { test.second(1); })));
    const LaunchResult result = simulate([&] { test.second(2); });
    EXPECT_EQ(result.status, LaunchResult::Status::kFaulted);
    EXPECT_TRUE(has_error(result, Kind::kTrap));
    EXPECT_NE(result.output.find(test.first), std::string::npos) << result.output;
  }
}

TEST(Assert, AbortsInHostCode) {
  const volatile int one = 1;
  EXPECT_DEATH(assert(one == 2), "Assertion `one == 2' failed");
}

// This brings the C library's macro back, as it does in many programs.
#include <cassert>

TEST(Assert, TheCLibrarysMacroFailsTheLaunchToo) {
  EXPECT_TRUE(has_error(simulate([] { assert(AscendC::GetBlockNum() == 2); }), Kind::kTrap));
}

TEST(System, TheClockAdvancesAndRepeats) {
  const auto kernel = [] {
    const int64_t start = AscendC::GetSystemCycle();
    EXPECT_GT(clock(), start);
    printf("%d", AscendC::GetSystemCycle());
  };
  EXPECT_EQ(simulate(kernel).output, simulate(kernel).output);
}

TEST(System, InitSocStateResetsTheMaskAndAtomicMode) {
  EXPECT_TRUE(is_clean(simulate([] {
    AscendC::SetMaskCount();
    AscendC::SetAtomicAdd<float>();
    AscendC::InitSocState();
    EXPECT_FALSE(running_core->modes.counter_mask);
    EXPECT_EQ(running_core->modes.atomic, Atomic::kNone);
  })));
}

TEST(System, CallsOfTheOtherChipAreRefused) {
  const auto kernel = [] {
    EXPECT_EQ(AscendC::GetRuntimeUBSize(), AscendC::GetUBSizeInBytes());
    AscendC::MarkStamp<PIPE_V, 255>();
  };
  EXPECT_TRUE(is_clean(simulate({.arch = Arch::k3510}, kernel)));
  EXPECT_TRUE(has_error(simulate(kernel), Kind::kBadParameter, "GetRuntimeUBSize"));
  EXPECT_TRUE(has_error(simulate({.arch = Arch::k3510}, [] { AscendC::MarkStamp<PIPE_V>(256); }),
                        Kind::kBadParameter, "0 to 255"));
}

}  // namespace
}  // namespace ascsim::test
