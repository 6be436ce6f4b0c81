// The ranges of UB that a kernel has asked, with CheckLocalMemoryIA, to be stopped for touching.
#pragma once

#include "check/context.h"

namespace ascsim {

struct Watch {
  Site site = nullptr;  // null if the register is off
  uint32_t begin_bytes = 0, end_bytes = 0;
  EnumSet<Pipe> readers = {}, writers = {};
};

using Watches = std::array<Watch, 4>;

void check_watches(const CheckContext& context, const Watches& watches,
                   const Instruction& instruction);

}  // namespace ascsim
