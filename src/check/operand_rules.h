// The rules that one instruction can break alone: bounds, freed tensors and overlap.
#pragma once

#include "check/buffers.h"
#include "check/context.h"

namespace ascsim {

class OperandRules {
 public:
  OperandRules(CheckContext& context, Buffers& buffers) : context_(context), buffers_(buffers) {}
  void reset();

  // As the instruction is issued, in program order.
  void check_lease(const Instruction& instruction, const Operand& operand) {
    const Buffers::Buffer* buffer = buffers_.find(operand.lease);
    if (buffer != nullptr && (buffer->free || !Buffers::is_current(*buffer, operand.lease)))
        [[unlikely]] {
      used_after_free(instruction, operand, *buffer);
    }
  }

  void check_bounds(const Instruction& instruction, const Operand& operand,
                    const Allocation* allocation) {
    const Extent extent = extent_of(instruction, operand);
    const bool inside = static_cast<uint64_t>(extent.end) <= operand.tensor_bytes &&
                        extent.begin >= 0 &&
                        (allocation == nullptr || operand.address + extent.end <=
                                                      allocation->address + allocation->size_bytes);
    if (!inside && !extent.empty()) [[unlikely]]
      leaves_tensor(instruction, operand, extent, allocation);
  }

  // A use after FreeTensor is an error if it met the buffer's next use, and else a warning.
  void finish();

 private:
  struct LateUse {
    Site site;
    const char* api;
    const char* operand;
    Site freed_at;
    uint64_t count;
  };

  void used_after_free(const Instruction& instruction, const Operand& operand,
                       const Buffers::Buffer& buffer);
  void leaves_tensor(const Instruction& instruction, const Operand& operand, Extent extent,
                     const Allocation* allocation);

  CheckContext& context_;
  Buffers& buffers_;
  std::vector<LateUse> late_uses_;
};

}  // namespace ascsim
