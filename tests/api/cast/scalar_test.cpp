// Number types, scalar functions and special registers. Values are the manual's, or MPFR's.
#include <cmath>

#include "api/cast/reference.h"
#include "ascsim/legacy/cast.h"
#include "ascsim/special_registers.h"
#include "basic_api/kernel_operator_limits_intf.h"
#include "basic_api/kernel_operator_utils_intf.h"
#include "machine/core.h"
#include "support/simulate.h"

namespace ascsim::test {
namespace {

using AscendC::RoundMode;

static_assert(std::is_trivial_v<half> && sizeof(half) == 2 && sizeof(complex32) == 4);
static_assert(std::is_same_v<decltype(half() + half()), half>);
static_assert(std::is_same_v<decltype(half() * 1.0F), float>);
static_assert(half(1.75).bits == 0x3F00 && bfloat16_t(1.75).bits == 0x3FE0);
static_assert(complex32(1, 2).imag == 2 && complex64(4) == complex64(4, 0) && int4b_t(-8) == -8);

template <typename T>
void expect_rounds_once() {
  const auto expect_nearest = [](auto number) {
    ASSERT_TRUE(same_value(value_of(T(number).bits, T::kDType),
                           rounded_to(number, T::kDType, RoundMode::CAST_RINT)))
        << name_of(T::kDType) << " from " << number;
  };
  const uint32_t patterns = 1U << width_bits(T::kDType);
  for (uint32_t bits = 0; bits < patterns; ++bits) {
    const Exact value = value_of(bits, T::kDType);
    ASSERT_TRUE(same_value(static_cast<float>(T::from_bits(bits)), value)) << bits;
    if (patterns > 256 && bits % 31 != 0 && std::isfinite(value_of(bits + 1, T::kDType))) continue;
    // Rounding through float would take the doubles beside a tie for the tie itself.
    const auto tie = static_cast<double>((value + value_of(bits + 1, T::kDType)) / 2);
    expect_nearest(static_cast<float>(tie));
    expect_nearest(std::nextafter(tie, INFINITY));
    expect_nearest(std::nextafter(tie, -INFINITY));
    if (!(std::abs(tie) < 0x1p62)) continue;
    expect_nearest(static_cast<int64_t>(tie) + 1);
    expect_nearest(static_cast<int64_t>(tie) - 1);
  }
  expect_nearest(65520.0F);
  expect_nearest(1e300);
}

TEST(NumberTypes, DecodeExactlyAndRoundOnce) {
  expect_rounds_once<half>();
  expect_rounds_once<bfloat16_t>();
  expect_rounds_once<hifloat8_t>();
  expect_rounds_once<fp8_e4m3fn_t>();
  expect_rounds_once<fp8_e5m2_t>();
  expect_rounds_once<fp4x2_e2m1_t>();
}

TEST(NumberTypes, E8m0IsABareExponent) {
  EXPECT_EQ(fp8_e8m0_t(0.25F).bits, 125);
  EXPECT_EQ(static_cast<float>(fp8_e8m0_t::from_bits(0)), 0x1p-127F);
  EXPECT_EQ(static_cast<float>(fp8_e8m0_t::from_bits(254)), 0x1p127F);
  EXPECT_TRUE(std::isnan(static_cast<float>(fp8_e8m0_t::from_bits(255))));
}

TEST(ScalarCast, MatchesTheManualsExamples) {
  EXPECT_EQ((AscendC::Cast<float, half, RoundMode::CAST_ODD>(3.14159F)).ToFloat(), 3.142578125F);
  EXPECT_EQ((AscendC::Cast<float, int32_t, RoundMode::CAST_RINT>(2.5F)), 2);
  EXPECT_EQ((AscendC::Cast<float, int32_t, RoundMode::CAST_ROUND>(2.5F)), 3);
  EXPECT_EQ((AscendC::Cast<float, int32_t, RoundMode::CAST_CEIL>(1.5F)), 2);
  EXPECT_EQ((AscendC::ScalarCast<float, int32_t, RoundMode::CAST_FLOOR>(-1.5F)), -2);
  EXPECT_EQ(AscendC::Cast(AscendC::Cast(3.14159F)), 3.140625F);
  EXPECT_EQ(AscendC::ToFloat(AscendC::ToBfloat16(3.14159F)), 3.140625F);
  EXPECT_EQ(AscendC::Cast(fp4x2_e2m1_t::from_bits(0x17)), 6.0F);
}

TEST(BitCounts, MatchTheManualsExamples) {
  EXPECT_EQ(AscendC::GetBitCount<1>(0xFFFF), 16);
  EXPECT_EQ(AscendC::ScalarGetCountOfValue<0>(0xFFFF), 48);
  EXPECT_EQ(AscendC::CountLeadingZero(0), 64);
  EXPECT_EQ(AscendC::ScalarCountLeadingZero(0x0100000000000020), 7);
  EXPECT_EQ(AscendC::GetSFFValue<0>(UINT64_MAX), -1);
  EXPECT_EQ(AscendC::ScalarGetSFFValue<1>(0xFF00), 8);
  EXPECT_EQ(AscendC::CountBitsCntSameAsSignBit(-1), -1);
  EXPECT_EQ(AscendC::CountBitsCntSameAsSignBit(INT64_MIN), 0);
  EXPECT_EQ(AscendC::CountBitsCntSameAsSignBit(1), 62);
}

static_assert(AscendC::DivCeil(65, 32U) == 3 && AscendC::Ceil(64, 32) == 2);
static_assert(AscendC::AlignUp(33, sizeof(uint64_t)) == 40 && AscendC::CeilDivision(7, 0) == 0);

namespace own_helpers {
using AscendC::AlignUp;
template <typename T, typename U>
constexpr int AlignUp(T /*size*/, U /*unit*/) {
  return -1;
}
static_assert(AlignUp(1U, 2U) == -1, "a kernel's own helper wins");
}  // namespace own_helpers

static_assert(AscendC::NumericLimits<half>::Max() == 65504);
static_assert(AscendC::NumericLimits<half>::Min() == 0x1p-14);
static_assert(AscendC::NumericLimits<bfloat16_t>::Lowest() == 0x1p120 - 0x1p128);
static_assert(AscendC::NumericLimits<int8_t>::Min() == -128);
static_assert(std::bit_cast<uint32_t>(AscendC::NumericLimits<float>::SignalingNaN()) == 0x7FA00000);

TEST(GmByPassDCache, ReadsAndWritesOneElement) {
  const DeviceArray<int16_t> words(std::vector<int16_t>{21, 0, 0});
  EXPECT_TRUE(is_clean(simulate([&] {
    AscendC::WriteGmByPassDCache<int16_t>(words.data() + 1,
                                          2 * AscendC::ReadGmByPassDCache(words.data()));
  })));
  EXPECT_EQ(words.values(), (std::vector<int16_t>{21, 42, 0}));
  EXPECT_TRUE(has_error(simulate([] { AscendC::WriteGmByPassDCache<int16_t>(nullptr, 1); }),
                        Kind::kOutOfBounds));
}

TEST(CtrlSpr, SharesItsBitsWithTheModes) {
  EXPECT_TRUE(is_clean(simulate([] {
    EXPECT_FALSE(AscendC::GetSaturationFlag<AscendC::SaturationMode::FLOAT>());
    AscendC::SetCtrlSpr<48, 48>(0);
    EXPECT_TRUE(AscendC::GetSaturationFlag<AscendC::SaturationMode::FLOAT>());
  })));
  EXPECT_TRUE(is_clean(simulate({.arch = Arch::k3510}, [] {
    AscendC::SetCtrlSpr<9, 10>(1);
    AscendC::SetCtrlSpr<6, 8>(2);
    EXPECT_EQ(running_core->modes.atomic, Atomic::kMax);
    EXPECT_EQ(running_core->modes.atomic_dtype, DType::kHalf);
    EXPECT_EQ((AscendC::GetCtrlSpr<6, 10>()), 0b01010);
    AscendC::ResetCtrlSpr<6, 8>();
    EXPECT_EQ(running_core->modes.atomic, Atomic::kNone);
    AscendC::ResetCtrlSpr<48, 48>();
    EXPECT_EQ((AscendC::GetCtrlSpr<48, 60>()), 1 << 12);
  })));
}

TEST(CtrlSpr, RefusesWhatTheChipLacks) {
  struct Case {
    Arch arch;
    void (*kernel)();
    const char* text;
    Kind kind = Kind::kBadParameter;
  };
  const Case cases[] = {
      {Arch::k2201, [] { AscendC::SetCtrlSpr<59, 59>(1); }, "only 48"},
      {Arch::k2201, [] { AscendC::SetCtrlSpr<48, 48>(2); }, "value = 2"},
      {Arch::k2201, [] { AscendC::GetCtrlSpr<9, 6>(); }, "endBit = 6"},
      {Arch::k2201, [] { AscendC::Nop<2>(); }, "does not exist"},
      {Arch::k3510, [] { AscendC::SetCtrlSpr<6, 8>(7); }, "CTRL[8:6] = 7"},
      {Arch::k3510, [] { AscendC::SetCtrlSpr<53, 53>(1); }, "CTRL[53]", Kind::kUnsupported},
      {Arch::k3510, [] { AscendC::GetSpr<AscendC::SpecialPurposeReg::AR>(); }, "GetSpr",
       Kind::kUnsupported},
  };
  for (const Case& bad : cases) {
    EXPECT_TRUE(has_error(simulate({.arch = bad.arch}, bad.kernel), bad.kind, bad.text));
  }
}

}  // namespace
}  // namespace ascsim::test
