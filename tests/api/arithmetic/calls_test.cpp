// The vendor's overloads as a kernel spells them, and the calls that are refused.
#include "ascsim/legacy/arithmetic.h"
#include "ascsim/number_types.h"
#include "basic_api/kernel_operator_vec_bilinearinterpolation_intf.h"
#include "basic_api/kernel_operator_vec_binary_scalar_intf.h"
#include "basic_api/kernel_operator_vec_createvecindex_intf.h"
#include "basic_api/kernel_operator_vec_duplicate_intf.h"
#include "basic_api/kernel_operator_vec_ternary_scalar_intf.h"
#include "basic_api/kernel_operator_vec_unary_intf.h"
#include "basic_api/kernel_operator_vec_vpadding_intf.h"
#include "support/tensors.h"

namespace ascsim::test::calls {
namespace {

using namespace AscendC;
using Floats = const LocalTensor<float>&;

constexpr BinaryConfig kScalarFirst = {0};
constexpr DivConfig kExactDiv = {DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr ExpConfig kSubnormalExp = {ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr SqrtConfig kFastSqrt = {SqrtAlgo::FAST_INVERSE};
constexpr uint64_t kOddLanes[] = {0b1010};

TEST(ArithmeticCalls, EachOverloadReachesItsLanes) {
  struct Case {
    void (*call)(Floats z, Floats x, Floats y);
    std::array<float, 4> expected;
    Arch arch = Arch::k2201;
  };
  // z = {1, 1, 1, 1}, x = {4, -9, 16, 25} and y = {2, 3, 4, 5}.
  const Case kCases[] = {
      {[](Floats z, Floats x, Floats y) { Add(z, x, y, 3); }, {6, -6, 20, 1}},
      {[](Floats z, Floats x, Floats y) { Add(z, x, y, 0); }, {1, 1, 1, 1}},
      {[](Floats z, Floats x, Floats y) {
         Sub(z, x, y, 2, 1, {1, 1, 1, 8, 8, 8});
       },
       {2, -12, 1, 1}},
      {[](Floats z, Floats x, Floats y) { Mul(z, x, y, kOddLanes, 1, {}); }, {1, -27, 1, 125}},
      {[](Floats z, Floats x, Floats) {
         Add(z, x, z, 4, 3, {1, 1, 1, 0, 0, 0});
       },
       {13, -26, 49, 76}},
      {[](Floats z, Floats x, Floats y) { z = x / y; }, {2, -3, 4, 5}},
      {[](Floats z, Floats x, Floats y) { FusedMulAddRelu(z, x, y, 4); }, {6, 0, 20, 30}},
      {[](Floats z, Floats x, Floats y) { MulAddDst(z, x, y, kOddLanes, 1, {}); },
       {1, -26, 1, 126}},
      {[](Floats z, Floats x, Floats) { Abs(z, x, kOddLanes, 1, {}); }, {1, 9, 1, 25}},
      {[](Floats z, Floats x, Floats) {
         Sqrt(z, x, 1, 1, {1, 1, 8, 8});
       },
       {2, 1, 1, 1}},
      {[](Floats z, Floats x, Floats) { Adds(z, x, 1, 2); }, {5, -8, 1, 1}},
      {[](Floats z, Floats x, Floats) { Muls<float, float>(z, x, 2.0F, kOddLanes, 1, {}); },
       {1, -18, 1, 50}},
      {[](Floats z, Floats x, Floats) { LeakyRelu(z, x, 2.0F, 2, 1, {}); }, {4, -18, 1, 1}},
      {[](Floats z, Floats x, Floats) { Axpy(z, x, 2.0F, 2); }, {9, -17, 1, 1}},
      {[](Floats z, Floats, Floats) { Duplicate<float>(z, 7, kOddLanes, 1, 1, 8); }, {1, 7, 1, 7}},
      {[](Floats z, Floats, Floats) { CreateVecIndex(z, -0.5F, 3); }, {-0.5, 0.5, 1.5, 1}},
      {[](Floats z, Floats, Floats) { CreateVecIndex(z, 0.0F, kOddLanes, 2, 1, 0); },
       {1, 65, 1, 67}},
      {[](Floats z, Floats x, Floats y) {
         SetVectorMask<float>(0, 0b0110);
         Max<float, false>(z, x, y, MASK_PLACEHOLDER, 1, {});
         ResetMask();
       },
       {1, 3, 16, 1}},
      {[](Floats z, Floats x, Floats) {
         SetMaskCount();
         SetVectorMask<float, MaskMode::COUNTER>(3);
         Mins<float, false>(z, x, 5.0F, 1);
         SetMaskNorm();
       },
       {4, -9, 5, 1}},
      {[](Floats z, Floats x, Floats) {
         AscendCUtils::SetMask<float>(3);
         Mins<float, false>(z, x, 5.0F, 1);
       },
       {4, 1, 1, 1},
       Arch::k3510},
      {[](Floats z, Floats x, Floats) { Subs(z, 1.0F, x, 2); }, {-3, 10, 1, 1}, Arch::k3510},
      {[](Floats z, Floats x, Floats y) { Divs(z, x, y[0], 2); }, {2, -4.5, 1, 1}, Arch::k3510},
      {[](Floats z, Floats x, Floats y) {
         Subs<BinaryDefaultType, true, kScalarFirst>(z, x[2], y, 2);
       },
       {14, 13, 1, 1},
       Arch::k3510},
      {[](Floats z, Floats x, Floats y) { Div<float, kExactDiv>(z, x, y, 2); },
       {2, -3, 1, 1},
       Arch::k3510},
      {[](Floats z, Floats x, Floats) { Sqrt<float, kFastSqrt>(z, x, 1); },
       {2, 1, 1, 1},
       Arch::k3510},
      {[](Floats z, Floats x, Floats) { Neg(z, x, 2); }, {-4, 9, 1, 1}, Arch::k3510},
      {[](Floats z, Floats x, Floats) { Duplicate(z, x, 3); }, {4, 4, 4, 1}, Arch::k3510},
  };
  for (const Case& c : kCases) {
    SCOPED_TRACE(&c - kCases);
    EXPECT_TRUE(is_clean(simulate({.arch = c.arch}, [&] {
      const auto z = local_with<float>({1, 1, 1, 1}, 0);
      c.call(z, local_with<float>({4, -9, 16, 25}, 32), local_with<float>({2, 3, 4, 5}, 64));
      EXPECT_EQ(values_of(z), std::vector<float>(c.expected.begin(), c.expected.end()));
    })));
  }
}

template <typename T>
LocalTensor<T> zeros(uint32_t offset_bytes = 0) {
  abi::expose(local_with(std::vector<uint8_t>(512), offset_bytes).ref_);
  return {TPosition::VECCALC, offset_bytes, 512 / sizeof(T)};
}

TEST(ArithmeticCalls, WhatTheManualForbidsIsNamed) {
  struct Case {
    void (*call)();
    const char* text;
    Arch arch = Arch::k2201;
  };
  const Case kCases[] = {
      {[] { Exp(zeros<int32_t>(), zeros<int32_t>(), 8); }, "Exp does not take int32_t"},
      {[] { Adds(zeros<bfloat16_t>(), zeros<bfloat16_t>(), 1, 8); }, "does not take bfloat16_t"},
      {[] { Duplicate(zeros<uint8_t>(), 0, 8); }, "Duplicate does not take uint8_t"},
      {[] { Axpy(zeros<half>(), zeros<float>(512), 1, 8); }, "cannot make half from float"},
      {[] { Neg(zeros<float>(), zeros<float>(), 8); }, "Neg does not exist on dav-2201"},
      {[] { Adds(zeros<float>(), 1, zeros<float>(), 8); }, "does not exist on dav-2201"},
      {[] { VectorPadding(zeros<float>(), zeros<float>(), 0, false, 8); },
       "VectorPadding does not"},
      {[] { Exp<float, kSubnormalExp>(zeros<float>(), zeros<float>(), 8); }, "no precision config"},
      {[] { Relu(zeros<float>(), zeros<float>(), -1); }, "count = -1"},
      {[] { Duplicate(zeros<float>(), 0, 64, 256, 1, 8); }, "repeatTime = 256"},
      {[] { CreateVecIndex(zeros<float>(), 0, 9, 1, 0, 8); }, "dstBlkStride = 0"},
      {[] { ShiftLeft(zeros<int16_t>(), zeros<int16_t>(), 17, 8); }, "0 to 16 bits"},
      {[] { ShiftRight(zeros<int32_t>(), zeros<int32_t>(), -1, 8); }, "= -1", Arch::k3510},
      {[] { ShiftRight(zeros<int32_t>(), zeros<int32_t>(), 1, 8, 1, {}, true); }, "roundEn",
       Arch::k3510},
      {[] { Duplicate(zeros<int64_t>(), 0, 8, 1, 1, 8); }, "only with a count", Arch::k3510},
      {[] { Sqrt<half, kFastSqrt>(zeros<half>(), zeros<half>(), 8); }, "not take half",
       Arch::k3510},
  };
  for (const Case& c : kCases) {
    EXPECT_TRUE(has_error(simulate({.arch = c.arch}, c.call), Kind::kBadParameter, c.text));
  }
}

TEST(ArithmeticCalls, AndOfInt32CountsHalfWordsOn2201) {
  const LaunchResult result = simulate([] {
    const auto z = local_with<int32_t>({0, 0}, 0);
    const auto x = local_with<int32_t>({0x70007, 0x70007}, 32);
    And(z, x, x, 2);
    EXPECT_EQ(values_of(z), (std::vector<int32_t>{0x70007, 0}));
    z = z | x;
    EXPECT_EQ(values_of(z), values_of(x));
  });
  EXPECT_TRUE(has_warning(result, Kind::kBadParameter, "16-bit lanes"));
}

TEST(ArithmeticCalls, MullMatchesTheManualsExample) {
  EXPECT_TRUE(is_clean(simulate({.arch = Arch::k3510}, [] {
    const auto low = local_with<int32_t>({0, 0}, 0), high = local_with<int32_t>({0, 0}, 32);
    Mull(low, high, local_with<int32_t>({-2039520159, 95829766}, 64),
         local_with<int32_t>({-1791575569, -291976917}, 96), 2);
    EXPECT_EQ(values_of(low), (std::vector<int32_t>{-1560359025, 212356098}));
    EXPECT_EQ(values_of(high), (std::vector<int32_t>{850752575, -6514620}));
  })));
}

// The manual's example, whose products are rounded to half before they are added.
TEST(ArithmeticCalls, BilinearInterpolationMatchesTheManualsExample) {
  for (const bool per_block : {false, true}) {
    EXPECT_TRUE(is_clean(simulate([&] {
      const auto dst = zeros<half>(), weights = zeros<half>(512);
      const LocalTensor<half> src(TPosition::VECCALC, 1024, 512);
      const LocalTensor<uint8_t> scratch(TPosition::VECCALC, 4096, 2048);
      std::vector<uint32_t> offsets(32);
      for (uint32_t i = 0; i < offsets.size(); ++i) offsets[i] = 32 * i;
      CreateVecIndex(src, 1, 512);
      CreateVecIndex(weights, 2, 32);
      BilinearInterpolation(dst, src, local_with(offsets, 2048), weights, 128, 2, per_block, 1, 128,
                            2, scratch);
      const std::vector<half> result = values_of(dst);
      EXPECT_EQ(result[0].ToFloat(), per_block ? 1 * 2 + 129 * 10 : 389);
      EXPECT_EQ(result[1].ToFloat(), per_block ? 2 * 2 + 130 * 10 : 394);
      EXPECT_EQ(result[255].ToFloat(), per_block ? 384 * 25 + 512 * 33 : 4096);
    })));
  }
}

}  // namespace
}  // namespace ascsim::test::calls
