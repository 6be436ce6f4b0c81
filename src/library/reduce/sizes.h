// The temporary space of each reduction, which its kernel call and its host call share.
#pragma once

#include "ascsim/abi/library_reduce.h"
#include "library/support/emit.h"

namespace ascsim::library::reducing {

// A wider sum holds a whole row and its total. Otherwise each repeat of a row leaves one value.
constexpr uint64_t row_sum_bytes(DType dtype, DType sum_dtype, uint64_t columns) {
  if (sum_dtype != dtype) return padded_bytes(sum_dtype, columns) + kBlockBytes;
  return columns <= per_repeat(dtype) ? 0
                                      : padded_bytes(dtype, divide_up(columns, per_repeat(dtype)));
}

// Each lane holds an xor, that as a float, and a float total.
inline constexpr uint64_t kXorSumLaneBytes = 10;
inline constexpr uint64_t kXorSumMinBytes = 16 * kXorSumLaneBytes;
inline constexpr uint64_t kXorSumMaxBytes = 128 * kXorSumLaneBytes;

// Whether the basic reductions can take the rows as they lie.
constexpr bool suits_basic_reduction(const AxisReduction& how, uint64_t columns) {
  return how.op != op::kAxisProd && (how.dtype == DType::kHalf || how.dtype == DType::kFloat) &&
         (how.rows_are_padded || columns % per_block(how.dtype) == 0);
}

constexpr uint64_t axis_best_bytes(const AxisReduction& how, uint64_t columns) {
  if (!how.along_rows || how.reuses_source) return 0;
  if (!suits_basic_reduction(how, columns))
    return std::min<uint64_t>(padded_bytes(how.dtype, columns), kRepeatBytes);
  return columns <= per_repeat(how.dtype) ? 0 : reduce_work_bytes(how.dtype, columns);
}

// Any row can be folded into one repeat.
constexpr uint64_t axis_min_bytes(const AxisReduction& how, uint64_t columns) {
  return std::min<uint64_t>(axis_best_bytes(how, columns), kRepeatBytes);
}

}  // namespace ascsim::library::reducing
