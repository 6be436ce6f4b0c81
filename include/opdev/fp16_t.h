// The host's name for half.
#pragma once

#include "ascsim/number_types.h"

namespace op {
using fp16_t = ::half;
}  // namespace op
