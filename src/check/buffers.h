// The on-chip buffers that a kernel has carved out, so that a finding can name them and a tensor
// can be held to its own. A tensor carries a lease: one use of one buffer.
#pragma once

#include <algorithm>
#include <array>

#include "isa/instruction.h"

namespace ascsim {

class Buffers {
 public:
  struct Buffer {
    std::byte* address;
    uint64_t size_bytes;
    Site defined_at;
    Site freed_at;
    uint32_t first_use =
        UINT32_MAX;  // leases older than this were of an earlier buffer in the same slot
    uint32_t use;
    bool free;
  };

  // Returns a lease that is good until `free`. Slots are reused in a ring, and a tensor whose slot
  // has gone is merely not held to its buffer.
  uint32_t define(std::byte* address, uint64_t size_bytes, Site site) {
    const uint32_t slot = defined_++ % kSlots;

    const uint32_t use = ++uses_;
    buffers_[slot] = {address, size_bytes, site, nullptr, use, use, false};
    return lease_of(slot, use);
  }
  // FreeTensor.
  void free(uint32_t lease, Site site) {
    if (Buffer* buffer = find(lease)) {
      buffer->free = true;
      buffer->freed_at = site;
    }
  }
  // AllocTensor: takes any earlier lease of the buffer and returns a new one.
  uint32_t renew(uint32_t lease) {
    Buffer* buffer = find(lease);
    if (buffer == nullptr) return 0;
    buffer->free = false;
    if (uses_ < kLastUse) buffer->use = ++uses_;
    return lease_of(lease % kSlots, buffer->use);
  }

  Buffer* find(uint32_t lease) {
    Buffer& buffer = buffers_[lease % kSlots];
    return lease / kSlots >= buffer.first_use ? &buffer : nullptr;
  }
  static bool is_current(const Buffer& buffer, uint32_t lease) {
    return lease / kSlots == buffer.use;
  }

  void clear() {
    std::fill_n(buffers_.begin(), std::min(defined_, kSlots), Buffer{});
    defined_ = uses_ = 0;
  }

 private:
  static constexpr uint32_t kSlots = 256;
  static constexpr uint32_t kLastUse =
      UINT32_MAX / kSlots / 2;  // past this, uses are not told apart

  static uint32_t lease_of(uint32_t slot, uint32_t use) { return use * kSlots + slot; }

  std::array<Buffer, kSlots> buffers_{};
  uint32_t defined_ = 0;
  uint32_t uses_ = 0;
};

}  // namespace ascsim
