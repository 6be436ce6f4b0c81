#include "api/buffers/state.h"

namespace ascsim {

void BufferCall::fail(Kind kind, const std::string& message, std::vector<Note> notes) const {
  core.fail({.kind = kind,
             .site = site,
             .message = std::string(core.user_api(api_)) + " " + message,
             .notes = std::move(notes)});
}

const char* name_of(AscendC::TPosition position) {
  constexpr const char* kNames[] = {"GM",  "A1",   "A2",        "B1",          "B2",     "C1",
                                    "C2",  "CO1",  "CO2",       "VECIN",       "VECOUT", "VECCALC",
                                    "SPM", "TSCM", "C2PIPE2GM", "C2PIPE2LOCAL"};
  const auto index = static_cast<size_t>(position);
  return index < std::size(kNames) ? kNames[index] : "an unknown position";
}

}  // namespace ascsim
