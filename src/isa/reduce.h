// What a reduction instruction carries, and how the chips differ in reducing.
#pragma once

#include "ascsim/abi/reduce.h"
#include "isa/instruction.h"

namespace ascsim {

// How ReduceSum joins its repeats. Within a repeat it always adds neighbouring pairs, as a tree.
enum class SumOrder : uint8_t {
  kInSequence,     // the sums of the repeats, one after another
  kTree,           // the sums of the repeats, as a tree
  kElementsFirst,  // the repeats are added lane by lane, and the one that results is summed
};

// Operand 0 is the result and operand 1 the source. If `sets_register`, operand 2 is the register.
struct ReduceArgs {
  Reduction reduction;
  ExtremeLayout layout;
  SumOrder order;
  bool fills_masked_groups;
  bool sets_register;
  uint32_t dst_repeat_bytes;
};

// The chip keeps sums and extremes apart. The second holds a value, then its index.
inline constexpr Register kSumRegister = Register::kReduction;
inline constexpr auto kExtremeRegister =
    static_cast<Register>(static_cast<uint16_t>(Register::kReduction) + kBlockBytes);

struct ReduceRules {
  bool fills_masked_groups;  // a pair or block with no active lane gets 0 or an infinity
  bool sum_heeds_is_set_mask;
  bool extremes_use_work_tensor;
  SumOrder counted_sum_order;
  uint32_t elements_first_bytes;  // counted sums up to this size are kElementsFirst
};

// Manual: the constraints of ReduceSum, ReduceMax, ReduceDataBlock and ReducePairElem.
inline constexpr ReduceRules kReduceRules[kArchCount] = {
    {false, true, true, SumOrder::kInSequence, 0}, {true, false, false, SumOrder::kTree, 1024}};

constexpr const ReduceRules& reduce_rules(Arch arch) {
  return kReduceRules[static_cast<size_t>(arch)];
}

inline constexpr Range kReduceMaskRange{"mask", "elements", {0, INT32_MAX}};
inline constexpr Range kReduceRepeatsRange{"repeatTime", "repeats", {0, 255}};
inline constexpr Range kReduceOrderRange{"order", "", {0, 3}};
inline constexpr Range kReduceDstRepeatStride{"dstRepStride", "repeats' results", {0, 65535}};
inline constexpr Range kReduceSrcBlockStride{"srcBlkStride", "32-byte blocks", {0, 65535}};
inline constexpr Range kReduceSrcRepeatStride{"srcRepStride", "32-byte blocks", {0, 65535}};

}  // namespace ascsim
