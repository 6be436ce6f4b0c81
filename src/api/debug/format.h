// printf's formats, applied to arguments that know their own types.
#pragma once

#include <string>

#include "ascsim/abi/debug.h"

namespace ascsim {

struct Formatted {
  std::string text;
  std::string problem;  // the first way in which the arguments do not fit the format, if any
};

// Length modifiers are ignored, since each argument has its own width.
Formatted format_arguments(const PrintArguments& text);

}  // namespace ascsim
