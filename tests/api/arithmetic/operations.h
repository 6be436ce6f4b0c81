// What each element-wise operation means, from the manual's formulas.
#pragma once

#include <algorithm>

#include "api/arithmetic/reference.h"
#include "ascsim/abi/arithmetic.h"

namespace ascsim::test {

// One lane's inputs: the sources a and b, and d, which dst held before.
template <typename Number>
struct Lane {
  Number a, b, d;
  DType dtype;
  bool saturate;

  // What one step of the hardware makes of an exact result.
  Number step(Number exact) const;
};

template <>
inline double Lane<double>::step(double exact) const {
  if (saturate && dtype != DType::kFloat) {
    exact = std::isnan(exact) ? 0 : std::clamp(exact, -largest_of(dtype), largest_of(dtype));
  }
  return real_of(dtype, bits_of_real(dtype, exact));
}

template <>
inline Integer Lane<Integer>::step(Integer exact) const {
  const Integer limit = Integer{1} << (bits_of(dtype) - 1);
  if (saturate && (dtype == DType::kInt16 || dtype == DType::kInt32))
    exact = std::clamp(exact, -limit, limit - 1);
  return integer_of(dtype, static_cast<uint64_t>(exact));
}

enum class Form : uint8_t { kUnary, kBinary, kScalar, kFlexible, kFill };

struct Operation {
  Op op;
  Form form;
  double (*real)(const Lane<double>&);  // null if it works on the bits of a float
  Integer (*integer)(const Lane<Integer>&);
  uint64_t float_ulps = 0;
};

namespace formulas {

using R = const Lane<double>&;
using I = const Lane<Integer>&;

constexpr auto relu = [](auto x) -> decltype(x) { return x <= 0 ? 0 : x; };

inline double times(double a, double b) { return a * b; }
inline Integer times(Integer a, Integer b) {
  return static_cast<Integer>(static_cast<unsigned __int128>(a) *
                              static_cast<unsigned __int128>(b));
}

inline Integer divide(Integer a, Integer b) { return b == 0 ? -1 : a / b; }

inline double larger(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return NAN;
  return a > b || (a == b && std::signbit(b)) ? a : b;
}

inline int amount(I x) { return x.b < 0 || x.b > 100 ? 100 : static_cast<int>(x.b); }

inline Integer shift_left(I x) {
  const int width = static_cast<int>(bits_of(x.dtype));
  if (amount(x) > width) return 0;
  const Integer shifted = times(x.a, Integer{1} << amount(x));
  if (!is_signed_integer(x.dtype)) return shifted;
  const Integer sign = Integer{1} << (width - 1);
  return (shifted & (sign - 1)) - (x.a < 0 ? sign : 0);
}

inline Integer shift_right(I x) { return x.a >> amount(x); }

inline Integer shift_right_rounded(I x) {
  return is_signed_integer(x.dtype) ? (x.a + (Integer{1} << amount(x)) / 2) >> amount(x)
                                    : shift_right(x);
}

constexpr auto add = [](const auto& x) { return x.a + x.b; };
constexpr auto sub = [](const auto& x) { return x.a - x.b; };
constexpr auto mul = [](const auto& x) { return times(x.a, x.b); };
constexpr auto rectify = [](const auto& x) { return relu(x.a); };
constexpr auto add_relu = [](const auto& x) { return relu(x.step(x.a + x.b)); };
constexpr auto sub_relu = [](const auto& x) { return relu(x.step(x.a - x.b)); };
constexpr auto mul_add_dst = [](const auto& x) { return x.step(times(x.a, x.b)) + x.d; };
constexpr auto mul_dst_add = [](const auto& x) { return x.step(times(x.a, x.d)) + x.b; };
constexpr auto mul_add_relu = [](const auto& x) { return relu(x.step(mul_dst_add(x))); };
constexpr auto real_div = [](R x) { return x.a / x.b; };
constexpr auto real_max = [](R x) { return larger(x.a, x.b); };
constexpr auto real_min = [](R x) { return -larger(-x.a, -x.b); };
constexpr auto leaky = [](R x) { return std::signbit(x.a) ? x.a * x.b : x.a; };
constexpr auto whole_div = [](I x) { return divide(x.a, x.b); };
constexpr auto whole_max = [](I x) { return std::max(x.a, x.b); };
constexpr auto whole_min = [](I x) { return std::min(x.a, x.b); };
constexpr auto bit_and = [](I x) { return x.a & x.b; };
constexpr auto bit_or = [](I x) { return x.a | x.b; };
constexpr auto bounded_root = [](R x) { return x.a > 0x1p126 ? 0 : std::sqrt(x.a); };

inline double exp_sub(R x) {
  return std::exp(real_of(DType::kFloat, bits_of_real(DType::kFloat, x.a - x.b)));
}

using enum Form;

inline constexpr Operation kOperations[] = {
    {op::kExp, kUnary, [](R x) { return std::exp(x.a); }, nullptr, 1},
    {op::kLn, kUnary, [](R x) { return std::log(x.a); }, nullptr, 1},
    {op::kAbs, kUnary, [](R x) { return std::fabs(x.a); }, [](I x) { return std::max(x.a, -x.a); }},
    {op::kReciprocal, kUnary, [](R x) { return 1 / x.a; }, [](I x) { return divide(1, x.a); }},
    {op::kSqrt, kUnary, [](R x) { return std::sqrt(x.a); }, nullptr},
    {op::kSqrtByInverse, kUnary, bounded_root, nullptr},
    {op::kRsqrt, kUnary, [](R x) { return 1 / std::sqrt(x.a); }, nullptr, 1},
    {op::kRsqrtByInverse, kUnary, [](R x) { return 1 / bounded_root(x); }, nullptr},
    {op::kRelu, kUnary, rectify, rectify},
    {op::kNeg, kUnary, [](R x) { return -x.a; }, [](I x) { return -x.a; }},
    {op::kNot, kUnary, nullptr, [](I x) { return ~x.a; }},
    {op::kAdd, kBinary, add, add},
    {op::kSub, kBinary, sub, sub},
    {op::kMul, kBinary, mul, mul},
    {op::kDiv, kBinary, real_div, whole_div},
    {op::kMax, kBinary, real_max, whole_max},
    {op::kMin, kBinary, real_min, whole_min},
    {op::kPrelu, kBinary, leaky, nullptr},
    {op::kAnd, kBinary, nullptr, bit_and},
    {op::kOr, kBinary, nullptr, bit_or},
    {op::kShiftLeftByLanes, kBinary, nullptr, shift_left},
    {op::kShiftRightByLanes, kBinary, nullptr, shift_right},
    {op::kAdds, kScalar, add, add},
    {op::kMuls, kScalar, mul, mul},
    {op::kMaxs, kScalar, real_max, whole_max},
    {op::kMins, kScalar, real_min, whole_min},
    {op::kLeakyRelu, kScalar, leaky, nullptr},
    {op::kShiftLeft, kScalar, nullptr, shift_left},
    {op::kShiftRight, kScalar, nullptr, shift_right},
    {op::kShiftRightRounded, kScalar, nullptr, shift_right_rounded},
    {op::kFlexibleAdds, kFlexible, add, add},
    {op::kFlexibleSubs, kFlexible, sub, sub},
    {op::kFlexibleMuls, kFlexible, mul, mul},
    {op::kFlexibleDivs, kFlexible, real_div, whole_div},
    {op::kFlexibleMaxs, kFlexible, real_max, whole_max},
    {op::kFlexibleMins, kFlexible, real_min, whole_min},
    {op::kFlexibleAnds, kFlexible, nullptr, bit_and},
    {op::kFlexibleOrs, kFlexible, nullptr, bit_or},
    {op::kAddRelu, kBinary, add_relu, add_relu},
    {op::kSubRelu, kBinary, sub_relu, sub_relu},
    {op::kAbsSub, kBinary, [](R x) { return std::fabs(x.a - x.b); }, nullptr},
    {op::kExpSub, kBinary, exp_sub, nullptr, 1},
    {op::kAxpy, kScalar, mul_add_dst, mul_add_dst},
    {op::kMulAddDst, kBinary, mul_add_dst, mul_add_dst},
    {op::kFusedMulAdd, kBinary, mul_dst_add, mul_dst_add},
    {op::kMulAddRelu, kBinary, mul_add_relu, mul_add_relu},
    {op::kDuplicate, kFill, nullptr, [](I x) { return x.b; }},
};

}  // namespace formulas
}  // namespace ascsim::test
