// The Make rules in which a compiler lists the files that it read.
#pragma once

#include "driver/system.h"

namespace ascsim::driver {

std::string escaped_for_make(std::string_view path);
// The prerequisites of one rule whose target has no colon.
Words parse_depfile(std::string_view rule);
// `files` begins with the source. `phony_targets` is -MP.
std::string format_depfile(std::string_view targets, const Words& files, bool phony_targets);

}  // namespace ascsim::driver
