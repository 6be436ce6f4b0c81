// Manual: the high-level mathematical APIs, the element-wise activations, and their host calls.
#include "ascsim/abi/math.h"

#include "isa/api_table.h"

namespace ascsim::math_rows {
namespace {

using enum DType;
using Supports = decltype(ApiRow::support);

constexpr ProductSet kUsual = kOnBothArchs | kOn310P;
constexpr DTypeSet kFloats{kHalf, kFloat};
constexpr DTypeSet kAllFloats{kHalf, kBfloat16, kFloat};
constexpr DTypeSet kShortInts{kInt8, kUint8, kInt16, kUint16, kInt32, kUint32};
constexpr DTypeSet kInts = kShortInts | DTypeSet{kInt64, kUint64};
constexpr DTypeSet kAnything = kInts | kAllFloats | DTypeSet{kBool};

constexpr Supports kPlain{{{kUsual, kFloats}}};
constexpr Supports kBitwise{{{kOn3510, kInts}}};
constexpr Supports kLogical{{{kOn3510, kAnything, {kBool}}}};
constexpr Supports kFloatsOn3510{{{kOn3510, kFloats}}};
constexpr Support kHalfToFlag{kOn3510, {kHalf}, {kHalf, kBool}};
constexpr Support kFloatToFlag{kOn3510, {kFloat}, {kFloat, kBool}};

constexpr ApiRow row(const char* name, Op op, const Supports& support = kPlain,
                     const char* variant = "") {
  return {.name = name, .variant = variant, .op = op, .support = support};
}

#define ASCSIM_PLAIN_ROW(Name, number) row(#Name, math_op::k##Name),
constexpr ApiRow kMathematics[] = {
    ASCSIM_PLAIN_FUNCTIONS(ASCSIM_PLAIN_ROW)  //
    row("Atan", math_op::kAtan),
    row("Axpy", math_op::kAxpy, {{{kUsual, {kHalf}, kFloats}, {kUsual, {kFloat}, {kFloat}}}},
        "with sharedTmpBuffer"),
    row("BitwiseAnd", math_op::kBitwiseAnd, kBitwise),
    row("BitwiseNot", math_op::kBitwiseNot, kBitwise),
    row("BitwiseOr", math_op::kBitwiseOr, kBitwise),
    row("BitwiseXor", math_op::kBitwiseXor, kBitwise),
    row("Clamp", math_op::kClamp, {{{kOn3510, kInts | kAllFloats}}}),
    row("ClampMax", math_op::kClampMax),
    row("ClampMin", math_op::kClampMin),
    row("Cos", math_op::kCos),
    row("CumSum", math_op::kCumSum),
    row("Erf", math_op::kErf),
    row("Exp", math_op::kExp, {{{kOnBothArchs, kFloats}}}, "with taylorExpandLevel"),
    row("Floor", math_op::kFloor, {{{kUsual | kOn310B, kFloats}}}),
    row("Fma", math_op::kFma, kFloatsOn3510),
    row("Fmod", math_op::kFmod),
    row("Hypot", math_op::kHypot, {{{kOn3510, kAllFloats}}}),
    row("IsFinite", math_op::kIsFinite,
        {{kHalfToFlag, kFloatToFlag, {kOn3510, {kBfloat16}, {kBfloat16, kBool}}}}),
    row("IsInf", math_op::kIsInf, {{kHalfToFlag, kFloatToFlag}}),
    row("IsNan", math_op::kIsNan, {{kHalfToFlag, kFloatToFlag}}),
    row("LogicalAnd", math_op::kLogicalAnd, kLogical),
    row("LogicalAnds", math_op::kLogicalAnds, kLogical),
    row("LogicalNot", math_op::kLogicalNot, kLogical),
    row("LogicalOr", math_op::kLogicalOr, kLogical),
    row("LogicalOrs", math_op::kLogicalOrs, kLogical),
    row("LogicalXor", math_op::kLogicalXor, kLogical),
    row("Power", math_op::kPower,
        {{{kUsual, {kHalf, kFloat, kInt32}}, {kOn3510, kShortInts | kAllFloats}}}),
    row("Rint", math_op::kRint, kFloatsOn3510),
    row("Round", math_op::kRound),
    row("Sign", math_op::kSign, {{{kUsual, kFloats}, {kOn3510, {kInt64}}}}),
    row("Sin", math_op::kSin),
    row("SinCos", math_op::kSinCos, kFloatsOn3510),
    row("Tanh", math_op::kTanh),
    row("Where", math_op::kWhere, {{{kOn3510, kAnything}}}),
    row("Xor", math_op::kXor, {{{kUsual | kOn310B, {kInt16, kUint16}}}}),
};
#undef ASCSIM_PLAIN_ROW

constexpr ApiRow kActivations[] = {
    row("FasterGelu", math_op::kFasterGelu),
    row("FasterGeluV2", math_op::kFasterGeluV2),
    row("GeGLU", math_op::kGeGLU),
    row("Gelu", math_op::kGelu),
    row("ReGlu", math_op::kReGlu, {{{kUsual, kFloats}, {kOnBothArchs, {kBfloat16}}}}),
    row("Sigmoid", math_op::kSigmoid, {{{kUsual | kOn910, kFloats}}}),
    row("Silu", math_op::kSilu),
    row("SwiGLU", math_op::kSwiGLU),
    row("Swish", math_op::kSwish),
};

// The manual lists no products for these, so each has those of the function that it serves.
constexpr ApiRow host(const char* name, ProductSet products = kUsual) {
  return {.name = name, .pipe = Pipe::kS, .runs_on = RunsOn::kBoth, .support = {{{products}}}};
}

#define ASCSIM_HOST_ROWS(Name, products) \
  host("Get" #Name "MaxMinTmpSize", products), host("Get" #Name "TmpBufferFactorSize", products)
#define ASCSIM_PLAIN_HOST_ROWS(Name, number) ASCSIM_HOST_ROWS(Name, kUsual),
constexpr ApiRow kHostCalls[] = {
    ASCSIM_PLAIN_FUNCTIONS(ASCSIM_PLAIN_HOST_ROWS)  //
    ASCSIM_HOST_ROWS(Atan, kUsual),
    ASCSIM_HOST_ROWS(Axpy, kUsual),
    ASCSIM_HOST_ROWS(Clamp, kUsual),
    ASCSIM_HOST_ROWS(Cos, kUsual),
    ASCSIM_HOST_ROWS(Erf, kUsual),
    ASCSIM_HOST_ROWS(Fmod, kUsual),
    ASCSIM_HOST_ROWS(GeGLU, kUsual),
    ASCSIM_HOST_ROWS(Power, kUsual),
    ASCSIM_HOST_ROWS(Round, kUsual),
    ASCSIM_HOST_ROWS(Sign, kUsual),
    ASCSIM_HOST_ROWS(Sin, kUsual),
    ASCSIM_HOST_ROWS(SwiGLU, kUsual),
    ASCSIM_HOST_ROWS(Tanh, kUsual),
    ASCSIM_HOST_ROWS(Exp, kOnBothArchs),
    ASCSIM_HOST_ROWS(Floor, kUsual | kOn310B),
    ASCSIM_HOST_ROWS(Xor, kUsual | kOn310B),
    ASCSIM_HOST_ROWS(BitwiseAnd, kOn3510),
    ASCSIM_HOST_ROWS(BitwiseNot, kOn3510),
    ASCSIM_HOST_ROWS(BitwiseOr, kOn3510),
    ASCSIM_HOST_ROWS(BitwiseXor, kOn3510),
    ASCSIM_HOST_ROWS(Fma, kOn3510),
    ASCSIM_HOST_ROWS(Hypot, kOn3510),
    ASCSIM_HOST_ROWS(IsInf, kOn3510),
    ASCSIM_HOST_ROWS(IsNan, kOn3510),
    ASCSIM_HOST_ROWS(LogicalAnd, kOn3510),
    ASCSIM_HOST_ROWS(LogicalAnds, kOn3510),
    ASCSIM_HOST_ROWS(LogicalNot, kOn3510),
    ASCSIM_HOST_ROWS(LogicalOr, kOn3510),
    ASCSIM_HOST_ROWS(LogicalOrs, kOn3510),
    ASCSIM_HOST_ROWS(LogicalXor, kOn3510),
    ASCSIM_HOST_ROWS(Rint, kOn3510),
    ASCSIM_HOST_ROWS(SinCos, kOn3510),
    ASCSIM_HOST_ROWS(Where, kOn3510),
    host("GetCumSumMaxMinTmpSize"),
    host("GetGeluMaxMinTmpSize"),
    host("GetGeluMaxTmpSize"),
    host("GetGeluMinTmpSize"),
    host("GetReGluMaxMinTmpSize"),
    host("GetSiluTmpSize"),
    host("GetSwishTmpSize"),
    host("GetSigmoidMaxMinTmpSize", kUsual | kOn910),
};
#undef ASCSIM_HOST_ROWS
#undef ASCSIM_PLAIN_HOST_ROWS

const ApiGroup kGroups[] = {{"High-level: mathematics", kMathematics},
                            {"High-level: element-wise activations", kActivations},
                            {"High-level: temporary sizes of element-wise calls", kHostCalls}};

}  // namespace
}  // namespace ascsim::math_rows
