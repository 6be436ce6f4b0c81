// The host's name for bfloat16_t.
#pragma once

#include "ascsim/number_types.h"

namespace op {
using bfloat16 = ::bfloat16_t;
}  // namespace op
