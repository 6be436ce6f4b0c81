// Wording that several kinds of finding share.
#pragma once

#include "check/finding.h"
#include "isa/footprint.h"

namespace ascsim {

inline const char* verb_of(const Operand& operand) {
  return writes(operand.access) ? "writes" : "reads";
}

// The operand starts `offset_bytes` into `container`, which has `size_bytes`, and leaves it.
Finding out_of_bounds(const Instruction& instruction, const Operand& operand, Extent extent,
                      int64_t offset_bytes, int64_t size_bytes, std::string_view container);

}  // namespace ascsim
