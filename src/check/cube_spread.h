// How unwritten data passes through the cube unit, element by element, so that the padding of a
// partial fractal never spoils a result.
#pragma once

#include "isa/instruction.h"

namespace ascsim {

// `states` is as for spread_states. False if the instruction is not one that the cube computes.
bool spread_through_cube(const Instruction& states);

}  // namespace ascsim
