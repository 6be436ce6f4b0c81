// Manual: the high-level reductions, sorts and tensor transforms. Fill is in buffers.cpp.
#include "ascsim/abi/library_reduce.h"
#include "ascsim/abi/library_sort.h"
#include "ascsim/abi/library_transform.h"
#include "isa/apis/scalar_row.h"

namespace ascsim::library_shape_rows {
namespace {

using enum DType;

constexpr ProductSet kWith310P = kOnBothArchs | kOn310P;
constexpr DTypeSet kFloats{kHalf, kFloat};
constexpr DTypeSet kBytes{kInt8, kUint8};
constexpr DTypeSet kShorts{kInt16, kUint16};
constexpr DTypeSet kInts{kInt32, kUint32};
constexpr DTypeSet kLongs{kInt64, kUint64};
constexpr DTypeSet kBf16{kBfloat16};
constexpr DTypeSet kCommon = kFloats | kShorts | kInts;
constexpr DTypeSet kNumbers = kCommon | kBytes | kLongs | kBf16;
constexpr DTypeSet kOthers{kBool,       kDouble,     kComplex32,  kComplex64,    kHifloat8,
                           kFloat8E4M3, kFloat8E5M2, kFloat8E8M0, kFloat4x2E2M1, kFloat4x2E1M2};

constexpr ApiRow row(const char* name, Op op, Support support, Support more = {},
                     const char* variant = "") {
  return {.name = name, .variant = variant, .op = op, .support = {support, more}};
}

constexpr ApiRow by_pattern(const char* name, Op op, DTypeSet dtypes, DTypeSet on_3510 = {}) {
  return row(name, op, {kOn2201, dtypes}, {kOn3510, dtypes | on_3510}, "with a pattern");
}

constexpr ApiRow lacking(const char* name, const char* variant, DTypeSet dtypes, Op op = {}) {
  return {.name = name,
          .variant = variant,
          .op = op,
          .implemented = false,
          .support = {{{kOn3510, dtypes}}}};
}

constexpr ApiRow host(const char* name, ProductSet products = kWith310P) {
  return scalar_row(name, products, "host");
}

constexpr ApiRow kReductions[] = {
    row("Sum", op::kRowSum, {kWith310P, kFloats}),
    row("Mean", op::kRowMean, {kWith310P, {kHalf}, kFloats}, {kWith310P, {kFloat}, {kFloat}}),
    row("ReduceXorSum", op::kXorSum, {kWith310P, {kInt16}}),
    by_pattern("ReduceSum", op::kAxisSum, {kFloat}, kInts | kLongs),
    by_pattern("ReduceMax", op::kAxisMax, kFloats, kNumbers),
    by_pattern("ReduceMin", op::kAxisMin, kFloats, kNumbers),
    by_pattern("ReduceMean", op::kAxisMean, {kFloat}),
    by_pattern("ReduceProd", op::kAxisProd, {kFloat}),
    by_pattern("ReduceAny", op::kAxisAny, {kUint8, kFloat}),
    by_pattern("ReduceAll", op::kAxisAll, {kUint8, kFloat}),
    host("GetSumMaxMinTmpSize"),
    host("GetMeanMaxMinTmpSize"),
    host("GetMeanTmpBufferFactorSize"),
    host("GetReduceXorSumMaxMinTmpSize"),
    host("GetReduceSumMaxMinTmpSize", kOnBothArchs),
    host("GetReduceMaxMaxMinTmpSize", kOnBothArchs),
    host("GetReduceMinMaxMinTmpSize", kOnBothArchs),
    host("GetReduceMeanMaxMinTmpSize", kOnBothArchs),
    host("GetReduceProdMaxMinTmpSize", kOnBothArchs),
    host("GetReduceAnyMaxMinTmpSize", kOnBothArchs),
    host("GetReduceAllMaxMinTmpSize", kOnBothArchs),
};

constexpr ApiRow kSorts[] = {
    row("Concat", op::kConcat, {kWith310P, kFloats}),
    row("Extract", op::kExtract, {kWith310P, kFloats}),
    row("Sort", op::kSortRecords, {kWith310P, kFloats}),
    lacking("Sort", "with a SortConfig", kNumbers),
    row("MrgSort", op::kMergeRecords, {kWith310P, kFloats}, {}, "with sortedNum"),
    row("TopK", op::kTopK, {kWith310P, kFloats}),
    lacking("TopK", "RADIX_SELECT", kNumbers, op::kTopKByRadix),
    scalar_row("GetSortLen", kWith310P),
    scalar_row("GetSortOffset", kWith310P),
    host("GetConcatTmpSize"),
    host("GetSortTmpSize"),
    host("GetSortMaxMinTmpSize", kOnBothArchs),
    host("GetTopKMaxMinTmpSize"),
    host("TopKTilingFunc"),
};

constexpr ApiRow kTransforms[] = {
    row("Broadcast", op::kBroadcastAxis, {kOn2201 | kOn310P, kFloats | kBytes},
        {kOn3510, kNumbers | kOthers}),
    // The page leaves these out, yet the vendor's samples for dav-2201 are written for them.
    row("Broadcast", op::kBroadcastAxis, {kOn2201, kShorts | kInts | kBf16}, {},
        "beyond the manual"),
    lacking("Broadcast", "dynamic shape", kNumbers),
    lacking("GetBroadcastTilingInfo", "", kNumbers),
    row("Pad", op::kPadRows, {kWith310P, kCommon}),
    row("UnPad", op::kUnpadRows, {kWith310P, kCommon}),
    row("Transpose", op::kTransposeHeads, {kWith310P, kCommon}, {}, "types 1 to 7"),
    lacking("Transpose", "types 13 to 16", kCommon | kBytes | kBf16, op::kPermuteAxes),
    row("TransData", op::kTransData, {kOnBothArchs, kShorts | kBf16 | DTypeSet{kHalf}}),
    host("GetBroadCastMaxMinTmpSize"),
    host("GetPadMaxMinTmpSize"),
    host("PadTilingFunc"),
    host("GetUnPadMaxMinTmpSize"),
    host("UnPadTilingFunc"),
    host("GetTransposeMaxMinTmpSize"),
    host("GetTransposeTilingInfo"),
    host("GetTransDataMaxMinTmpSize", kOnBothArchs),
};

constexpr ApiRow kRest[] = {
    host("TensorShape", kOnEveryAiCore),
    host("TensorDataType", kOnEveryAiCore),
    lacking("PhiloxRandom", "", kInts | DTypeSet{kFloat}),
};

const ApiGroup kReductionGroup("High-level: reductions", kReductions);
const ApiGroup kSortGroup("High-level: sorting", kSorts);
const ApiGroup kTransformGroup("High-level: tensor transforms", kTransforms);
const ApiGroup kRestGroup("High-level: host types and random numbers", kRest);

}  // namespace
}  // namespace ascsim::library_shape_rows
