// Manual: 标量计算, 特殊寄存器访问 and 工具接口/NumericLimits工具类.
#include "ascsim/abi/special_register.h"
#include "isa/api_table.h"

namespace ascsim {
namespace scalar_table {
namespace {

using enum DType;

constexpr ApiRow row(const char* name, Support support, Op op = {}, const char* variant = "") {
  return {.name = name,
          .variant = variant,
          .op = op,
          .pipe = Pipe::kS,
          .runs_on = RunsOn::kBoth,
          .support = {support}};
}

constexpr ApiRow refused(ApiRow api) {
  api.implemented = false;
  return api;
}

constexpr ProductSet kWithBitCounts = kOnBothArchs | kOn310P;
constexpr DTypeSet kUpTo32Bits{kInt8, kUint8, kInt16, kUint16, kInt32, kUint32};
constexpr DTypeSet kIntegers = kUpTo32Bits | DTypeSet{kInt64, kUint64};
constexpr DTypeSet kFloats{kHalf, kBfloat16, kFloat};
constexpr DTypeSet kSmallFloats{kHifloat8, kFloat8E4M3, kFloat8E5M2, kFloat4x2E2M1, kFloat4x2E1M2};

constexpr ApiRow kScalarRows[] = {
    row("Cast", {kWithBitCounts, {kFloat}, {kHalf, kInt32}}, {}, "scalar, with a mode"),
    row("Cast", {kOnBothArchs, {kFloat}, {kBfloat16}}, {}, "scalar, to bfloat16_t"),
    row("Cast", {kOnBothArchs, {kBfloat16}, {kFloat}}, {}, "scalar, from bfloat16_t"),
    row("Cast", {kOn3510, kSmallFloats, {kFloat}}, {}, "scalar, from 8 or 4 bits"),
    row("CeilDivision", {kOn3510}),
    row("CountBitsCntSameAsSignBit", {kWithBitCounts}),
    row("CountLeadingZero", {kWithBitCounts}),
    row("GetBitCount", {kWithBitCounts}),
    row("GetSFFValue", {kWithBitCounts}),
    row("Nop", {kOn3510}, op::kNop),
    row("ReadGmByPassDCache", {kOnBothArchs, kIntegers}),
    row("WriteGmByPassDCache", {kOnBothArchs, kIntegers}),
    row("NumericLimits", {kOn3510, kUpTo32Bits | kFloats}, op::kNumericLimits),
    row("NumericLimits::Max", {kOn3510, kUpTo32Bits | kFloats}),
    row("NumericLimits::Lowest", {kOn3510, kUpTo32Bits | kFloats}),
    row("NumericLimits::Min", {kOn3510, kUpTo32Bits | kFloats}),
    row("NumericLimits::Infinity", {kOn3510, kFloats}),
    row("NumericLimits::NegativeInfinity", {kOn3510, kFloats}),
    row("NumericLimits::QuietNaN", {kOn3510, kFloats}),
    row("NumericLimits::SignalingNaN", {kOn3510, kFloats}),
    row("NumericLimits::DeNormMin", {kOn3510, kFloats}),
};

constexpr ApiRow kRegisterRows[] = {
    row("SetCtrlSpr", {kOnBothArchs}, op::kSetCtrlSpr),
    row("GetCtrlSpr", {kOnBothArchs}, op::kGetCtrlSpr),
    row("ResetCtrlSpr", {kOn3510}, op::kResetCtrlSpr),
    row("SetSaturationFlag", {kOn2201}, op::kSetSaturationFlag),
    row("GetSaturationFlag", {kOn2201}, op::kGetSaturationFlag),
    refused(row("GetSpr", {kOn3510}, op::kGetSpr)),
    refused(row("ClearSpr", {kOn3510}, op::kClearSpr)),
};

const ApiGroup kScalarGroup("Scalar functions", kScalarRows);
const ApiGroup kRegisterGroup("Special registers", kRegisterRows);

}  // namespace
}  // namespace scalar_table
}  // namespace ascsim
