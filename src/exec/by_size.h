// For executors that only move elements, and so care about nothing but their size.
#pragma once

#include <bit>

#include "exec/executor.h"

namespace ascsim {

// `for_size(uintN_t{})` returns the executor for elements of N bits.
template <typename ForSize>
void set_by_size(Executors& table, Op op, ForSize for_size) {
  const Execute by_log_bytes[] = {for_size(uint8_t{}), for_size(uint16_t{}), for_size(uint32_t{}),
                                  for_size(uint64_t{})};
  for (size_t i = 0; i < kDTypeCount; ++i) {
    const auto dtype = static_cast<DType>(i);
    table.set(op, dtype, by_log_bytes[std::countr_zero(bytes_of(dtype))]);
  }
}

}  // namespace ascsim
