#include "ascsim/abi/sort.h"

#include "isa/api_table.h"

namespace ascsim {
namespace sort_rows {
namespace {

using enum DType;

constexpr ApiRow row(const char* name, Op op) {
  return {.name = name,
          .op = op,
          .spread = Spread::kMove,
          .overlap = Overlap::kNone,
          .support = {{{kOnBothArchs | kOn310B, {kHalf, kFloat}}}}};
}

constexpr ApiRow older(const char* name) {
  return {.name = name,
          .implemented = false,
          .support = {{{kOn310P, {kHalf, kFloat}}, {kOn910, {kHalf}}}}};
}

constexpr ApiRow kRows[] = {
    row("Sort32", op::kSort32),
    row("MrgSort", op::kMergeSort),
    {.name = "GetMrgSortResult",
     .op = op::kReadMergedCounts,
     .pipe = Pipe::kS,
     .support = {{{kOnBothArchs | kOn310B | kOn310P}}}},
    older("MrgSort4"),
    older("ProposalConcat"),
    older("ProposalExtract"),
    older("RpSort16"),
};

const ApiGroup kGroup("Vector: sorting", kRows);

}  // namespace
}  // namespace sort_rows
}  // namespace ascsim
