#include "ascsim/abi/reduce.h"

#include "isa/api_table.h"

namespace ascsim {
namespace reduce_rows {
namespace {

using enum DType;

constexpr DTypeSet kFloats{kHalf, kFloat};
constexpr DTypeSet kInts16{kInt16, kUint16};
constexpr DTypeSet kInts32{kInt32, kUint32};
constexpr DTypeSet kInts64{kInt64, kUint64};

// A result may land on its source, so api/reduce.cpp has its own rule for overlap.
constexpr ApiRow row(const char* name, const char* variant, Op op, Spread spread,
                     DTypeSet more_on_3510) {
  return {.name = name,
          .variant = variant,
          .op = op,
          .spread = spread,
          .overlap = Overlap::kAny,
          .support = {{{kOn3510, kFloats | more_on_3510},
                       {kOn2201 | kOn310B | kOn310P, kFloats},
                       {kOn910, {kHalf}}}}};
}

constexpr ApiRow reader(const char* name, const char* variant, Op op, ProductSet products) {
  return {.name = name,
          .variant = variant,
          .op = op,
          .pipe = Pipe::kS,
          .support = {{{products, kFloats}}}};
}

constexpr ApiRow kRows[] = {
    row("ReduceSum", "count", op::kReduceSum, Spread::kAll, kInts32 | kInts64),
    row("ReduceSum", "mask", op::kReduceSumByMask, Spread::kAll, kInts32),
    row("ReduceMax", "count", op::kReduceMax, Spread::kAll, kInts16 | kInts32 | kInts64),
    row("ReduceMax", "mask", op::kReduceMaxByMask, Spread::kAll, kInts16 | kInts32),
    row("ReduceMin", "count", op::kReduceMin, Spread::kAll, kInts16 | kInts32 | kInts64),
    row("ReduceMin", "mask", op::kReduceMinByMask, Spread::kAll, kInts16 | kInts32),
    row("ReducePairElem", "", op::kReducePairs, Spread::kPerPair, {}),
    row("ReduceDataBlock", "", op::kReduceBlocks, Spread::kPerBlock, {}),
    row("ReduceRepeat", "", op::kReduceRepeats, Spread::kPerRepeat, kInts16 | kInts32),
    reader("GetReduceRepeatSumSpr", "", op::kReadSum, kOnBothArchs),
    reader("GetReduceRepeatMaxMinSpr", "value and index", op::kReadExtreme, kOn2201),
    reader("GetReduceRepeatMaxMinSpr", "value alone", op::kReadExtremeValue, kOn310P),
};

const ApiGroup kGroup("Vector: reductions", kRows);

}  // namespace
}  // namespace reduce_rows
}  // namespace ascsim
