// clock(), which in a kernel counts cycles. It takes a common name from the C library, so only
// programs that include this header get it.
#pragma once

#include <ctime>

#include "ascsim/abi/system.h"
#include "basic_api/kernel_prof_trace_intf.h"

ASCSIM_API std::clock_t ascsim_clock() {
  return ascsim::abi::in_kernel() ? ascsim::abi::system_cycle() : std::clock();
}

namespace std {
using ::ascsim_clock;  // NOLINT(misc-unused-using-decls)
}

#define clock() ascsim_clock()
