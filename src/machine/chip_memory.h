// The on-chip memories of one cube core and its two vector cores.
#pragma once

#include "ascsim/abi/core.h"
#include "check/clock.h"
#include "isa/chip.h"

namespace ascsim {

// Each memory starts on a multiple of abi::kMemoryAlignment, with inaccessible pages between.
class ChipMemory {
 public:
  struct Place {
    Memory memory;
    uint64_t offset_bytes;
  };

  explicit ChipMemory(Arch arch);
  ChipMemory(const ChipMemory&) = delete;
  ChipMemory& operator=(const ChipMemory&) = delete;
  ~ChipMemory();

  // As the core in `seat` sees it. The cube core sees the first vector core's UB.
  std::byte* base(Memory memory, uint32_t seat) const {
    return mapping_ + bank_of(memory, seat) * kBankBytes;
  }
  // Numbers the physical memories.
  size_t bank_of(const std::byte* address) const { return (address - mapping_) / kBankBytes; }
  // For any address in a memory or in the gap after it.
  std::optional<Place> place_of(const void* address) const;

  // The kernel may have changed the bytes of this memory before `end`.
  void note_use(const std::byte* start, const std::byte* end) {
    const std::byte*& used = used_end_[bank_of(start)];
    if (end > used) used = end;
  }
  // Makes what has been used arbitrary again.
  void poison();

  static constexpr size_t kBankCount = kMemoryCount + 3;
  static Memory memory_of_bank(size_t bank);

 private:
  static constexpr size_t kBankBytes = abi::kMemoryAlignment;

  // Bank 0 stays closed, to catch addresses just before UB. Then come the memories in enum order,
  // the second UB, and the two vector cores' registers.
  static size_t bank_of(Memory memory, uint32_t seat) {
    if (memory == Memory::kUb && seat == 2) return kMemoryCount;
    if (memory == Memory::kRegister && seat != 0) return kMemoryCount + seat;
    return static_cast<size_t>(memory);
  }

  std::byte* mapping_;
  std::array<const std::byte*, kBankCount> used_end_{};
};

}  // namespace ascsim
