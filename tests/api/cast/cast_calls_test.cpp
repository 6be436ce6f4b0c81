// The vendor's overloads, with values from the manual's examples and its tables of edge values.
#include <cmath>

#include "api/cast/reference.h"
#include "ascsim/legacy/cast.h"
#include "ascsim/special_registers.h"
#include "basic_api/kernel_operator_limits_intf.h"
#include "basic_api/kernel_operator_vec_mulcast_intf.h"
#include "support/tensors.h"

namespace ascsim::test {
namespace {

using AscendC::RoundMode;
using AscendC::SaturationMode;
using Values = std::vector<Exact>;

constexpr Exact kInf = INFINITY;
constexpr Exact kNan = NAN;
constexpr Exact kFloatMax = 0x1p128L - 0x1p104L;
constexpr uint32_t kSlotBytes = 4096;

// A UB tensor that starts with `values`, and has zeros after them.
template <typename T>
AscendC::LocalTensor<T> slot(uint32_t index, const Values& values = {}) {
  const AscendC::LocalTensor<T> tensor(AscendC::TPosition::VECCALC, index * kSlotBytes,
                                       kSlotBytes * 8 / kBitsOf<T>);
  abi::expose(tensor.ref_);
  std::memset(tensor.ref_.address, 0, kSlotBytes);
  T* next = reinterpret_cast<T*>(tensor.ref_.address);
  for (const Exact value : values) *next++ = static_cast<T>(value);
  return tensor;
}

testing::AssertionResult starts_with(const TensorRef& tensor, DType dtype, const Values& expected) {
  const auto* first = reinterpret_cast<const uint8_t*>(tensor.address);
  const std::vector<uint8_t> bytes(first, first + tensor.size_bytes);
  for (size_t i = 0; i < expected.size(); ++i) {
    const Exact got = value_of(element_at(bytes, i * width_bits(dtype), dtype), dtype);
    if (same_value(got, expected[i])) continue;
    return testing::AssertionFailure()
           << "element " << i << " is " << got << ", not " << expected[i];
  }
  return testing::AssertionSuccess();
}

template <typename T>
testing::AssertionResult starts_with(const AscendC::LocalTensor<T>& tensor,
                                     const Values& expected) {
  return starts_with(tensor.ref_, kDTypeOf<T>, expected);
}

template <typename To, typename From>
AscendC::LocalTensor<To> cast_of(const Values& values, RoundMode mode) {
  const auto dst = slot<To>(0);
  AscendC::Cast(dst, slot<From>(1, values), mode, values.size());
  return dst;
}

void run_clean(Arch arch, const std::function<void()>& kernel) {
  EXPECT_TRUE(is_clean(simulate({.arch = arch}, kernel)));
}

TEST(Cast, GivesTheManualsEdgeValues) {
  run_clean(Arch::k2201, [] {
    const Values floats{kFloatMax, -kFloatMax, kInf, -kInf, kNan, -0.0};
    constexpr RoundMode kRint = RoundMode::CAST_RINT;
    EXPECT_TRUE(starts_with(cast_of<half, float>(floats, kRint), {kInf, -kInf, kInf, -kInf, kNan}));
    EXPECT_TRUE(starts_with(cast_of<bfloat16_t, float>(floats, kRint),
                            {kInf, -kInf, kInf, -kInf, kNan, -0.0}));
    EXPECT_TRUE(starts_with(cast_of<int32_t, float>(floats, kRint),
                            {INT32_MAX, INT32_MIN, INT32_MAX, INT32_MIN, 0, 0}));
    EXPECT_TRUE(starts_with(cast_of<float, float>(floats, kRint),
                            {kFloatMax, -kFloatMax, kInf, -kInf, kNan, +0.0}));
    EXPECT_TRUE(
        starts_with(cast_of<int4b_t, half>({65504, -65504, kNan, -kInf}, kRint), {7, -8, 0, -8}));
    AscendC::SetSaturationFlag<SaturationMode::FLOAT>(true);
    EXPECT_TRUE(
        starts_with(cast_of<half, float>(floats, kRint), {65504, -65504, 65504, -65504, 0}));
    EXPECT_TRUE(
        starts_with(cast_of<float, half>({kInf, kNan}, RoundMode::CAST_NONE), {kInf, kNan}));
  });
}

TEST(Cast, KeepsTheLowBitsWhenIntegerSaturationIsOff) {
  run_clean(Arch::k2201, [] {
    EXPECT_TRUE(AscendC::GetSaturationFlag<SaturationMode::CAST>());
    AscendC::SetSaturationFlag<SaturationMode::CAST>(false);
    EXPECT_TRUE(starts_with(cast_of<int16_t, int32_t>({0x12345, -0x8001}, RoundMode::CAST_NONE),
                            {0x2345, 0x7FFF}));
    EXPECT_TRUE(starts_with(cast_of<uint8_t, half>({257.5, -1}, RoundMode::CAST_TRUNC), {1, 255}));
  });
}

TEST(Cast, TakesEachKindOfMask) {
  run_clean(Arch::k2201, [] {
    const auto src = slot<half>(1, {1.4, 1.5, 2.5, -2.5});
    const auto dst = slot<int32_t>(0);
    AscendC::Cast(dst, src, RoundMode::CAST_CEIL, 1, 1, {1, 1, 8, 4});
    const uint64_t third[1] = {0b100};
    AscendC::Cast(dst, src, RoundMode::CAST_RINT, third, 1, {1, 1, 8, 4});
    abi::set_mask_bits(0b1000, 0);
    AscendC::Cast<int32_t, half, false>(dst, src, RoundMode::CAST_ROUND, AscendC::MASK_PLACEHOLDER,
                                        1, {1, 1, 8, 4});
    EXPECT_TRUE(starts_with(dst, {2, 0, 2, -3}));
  });
}

TEST(Cast, NarrowsInPlace) {
  run_clean(Arch::k2201, [] {
    Values values;
    for (int i = 0; i < 300; ++i) values.push_back(i);
    const auto dst = slot<half>(0);
    AscendC::Cast(dst, slot<float>(0, values), RoundMode::CAST_NONE, values.size());
    EXPECT_TRUE(starts_with(dst, values));
  });
}

TEST(Cast, ConvertsBothPartsOfAComplexNumber) {
  run_clean(Arch::k3510, [] {
    const auto src = slot<complex64>(1);
    *reinterpret_cast<complex64*>(src.ref_.address) = {2049, -2049};
    const auto dst = slot<complex32>(0);
    AscendC::Cast(dst, src, RoundMode::CAST_CEIL, 1);
    EXPECT_TRUE(starts_with(dst.ref_, DType::kHalf, {2050, -2048, 0, 0}));
  });
}

TEST(Cast, KeepsAFloat8NanOnRequest) {
  run_clean(Arch::k3510, [] {
    AscendC::SetCtrlSpr<48, 48>(0);
    EXPECT_TRUE(
        starts_with(cast_of<fp8_e4m3fn_t, float>({kNan, 1e9}, RoundMode::CAST_RINT), {0, 448}));
    AscendC::SetCtrlSpr<50, 50>(1);
    EXPECT_TRUE(
        starts_with(cast_of<fp8_e4m3fn_t, float>({kNan, 1e9}, RoundMode::CAST_RINT), {kNan, 448}));
  });
}

TEST(Cast, RefusesWhatTheChipLacks) {
  using enum DType;
  struct Case {
    Arch arch;
    DType from, to;
    RoundMode mode;
    VectorExtent extent;
    const char* text;
    Kind kind = Kind::kBadParameter;
  };
  const VectorExtent two = by_count(2);
  const Case cases[] = {
      {Arch::k2201, kHalf, kBfloat16, RoundMode::CAST_RINT, two,
       "cannot make bfloat16_t from half"},
      {Arch::k2201, kFloat, kInt8, RoundMode::CAST_RINT, two, "cannot make int8_t from float"},
      {Arch::k2201, kUint16, kUint8, RoundMode::CAST_NONE, two, "does not take uint16_t"},
      {Arch::k3510, kHalf, kHalf, RoundMode::CAST_RINT, two, "cannot make half from half"},
      {Arch::k2201, kFloat, kBfloat16, RoundMode::CAST_NONE, two, "does not take CAST_NONE"},
      {Arch::k2201, kHalf, kFloat, RoundMode::CAST_RINT, two, "it takes CAST_NONE"},
      {Arch::k3510, kFloat, kInt32, RoundMode::CAST_ODD, two, "does not take CAST_ODD"},
      {Arch::k2201, kHalf, kFloat, static_cast<RoundMode>(40), two, "roundMode = 40"},
      {Arch::k2201, kHalf, kInt4, RoundMode::CAST_RINT, by_count(3), "half a byte"},
      {Arch::k2201,
       kInt4,
       kHalf,
       RoundMode::CAST_NONE,
       {0b110, 0, 1, VectorExtent::Form::kBitMask},
       "half a byte"},
      {Arch::k3510, kDouble, kFloat, RoundMode::CAST_RINT, by_mask(2, 1), "only a count"},
      {Arch::k3510, kHalf, kHifloat8, RoundMode::CAST_HYBRID, two, "CAST_HYBRID",
       Kind::kUnsupported},
  };
  for (const Case& bad : cases) {
    const LaunchResult result = simulate({.arch = bad.arch}, [&] {
      const auto dst = slot<uint8_t>(0);
      const auto src = slot<uint8_t>(1);
      abi::cast(op::kCast, {&dst.ref_, bad.to, kPacked}, {&src.ref_, bad.from, kPacked}, bad.mode,
                bad.extent);
    });
    EXPECT_TRUE(has_error(result, bad.kind, bad.text));
  }
}

TEST(Cast, OnlyWarnsOfACastNoneThatTheOlderChipTakes) {
  const LaunchResult result = simulate({.arch = Arch::k3510}, [] {
    EXPECT_TRUE(starts_with(cast_of<int8_t, half>({2.5, 3.5}, RoundMode::CAST_NONE), {2, 4}));
  });
  EXPECT_TRUE(has_no_error(result));
  EXPECT_TRUE(has_warning(result, Kind::kBadParameter, "CAST_NONE"));
}

TEST(Truncate, RoundsWithinTheType) {
  const auto kernel = [] {
    const auto floats = slot<float>(0);
    AscendC::Truncate<float, RoundMode::CAST_FLOOR>(floats, slot<float>(1, {-37.06, 64.17, -0.0}),
                                                    3);
    EXPECT_TRUE(starts_with(floats, {-38, 64, -0.0}));
    const auto halves = slot<half>(2);
    AscendC::Truncate<half, RoundMode::CAST_ROUND>(halves, slot<half>(3, {2.5, -0.25, kInf}), 3);
    EXPECT_TRUE(starts_with(halves, {3, -0.0, kInf}));
  };
  run_clean(Arch::k3510, kernel);
  EXPECT_TRUE(has_error(simulate(kernel), Kind::kBadParameter, "does not exist on dav-2201"));
}

TEST(CombineAndCast, GivesTheManualsEdgeValues) {
  run_clean(Arch::k2201, [] {
    const auto halves = slot<half>(0);
    AscendC::AddReluCast(halves, slot<float>(1, {-0.0, kFloatMax, kInf, -3, 2048}),
                         slot<float>(2, {-0.0, kFloatMax, -kInf, 1, 3}), 5);
    EXPECT_TRUE(starts_with(halves, {+0.0, kInf, +0.0, 0, 2052}));
    const auto bytes = slot<int8_t>(3);
    AscendC::SubReluCast(bytes, slot<int16_t>(4, {INT16_MAX, INT16_MIN, 9}),
                         slot<int16_t>(5, {INT16_MIN, INT16_MAX, 2}), 3, 1, {1, 1, 1, 4, 8, 8});
    EXPECT_TRUE(starts_with(bytes, {127, 0, 7}));
    uint64_t mask[2] = {0b1111, 0};
    AscendC::MulCast(bytes, slot<half>(6, {-2, 65504, 0, 0.5}), slot<half>(7, {3, -65504, kInf, 5}),
                     mask, 1, {1, 1, 1, 4, 8, 8});
    EXPECT_TRUE(starts_with(bytes, {-6, -128, 0, 2}));
  });
}

TEST(CombineAndCast, CoversACountOfSeveralRepeats) {
  run_clean(Arch::k3510, [] {
    Values left, right, products;
    for (int i = 0; i < 301; ++i) {
      left.push_back(i - 100);
      right.push_back(i + 1);
      products.push_back((i - 100) * (i + 1));
    }
    const auto dst = slot<int32_t>(0);
    AscendC::MulCast(dst, slot<int64_t>(1, left), slot<int64_t>(2, right), products.size());
    products.push_back(0);
    EXPECT_TRUE(starts_with(dst, products));
  });
}

TEST(MulsCast, TakesTheScalarOnEitherSideAndRoundsTiesAway) {
  run_clean(Arch::k3510, [] {
    static constexpr AscendC::BinaryConfig kScalarFirst{0};
    const auto dst = slot<half>(0);
    const auto src = slot<float>(1, {1024.5, -6});
    const auto factors = slot<float>(2, {3, -2});
    AscendC::MulsCast(dst, src, 2.0F, 2);
    EXPECT_TRUE(starts_with(dst, {2050, -12}));
    AscendC::MulsCast(dst, 0.5F, src, 2);
    EXPECT_TRUE(starts_with(dst, {512.5, -3}));
    AscendC::MulsCast(dst, src, factors[1], 2);
    EXPECT_TRUE(starts_with(dst, {-2050, 12}));
    AscendC::MulsCast<AscendC::BinaryDefaultType, AscendC::BinaryDefaultType, kScalarFirst>(
        dst, factors[0], src, 2);
    EXPECT_TRUE(starts_with(dst, {3074, -18}));
  });
}

TEST(NumericLimits, FillsATensor) {
  run_clean(Arch::k3510, [] {
    const auto dst = slot<half>(0);
    AscendC::NumericLimits<half>::NegativeInfinity(dst, 2);
    EXPECT_TRUE(starts_with(dst, {-kInf, -kInf, 0}));
  });
}

TEST(DeqScale, ScalesInt32ToHalf) {
  run_clean(Arch::k2201, [] {
    const auto src = slot<int32_t>(1, {70, -36, INT32_MAX});
    const auto dst = slot<half>(0);
    AscendC::SetDeqScale(0.5F);
    AscendC::Cast(dst, src, RoundMode::CAST_NONE, 3);
    EXPECT_TRUE(starts_with(dst, {35, -18, kInf}));
    AscendC::SetDeqScale(half(2));
    AscendC::CastDeq(dst, src, 2);
    EXPECT_TRUE(starts_with(dst, {140, -72}));
    AscendC::SetDeqScale(half(-0.25));
    AscendC::AddDeqRelu<true>(dst, src, src, 2, 1, {1, 1, 1, 4, 8, 8});
    EXPECT_TRUE(starts_with(dst, {0, 18}));
  });
}

TEST(CastDequant, FillsHalfOfEachBlock) {
  run_clean(Arch::k2201, [] {
    Values input, expected(1024);
    for (int i = 0; i < 300; ++i) input.push_back(i - 100);
    // The last bits of this scale are past the ten that the hardware reads.
    AscendC::SetDeqScale(2.001F, -3, true);
    const auto dst = slot<int8_t>(0);
    AscendC::CastDequant<int8_t, int16_t, false, true>(dst, slot<int16_t>(1, input), 291);
    for (int i = 0; i < 291; ++i) {
      expected[i / 16 * 32 + 16 + i % 16] = std::clamp<Exact>(2 * input[i] - 3, -128, 127);
    }
    EXPECT_TRUE(starts_with(dst, expected));
  });
}

TEST(CastDequant, TakesASettingForEachLaneOfABlock) {
  run_clean(Arch::k2201, [] {
    AscendC::VdeqInfo info;
    for (int i = 0; i < 16; ++i) {
      info.vdeqScale[i] = i;
      info.vdeqOffset[i] = 100;
    }
    AscendC::SetDeqScale(slot<uint64_t>(2), info);
    const auto dst = slot<uint8_t>(0);
    const uint64_t mask[2] = {1 << 3, uint64_t{1} << 63};
    AscendC::CastDequant<uint8_t, int16_t, true, true, false>(
        dst, slot<int16_t>(1, Values(256, 11)), mask, 2, {2, 1, 16, 8});
    Values expected(1024);
    expected[3] = expected[512 + 3] = 133;
    expected[7 * 64 + 15] = expected[512 + 7 * 64 + 15] = 255;
    EXPECT_TRUE(starts_with(dst, expected));
  });
}

TEST(CastDequant, NeedsTheMatchingSetDeqScale) {
  const auto with_sign_mode = [](bool by_table, bool sign_mode) {
    return simulate([=] {
      AscendC::SetDeqScale(1.0F, 0, sign_mode);
      abi::cast_dequant(cast_operand(slot<int8_t>(0)), cast_operand(slot<int16_t>(1)), by_table,
                        false, by_count(16));
    });
  };
  EXPECT_TRUE(has_error(with_sign_mode(true, true), Kind::kBadParameter, "isVecDeq is true"));
  EXPECT_TRUE(has_error(with_sign_mode(false, false), Kind::kBadParameter, "signMode = true"));
}

}  // namespace
}  // namespace ascsim::test
