// A built-in of the vendor's compiler. Manual: the guide's chapter on AOT compilation.
#pragma once

#include <cstddef>
#include <cstdint>

// The T that `bytes` hold, as a constant expression.
template <typename T>
constexpr T convert_from_bytes(const uint8_t* bytes) {
  struct {
    uint8_t values[sizeof(T)];
  } copy{};
  for (size_t i = 0; i < sizeof(T); ++i) copy.values[i] = bytes[i];
  return __builtin_bit_cast(T, copy);
}
