#include "check/finding.h"

#include <algorithm>

namespace ascsim {

const char* name_of(Kind kind) {
  constexpr const char* kNames[] = {
      "pipe-hazard",   "core-race",     "out-of-bounds", "buffer-overflow", "misaligned",
      "uninitialized", "unpaired-flag", "deadlock",      "queue-misuse",    "use-after-free",
      "bad-parameter", "overlap",       "stale-cache",   "unsupported",     "trap"};
  return kNames[static_cast<size_t>(kind)];
}

bool Findings::count_repeat(Kind kind, Severity severity, Site site, Site other_site,
                            uint64_t count) {
  for (Finding& known : findings_) {
    const bool same_sites = (known.site == site && known.other_site == other_site) ||
                            (known.site == other_site && known.other_site == site);
    if (same_sites && known.kind == kind && known.severity == severity) {
      known.count += count;
      return true;
    }
  }
  return false;
}

Finding* Findings::add(Finding finding) {
  if (count_repeat(finding.kind, finding.severity, finding.site, finding.other_site,
                   finding.count)) {
    return nullptr;
  }
  return &findings_.emplace_back(std::move(finding));
}

void Findings::merge(Findings&& later) {
  for (Finding& finding : later.findings_) add(std::move(finding));
  later.findings_.clear();
}

bool Findings::has_error() const {
  return std::ranges::any_of(findings_,
                             [](const Finding& f) { return f.severity == Severity::kError; });
}

}  // namespace ascsim

__attribute__((noinline)) void ascsim_on_finding(const char* kind, const char* message) {
  asm volatile("" : : "r"(kind), "r"(message) : "memory");
}
