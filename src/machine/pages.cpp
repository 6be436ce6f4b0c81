#include "machine/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace ascsim {

uint64_t round_up_to_pages(uint64_t size_bytes) {
  static const auto page_bytes = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  return (size_bytes + page_bytes - 1) / page_bytes * page_bytes;
}

std::byte* reserve_pages(uint64_t size_bytes, uint64_t alignment_bytes) {
  size_bytes = round_up_to_pages(size_bytes);
  alignment_bytes = round_up_to_pages(std::max<uint64_t>(alignment_bytes, 1));
  const uint64_t slack_bytes = alignment_bytes - round_up_to_pages(1);
  void* mapped =
      mmap(nullptr, size_bytes + slack_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  auto* start = static_cast<std::byte*>(mapped);
  const uint64_t before_bytes = -reinterpret_cast<uintptr_t>(start) % alignment_bytes;
  if (before_bytes != 0) munmap(start, before_bytes);
  if (before_bytes != slack_bytes)
    munmap(start + before_bytes + size_bytes, slack_bytes - before_bytes);
  return start + before_bytes;
}

bool open_pages(std::byte* address, uint64_t size_bytes) {
  return mprotect(address, round_up_to_pages(size_bytes), PROT_READ | PROT_WRITE) == 0;
}

void close_pages(std::byte* address, uint64_t size_bytes) {
  madvise(address, round_up_to_pages(size_bytes), MADV_DONTNEED);
  mprotect(address, round_up_to_pages(size_bytes), PROT_NONE);
}

void release_pages(std::byte* address, uint64_t size_bytes) {
  munmap(address, round_up_to_pages(size_bytes));
}

}  // namespace ascsim
