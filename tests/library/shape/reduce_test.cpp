#include "library/shape/operands.h"

namespace ascsim::test {
namespace {

using AscendC::Pattern::Reduce::AR;
using AscendC::Pattern::Reduce::RA;
using enum DType;

struct AxisCase {
  Op op;
  decltype(&AscendC::GetReduceSumMaxMinTmpSize) tmp_size;
  std::vector<DType> dtypes, more_on_3510;
};

double join_plainly(Op op, double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return NAN;
  if (op == op::kAxisMax) return std::max(a, b);
  if (op == op::kAxisMin) return std::min(a, b);
  if (op == op::kAxisAny) return static_cast<double>(a != 0 || b != 0);
  if (op == op::kAxisAll) return static_cast<double>(a != 0 && b != 0);
  return op == op::kAxisProd ? a * b : a + b;
}

// Mostly the value that decides nothing, so that results differ.
Values axis_inputs(Op op, DType dtype, size_t count) {
  Values values = whole_numbers(count, 0, 100);
  for (double& value : values) {
    if (op == op::kAxisAny) value = static_cast<double>(value == 0);
    if (op == op::kAxisAll) value = static_cast<double>(value != 0);
    if (op == op::kAxisProd) value = value < 4 ? -2 : value < 8 ? 0.5 : 1;
  }
  if (is_floating(dtype) && op != op::kAxisAny && op != op::kAxisAll && count > 600) {
    values[1] = NAN;
    values.back() = INFINITY;
  }
  return values;
}

void check_axis_reduction(Arch arch, const AxisCase& api, const AxisReduction& how, uint32_t rows,
                          uint32_t columns) {
  SCOPED_TRACE(testing::Message() << row_of(how.op).name << ' ' << name_of(how.dtype) << ' ' << rows
                                  << 'x' << columns << " AR " << how.along_rows << " reuse "
                                  << how.reuses_source);
  const Values values = axis_inputs(how.op, how.dtype, rows * columns);
  Values expected(how.along_rows ? rows : columns, kGap);
  for (size_t i = 0; i < values.size(); ++i) {
    double& result = expected[how.along_rows ? i / columns : i % columns];
    result = result == kGap ? values[i] : join_plainly(how.op, result, values[i]);
  }
  for (double& result : expected)
    result /= how.op == op::kAxisMean ? values.size() / expected.size() : 1;
  uint32_t most = 0;
  uint32_t least = 0;
  api.tmp_size(ge::Shape({rows, columns}),
               how.dtype == kFloat  ? ge::DT_FLOAT
               : how.dtype == kHalf ? ge::DT_FLOAT16
                                    : ge::DT_UINT8,
               how.along_rows ? AscendC::ReducePattern::AR : AscendC::ReducePattern::RA,
               how.rows_are_padded, how.reuses_source, most, least);
  EXPECT_TRUE(is_clean(simulate({.arch = arch}, [&] {
    const uint32_t shape[] = {rows, columns};
    const TensorRef tmp = slot_ref(2, least);
    const Values src = with_stride(values, columns,
                                   how.rows_are_padded ? padded_row(columns, how.dtype) : columns);
    abi::reduce_axis(how, slot_ref(0), fill_slot(1, how.dtype, src), &tmp, shape);
    expect_slot(0, how.dtype, expected, how.op == op::kAxisMean ? 2e-7 : 0);
  })));
}

TEST(ReduceWithPattern, MatchesAPlainLoop) {
  const std::vector<DType> numbers{kInt8,  kUint8,  kInt16, kUint16, kBfloat16,
                                   kInt32, kUint32, kInt64, kUint64};
  const AxisCase apis[] = {
      {op::kAxisSum,
       AscendC::GetReduceSumMaxMinTmpSize,
       {kFloat},
       {kInt32, kUint32, kInt64, kUint64}},
      {op::kAxisMax, AscendC::GetReduceMaxMaxMinTmpSize, {kHalf, kFloat}, numbers},
      {op::kAxisMin, AscendC::GetReduceMinMaxMinTmpSize, {kHalf, kFloat}, numbers},
      {op::kAxisMean, AscendC::GetReduceMeanMaxMinTmpSize, {kFloat}, {}},
      {op::kAxisProd, AscendC::GetReduceProdMaxMinTmpSize, {kFloat}, {}},
      {op::kAxisAny, AscendC::GetReduceAnyMaxMinTmpSize, {kUint8, kFloat}, {}},
      {op::kAxisAll, AscendC::GetReduceAllMaxMinTmpSize, {kUint8, kFloat}, {}},
  };
  constexpr uint32_t kShapes[][2] = {{1, 1}, {260, 3}, {3, 301}};
  for (const AxisCase& api : apis) {
    for (const auto& [rows, columns] : kShapes) {
      for (const bool along_rows : {true, false}) {
        for (const DType dtype : api.dtypes) {
          for (const Arch arch : kBothArchs) {
            for (const bool reuse : {false, true})
              check_axis_reduction(arch, api, {api.op, dtype, along_rows, reuse, true}, rows,
                                   columns);
          }
        }
        for (const DType dtype : api.more_on_3510)
          check_axis_reduction(Arch::k3510, api, {api.op, dtype, along_rows, false, false}, rows,
                               columns);
      }
    }
  }
  // The least temporary space is too little for the basic reduction of so long a row.
  check_axis_reduction(Arch::k2201, apis[1], {op::kAxisMax, kFloat, true, false, true}, 2, 4001);
  check_axis_reduction(Arch::k3510, apis[0], {op::kAxisSum, kFloat, true, false, false}, 5, 13);
}

TEST(ReduceWithPattern, SharesItsNamesWithTheBasicCalls) {
  EXPECT_TRUE(is_clean(simulate([] {
    const auto src = slot_with<float>(1, with_stride({1, 2, 3, 4, 5, 6}, 3, 8));
    const auto dst = slot<float>(0);
    const uint32_t shape[] = {2, 3};
    AscendC::ReduceSum<float, RA>(dst, src, slot(2), shape, true);
    expect_slot(0, kFloat, {5, 7, 9});
    AscendC::ReduceMin<float, AR>(dst, src, shape, true);
    expect_slot(0, kFloat, {1, 4});
    AscendC::ReduceProd<float, AR>(dst, src, slot(2), shape, true);
    expect_slot(0, kFloat, {6, 120});
    AscendC::ReduceMax<float>(dst, src, slot<float>(2), 3, false);
    expect_slot(0, kFloat, {3});
    AscendC::ReduceSum<float, true>(dst, src, slot<float>(2), 3);
    expect_slot(0, kFloat, {6});
  })));
}

TEST(SumAndMean, MatchAPlainLoop) {
  constexpr RowReduction kCalls[] = {{op::kRowSum, kHalf, kHalf},
                                     {op::kRowSum, kFloat, kFloat},
                                     {op::kRowMean, kHalf, kHalf},
                                     {op::kRowMean, kHalf, kFloat},
                                     {op::kRowMean, kFloat, kFloat}};
  constexpr uint32_t kShapes[][2] = {{1, 1}, {257, 5}, {3, 128}, {2, 1001}};
  for (RowReduction how : kCalls) {
    for (const auto& [rows, columns] : kShapes) {
      how = {how.op, how.dtype, how.sum_dtype, rows, padded_row(columns, how.dtype), columns};
      // Halves of this size overflow unless they are summed as floats.
      const Values values = whole_numbers(rows * columns, 0, how.sum_dtype == kFloat ? 2000 : 2);
      Values expected(rows);
      for (size_t i = 0; i < values.size(); ++i) expected[i / columns] += values[i];
      for (double& result : expected) result /= how.op == op::kRowMean ? columns : 1;
      uint32_t most = 0;
      uint32_t least = 0;
      AscendC::GetMeanMaxMinTmpSize(columns, bytes_of(how.dtype), bytes_of(how.sum_dtype), false,
                                    most, least);
      for (const Arch arch : kBothArchs) {
        EXPECT_TRUE(is_clean(simulate(
            {.arch = arch},
            [&] {
              const TensorRef tmp = slot_ref(2, least);
              abi::sum_rows(
                  how, slot_ref(0),
                  fill_slot(1, how.dtype, with_stride(values, how.columns, how.stride_elements)),
                  &tmp);
              expect_slot(0, how.dtype, expected,
                          how.op == op::kRowSum ? 0
                          : how.dtype == kHalf  ? 1e-3
                                                : 2e-7);
            })))
            << name_of(how.dtype) << ' ' << rows << 'x' << columns;
      }
    }
  }
}

TEST(SumAndMean, AddAsATree) {
  // In sequence, each 1 would be lost against 2048.
  Values values(512, 0);
  values[0] = 2048;
  values[256] = values[384] = 1;
  EXPECT_TRUE(is_clean(simulate([&] {
    AscendC::Sum(slot<half>(0), slot_with<half>(1, values), slot(2), {1, 512, 512});
    expect_slot(0, kHalf, {2050});
    AscendC::Mean<half, float>(slot<half>(0), slot<half>(1), slot(2), {1, 512, 512});
    expect_slot(0, kHalf, {2050.0 / 512});
  })));
}

TEST(ReduceXorSum, SumsAndSaturates) {
  constexpr int kCases[][3] = {
      {1, -5, 5}, {37, -99, 99}, {700, 0, 15}, {300, 0, 32767}, {300, -32768, 0}};
  for (const auto& [count, lowest, highest] : kCases) {
    const Values left = whole_numbers(count, lowest, highest);
    const Values right = whole_numbers(count + 1, 0, 15);
    int total = 0;
    for (size_t i = 0; i < left.size(); ++i)
      total += static_cast<int>(left[i]) ^ static_cast<int>(right[i]);
    uint32_t sizes[2];
    AscendC::GetReduceXorSumMaxMinTmpSize(ge::Shape({count}), 2, false, sizes[0], sizes[1]);
    for (const Arch arch : kBothArchs) {
      EXPECT_TRUE(is_clean(simulate({.arch = arch}, [&] {
        for (const uint32_t size : sizes) {
          AscendC::ReduceXorSum(slot<int16_t>(0), slot_with<int16_t>(1, left),
                                slot_with<int16_t>(2, right), slot(3, size), left.size());
          expect_slot(0, kInt16, {std::clamp<double>(total, -32768, 32767)});
        }
      }))) << count;
    }
  }
}

AscendC::LocalTensor<float> twos() { return slot_with<float>(1, Values(256, 2)); }

TEST(HighLevelReductions, NameEachBrokenRule) {
  static constexpr uint32_t kShape[] = {2, 128};
  static constexpr uint32_t kRagged[] = {2, 5};
  static constexpr uint32_t kEmpty[] = {2, 0};
  static constexpr uint32_t kHuge[] = {UINT32_MAX, UINT32_MAX};
  using namespace AscendC;
  expect_errors({
      {Kind::kBadParameter, "inner = 12",
       [] {
         Sum(slot<float>(0), twos(), slot(2), {2, 12, 9});
       }},
      {Kind::kBadParameter, "n = 9",
       [] {
         Sum(slot<float>(0), twos(), slot(2), {2, 8, 9});
       }},
      {Kind::kBadParameter, "cannot make half",
       [] {
         Mean<float, half>(slot<float>(0), twos(), slot(2), {2, 8, 8});
       }},
      {Kind::kMisaligned, "dstTensor",
       [] {
         Sum(slot<float>(0)[1], twos(), slot(2), {2, 8, 8});
       }},
      {Kind::kOverlap, "dstTensor",
       [] {
         Sum(slot<float>(1), twos(), slot(2), {1, 8, 8});
       }},
      {Kind::kOverlap, "sharedTmpBuffer",
       [] {
         Sum(slot<float>(0), twos(), slot(1), {1, 256, 256});
       }},
      {Kind::kBufferOverflow, "temporary space",
       [] {
         Mean<half, float>(slot<half>(0), slot<half>(1), slot(2, 32), {1, 64, 64});
       }},
      {Kind::kOutOfBounds, "srcTensor",
       [] {
         Sum(slot<float>(0), twos(), slot(2), {33, 8, 8});
       }},
      {Kind::kOutOfBounds, "UB has",
       [] { ReduceSum<float, AR>(slot<float>(0), twos(), slot(2), kHuge, true); }},
      {Kind::kBadParameter, "does not take half",
       [] { ReduceSum<half, AR>(slot<half>(0), slot<half>(1), slot(2), kShape, true); }},
      {Kind::kBadParameter, "srcInnerPad",
       [] { ReduceMax<float, AR>(slot<float>(0), twos(), slot(2), kRagged, false); }},
      {Kind::kBadParameter, "srcShape[1] = 0",
       [] { ReduceMean<float, AR>(slot<float>(0), twos(), slot(2), kEmpty, true); }},
      {Kind::kBadParameter, "holds 2",
       [] { ReduceAny<float, RA>(slot<float>(0), twos(), slot(2), kShape, true); }},
      {Kind::kUninitialized, "srcTensor",
       [] {
         ReduceSum<float, AR, true>(slot<float>(0), twos(), kShape, true);
         element_of(1, kFloat, 200);
       }},
      {Kind::kUninitialized, "sharedTmpBuffer",
       [] {
         ReduceSum<float, AR>(slot<float>(0), twos(), slot_with<uint8_t>(2, Values(64, 1)), kShape,
                              true);
         element_of(2, kUint8, 0);
       }},
      {Kind::kUninitialized, "src0Tensor",
       [] {
         ReduceXorSum<int16_t, true>(slot<int16_t>(0), slot_with<int16_t>(1, {1}),
                                     slot_with<int16_t>(2, {1}), slot(3), 1);
         element_of(1, kInt16, 0);
       }},
  });
}

}  // namespace
}  // namespace ascsim::test
