#include "tensor/compare/compare.h"

#include <random>

#include "support/kernel.h"

namespace ascsim::test {
namespace {

using tensor::Cause;
using tensor::CompareOptions;
using tensor::Method;

template <typename T>
tensor::TensorView flat_view(const std::vector<T>& values) {
  return {kDTypeOf<T>, {values.size()}, std::as_bytes(std::span(values))};
}

// The limits are those that the test kit documents for float32.
TEST(Compare, AppliesEachMethod) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  struct Case {
    const char* why;
    CompareOptions options;
    size_t count;  // of each 1000 elements; the others are 1 in both
    float got;
    float expected;
    bool match;
  };
  const Case cases[] = {
      {"within rtol", {}, 1000, 1.0009F, 1, true},
      {"1% may be further out", {}, 10, 1.005F, 1, true},
      {"but no more", {}, 11, 1.005F, 1, false},
      {"and none beyond the limit", {}, 1, 1.011F, 1, false},
      {"even within rtol", {}, 1, 1000.5F, 1000, false},
      {"unless within 32 ULP", {}, 1, 1048579, 1048576, true},
      {"NaN matches NaN", {}, 5, kNan, -kNan, true},
      {"and nothing else", {}, 1, kNan, 1, false},
      {"an infinity matches itself", {}, 1, kInfinity, kInfinity, true},
      {"but not its opposite", {}, 1, -kInfinity, kInfinity, false},
      {"nor a number", {.rtol = 1}, 1, 3e38F, kInfinity, false},
      {"a bare tolerance holds for all", {.atol = 0.1}, 1, 1.2F, 1, false},
      {"and lifts the limit", {.atol = 0.1}, 1000, 1.09F, 1, true},
      {"close spares ptol", {.method = Method::kClose, .ptol = 0.002}, 2, 9, 1, true},
      {"a small mean", {.method = Method::kStatRelErr}, 100, 1.001F, 1, true},
      {"a large mean", {.method = Method::kStatRelErr}, 200, 1.001F, 1, false},
      {"a large maximum", {.method = Method::kStatRelErr}, 1, 1.002F, 1, false},
      {"cosine ignores a factor", {.method = Method::kCosine}, 1000, 7, 1, true},
      {"but not a sign", {.method = Method::kCosine}, 6, -1, 1, false},
      {"binary sees the sign of zero", {.method = Method::kBinary}, 1, -0.0F, 0, false},
      {"but not that of NaN", {.method = Method::kBinary}, 1, -kNan, kNan, true},
  };
  for (const Case& row : cases) {
    std::vector<float> got(2000, 1);
    std::vector<float> expected = got;
    std::fill_n(got.begin(), 2 * row.count, row.got);
    std::fill_n(expected.begin(), 2 * row.count, row.expected);
    const auto result = tensor::compare(flat_view(got), flat_view(expected), row.options);
    EXPECT_EQ(result.match, row.match) << row.why;
    EXPECT_EQ(result.cause == Cause::kNone, row.match) << row.why;
  }
}

TEST(Compare, SeesTheLowBitsOfWideIntegers) {
  const std::vector<int64_t> got = {1, INT64_MAX};
  const std::vector<int64_t> expected = {1, INT64_MAX - 1};
  const auto result = tensor::compare(flat_view(got), flat_view(expected));
  ASSERT_EQ(result.worst.size(), 1U);
  EXPECT_EQ(result.worst[0].expected_text, "9223372036854775806");
  EXPECT_EQ(result.cause, Cause::kUnknown);
}

enum class Bug : uint8_t {
  kNone,
  kLastCoreIdle,
  kRemainderDropped,
  kShortCount,
  kOddTilesSkipped,
  kInputOffset,
  kWrongFactor,
  kThroughHalf,
  kBeyondHalf,
  kStoresHalves,
  kWrongOperation,
};

constexpr uint32_t kCompareCores = 4;

// y = 3x, one tile at a time.
void triple(Bug bug, const DeviceArray<float>& x, const DeviceArray<float>& y) {
  using namespace AscendC;
  const auto count = static_cast<uint32_t>(y.size());
  const uint32_t tiles =
      bug == Bug::kRemainderDropped ? count / kTile : (count + kTile - 1) / kTile;
  const uint32_t share = (tiles + kCompareCores - 1) / kCompareCores;
  const auto core = static_cast<uint32_t>(GetBlockIdx());
  if (bug == Bug::kLastCoreIdle && core == kCompareCores - 1) return;
  const LocalTensor<half> halves = tile(2).ReinterpretCast<half>();
  for (uint32_t i = core * share; i < std::min(tiles, (core + 1) * share); ++i) {
    if (bug == Bug::kOddTilesSkipped && i % 2 == 1) continue;
    const uint32_t length = std::min(kTile, count - i * kTile);
    DataCopy(tile(0), global_of(x)[i * kTile + (bug == Bug::kInputOffset ? 8 : 0)], length);
    PipeBarrier<PIPE_ALL>();
    if (bug == Bug::kWrongOperation) {
      Adds(tile(0), tile(0), 3.0F, length);
    } else {
      Muls(tile(0), tile(0), bug == Bug::kWrongFactor ? 1 / 3.0F : 3.0F,
           bug == Bug::kShortCount ? length - 8 : length);
    }
    if (bug >= Bug::kThroughHalf && bug <= Bug::kStoresHalves) {
      Cast(halves, tile(0), RoundMode::CAST_RINT, length);
      Cast(tile(0), halves, RoundMode::CAST_NONE, length);
    }
    PipeBarrier<PIPE_ALL>();
    if (bug == Bug::kStoresHalves) {
      DataCopy(global_of(y)[i * kTile / 2], tile(2), length / 2);
    } else {
      DataCopy(global_of(y)[i * kTile], tile(0), length);
    }
    PipeBarrier<PIPE_ALL>();
  }
}

TEST(Compare, DiagnosesBuggyKernels) {
  constexpr std::pair<Bug, Cause> kCases[] = {
      {Bug::kNone, Cause::kNone},
      {Bug::kLastCoreIdle, Cause::kBlock},
      {Bug::kRemainderDropped, Cause::kTail},
      {Bug::kShortCount, Cause::kBlock},
      {Bug::kOddTilesSkipped, Cause::kBlock},
      {Bug::kInputOffset, Cause::kShift},
      {Bug::kWrongFactor, Cause::kScale},
      {Bug::kThroughHalf, Cause::kPrecision},
      {Bug::kBeyondHalf, Cause::kOverflow},
      {Bug::kStoresHalves, Cause::kDtype},
      {Bug::kWrongOperation, Cause::kUnknown},
  };
  std::mt19937 random(1);
  for (const uint32_t tiles : {8, 20, 32}) {
    for (const auto& [bug, cause] : kCases) {
      const uint32_t count = tiles * kTile + (bug == Bug::kRemainderDropped ? 24 : 0);
      std::normal_distribution<float> normal(0, bug == Bug::kBeyondHalf ? 15000 : 50);
      std::vector<float> input(count + 8);
      for (float& value : input) value = normal(random);
      std::vector<float> expected(count);
      for (uint32_t i = 0; i < count; ++i) expected[i] = 3 * input[i];

      const DeviceArray<float> x(input);
      const DeviceArray<float> y{std::vector<float>(count)};
      const Bug planted = bug;
      ASSERT_TRUE(
          has_no_error(simulate({.blocks = kCompareCores}, [&] { triple(planted, x, y); })));
      const auto result = tensor::compare(flat_view(y.values()), flat_view(expected));
      EXPECT_EQ(result.cause, cause) << "bug " << static_cast<int>(bug) << ": " << result.diagnosis;
    }
  }
}

}  // namespace
}  // namespace ascsim::test
