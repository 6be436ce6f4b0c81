// Manual: Memory矢量计算/类型转换, 类型转换辅助配置接口, and the pages of 复合计算 that convert.
#include "isa/cast.h"

#include <algorithm>

namespace ascsim {
namespace cast_table {
namespace {

using enum DType;
using enum AscendC::RoundMode;

constexpr RoundModeSet kNone{CAST_NONE};
constexpr RoundModeSet kNamed = kNamedRoundModes;
constexpr RoundModeSet kOddOrNone{CAST_ODD, CAST_NONE};
constexpr RoundModeSet kNotRint{CAST_NONE, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC};

constexpr ProductSet kOn2201And310B = kOn2201 | kOn310B;
constexpr ProductSet kOnNewer = kOnBothArchs | kOn310B;
constexpr ProductSet kOnOlder = kOn310P | kOn910;
constexpr ProductSet kWithDeqScale = kOnBothArchs | kOn310P;

// Each of `sources` converts to each of `results`. Rules for the same pair add up.
struct Rule {
  ProductSet products;
  DTypeSet sources;
  DTypeSet results;
  RoundModeSet modes;
};

constexpr Rule kRules[] = {
    {kOnEveryAiCore, {kInt8, kUint8}, {kHalf}, kNone},
    {kOnEveryAiCore, {kHalf}, {kFloat}, kNone},
    {kOnEveryAiCore, {kHalf}, {kInt32}, kNamed},
    {kOnEveryAiCore, {kFloat}, {kHalf}, kOddOrNone},
    {kOnEveryAiCore, {kFloat}, {kInt64}, kNamed},

    {kOnNewer, {kInt16, kBfloat16}, {kFloat}, kNone},
    {kOnNewer, {kInt16}, {kHalf}, kNamed},
    {kOnNewer, {kHalf}, {kInt8, kUint8, kInt16}, kNamed},
    {kOnNewer, {kBfloat16}, {kInt32}, kNamed},
    {kOnNewer, {kInt32}, {kInt16, kInt64}, kNone},
    {kOnNewer, {kInt32, kInt64}, {kFloat}, kNamed},
    {kOnNewer, {kFloat}, {kInt16, kHalf, kBfloat16, kInt32, kFloat}, kNamed},
    {kOnNewer, {kInt64}, {kInt32}, kNone},
    {kOnBothArchs, {kInt4}, {kHalf}, kNone},
    {kOnBothArchs, {kHalf}, {kInt4}, kNamed},
    // The mode is ignored, and the scale comes from SetDeqScale.
    {kWithDeqScale, {kInt32}, {kHalf}, kNamed | kOddOrNone},

    {kOn2201And310B | kOnOlder, {kInt16}, {kHalf}, kNone},
    {kOn2201And310B | kOnOlder, {kInt32}, {kFloat}, kNone},
    {kOn2201And310B, {kHalf}, {kInt8, kUint8}, kNone},
    {kOn2201 | kOn310P, {kHalf}, {kInt4}, kNone},
    {kOn310B, {kInt32}, {kHalf}, kNone},
    {kOnOlder, {kHalf}, {kInt8, kUint8}, kNotRint},
    {kOn310P, {kHalf}, {kInt16}, {CAST_RINT}},
    {kOn310P, {kInt32}, {kInt16}, kNone},

    {kOn3510, {kInt4}, {kInt16, kBfloat16}, kNone},
    {kOn3510, {kInt8}, {kInt16, kInt32}, kNone},
    {kOn3510, {kUint8}, {kUint16, kUint32}, kNone},
    {kOn3510, {kInt16}, {kInt4, kUint8, kInt32, kUint32}, kNone},
    {kOn3510, {kUint16}, {kUint8, kUint32}, kNone},
    {kOn3510, {kInt32, kUint32}, {kUint8, kInt16, kUint16}, kNone},
    {kOn3510, {kFloat4x2E2M1, kFloat4x2E1M2}, {kBfloat16}, kNone},
    {kOn3510, {kHifloat8}, {kHalf, kFloat}, kNone},
    {kOn3510, {kFloat8E4M3, kFloat8E5M2}, {kFloat}, kNone},
    {kOn3510, {kHalf, kFloat}, {kHifloat8}, {CAST_ROUND, CAST_HYBRID}},
    {kOn3510, {kHalf}, {kBfloat16}, kNamed},
    {kOn3510, {kBfloat16}, {kFloat4x2E2M1, kFloat4x2E1M2, kHalf}, kNamed},
    {kOn3510, {kFloat}, {kFloat8E4M3, kFloat8E5M2}, {CAST_RINT}},
    {kOn3510, {kInt64}, {kDouble}, kNamed},
    {kOn3510, {kDouble}, {kBfloat16, kFloat}, kNamed},
    {kOn3510, {kDouble}, {kInt32, kInt64}, {CAST_TRUNC}},
    {kOn3510, {kComplex32}, {kComplex64}, kNone},
    {kOn3510, {kComplex64}, {kComplex32}, kNamed | kOddOrNone},
    {kOn3510, {kComplex64}, {kComplex64}, kNamed},
};

using ModesByPair = std::array<std::array<RoundModeSet, kDTypeCount>, kDTypeCount>;

constexpr ModesByPair modes_on(Product product) {
  ModesByPair table{};
  for (const Rule& rule : kRules) {
    if (!rule.products.contains(product)) continue;
    for (size_t from = 0; from < kDTypeCount; ++from) {
      if (!rule.sources.contains(static_cast<DType>(from))) continue;
      for (size_t to = 0; to < kDTypeCount; ++to) {
        if (rule.results.contains(static_cast<DType>(to))) table[from][to] |= rule.modes;
      }
    }
  }
  return table;
}

constexpr ModesByPair kModes[kArchCount] = {modes_on(Product::kA2), modes_on(Product::k950)};

// The pairs from one source type, with the products that have the same results taken together.
ApiRow row_from(DType source) {
  ApiRow row{.name = "Cast", .op = op::kCast};
  for (size_t i = 0; i < kProductCount; ++i) {
    const auto product = static_cast<Product>(i);
    DTypeSet results;
    for (const Rule& rule : kRules) {
      if (rule.products.contains(product) && rule.sources.contains(source)) results |= rule.results;
    }
    if (results.empty()) continue;
    Support& support = *std::ranges::find_if(row.support, [&](const Support& other) {
      return other.products.empty() || other.result_dtypes == results;
    });
    support = {support.products | ProductSet{product}, {source}, results};
  }
  return row;
}

constexpr ApiRow kOtherRows[] = {
    {.name = "Cast",
     .variant = "CAST_HYBRID",
     .implemented = false,
     .support = {{{kOn3510, {kHalf, kFloat}, {kHifloat8}}}}},
    {.name = "Truncate", .op = op::kTruncate, .support = {{{kOn3510, {kHalf, kBfloat16, kFloat}}}}},
    {.name = "SetDeqScale",
     .op = op::kSetDeqScale,
     .pipe = Pipe::kS,
     .support = {{{kWithDeqScale}}}},
    {.name = "CastDequant",
     .op = op::kCastDequant,
     .support = {{{kWithDeqScale, {kInt16}, {kInt8, kUint8}}, {kOnBothArchs, {kInt32}, {kHalf}}}}},
    {.name = "AddDeqRelu",
     .op = op::kAddDeqRelu,
     .support = {{{kWithDeqScale, {kInt32}, {kHalf}}}}},
    {.name = "AddReluCast",
     .op = op::kAddReluCast,
     .support = {{{kOnNewer | kOn310P, {kHalf}, {kInt8}},
                  {kOnNewer | kOn310P, {kFloat}, {kHalf}},
                  {kOnBothArchs | kOn310P, {kInt16}, {kInt8}},
                  {kOn3510, {kInt64}, {kInt32, kFloat}}}}},
    {.name = "SubReluCast",
     .op = op::kSubReluCast,
     .support = {{{kOnNewer | kOn310P, {kHalf}, {kInt8}},
                  {kOnNewer | kOn310P, {kFloat}, {kHalf}},
                  {kOnBothArchs | kOn310P, {kInt16}, {kInt8}},
                  {kOn3510, {kInt64}, {kInt32, kFloat}}}}},
    {.name = "MulCast",
     .op = op::kMulCast,
     .support = {{{kOnNewer | kOn310P, {kHalf}, {kInt8, kUint8}},
                  {kOn3510, {kInt64}, {kInt32, kFloat}}}}},
    {.name = "MulsCast", .op = op::kMulsCast, .support = {{{kOn3510, {kFloat}, {kHalf}}}}},
};

// Never destroyed: streams may still be running kernels while the process exits.
const std::vector<ApiRow>& all_rows() {
  static auto& rows = *new std::vector<ApiRow>;
  for (size_t i = 0; i < kDTypeCount; ++i) {
    const ApiRow row = row_from(static_cast<DType>(i));
    if (!row.support[0].products.empty()) rows.push_back(row);
  }
  rows.insert(rows.end(), std::begin(kOtherRows), std::end(kOtherRows));
  return rows;
}

const ApiGroup kGroup("Type conversion", all_rows());

}  // namespace
}  // namespace cast_table

RoundModeSet cast_modes(Arch arch, DType from, DType to) {
  return cast_table::kModes[static_cast<size_t>(arch)][static_cast<size_t>(from)]
                           [static_cast<size_t>(to)];
}

}  // namespace ascsim
