// The wording of a finding about two unordered accesses.
#pragma once

#include "check/finding.h"

namespace ascsim {

struct AccessText {
  const char* api;
  Site site;
  bool wrote;
  std::string where;  // "pipe MTE2"
};

// "Add reads UB bytes 0..1023 before DataCopy has filled them", with a note at the first access.
Finding describe_unordered(const AccessText& first, const AccessText& second,
                           std::string_view bytes);

// The note that says which flag or barrier orders two pipes of one core.
Note advise_order(Pipe from, Pipe to);

}  // namespace ascsim
