// The vendor's keywords. All memories are host memory, so an address space is nothing to the
// compiler. The driver reads a kernel's kind from its source before these erase it.
#pragma once

#include <cstdint>

#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __biasbuf__
#define __fbuf__
#define __ssbuf__
#define __kfc_workspace__

#ifndef __aicore__
#define __aicore__
#endif
#ifndef __host__
#define __host__
#endif
#ifndef __forceinline__
#define __forceinline__ inline
#endif

// The register and SIMT calls inside such functions are what fails by name.
#define __simd_vf__
#define __simd_callee__
#define __simt_vf__
#define __simt_callee__
#define __launch_bounds__(...)

#define __schedmode__(mode)
#ifndef __global__
#define __global__
#define __vector__
#define __cube__
#define __mix__(cube, vector)
#endif

#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif
