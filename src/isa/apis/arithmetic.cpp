// Manual: basic arithmetic, logic, compound calls that keep their precision, fills and masks.
#include "isa/arithmetic.h"

namespace ascsim::arithmetic_rows {
namespace {

using enum DType;

constexpr ProductSet kSince310 = kOnBothArchs | kOn310B | kOn310P;

constexpr DTypeSet kFloats{kHalf, kFloat};
constexpr DTypeSet kNumbers = kFloats | DTypeSet{kInt16, kInt32};
constexpr DTypeSet kInts8{kInt8, kUint8};
constexpr DTypeSet kInts16{kInt16, kUint16};
constexpr DTypeSet kInts32{kInt32, kUint32};
constexpr DTypeSet kInts64{kInt64, kUint64};
constexpr DTypeSet kInts = kInts8 | kInts16 | kInts32 | kInts64;
constexpr DTypeSet kComplexes{kComplex32, kComplex64};
constexpr DTypeSet kBf16{kBfloat16};
constexpr DTypeSet kScalarNumbers3510 = kNumbers | kBf16 | kInts64;

// A product has the dtypes of every entry that names it.
using Supports = decltype(ApiRow::support);

constexpr ApiRow row(const char* name, Op op, const Supports& support, const char* variant = "") {
  return {.name = name, .variant = variant, .op = op, .support = support};
}

constexpr ApiRow accumulating(const char* name, Op op, const Supports& support) {
  return {.name = name, .op = op, .overlap = Overlap::kAccumulates, .support = support};
}

constexpr ApiRow on_3510(const char* name, Op op, DTypeSet dtypes, const char* variant = "") {
  return row(name, op, {{{kOn3510, dtypes}}}, variant);
}

constexpr ApiRow flexible(const char* name, Op op, DTypeSet dtypes) {
  return on_3510(name, op, dtypes, "scalar first, or in a tensor");
}

constexpr Supports kOnlyFloats{{{kOnEveryAiCore, kFloats}}};

constexpr Supports binary_numbers(DTypeSet more_on_3510) {
  return {{{kOnEveryAiCore, {kHalf, kInt32, kFloat}},
           {kSince310, {kInt16}},
           {kOn3510, kInts16 | kInts32 | kInts64 | kBf16 | more_on_3510}}};
}

constexpr Supports scalar_numbers(ProductSet with_floats, DTypeSet more_on_3510) {
  return {{{with_floats, kFloats},
           {kSince310, kNumbers},
           {kOn3510, kScalarNumbers3510 | more_on_3510}}};
}

constexpr ApiRow kBasic[] = {
    row("Abs", op::kAbs,
        {{{kOnEveryAiCore, kFloats},
          {kOn310B, {kInt16}},
          {kOn3510, {kInt8, kInt16, kInt32, kInt64}}}}),
    row("Abs", op::kComplexAbs,
        {{{kOn3510, {kComplex32}, {kHalf}}, {kOn3510, {kComplex64}, {kFloat}}}}, "complex"),
    accumulating("Add", op::kAdd, binary_numbers(kInts8 | kComplexes)),
    row("Adds", op::kAdds, scalar_numbers(kOnEveryAiCore, kInts8 | kComplexes)),
    flexible("Adds", op::kFlexibleAdds, kScalarNumbers3510 | kInts8 | kComplexes),
    {.name = "BilinearInterpolation",
     .op = op::kBilinearInterpolation,
     .spread = Spread::kAll,
     .overlap = Overlap::kAny,
     .support = {{{kOnBothArchs | kOn310P, {kHalf}}}}},
    row("Div", op::kDiv,
        {{{kOnEveryAiCore, kFloats}, {kOn3510, kInts16 | kInts32 | kInts64 | kComplexes}}}),
    on_3510("Divs", op::kFlexibleDivs, kFloats | kInts64 | kComplexes),
    row("Exp", op::kExp, kOnlyFloats),
    row("LeakyRelu", op::kLeakyRelu, {{{kSince310, kFloats}}}),
    row("Ln", op::kLn, kOnlyFloats),
    accumulating("Max", op::kMax, binary_numbers(kInts8)),
    row("Maxs", op::kMaxs, scalar_numbers(kSince310, kInts8)),
    flexible("Maxs", op::kFlexibleMaxs, kScalarNumbers3510 | kInts8),
    accumulating("Min", op::kMin, binary_numbers(kInts8)),
    row("Mins", op::kMins, scalar_numbers(kSince310, kInts8)),
    flexible("Mins", op::kFlexibleMins, kScalarNumbers3510 | kInts8),
    accumulating("Mul", op::kMul, binary_numbers(kComplexes)),
    on_3510("Mull", op::kMull, kInts32),
    row("Muls", op::kMuls, scalar_numbers(kOnEveryAiCore, kComplexes)),
    flexible("Muls", op::kFlexibleMuls, kScalarNumbers3510 | kComplexes),
    on_3510("Neg", op::kNeg, kNumbers | DTypeSet{kInt8, kInt64}),
    on_3510("Prelu", op::kPrelu, kFloats),
    row("Reciprocal", op::kReciprocal, {{{kOnEveryAiCore, kFloats}, {kOn3510, kInts64}}}),
    row("Relu", op::kRelu,
        {{{kOnEveryAiCore, {kHalf}}, {kSince310, {kInt32, kFloat}}, {kOn3510, {kInt64}}}}),
    row("Rsqrt", op::kRsqrt, kOnlyFloats),
    on_3510("Rsqrt", op::kRsqrtByInverse, {kFloat}, "FAST_INVERSE or 0ULP"),
    row("Sqrt", op::kSqrt, kOnlyFloats),
    on_3510("Sqrt", op::kSqrtByInverse, {kFloat}, "FAST_INVERSE or 0ULP"),
    accumulating("Sub", op::kSub, binary_numbers(kInts8 | kComplexes)),
    on_3510("Subs", op::kFlexibleSubs, kScalarNumbers3510 | kComplexes),
};

constexpr Supports kBitwise{{{kOnEveryAiCore, kInts16}, {kOn3510, kInts}}};
constexpr Supports kShifts{{{kOnBothArchs | kOn310B, kInts16 | kInts32}, {kOn3510, kInts}}};

constexpr ApiRow kLogic[] = {
    row("And", op::kAnd, kBitwise),
    on_3510("Ands", op::kFlexibleAnds, kInts16 | kInts64),
    row("Not", op::kNot, {{{kOnEveryAiCore, kInts16}, {kOn3510, kInts | kFloats}}}),
    row("Or", op::kOr, kBitwise),
    on_3510("Ors", op::kFlexibleOrs, kInts16 | kInts64),
    row("ShiftLeft", op::kShiftLeft, kShifts),
    on_3510("ShiftLeft", op::kShiftLeftByLanes, kInts, "by a tensor"),
    row("ShiftRight", op::kShiftRight, kShifts),
    on_3510("ShiftRight", op::kShiftRightByLanes, kInts, "by a tensor"),
    row("ShiftRight", op::kShiftRightRounded, {{{kOn2201, kInts16 | kInts32}}}, "roundEn"),
};

constexpr Supports kWithRelu{
    {{kSince310, kFloats}, {kOnBothArchs | kOn310P, {kInt16}}, {kOn3510, kInts64}}};

constexpr ApiRow kCompound[] = {
    on_3510("AbsSub", op::kAbsSub, kFloats),
    accumulating("AddRelu", op::kAddRelu, kWithRelu),
    row("Axpy", op::kAxpy,
        {{{kOnEveryAiCore, {kHalf}, kFloats},
          {kOnEveryAiCore, {kFloat}, {kFloat}},
          {kOn3510, kBf16, kBf16},
          {kOn3510, {kInt64}, {kInt64}},
          {kOn3510, {kUint64}, {kUint64}}}}),
    row("ExpSub", op::kExpSub, {{{kOn3510, kFloats, kFloats}}}),
    row("FusedMulAdd", op::kFusedMulAdd, {{{kSince310, kFloats}, {kOn3510, kBf16 | kInts64}}}),
    row("MulAddDst", op::kMulAddDst,
        {{{kSince310, {kHalf}, {kHalf}},
          {kOnBothArchs | kOn310P, {kHalf}, {kFloat}},
          {kSince310, {kFloat}, {kFloat}},
          {kOn3510, {kInt64}, {kInt64}},
          {kOn3510, {kUint64}, {kUint64}},
          {kOn310B, kInts16 | kInts32}}}),
    row("MulAddRelu", op::kMulAddRelu, {{{kSince310, kFloats}, {kOn3510, kInts64}}}),
    accumulating("SubRelu", op::kSubRelu, kWithRelu),
};

constexpr DTypeSet kFillable = kInts16 | kInts32 | kFloats | kBf16;
constexpr DTypeSet kFillable3510 =
    kFillable | kInts | kComplexes |
    DTypeSet{kBool, kHifloat8, kFloat8E4M3, kFloat8E5M2, kFloat8E8M0, kFloat4x2E2M1, kFloat4x2E1M2};

constexpr ApiRow kFills[] = {
    row("CreateVecIndex", op::kCreateVecIndex,
        {{{kSince310, kNumbers}, {kOn3510, {kInt8, kInt64}}}}),
    row("Duplicate", op::kDuplicate, {{{kOnEveryAiCore, kFillable}, {kOn3510, kFillable3510}}}),
    {.name = "Duplicate",
     .variant = "from a tensor",
     .op = op::kDuplicateElement,
     .spread = Spread::kAll,
     .overlap = Overlap::kAny,
     .support = {{{kOn3510, kFillable3510}}}},
    {.name = "VectorPadding",
     .op = op::kVectorPadding,
     .implemented = false,
     .support = {{{kOn310P, kInts16 | kInts32 | kFloats}}}},
};

constexpr ApiRow kMasks[] = {
    {.name = "ResetMask", .pipe = Pipe::kS, .support = {{{kSince310}}}},
    {.name = "SetMaskCount", .pipe = Pipe::kS, .support = {{{kSince310}}}},
    {.name = "SetMaskNorm", .pipe = Pipe::kS, .support = {{{kSince310}}}},
    {.name = "SetVectorMask",
     .op = op::kSetVectorMask,
     .pipe = Pipe::kS,
     .runs_on = RunsOn::kBoth,
     .support = {{{kOnEveryAiCore}}}},
};

const ApiGroup kGroups[] = {{"Vector arithmetic", kBasic},
                            {"Vector logic", kLogic},
                            {"Vector compound arithmetic", kCompound},
                            {"Vector fills", kFills},
                            {"Vector masks", kMasks}};

}  // namespace
}  // namespace ascsim::arithmetic_rows
