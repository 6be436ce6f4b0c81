// A finding is data. It is turned into text, JSON or SARIF elsewhere.
#pragma once

#include <string>
#include <vector>

#include "isa/instruction.h"

namespace ascsim {

enum class Kind : uint8_t {
  kPipeHazard,
  kCoreRace,
  kOutOfBounds,
  kBufferOverflow,
  kMisaligned,
  kUninitialized,
  kUnpairedFlag,
  kDeadlock,
  kQueueMisuse,
  kUseAfterFree,
  kBadParameter,
  kOverlap,
  kStaleCache,
  kUnsupported,  // the chip has the API and ascsim lacks it
  kTrap,         // the kernel's own assert or Trap: it fails the launch but sets no exit status
};

enum class Severity : uint8_t { kWarning, kError };

struct Note {
  Site site;  // null puts the note at the finding's own line
  std::string message;
};

// Findings with the same kind, severity, site and `other_site` are one mistake.
struct Finding {
  Kind kind;
  Severity severity = Severity::kError;
  Site site = nullptr;
  Site other_site = nullptr;  // the second access, if there are two
  std::string message;
  std::vector<Note> notes = {};
  std::vector<Site> callers = {};  // the return addresses above `site`, innermost first
  std::string kernel = {};         // empty for a finding in host code
  std::string core = {};           // where it was first seen: "block 3", "block 0 (cube core)"
  uint64_t count = 1;
};

// "pipe-hazard"
const char* name_of(Kind kind);

// Collects findings, keeping the first of each mistake with a count.
class Findings {
 public:
  // Counts a repeat and returns true if this mistake is already known. Hot paths ask this before
  // they format a message.
  bool count_repeat(Kind kind, Severity severity, Site site, Site other_site = nullptr,
                    uint64_t count = 1);
  // Returns the stored finding if it is new.
  Finding* add(Finding finding);
  void merge(Findings&& later);

  bool has_error() const;
  std::vector<Finding>& all() { return findings_; }
  const std::vector<Finding>& all() const { return findings_; }

 private:
  std::vector<Finding> findings_;
};

}  // namespace ascsim

// Called on the stack of the code that made a new finding, for a debugger to break on.
extern "C" ASCSIM_EXPORT void ascsim_on_finding(const char* kind, const char* message);
