// A finding with its addresses resolved to source lines, and the forms in which it is written.
#pragma once

#include <optional>
#include <span>

#include "check/finding.h"
#include "check/symbolize.h"

namespace ascsim {

struct PlacedNote {
  SourcePlace place;
  std::string message;
};

struct ReportEntry {
  Kind kind;
  Severity severity = Severity::kError;
  SourcePlace place;
  std::optional<SourcePlace> other_place = {};
  std::string message;
  std::vector<PlacedNote> notes = {};
  std::vector<SourcePlace> callers = {};  // innermost first
  std::string kernel = {};
  std::string core = {};
  uint64_t count = 1;
};

ReportEntry resolve_finding(const Finding& finding, Symbolizer& symbolizer);

// Equal for the entries that are one mistake, in this process or another.
std::string fingerprint_of(const ReportEntry& entry);

const char* name_of(Severity severity);

// In the form of a compiler's diagnostic.
std::string entry_as_text(const ReportEntry& entry, bool colour);

}  // namespace ascsim
