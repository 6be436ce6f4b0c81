// Dumps memory through a raw pointer. The address tells which memory it is.
#pragma once

#include "utils/debug/asc_printf.h"

#define ASCSIM_DUMP(name)                                                                       \
  template <typename T>                                                                         \
  ASCSIM_API void name(const T* input, uint32_t desc, uint32_t dump_size) {                     \
    if (ascsim::kDumpOn) ascsim::abi::dump_memory(input, ascsim::kDTypeOf<T>, desc, dump_size); \
  }
ASCSIM_DUMP(asc_dump)
ASCSIM_DUMP(asc_dump_gm)
ASCSIM_DUMP(asc_dump_ubuf)
ASCSIM_DUMP(asc_dump_l1buf)
ASCSIM_DUMP(asc_dump_cbuf)
#undef ASCSIM_DUMP
