#include "machine/chip_memory.h"

#include <cstring>
#include <new>

#include "machine/pages.h"

namespace ascsim {

Memory ChipMemory::memory_of_bank(size_t bank) {
  if (bank < kMemoryCount) return static_cast<Memory>(bank);
  return bank == kMemoryCount ? Memory::kUb : Memory::kRegister;
}

ChipMemory::ChipMemory(Arch arch) : mapping_(reserve_pages(kBankCount * kBankBytes, kBankBytes)) {
  if (mapping_ == nullptr) throw std::bad_alloc();
  for (size_t bank = 1; bank < kBankCount; ++bank) {
    const uint32_t size_bytes =
        architecture(arch).memory_bytes[static_cast<size_t>(memory_of_bank(bank))];
    if (!open_pages(mapping_ + bank * kBankBytes, size_bytes)) throw std::bad_alloc();
    used_end_[bank] = mapping_ + bank * kBankBytes + size_bytes;
  }
}

ChipMemory::~ChipMemory() { release_pages(mapping_, kBankCount * kBankBytes); }

std::optional<ChipMemory::Place> ChipMemory::place_of(const void* address) const {
  const uintptr_t offset =
      reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(mapping_);
  if (offset < kBankBytes || offset >= kBankCount * kBankBytes) return std::nullopt;
  return Place{memory_of_bank(offset / kBankBytes), offset % kBankBytes};
}

void ChipMemory::poison() {
  for (size_t bank = 1; bank < kBankCount; ++bank) {
    std::byte* start = mapping_ + bank * kBankBytes;
    if (used_end_[bank] == start) continue;
    const bool registers = memory_of_bank(bank) == Memory::kRegister;
    std::memset(start, registers ? 0 : static_cast<int>(kPoison), used_end_[bank] - start);
    used_end_[bank] = start;
  }
}

}  // namespace ascsim
