// The headers that come before an Ascend C file, precompiled where that cannot change its meaning.
#pragma once

#include "driver/sources.h"
#include "driver/toolchain.h"

namespace ascsim::driver {

struct Prelude {
  Words flags;       // these stand in for the user's -D and -U
  Words files_read;  // by the precompiled header
  fs::path cache_entry;
};

// With the headers as text.
Prelude plain_prelude(const Toolchain& toolchain, const CommandLine& line, const Sources& sources);
// May write a file in `scratch`.
Prelude precompiled_prelude(const Toolchain& toolchain, const CommandLine& line,
                            const Sources& sources, const fs::path& scratch);

}  // namespace ascsim::driver
