// The C API, which ascsim lacks. Every kernel that uses it starts with asc_init.
#pragma once

#include "kernel_operator.h"

ASCSIM_LACKS("the C API (c_api/asc_simd.h)") void asc_init();
ASCSIM_LACKS("the C API (c_api/asc_simd.h)") void asc_sync();
