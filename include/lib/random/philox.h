// PhiloxRandom, which only dav-3510 has.
#pragma once

#include <cstdint>

#include "ascsim/unsupported.h"

namespace AscendC {

using PhiloxKey = uint32_t[2];
using PhiloxCounter = uint32_t[4];

struct PhiloxRandomParams {
  uint32_t stride;
  uint32_t row;
  uint32_t column;
};

template <uint16_t Rounds = 7, typename Dst, typename Amount = PhiloxRandomParams>
ASCSIM_LACKS("PhiloxRandom")
void PhiloxRandom(const Dst&, const PhiloxKey&, const PhiloxCounter&, const Amount&);

}  // namespace AscendC
