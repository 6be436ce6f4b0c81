// AscendC::Std's min and max.
#pragma once

#include "utils/std/type_traits.h"

namespace AscendC::Std {

template <typename T, typename U>
constexpr auto min(const T& src0, const U& src1) {
  return src1 < src0 ? src1 : src0;
}

template <typename T, typename U>
constexpr auto max(const T& src0, const U& src1) {
  return src0 < src1 ? src1 : src0;
}

}  // namespace AscendC::Std
