// What the manual says of element-wise calls beyond their table rows.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "isa/api_table.h"

namespace ascsim {

// An arithmetic instruction has dst, then its tensor sources, then any tensor that holds its
// scalar.
struct ArithmeticArgs {
  bool flush_subnormals;
  bool scalar_first;
};

// A bilinear instruction has dst, any scratch, and then these three.
struct BilinearArgs {
  uint32_t horizontal_repeats;
  uint8_t offsets, blocks, weights;  // operand numbers
  bool weight_per_block;
};

struct ArithmeticRules {
  bool takes_precision_config;  // and flushes subnormals without one
  bool count_always_sets_mask;  // isSetMask means nothing in a call that takes a count
  bool bilinear_uses_scratch;
  DTypeSet saturating;  // the results that saturation mode applies to
};

inline constexpr ArithmeticRules kArithmeticRules[kArchCount] = {
    {false, false, true, {DType::kHalf, DType::kInt16, DType::kInt32}},
    {true, true, false, {DType::kHalf, DType::kBfloat16}},
};

constexpr const ArithmeticRules& arithmetic_rules(Arch arch) {
  return kArithmeticRules[static_cast<size_t>(arch)];
}

constexpr bool has_precision_config(Op op) {
  return op == op::kExp || op == op::kLn || op == op::kSqrt || op == op::kRsqrt ||
         op == op::kReciprocal || op == op::kDiv;
}

constexpr bool accumulates_into_dst(Op op) {
  return op == op::kAxpy || op == op::kMulAddDst || op == op::kFusedMulAdd || op == op::kMulAddRelu;
}

constexpr bool shifts_by_scalar(Op op) {
  return op == op::kShiftLeft || op == op::kShiftRight || op == op::kShiftRightRounded;
}

// Every page keeps the other types to the form that takes a count.
inline constexpr DTypeSet kRepeatFormDTypes{DType::kInt16,  DType::kUint16, DType::kInt32,
                                            DType::kUint32, DType::kHalf,   DType::kBfloat16,
                                            DType::kFloat};

inline constexpr Range kNarrowShiftRange{"scalarValue", "bits", {0, 16}, {0, INT64_MAX}};
inline constexpr Range kWideShiftRange{"scalarValue", "bits", {0, 32}, {0, INT64_MAX}};
inline constexpr Range kBilinearHRepeatRange{"hRepeat", "repeats", {1, 255}};
inline constexpr Range kBilinearVRepeatRange{"vRepeat", "repeats", {1, 255}};
inline constexpr Range kBilinearVROffsetRange{"vROffset", "elements", {128, 65534}};

}  // namespace ascsim
