// Each function against MPFR, or against the manual's formula in double.
#include <mpfr.h>

#include <bit>
#include <cfloat>
#include <cmath>
#include <random>

#include "harness.h"
#include "numeric/convert.h"

namespace ascsim::test::math {
namespace {

using enum DType;
namespace ops = math_op;

using Reference = double (*)(double, double);

template <auto kFunction>
double by_mpfr(double x, double y) {
  MPFR_DECL_INIT(left, 24);
  MPFR_DECL_INIT(right, 24);
  MPFR_DECL_INIT(result, 30);
  mpfr_set_d(left, x, MPFR_RNDN);
  mpfr_set_d(right, y, MPFR_RNDN);
  if constexpr (std::is_invocable_v<decltype(kFunction), mpfr_ptr, mpfr_srcptr, mpfr_rnd_t>) {
    kFunction(result, left, MPFR_RNDN);
  } else {
    kFunction(result, left, right, MPFR_RNDN);
  }
  return mpfr_get_d(result, MPFR_RNDN);
}

int log_of_gamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, rounding);
}

// Manual, Cast and the example of Rint: rounding to a whole float never gives -0.
double whole(double value) { return value == 0 ? 0 : value; }

double swish_of(double x, double beta) { return x / (1 + std::exp(-beta * x)); }
double gelu_of(double x, double /*unused*/ = 0) {
  return x / (1 + std::exp(-1.5957691216057308 * (x + 0.044715 * x * x * x)));
}
double faster_gelu_v2_of(double x, double /*unused*/) {
  const double offset = std::min(std::abs(0.7071 * x), 1.769) - 1.769;
  return x * (std::copysign(0.5 - 0.1444 * offset * offset, x) + 0.5);
}

struct Case {
  FunctionChoice choice;
  Reference reference;
  int arity = 1;
  // An error passes if it is within `relative` of the result, or within the dtype's `absolute`.
  double relative = 2e-6;
  double absolute = 0;
  double absolute_half = absolute;
  Arch arch = Arch::k2201;
  size_t half_step = 23;  // 1 tries every half
};

constexpr Case exact(FunctionChoice choice, Reference reference, Arch arch = Arch::k2201) {
  return {choice, reference, 1, 0, 0, 0, arch, 1};
}

