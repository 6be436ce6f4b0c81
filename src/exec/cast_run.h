// Converts elements that are neighbours in memory.
#pragma once

#include "isa/cast.h"

namespace ascsim {

// Works from the first element to the last, so a narrowing cast may be done in place.
using CastRun = void (*)(CastArgs args, std::byte* dst, const std::byte* src, size_t count);

// Gives null for a cast that has no SIMD form.
using SimdCastFinder = CastRun (*)(const CastArgs& args);

// For the target that Highway has chosen.
SimdCastFinder simd_cast_finder();

}  // namespace ascsim
