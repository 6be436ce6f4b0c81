// Moves the active lanes of one repeat between an operand and 256 bytes with no gaps, so that SIMD
// loops can work on whole repeats without touching a byte outside the operand.
#pragma once

#include "isa/footprint.h"

namespace ascsim {

// Calls visit(address, offset_bytes, size_bytes) for each piece, with its place in the 256 bytes.
template <typename Visit>
void for_each_repeat_piece(const Lanes& lanes, const Operand& operand, uint32_t repeat,
                           Visit&& visit) {
  const uint32_t element_bytes = bits_of(operand.dtype) / 8;
  const int64_t block_stride_bytes = operand.steps[0].stride_bytes;
  const uint32_t piece_bytes = block_stride_bytes == kBlockBytes ? kRepeatBytes : kBlockBytes;
  std::byte* start = operand.address + repeat * operand.steps[1].stride_bytes;
  for_each_active_run(lanes, repeat, [&](uint32_t first, uint32_t count) {
    const uint32_t end = (first + count) * element_bytes;
    for (uint32_t at = first * element_bytes; at < end;) {
      const uint32_t stop = std::min(end, (at | (piece_bytes - 1)) + 1);
      visit(start + at / kBlockBytes * block_stride_bytes + at % kBlockBytes, at, stop - at);
      at = stop;
    }
  });
}

// These two are written out because g++ would use string instructions, which are slow to start.
inline void fill_repeat(void* buffer, uint64_t word) {
  const uint64_t pair[] = {word, word};
#pragma GCC unroll 16
  for (size_t at = 0; at < kRepeatBytes; at += sizeof pair)
    std::memcpy(static_cast<std::byte*>(buffer) + at, pair, sizeof pair);
}

inline void copy_piece(std::byte* to, const std::byte* from, uint32_t size_bytes) {
  constexpr uint32_t kStep = 16;
  if (size_bytes < kStep) {
    std::memmove(to, from, size_bytes);
    return;
  }
  for (uint32_t at = 0; at + kStep < size_bytes; at += kStep)
    std::memcpy(to + at, from + at, kStep);
  std::memcpy(to + size_bytes - kStep, from + size_bytes - kStep, kStep);
}

inline void load_repeat(const Lanes& lanes, const Operand& operand, uint32_t repeat, void* buffer) {
  for_each_repeat_piece(lanes, operand, repeat,
                        [&](std::byte* from, uint32_t at, uint32_t size_bytes) {
                          copy_piece(static_cast<std::byte*>(buffer) + at, from, size_bytes);
                        });
}

inline void store_repeat(const Lanes& lanes, const Operand& operand, uint32_t repeat,
                         const void* buffer) {
  for_each_repeat_piece(lanes, operand, repeat,
                        [&](std::byte* to, uint32_t at, uint32_t size_bytes) {
                          copy_piece(to, static_cast<const std::byte*>(buffer) + at, size_bytes);
                        });
}

}  // namespace ascsim