const Case kCases[] = {
    {{ops::kAcos}, by_mpfr<mpfr_acos>},
    {{ops::kAcosh}, by_mpfr<mpfr_acosh>},
    {{ops::kAsin}, by_mpfr<mpfr_asin>},
    {{ops::kAsinh}, by_mpfr<mpfr_asinh>},
    {{ops::kAtan}, by_mpfr<mpfr_atan>},
    {{ops::kAtanh}, by_mpfr<mpfr_atanh>},
    {{ops::kCos}, by_mpfr<mpfr_cos>},
    {{ops::kCosh}, by_mpfr<mpfr_cosh>},
    {.choice = {ops::kDigamma},
     .reference = by_mpfr<mpfr_digamma>,
     .absolute = 3e-6,
     .half_step = 211},
    {{ops::kErf}, by_mpfr<mpfr_erf>},
    {{ops::kErfc}, by_mpfr<mpfr_erfc>, 1, 1e-5},
    {{ops::kExp}, by_mpfr<mpfr_exp>},
    {{ops::kExp, false, 0, 12}, by_mpfr<mpfr_exp>, 1, 2e-6, 1e-44},
    {.choice = {ops::kLgamma},
     .reference = by_mpfr<log_of_gamma>,
     .absolute = 5e-6,
     .half_step = 211},
    {{ops::kLog}, by_mpfr<mpfr_log>},
    {{ops::kLog2}, by_mpfr<mpfr_log2>},
    {{ops::kLog10}, by_mpfr<mpfr_log10>},
    {{ops::kSin}, by_mpfr<mpfr_sin>},
    {{ops::kSinh}, by_mpfr<mpfr_sinh>},
    {{ops::kTan}, by_mpfr<mpfr_tan>},
    {{ops::kTanh}, by_mpfr<mpfr_tanh>},
    {{ops::kFmod}, by_mpfr<mpfr_fmod>, 2, 0},
    {{ops::kPower}, by_mpfr<mpfr_pow>, 2, 2e-5},
    {.choice = {ops::kHypot}, .reference = by_mpfr<mpfr_hypot>, .arity = 2, .arch = Arch::k3510},
    exact({ops::kCeil}, [](double x, double) { return whole(std::ceil(x)); }),
    exact({ops::kFloor}, [](double x, double) { return whole(std::floor(x)); }),
    exact({ops::kRound}, [](double x, double) { return whole(std::nearbyint(x)); }),
    exact({ops::kTrunc}, [](double x, double) { return whole(std::trunc(x)); }),
    exact({ops::kFrac}, [](double x, double) { return x - whole(std::trunc(x)); }),
    exact({ops::kSign}, [](double x, double) { return x > 0   ? 1.0
                                                      : x < 0 ? -1.0
                                                              : 0.0; }),
    exact({ops::kClampMax, false, 0, 2}, [](double x, double) { return x > 2 ? 2 : x; }),
    exact({ops::kClampMin, false, 0, 2}, [](double x, double) { return x < 2 ? 2 : x; }),
    exact(
        {ops::kRint}, [](double x, double) { return whole(std::nearbyint(x)); }, Arch::k3510),
    exact(
        {ops::kIsNan}, [](double x, double) { return std::isnan(x) ? 1.0 : 0; }, Arch::k3510),
    exact(
        {ops::kIsInf}, [](double x, double) { return std::isinf(x) ? 1.0 : 0; }, Arch::k3510),
    exact(
        {ops::kIsFinite}, [](double x, double) { return std::isfinite(x) ? 1.0 : 0; }, Arch::k3510),
    {.choice = {ops::kSigmoid},
     .reference = [](double x, double) { return 1 / (1 + std::exp(-x)); },
     .absolute = 1e-38,
     .half_step = 1},
    // Silu and Swish have no temporary space, so they compute halves as halves.
    {{ops::kSilu}, [](double x, double) { return swish_of(x, 1); }, 1, 2e-6, 1e-36, 1e-3},
    {{ops::kSwish, false, 0, 1.5F},
     [](double x, double) { return swish_of(x, 1.5); },
     1,
     1e-5,
     1e-36,
     1e-3},
    {{ops::kFasterGelu}, [](double x, double) { return swish_of(x, 1.702); }, 1, 1e-5, 1e-36},
    {{ops::kFasterGeluV2}, faster_gelu_v2_of, 1, 2e-6, 3e-7},
    {{ops::kGelu}, gelu_of, 1, 2e-5, 1e-36},
    {{ops::kReGlu}, [](double x, double y) { return x * (y <= 0 ? 0 : y); }, 2},
};

Numbers edge_values() {
  Numbers values{NAN};
  for (const double value : {0.0,
                             0x1p-149,
                             0x1p-126,
                             0x1p-24,
                             1e-4,
                             0.2,
                             0.5,
                             1 - 0x1p-24,
                             1.0,
                             1 + 0x1p-23,
                             1.5,
                             M_PI_2,
                             2.0,
                             2.5,
                             3.0,
                             M_PI,
                             9.0,
                             88.5,
                             89.4,
                             4096.0,
                             65504.0,
                             65536.0,
                             0x1p23 + 1,
                             1e20,
                             double{FLT_MAX},
                             double{INFINITY}})
    values.insert(values.end(), {value, -value});
  return values;
}

// Any bits, or a number of everyday size.
double random_value(DType dtype, std::mt19937& random) {
  if (random() % 2 == 0) return to_double(random() >> (32 - bits_of(dtype)), dtype);
  return std::uniform_real_distribution(-1.0, 1.0)(random) * (random() % 2 == 0 ? 1.2 : 12);
}

std::vector<Numbers> inputs_for(const Case& test, DType dtype) {
  std::vector<Numbers> sources(test.arity);
  std::mt19937 random(7);
  for (const double x : edge_values()) {
    for (const double y : test.arity == 2 ? edge_values() : Numbers{0}) {
      sources[0].push_back(x);
      if (test.arity == 2) sources[1].push_back(y);
    }
  }
  if (dtype == kHalf && test.arity == 1) {
    for (size_t bits = 0; bits <= UINT16_MAX; bits += test.half_step)
      sources[0].push_back(to_double(bits, kHalf));
  } else {
    for (Numbers& source : sources) {
      for (int i = 0; i < 600; ++i) source.push_back(random_value(dtype, random));
    }
  }
  for (Numbers& source : sources) {
    for (double& value : source) value = stored_as(dtype, value);
  }
  return sources;
}

