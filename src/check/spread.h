// How the states of an instruction's source bytes decide those of its results.
#pragma once

#include "check/shadow.h"

namespace ascsim {

// `states` is the instruction with each data operand pointing at the states of its bytes, and
// `execute` its executor. Filler bytes get `filler`.
void spread_states(Instruction& states, void (*execute)(const Instruction&), ByteState filler);

}  // namespace ascsim
