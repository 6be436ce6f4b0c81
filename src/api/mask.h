// The vector mask register.
#pragma once

#include "machine/core.h"

namespace ascsim {

inline constexpr uint64_t kMaskBits = 128;

// Lanes past the register's 128 are dropped.
inline void set_leading_mask(Modes& modes, uint64_t lanes) {
  const auto leading = [](uint64_t n) { return n >= 64 ? UINT64_MAX : (uint64_t{1} << n) - 1; };
  modes.mask[0] = leading(lanes);
  modes.mask[1] = lanes > 64 ? leading(lanes - 64) : 0;
}

}  // namespace ascsim
