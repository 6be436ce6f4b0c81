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
#define __aicore__
#define __host__
#define __kfc_workspace__

#ifndef __global__
#define __global__
#define __vector__
#define __cube__
#define __mix__(cube, vector)
#define __schedmode__(mode)
#endif

#define GM_ADDR __gm__ uint8_t*
