// Address space from the operating system.
#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/chip.h"

namespace ascsim {

uint64_t round_up_to_pages(uint64_t size_bytes);

// Inaccessible until opened. Null if there is no room.
std::byte* reserve_pages(uint64_t size_bytes, uint64_t alignment_bytes);
// Makes reserved pages readable and writable, and zero. False if the system refuses.
bool open_pages(std::byte* address, uint64_t size_bytes);
// Gives the memory back and keeps the addresses reserved.
void close_pages(std::byte* address, uint64_t size_bytes);
void release_pages(std::byte* address, uint64_t size_bytes);

}  // namespace ascsim
