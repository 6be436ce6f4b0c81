// Small stores to GM, which may be flags that another core polls. A read that sees such a store
// also learns what its writer knew.
//
// A poll that succeeds at once looks just like a read that raced and was lucky. So the first time
// a core reads a flag whose store it cannot know of, it gets the value from before the store,
// which a card could give it too. A loop then reads again; a race does not.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>

#include "check/clock.h"

namespace ascsim {

inline constexpr uintptr_t kCacheLineBytes = 64;

constexpr uintptr_t line_of(uintptr_t address) {
  return address / kCacheLineBytes * kCacheLineBytes;
}

// A bit for each byte of `line` that is in [begin, end).
constexpr uint64_t bytes_in_line(uintptr_t line, uintptr_t begin, uintptr_t end) {
  begin = std::max(begin, line);
  end = std::min(end, line + kCacheLineBytes);
  if (begin >= end) return 0;
  return (~uint64_t{0} >> (kCacheLineBytes - (end - begin))) << (begin - line);
}

class PublishedStores {
 public:
  // What is known of the recent stores to one cache line.
  struct Line {
    uintptr_t address = 0;
    uint64_t ever_stored = 0;  // a bit for each byte
    uint64_t stored = 0;  // the bytes of the last store, which `before` holds the old values of
    std::array<std::byte, kCacheLineBytes> before;
    CoreId writer = 0;
    Pipe pipe = Pipe::kS;
    Epoch epoch = 0;
    bool in_cache = false;  // the writer has not written the line back
    OtherCores message;
  };

  // Call it before the store. Without a message, the store stays in the writer's cache.
  void store(uintptr_t begin, uintptr_t end, CoreId writer, Pipe pipe, Epoch epoch,
             const OtherCores* message);
  void write_back(uintptr_t line, CoreId writer, const OtherCores* message);
  std::optional<Line> find(uintptr_t line);
  bool may_cover(uintptr_t begin, uintptr_t end) const {
    return begin < end_.load(std::memory_order_acquire) &&
           end > begin_.load(std::memory_order_acquire);
  }

 private:
  // Flags are few and are read soon, so a line simply displaces any other that shares its slot.
  static constexpr size_t kSlots = 1021;

  Line& slot(uintptr_t line);

  std::atomic<uintptr_t> begin_ = UINTPTR_MAX, end_ = 0;
  std::mutex mutex_;
  std::unique_ptr<std::array<Line, kSlots>> lines_;
};

}  // namespace ascsim
