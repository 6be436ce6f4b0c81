// The SIMT API, which ascsim lacks. Every kernel that uses it reads these variables.
#pragma once

#include "kernel_operator.h"

struct dim3 {
  constexpr dim3(uint32_t width = 1, uint32_t height = 1, uint32_t depth = 1)
      : x(width), y(height), z(depth) {}
  uint32_t x, y, z;
};

ASCSIM_LACKS("the SIMT API (simt_api/asc_simt.h)")
extern const dim3 threadIdx, blockIdx, blockDim, gridDim;
