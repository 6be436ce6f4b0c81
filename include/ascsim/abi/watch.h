// CheckLocalMemoryIA.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

struct UbWatch {
  uint32_t index;
  uint32_t after_block, last_block;
  bool scalar_read, scalar_write, vector_read, vector_write, copy_read, copy_write;
  bool enabled;
};

ASCSIM_EXPORT void watch_ub(const UbWatch& watch);

}  // namespace ascsim::abi
