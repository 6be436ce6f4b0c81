// Joins the two compilations of a file that asks which kind of core it is on.
#pragma once

#include "driver/toolchain.h"

namespace ascsim::driver {

// The host runs the vector compilation. Of the cube compilation only the kernels' bodies are ever
// reached, through each record's `cube_entry`. Both inputs are changed.
void join_core_objects(const Toolchain& toolchain, const CommandLine& line,
                       const fs::path& vector_file, const fs::path& cube_file,
                       const fs::path& output);

}  // namespace ascsim::driver
