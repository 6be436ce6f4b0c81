// abi::launch for callers inside the library, whose own return address is not the user's line.
#pragma once

#include "ascsim/abi/launch.h"
#include "isa/instruction.h"

namespace ascsim::runtime {

int launch_from(Site site, const KernelLaunch& kernel);

}  // namespace ascsim::runtime
