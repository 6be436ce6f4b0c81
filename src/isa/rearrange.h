// What gathers and transposes carry, and their limits.
#pragma once

#include <algorithm>

#include "ascsim/abi/core.h"
#include "ascsim/abi/rearrange.h"
#include "isa/instruction.h"

namespace ascsim {

inline constexpr uint32_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;

// `batches` matrices, one after another.
struct TransposeArgs {
  uint32_t batches, rows, columns;
};

// Operand 0 is written and operand 1 read; 2 and 3 hold their addresses, if UB has the lists.
struct ListedArgs {
  uint16_t offsets_blocks[2][kListedCount];
  uint32_t skip_bytes[2];  // to add to each address in the list
};

// A program holds a UB address as a host pointer, as its low bits, or as an offset. Memories are so
// aligned that all three end in the offset.
inline std::byte* ub_address_of(uint64_t held, const std::byte* anywhere_in_ub) {
  const uintptr_t base = reinterpret_cast<uintptr_t>(anywhere_in_ub) & ~(abi::kMemoryAlignment - 1);
  return reinterpret_cast<std::byte*>(base + held % abi::kMemoryAlignment);
}

// Makes a kListed operand cover these 16 addresses in one UB.
inline void list_addresses(Instruction& instruction, size_t which, std::byte* const* addresses) {
  auto args = instruction.args<ListedArgs>();
  Operand& operand = instruction.operands[which];
  std::byte* lowest = *std::min_element(addresses, addresses + kListedCount);
  for (size_t i = 0; i < kListedCount; ++i)
    args.offsets_blocks[which][i] = (addresses[i] - lowest) / kBlockBytes;
  operand.address = lowest + args.skip_bytes[which];
  // The machine checks only the operand's own address, so a misaligned entry takes its place.
  for (size_t i = 0; i < kListedCount; ++i) {
    if (reinterpret_cast<uintptr_t>(addresses[i]) % kBlockBytes == 0) continue;
    operand.address = addresses[i];
    operand.alignment = kBlockBytes;
  }
  instruction.set_args(args);
}

// Manual: Gather and Scatter. dav-3510 keeps 16 bits of the index of a narrow element.
constexpr uint64_t indexed_reach_bytes(Arch arch, DType dtype) {
  const bool narrow = arch == Arch::k3510 && bits_of(dtype) <= 16;
  return narrow ? bytes_of(dtype, uint64_t{1} << 16) : uint64_t{1} << 32;
}

inline constexpr Range kInterleaveCountRange{"count", "elements", {0, INT32_MAX}};
inline constexpr Range kTransposeChannelsRange{"cSize", "channels", {0, 4095}};
inline constexpr Range kTransposePlaneRange{"hSize * wSize", "elements", {0, 4095}};

}  // namespace ascsim
