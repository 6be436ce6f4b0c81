#include "check/written_bits.h"

#include <bit>
#include <cstdlib>
#include <cstring>
#include <new>

namespace ascsim {

void WrittenBits::Free::operator()(uint64_t* words) const { std::free(words); }

// calloc leaves the pages of a large bitmap untouched until they are needed.
WrittenBits::WrittenBits(uint64_t size_bytes)
    : size_bytes_(size_bytes),
      words_(static_cast<uint64_t*>(std::calloc(size_bytes / 64 + 1, sizeof(uint64_t)))) {
  if (words_ == nullptr) throw std::bad_alloc();
}

uint64_t WrittenBits::find(bool value, uint64_t begin, uint64_t end) const {
  if (begin >= end) return end;
  const uint64_t flip = value ? 0 : ~uint64_t{0};
  const uint64_t last = (end - 1) / 64;
  uint64_t word = begin / 64;
  uint64_t bits = (words_[word] ^ flip) & ~uint64_t{0} << begin % 64;
  while (bits == 0 && word < last) {
    for (; word + 4 < last; word += 4) {
      const uint64_t* next = &words_[word + 1];
      if (((next[0] ^ flip) | (next[1] ^ flip) | (next[2] ^ flip) | (next[3] ^ flip)) != 0) break;
    }
    bits = words_[++word] ^ flip;
  }
  return bits == 0 ? end : std::min(end, word * 64 + std::countr_zero(bits));
}

void WrittenBits::assign(bool value, uint64_t begin, uint64_t end) {
  if (begin >= end) return;
  // Only a word that the range shares with a neighbour needs an atomic update.
  const auto assign_part = [&](uint64_t from, uint64_t to) {
    if (from == to) return;
    const uint64_t bits = ~uint64_t{0} >> (64 - (to - from)) << from % 64;
    const std::atomic_ref word(words_[from / 64]);
    if ((word.load(std::memory_order_relaxed) & bits) == (value ? bits : 0)) return;
    value ? word.fetch_or(bits, std::memory_order_relaxed)
          : word.fetch_and(~bits, std::memory_order_relaxed);
  };
  const uint64_t head_end = std::min(end, (begin + 63) / 64 * 64);
  const uint64_t tail_begin = std::max(head_end, end / 64 * 64);
  assign_part(begin, head_end);
  if (tail_begin != head_end)
    std::memset(&words_[head_end / 64], value ? 0xFF : 0, (tail_begin - head_end) / 8);
  assign_part(tail_begin, end);
}

void WrittenBits::mark_unwritten(uint64_t offset, uint64_t size_bytes) {
  if (given_up_) return;
  complete_.store(false, std::memory_order_relaxed);
  written_prefix_bytes_.store(0, std::memory_order_relaxed);
  assign(false, offset, clamp(offset + size_bytes));
}

void WrittenBits::give_up() { given_up_ = complete_ = true; }

void WrittenBits::summarise() {
  if (is_complete()) return;
  written_prefix_bytes_ = find(false, written_prefix_bytes_, size_bytes_);
  if (written_prefix_bytes_ == size_bytes_) complete_ = true;
}

}  // namespace ascsim
