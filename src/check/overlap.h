// The manual's rules on where a destination may overlap a source.
#pragma once

#include "check/context.h"

namespace ascsim {

class OverlapRules {
 public:
  explicit OverlapRules(CheckContext& context) : context_(context) {}

  void check(const Instruction& instruction, const Operand& result) {
    if (instruction.row->overlap == Overlap::kAny || result.role == Role::kScratch) return;
    for (const Operand& source : instruction.used_operands()) {
      if (source.access != Access::kRead || source.memory != result.memory) continue;
      if (result.is_one_run() && source.is_one_run()) {
        if (source.address >= result.address + result.run_bytes ||
            result.address >= source.address + source.run_bytes)
          continue;
        if (source.address == result.address && source.run_bytes == result.run_bytes &&
            instruction.row->overlap != Overlap::kNone)
          continue;
      }
      check_pair(instruction, result, source);
    }
  }

 private:
  enum class Meeting : uint8_t { kLegal, kWithinRepeat, kSpoilsLaterLane, kAcrossRepeats };
  struct Remembered {
    std::array<int64_t, 10> shape{};
    Meeting meeting = Meeting::kLegal;
  };

  void check_pair(const Instruction& instruction, const Operand& result, const Operand& source);
  void check_lanes(const Instruction& instruction, const Operand& result, const Operand& source);
  Meeting compare_lanes(const Instruction& instruction, const Operand& result,
                        const Operand& source);

  CheckContext& context_;
  std::array<Remembered, 64> remembered_;  // loops repeat a few shapes
};

}  // namespace ascsim
