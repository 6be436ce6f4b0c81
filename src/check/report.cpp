#include "check/report.h"

#include <fmt/core.h>

namespace ascsim {

void publish(std::span<const Finding> findings) {
  for (const Finding& finding : findings) {
    fmt::print(stderr, "{}: {} [{}]\n", finding.site, finding.message, name_of(finding.kind));
  }
}

}  // namespace ascsim
