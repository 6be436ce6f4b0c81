// Compiles one source file.
#pragma once

#include "driver/toolchain.h"

namespace ascsim::driver {

// Writes the object, or the text that `line.text_flags` ask for, to `output`; if that is empty, to
// standard output. Returns the files that were read, the source first.
Words compile(const Toolchain& toolchain, const CommandLine& line, const Input& source,
              const std::string& output);

}  // namespace ascsim::driver
