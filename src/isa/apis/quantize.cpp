// Manual: high-level API, 量化操作, 数据过滤 and 索引计算.
#include "ascsim/abi/quantize.h"

#include "ascsim/abi/filter.h"
#include "isa/api_table.h"

namespace ascsim {
namespace quantize_rows {
namespace {

using enum DType;

constexpr ProductSet kUsual = kOnBothArchs | kOn310P;
constexpr DTypeSet kHalfOrFloat{kHalf, kFloat};
constexpr DTypeSet kHalves{kHalf, kBfloat16};
constexpr DTypeSet kWideRange{kBfloat16, kFloat};
constexpr DTypeSet kSteps{kInt16, kInt32, kHalf, kFloat};

constexpr ApiRow only_3510(const char* name, const char* variant = "") {
  return {.name = name, .variant = variant, .implemented = false, .support = {{{kOn3510}}}};
}

// The dtypes of AscendDequant are those of deqScale and of the result.
constexpr ApiRow kQuantRows[] = {
    {.name = "AscendQuant",
     .variant = "to int8_t",
     .op = op::kAscendQuant,
     .support = {{{kUsual | kOn910, kHalfOrFloat}}}},
    only_3510("AscendQuant", "with a choice of output type"),
    only_3510("AscendQuant", "by token or group"),
    {.name = "AscendDequant",
     .variant = "deqScale in a tensor",
     .op = op::kAscendDequant,
     .support = {{{kUsual, {kUint64}, {kHalf}},
                  {kOnBothArchs, kWideRange, kWideRange},
                  {kOn310P, {kFloat}, {kFloat}}}}},
    {.name = "AscendDequant",
     .variant = "scalar deqScale",
     .op = op::kAscendDequantByScalar,
     .support = {{{kOnBothArchs, kWideRange, kWideRange}, {kOn310P, {kFloat}, {kFloat}}}}},
    only_3510("AscendDequant", "by token or group"),
    {.name = "AscendAntiQuant",
     .variant = "by channel or tensor",
     .op = op::kAscendAntiQuant,
     .support = {{{kOn3510, {kInt8, kHifloat8, kFloat8E4M3, kFloat8E5M2}, kHalves},
                  {kOn2201, {kInt4, kInt8}, kHalves},
                  {kOn310P, {kInt8}, {kHalf}}}}},
    only_3510("AscendAntiQuant", "by token or group"),
    only_3510("Quantize"),
    only_3510("Dequantize"),
    only_3510("AntiQuantize"),
};

constexpr ApiRow kFilterRows[] = {
    {.name = "Select",
     .variant = "by a mask of elements",
     .op = op::kSelectByBytes,
     .support = {{{kUsual, kHalfOrFloat}}}},
    {.name = "DropOut",
     .op = op::kDropOut,
     .support = {{{kOn3510, kHalfOrFloat | kHalves}, {kOn2201 | kOn310P, kHalfOrFloat}}}},
    {.name = "Arange",
     .op = op::kArange,
     .support = {{{kOn3510, kSteps | DTypeSet{kInt64}}, {kOn2201 | kOn310P, kSteps}}}},
};

const ApiGroup kQuantGroup("High-level: quantisation", kQuantRows);
const ApiGroup kFilterGroup("High-level: filtering and indexing", kFilterRows);

}  // namespace
}  // namespace quantize_rows
}  // namespace ascsim
