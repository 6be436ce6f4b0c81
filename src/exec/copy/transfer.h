// Moves bytes between GM and the chip, which is most of the time that a simple kernel takes.
#pragma once

#include <cstddef>

namespace ascsim {

// The ranges must not overlap. These are set when the executors are loaded.
using Transfer = void (*)(std::byte* to, const std::byte* from, size_t size_bytes);
extern constinit Transfer transfer_from_gm;
extern constinit Transfer transfer_to_gm;

}  // namespace ascsim
