// Does what a whole `bisheng` command asks.
#pragma once

#include "driver/toolchain.h"

namespace ascsim::driver {

// Returns the files that were read. Throws Failure.
Words build(const Toolchain& toolchain, const CommandLine& line);

// The program that these arguments build, from the cache if nothing that it depends on has changed.
fs::path cached_program(const Toolchain& toolchain, const Words& arguments);

}  // namespace ascsim::driver
