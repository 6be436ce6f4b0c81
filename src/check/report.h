// Where the findings of a process go: standard error, the report file and the exit status.
#pragma once

#include <functional>
#include <span>

#include "check/finding.h"

namespace ascsim {

inline constexpr int kFindingExitStatus = 86;

struct ReportSettings {
  std::string path;          // the report file, if any
  bool append = false;       // add to the file that is there, which other processes may share
  std::string suppressions;  // see suppress.h
  void (*before_exit)() = nullptr;  // the last chance to publish
};

// Call it once, before the first finding. A bad setting ends the process with status 2.
void start_reporting(const ReportSettings& settings);

// Prints each mistake that is new to this process. Safe from any thread.
void publish(std::span<const Finding> findings);
// For a finding that is made on the stack of the host call at fault, where a debugger can stop.
void publish_from_host(const Finding& finding);

// While there is a sink, findings go to it and nowhere else, and leave the exit status alone.
void set_finding_sink(std::function<void(const Finding&)> sink);

}  // namespace ascsim
