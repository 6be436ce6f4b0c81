// Findings that the user has asked not to see.
#pragma once

#include "check/report_entry.h"

namespace ascsim {

struct Suppression {
  std::optional<Kind> kind;  // none is every kind
  std::string file = {};     // the end of a path; empty is every file
  int line = 0;              // 0 is every line
};

// Takes `KIND[:FILE[:LINE]]` entries between commas, or the path of a file that holds one to a
// line. Throws std::invalid_argument, naming the entry.
std::vector<Suppression> parse_suppressions(const std::string& setting);

// True if a suppression or an `ascsim: ignore KIND` comment names either of the entry's lines.
// A comment that names no known kind becomes a note.
bool is_suppressed(ReportEntry& entry, std::span<const Suppression> suppressions);

}  // namespace ascsim
