// Rows of the manual's edge-value appendix, and its worked examples.
#include "api/arithmetic/reference.h"
#include "ascsim/abi/arithmetic.h"
#include "support/tensors.h"

namespace ascsim::test::edge_values {
namespace {

struct Inputs {
  uint64_t a, b, dst;
};

uint64_t one_lane(Arch arch, Arithmetic what, bool saturate, Inputs inputs) {
  uint64_t result = 0;
  EXPECT_TRUE(is_clean(simulate({.arch = arch}, [&] {
    const TensorRef dst = local_with<uint64_t>({inputs.dst}, 0).ref_;
    const TensorRef a = local_with<uint64_t>({inputs.a}, 32).ref_;
    const TensorRef b = local_with<uint64_t>({inputs.b}, 64).ref_;
    running_core->modes.saturate = saturate;
    if (what.op <= op::kNot) {
      abi::compute_unary(what, dst, a, by_count(1), nullptr);
    } else if (what.op >= op::kAdds && what.op <= op::kShiftRightRounded) {
      abi::compute_with_scalar(what, dst, a, &inputs.b, by_count(1), nullptr);
    } else {
      abi::compute_binary(what, dst, a, b, by_count(1), nullptr);
    }
    result = load_bits(dst.address, what.result);
  })));
  return result;
}

TEST(ArithmeticEdgeValues, Half) {
  constexpr double kMax = 65504, kInf = INFINITY, kNan = NAN;
  struct Case {
    Op op;
    double a, b, dst, plain, saturated;
  };
  constexpr Case kCases[] = {
      {op::kExp, kMax, 0, 0, kInf, kMax},
      {op::kExp, -kInf, 0, 0, 0, 0},
      {op::kExp, kNan, 0, 0, kNan, 0},
      {op::kLn, -0.0, 0, 0, -kInf, -kMax},
      {op::kLn, -kMax, 0, 0, kNan, 0},
      {op::kAbs, -kInf, 0, 0, kInf, kMax},
      {op::kReciprocal, -kInf, 0, 0, -0.0, -0.0},
      {op::kSqrt, -0.0, 0, 0, -0.0, -0.0},
      {op::kRsqrt, -0.0, 0, 0, -kInf, -kMax},
      {op::kRelu, -0.0, 0, 0, 0, 0},
      {op::kRelu, kNan, 0, 0, kNan, 0},
      {op::kAdd, -0.0, -0.0, 0, -0.0, -0.0},
      {op::kAdd, kInf, -kInf, 0, kNan, 0},
      {op::kSub, -kMax, kMax, 0, -kInf, -kMax},
      {op::kMul, 0, kInf, 0, kNan, 0},
      {op::kDiv, kMax, -0.0, 0, -kInf, -kMax},
      {op::kMax, 0, -0.0, 0, 0, 0},
      {op::kMax, kMax, kNan, 0, kNan, 0},
      {op::kMin, 0, -0.0, 0, -0.0, -0.0},
      {op::kMins, kNan, -kInf, 0, kNan, 0},
      {op::kLeakyRelu, 0, kNan, 0, 0, 0},
      {op::kLeakyRelu, -0.0, kInf, 0, kNan, 0},
      {op::kLeakyRelu, -0.0, -kMax, 0, 0, 0},
      {op::kAddRelu, -0.0, -0.0, 0, 0, 0},
      {op::kSubRelu, kMax, -kMax, 0, kInf, kMax},
      // The product overflows, or saturates, before the sum.
      {op::kMulAddDst, kMax, kMax, -kMax, kInf, 0},
      {op::kMulAddDst, 0, kInf, kMax, kNan, kMax},
      {op::kFusedMulAdd, kMax, -kInf, kMax, kNan, -kMax},
      {op::kMulAddRelu, kMax, kInf, -kMax, kNan, kMax},
  };
  const auto bits = [](double value) { return bits_of_real(DType::kHalf, value); };
  for (const auto& [op, a, b, dst, plain, saturated] : kCases) {
    for (const bool saturate : {false, true}) {
      EXPECT_EQ(one_lane(Arch::k2201, {op, DType::kHalf, DType::kHalf}, saturate,
                         {bits(a), bits(b), bits(dst)}),
                bits(saturate ? saturated : plain))
          << row_of(op).name << " of " << a << " and " << b << ", saturate " << saturate;
    }
  }
}

TEST(ArithmeticEdgeValues, Bits) {
  using enum DType;
  using enum Arch;
  struct Case {
    const char* why;
    Arch arch;
    Arithmetic what;
    Inputs inputs;
    uint64_t plain, saturated = plain;
  };
  constexpr auto on = [](Op op, DType dtype, Subnormals subnormals = {}) {
    return Arithmetic{op, dtype, dtype, subnormals};
  };
  // (3 + 4i) and (1 + 2i), the real part in the low bits.
  constexpr Inputs kComplex64s{0x40800000'40400000, 0x40000000'3F800000};
  constexpr Inputs kComplex32s{0x4400'4200, 0x4000'3C00};
  constexpr Case kCases[] = {
      {"a sum wraps", k2201, on(op::kAdd, kInt16), {0x7FFF, 0x7FFF}, 0xFFFE, 0x7FFF},
      {"a difference wraps", k2201, on(op::kSub, kInt32), {0x80000000, 0x7FFFFFFF}, 1, 0x80000000},
      {"a product wraps", k2201, on(op::kMuls, kInt16), {0x8000, 0x8000}, 0, 0x7FFF},
      {"integers have their own flag", k3510, on(op::kAdd, kInt16), {0x7FFF, 0x7FFF}, 0xFFFE},
      {"float never saturates", k2201, on(op::kExp, kFloat), {0x7F7FFFFF}, 0x7F800000},
      {"subnormals stay", k2201, on(op::kReciprocal, kFloat), {0x7F7FFFFF}, 0x00200000},
      {"a divisor is flushed", k3510, on(op::kDiv, kFloat), {0x3F800000, 0x8036A794}, 0xFF800000},
      {"both are flushed", k3510, on(op::kDiv, kFloat), {0x0014440B, 0x0053E3CF}, 0x7FFFFFFF},
      {"FTZ_FALSE",
       k3510,
       on(op::kDiv, kFloat, Subnormals::kKeep),
       {0x0014440B, 0x0053E3CF},
       0x3E775FBC},
      {"a logical shift", k2201, on(op::kShiftLeft, kUint16), {0xAAAA, 1}, 0x5554},
      {"the sign stays", k2201, on(op::kShiftLeft, kInt16), {0xAAAA, 3}, 0xD550},
      {"the sign spreads", k2201, on(op::kShiftRight, kInt16), {0xAAAA, 3}, 0xF555},
      {"roundEn", k2201, on(op::kShiftRightRounded, kInt16), {17, 5}, 1},
      {"past the width", k3510, on(op::kShiftRight, kInt16), {0xAAAA, 40}, 0xFFFF},
      {"4 + 6i", k3510, on(op::kAdd, kComplex64), kComplex64s, 0x40C00000'40800000},
      {"2 + 2i", k3510, on(op::kSub, kComplex32), kComplex32s, 0x4000'4000},
      {"-5 + 10i", k3510, on(op::kMul, kComplex64), kComplex64s, 0x41200000'C0A00000},
      {"-5 + 10i", k3510, on(op::kMuls, kComplex32), kComplex32s, 0x4900'C500},
      {"2.2 - 0.4i", k3510, on(op::kDiv, kComplex64), kComplex64s, 0xBECCCCCD'400CCCCD},
      {"5", k3510, {op::kComplexAbs, kFloat, kComplex64}, kComplex64s, 0x40A00000},
      {"5", k3510, {op::kComplexAbs, kHalf, kComplex32}, kComplex32s, 0x4500},
  };
  for (const Case& c : kCases) {
    EXPECT_EQ(one_lane(c.arch, c.what, false, c.inputs), c.plain) << c.why;
    EXPECT_EQ(one_lane(c.arch, c.what, true, c.inputs), c.saturated) << c.why;
  }
}

}  // namespace
}  // namespace ascsim::test::edge_values
