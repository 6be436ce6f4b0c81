// Unary operations on every half, and exp and ln across the floats, against MPFR.
#include <mpfr.h>

#include "api/arithmetic/reference.h"
#include "ascsim/abi/arithmetic.h"
#include "support/tensors.h"

namespace ascsim::test::accuracy {
namespace {

using MpfrFunction = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

// Rounded to odd at 32 bits, so that rounding it again is as good as rounding the exact value.
double sticky_result(MpfrFunction function, double input) {
  MPFR_DECL_INIT(x, 32);
  MPFR_DECL_INIT(y, 31);
  mpfr_set_d(x, input, MPFR_RNDN);
  const bool inexact = function(y, x, MPFR_RNDZ) != 0;
  const double truncated = mpfr_get_d(y, MPFR_RNDN);
  if (!inexact || !std::isnormal(truncated)) return truncated;
  return truncated + std::copysign(std::ldexp(1, std::ilogb(truncated) - 31), truncated);
}

int reciprocal(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {
  return mpfr_ui_div(y, 1, x, rounding);
}

// MPFR gives +inf for -0, where the manual and IEEE 754 give -inf.
int reciprocal_root(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {
  return mpfr_zero_p(x) ? reciprocal(y, x, rounding) : mpfr_rec_sqrt(y, x, rounding);
}

int rectified(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {
  return mpfr_nan_p(x) || mpfr_sgn(x) > 0 ? mpfr_set(y, x, rounding) : mpfr_set_ui(y, 0, rounding);
}

int tripled(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {
  return mpfr_mul_ui(y, x, 3, rounding);
}

template <typename Bits>
void expect_within(uint32_t ulps, Op op, DType dtype, MpfrFunction function,
                   const std::vector<Bits>& inputs) {
  SCOPED_TRACE(row_of(op).name);
  std::vector<Bits> expected(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    expected[i] = bits_of_real(dtype, sticky_result(function, real_of(dtype, inputs[i])));
  }
  for_each_simd_target([&] {
    std::vector<Bits> actual;
    ASSERT_TRUE(is_clean(simulate({.arch = Arch::k3510}, [&] {
      const auto tensor = local_with(inputs, 0);
      const Arithmetic what{op, dtype, dtype, Subnormals::kKeep};
      const VectorExtent extent = by_count(static_cast<int64_t>(inputs.size()));
      const uint64_t three = bits_of_real(dtype, 3);
      if (op == op::kMuls) {
        abi::compute_with_scalar(what, tensor.ref_, tensor.ref_, &three, extent, nullptr);
      } else {
        abi::compute_unary(what, tensor.ref_, tensor.ref_, extent, nullptr);
      }
      actual = values_of(tensor);
    })));
    for (size_t i = 0; actual != expected && i < inputs.size(); ++i) {
      const uint32_t distance = std::max(actual[i], expected[i]) - std::min(actual[i], expected[i]);
      ASSERT_LE(distance, ulps) << "for the input with bits " << inputs[i];
      if (i + 1 == inputs.size()) expected = actual;
    }
    ulps = 0;  // the other targets must give the same bits
  });
}

std::vector<uint16_t> every_pattern() {
  std::vector<uint16_t> patterns(65536);
  for (size_t i = 0; i < patterns.size(); ++i) patterns[i] = i;
  return patterns;
}

TEST(ArithmeticAccuracy, EveryHalfIsCorrectlyRounded) {
  const std::pair<Op, MpfrFunction> kCases[] = {
      {op::kExp, mpfr_exp},          {op::kLn, mpfr_log},           {op::kSqrt, mpfr_sqrt},
      {op::kRsqrt, reciprocal_root}, {op::kReciprocal, reciprocal}, {op::kAbs, mpfr_abs},
      {op::kNeg, mpfr_neg},          {op::kRelu, rectified}};
  for (const auto& [op, function] : kCases)
    expect_within(0, op, DType::kHalf, function, every_pattern());
}

// No chip has a unary operation on bfloat16. A product with 3 needs rounding, ties included.
TEST(ArithmeticAccuracy, EveryBfloat16ProductIsCorrectlyRounded) {
  expect_within(0, op::kMuls, DType::kBfloat16, tripled, every_pattern());
}

TEST(ArithmeticAccuracy, FloatExpAndLnAreWithinOneUlpOverTheWholeRange) {
  std::vector<uint32_t> anywhere, near_zero;
  for (uint32_t i = 0; i < 16384; ++i) {
    anywhere.push_back(i * 131071);
    near_zero.push_back(bits_of_real(DType::kFloat, i * 0.0123 - 108));
  }
  expect_within(1, op::kLn, DType::kFloat, mpfr_log, anywhere);
  expect_within(1, op::kExp, DType::kFloat, mpfr_exp, near_zero);
}

}  // namespace
}  // namespace ascsim::test::accuracy
