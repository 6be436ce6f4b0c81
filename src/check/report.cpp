#include "check/report.h"

#include <fmt/core.h>

namespace ascsim {

void publish(std::span<const Finding> findings) {
  for (const Finding& finding : findings) {
    fmt::print(stderr, "{}: {} [{}]\n", finding.site, finding.message, name_of(finding.kind));
  }
}

void start_reporting(const ReportSettings&) {}
void publish_from_host(const Finding& finding) { publish({&finding, 1}); }

}  // namespace ascsim
