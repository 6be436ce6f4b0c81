// Where the findings of a process go: standard error, the report file and the exit status.
#pragma once

#include <span>

#include "check/finding.h"

namespace ascsim {

inline constexpr int kFindingExitStatus = 86;

// Prints each mistake that is new to this process. Safe from any thread.
void publish(std::span<const Finding> findings);

}  // namespace ascsim
