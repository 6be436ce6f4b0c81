// Says which source is the scalar, in the calls that take it on either side.
#pragma once

#include <cstdint>

namespace AscendC {

struct BinaryDefaultType {};

struct BinaryConfig {
  int8_t scalarTensorIndex = 1;  // counts only when both sources are tensors
};

inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG = {1};

}  // namespace AscendC
