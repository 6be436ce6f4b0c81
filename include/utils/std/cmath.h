// AscendC::Std's scalar functions.
#pragma once

#include "utils/std/type_traits.h"

namespace AscendC::Std {

template <typename T>
constexpr T abs(const T src) {
  if constexpr (is_integral_v<T>) {
    return static_cast<T>(src < 0 ? 0 - static_cast<uint64_t>(src) : src);
  } else {
    return static_cast<T>(__builtin_fabs(src));
  }
}

// The root of an integer is truncated. That of a negative one has no meaning; we give 0.
template <typename T>
constexpr T sqrt(const T src) {
  if constexpr (is_integral_v<T>) {
    if (src <= 0) return 0;
    const auto root = static_cast<uint64_t>(__builtin_sqrt(static_cast<double>(src)));
    return static_cast<T>(root > static_cast<uint64_t>(src) / root ? root - 1 : root);
  } else {
    return static_cast<T>(__builtin_sqrt(src));
  }
}

}  // namespace AscendC::Std
