#include "check/hazard_text.h"

#include <fmt/core.h>

namespace ascsim {

Finding describe_unordered(const AccessText& first, const AccessText& second,
                           std::string_view bytes) {
  std::string message;
  if (!second.wrote) {
    message = fmt::format("{} reads {} before {} has filled them", second.api, bytes, first.api);
  } else {
    message = fmt::format("{} overwrites {} while {} may still be {} them", second.api, bytes,
                          first.api, first.wrote ? "writing" : "reading");
  }
  return {.message = std::move(message),
          .notes = {{first.site, fmt::format("{} here, on {}", first.wrote ? "written" : "read",
                                             first.where)}}};
}

Note advise_order(Pipe from, Pipe to) {
  if (from == to)
    return {nullptr, fmt::format("put PipeBarrier<PIPE_{}>() between the two", name_of(from))};
  return {nullptr, fmt::format("put SetFlag and WaitFlag<HardEvent::{}_{}> between the two",
                               name_of(from), name_of(to))};
}

}  // namespace ascsim
