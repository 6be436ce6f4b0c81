// What comparison and selection instructions carry, and how the chips differ in them.
#pragma once

#include "ascsim/abi/select.h"
#include "isa/instruction.h"

namespace ascsim {

inline constexpr uint32_t kCompareRegisterBytes = 16;

// The operand that holds each side, or kScalarSide for the instruction's scalar. One whose shape is
// not kLanes is a single element.
inline constexpr uint8_t kScalarSide = UINT8_MAX;
using SideOperands = std::array<uint8_t, 2>;

struct CompareArgs {
  SideOperands sides;
  Comparison comparison;
  bool nan_is_unequal;
};

// Operand 1 is the mask.
struct SelectArgs {
  SideOperands sides;
  uint32_t mask_repeat_bytes;
};

// The operands are the result, the source, the count register and, if there is one, the pattern.
struct GatherMaskArgs {
  uint64_t lanes;  // in each repeat
  uint32_t repeats;
  uint32_t block_stride_bytes;
  uint32_t repeat_stride_bytes;
  uint32_t pattern_stride_bytes;
  // A fixed pattern keeps every `step`th lane from `first`. A tensor of bits has a step of 0.
  uint8_t first;
  uint8_t step;
};

struct CompareRules {
  bool heeds_mask;      // when the result goes to a tensor
  bool nan_is_unequal;  // else NE, like every other comparison with a NaN, is false
  DTypeSet equality_only;
  DTypeSet equality_only_with_scalar;
};

// Manual: Compare, Compares and the appendix's tables of edge values.
inline constexpr CompareRules kCompareRules[kArchCount] = {
    {false, false, {DType::kInt32}, {DType::kInt32}}, {true, true, {}, {DType::kDouble}}};

constexpr const CompareRules& compare_rules(Arch arch) {
  return kCompareRules[static_cast<size_t>(arch)];
}

inline constexpr Range kComparisonRange{"cmpMode", "", {0, 5}};
inline constexpr Range kSelectModeRange{"selMode", "", {0, 2}};
inline constexpr Range kFixedPatternRange{"src1Pattern", "", {1, 7}};

}  // namespace ascsim