bool is_close(const Case& test, DType dtype, double got, double wanted) {
  const double nearest = stored_as(dtype, wanted);
  if (std::isnan(wanted) || std::isnan(got)) return std::isnan(wanted) && std::isnan(got);
  if (wanted == 0 && got == 0) return std::signbit(got) == std::signbit(wanted);
  if (got == nearest) return true;
  if (test.relative == 0 || std::isinf(nearest)) return false;
  const double relative = dtype == kFloat ? test.relative : dtype == kHalf ? 1e-3 : 8e-3;
  const double absolute =
      dtype == kHalf ? std::max(test.absolute_half, 0x1p-24) : std::max(test.absolute, 0x1p-148);
  return std::abs(got - wanted) <= std::max(relative * std::abs(wanted), absolute);
}

void expect_close(const Case& test, const Trial& run) {
  const Numbers results = results_of(run);
  int failures = 0;
  for (size_t i = 0; i < results.size() && failures < 4; ++i) {
    const double x = run.sources.front()[i];
    const double y = run.sources.back()[i];
    const double wanted = test.reference(x, y);
    if (is_close(test, run.dtype, results[i], wanted)) continue;
    ++failures;
    ADD_FAILURE() << std::setprecision(9) << row_of(run.choice.op).name << " of "
                  << name_of(run.dtype) << " " << x << ", " << y << " gave " << results[i]
                  << ", not " << wanted;
  }
}

TEST(MathValues, AgreeWithTheReferenceOverTheWholeDomain) {
  for (const Case& test : kCases) {
    for (const DType dtype : {kHalf, kFloat}) {
      expect_close(test, {.choice = test.choice,
                          .dtype = dtype,
                          .sources = inputs_for(test, dtype),
                          .arch = test.arch,
                          .check = test.half_step != 1 || dtype == kFloat});
    }
  }
}

TEST(MathValues, DependOnNeitherTheChipNorTheSpaceNorTheCount) {
  std::mt19937 random(11);
  for (const Case& test : kCases) {
    for (const DType dtype : {kHalf, kFloat}) {
      Trial run{test.choice, dtype, std::vector<Numbers>(test.arity), Space::kLargest, test.arch};
      const size_t count = 1 + random() % 300;
      for (Numbers& source : run.sources) {
        while (source.size() < count) source.push_back(random_value(dtype, random));
      }
      const Numbers expected = results_of(run);
      for (const Space space : {Space::kSmallest, Space::kStack}) {
        run.space = space;
        if (space == Space::kStack) run.arch = Arch::k3510;
        EXPECT_EQ(std::memcmp(results_of(run).data(), expected.data(), count * sizeof(double)), 0)
            << row_of(test.choice.op).name << " of " << count << " " << name_of(dtype);
      }
    }
  }
}

TEST(MathValues, GatedUnitsMultiplyByTheActivationOfTheSecondSource) {
  const Case cases[] = {
      {{ops::kGeGLU}, [](double x, double y) { return x * gelu_of(y); }, 2, 2e-5},
      {{ops::kSwiGLU, false, 0, 0.5F}, [](double x, double y) { return x * swish_of(y, 0.5); }, 2}};
  const std::vector<Numbers> sources{{2, -3, 0.5, 100, 7, 0, 1, 1},
                                     {1, -2, 6, -0.25, 0, 3, INFINITY, NAN}};
  for (const Case& test : cases) {
    for (const DType dtype : {kHalf, kFloat})
      expect_close(test, {test.choice, dtype, sources, Space::kSmallest});
  }
  const Case re_glu{{ops::kReGlu}, [](double x, double y) { return x * (y <= 0 ? 0 : y); }, 2};
  expect_close(re_glu, {re_glu.choice, kBfloat16, sources, Space::kSmallest});
}

TEST(MathValues, MatchTheManualsExamples) {
  const Numbers faster =
      results_of({{ops::kFasterGeluV2}, kHalf, {{-1.251, 1.074, 0.0841, 5.633}}});
  const Numbers printed{-0.1411, 0.916, 0.0486, 5.633};
  for (size_t i = 0; i < printed.size(); ++i) EXPECT_NEAR(faster[i], printed[i], 5e-4);
  for (const DType dtype : {kHalf, kFloat, kInt32}) {
    EXPECT_EQ(
        results_of({{ops::kPower}, dtype, {{2, 3, 4, 5, 6, 7, 8, 9}, {4, 3, 2, 1, 4, 3, 2, 1}}}),
        (Numbers{16, 27, 16, 5, 1296, 343, 64, 9}));
  }
}

TEST(MathValues, ExpStopsAtTheTermThatItIsGiven) {
  EXPECT_NEAR(results_of({{ops::kExp, false, 0, 2}, kFloat, {{1.5}}})[0], M_E * 1.625, 1e-6);
}

TEST(MathValues, IntegersAndTruthValues) {
  struct Row {
    Op op;
    std::vector<DType> dtypes;
    std::vector<Numbers> sources;
    Numbers expected;
    Arch arch = Arch::k3510;
  };
  const std::vector ints{kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kInt64, kUint64};
  std::vector numbers = ints;
  numbers.insert(numbers.end(), {kHalf, kBfloat16, kFloat});
  std::vector anything = numbers;
  anything.push_back(kBool);
  const std::vector<Numbers> truths{{0, 0, 1, 1, 1}, {0, 1, 0, 1, 1}};
  const Row rows[] = {
      {ops::kXor, {kInt16, kUint16}, {{3, 0, 255}, {5, 0, 15}}, {6, 0, 240}, Arch::k2201},
      {ops::kPower,
       {kInt32},
       {{-3, 0, 2, -1, -1, 1, 3, 2}, {3, 0, -1, -3, -4, -7, 21, 31}},
       {-27, 1, 0, -1, 1, 1, 1870418611, INT32_MIN},
       Arch::k2201},
      {ops::kPower, {kInt8}, {{-2, 3, 2}, {7, 5, -1}}, {-128, -13, 0}},
      {ops::kPower, {kUint8, kInt16, kUint16, kUint32}, {{2, 3, 0}, {7, 5, 2}}, {128, 243, 0}},
      {ops::kSign, {kInt64}, {{-0x1p40, 0, 9}}, {-1, 0, 1}},
      {ops::kBitwiseAnd, ints, {{12, 7, 1}, {10, 0, 1}}, {8, 0, 1}},
      {ops::kBitwiseOr, ints, {{12, 7, 1}, {10, 0, 1}}, {14, 7, 1}},
      {ops::kBitwiseXor, ints, {{12, 7, 1}, {10, 0, 1}}, {6, 7, 0}},
      {ops::kBitwiseNot, {kInt8, kInt16, kInt32, kInt64}, {{0, -1, 5}}, {-1, 0, -6}},
      {ops::kClamp, numbers, {{1, 5, 9, 5}, {3, 3, 3, 8}, {7, 7, 7, 2}}, {3, 5, 7, 2}},
      {ops::kFma, {kHalf, kFloat}, {{2, -3}, {4, 0.5}, {1, 1}}, {9, -0.5}},
      {ops::kWhere, anything, {{1, 1, 0}, {0, 0, 1}, {1, 0, 0}}, {1, 0, 1}},
      {ops::kLogicalAnd, anything, truths, {0, 0, 0, 1, 1}},
      {ops::kLogicalOr, anything, truths, {0, 1, 1, 1, 1}},
      {ops::kLogicalXor, anything, truths, {0, 1, 1, 0, 0}},
      {ops::kLogicalNot, {kHalf, kFloat}, {{-0.0, NAN, -2, 0x1p-24}}, {1, 0, 0, 0}},
      {ops::kLogicalNot, {kInt64, kUint64}, {{0, 0x1p32}}, {1, 0}},
      {ops::kIsFinite, {kHalf, kBfloat16, kFloat}, {{1, INFINITY, NAN}}, {1, 0, 0}},
  };
  for (const Row& row : rows) {
    const std::string_view name = row_of(row.op).name;
    for (const DType dtype : row.dtypes) {
      Trial run{{row.op}, dtype, row.sources, Space::kSmallest, row.arch};
      if (name.starts_with("Logical") || name.starts_with("Is")) run.result_dtype = kBool;
      if (row.op == ops::kWhere) run.last_dtype = kBool;
      EXPECT_EQ(results_of(run), row.expected) << name << " of " << name_of(dtype);
    }
  }
}

}  // namespace
}  // namespace ascsim::test::math
