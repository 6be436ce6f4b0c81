#include "check/written_bits.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace ascsim {
namespace {

// Calls visit(word, bits) for the words of a range of bits, until it returns false.
template <typename Visit>
bool for_each_word(uint64_t* words, uint64_t first, uint64_t count, Visit visit) {
  if (count == 0) return true;
  const uint64_t last = first + count - 1;
  uint64_t bits = ~uint64_t{0} << first % 64;
  for (uint64_t i = first / 64; i < last / 64; ++i, bits = ~uint64_t{0}) {
    if (!visit(std::atomic_ref(words[i]), bits)) return false;
  }
  return visit(std::atomic_ref(words[last / 64]), bits & ~uint64_t{0} >> (63 - last % 64));
}

constexpr auto kRelaxed = std::memory_order_relaxed;

}  // namespace

void WrittenBits::Free::operator()(uint64_t* words) const { std::free(words); }

// calloc leaves the pages of a large bitmap untouched until they are needed.
WrittenBits::WrittenBits(uint64_t size_bytes)
    : size_bytes_(size_bytes),
      words_(static_cast<uint64_t*>(std::calloc(size_bytes / 64 + 1, sizeof(uint64_t)))) {
  if (words_ == nullptr) throw std::bad_alloc();
}

bool WrittenBits::scan(uint64_t offset, uint64_t size_bytes) const {
  if (offset >= size_bytes_) return true;
  return for_each_word(
      words_.get(), offset, std::min(size_bytes, size_bytes_ - offset),
      [](auto word, uint64_t bits) { return (word.load(kRelaxed) & bits) == bits; });
}

void WrittenBits::set(uint64_t offset, uint64_t size_bytes) {
  if (offset >= size_bytes_) return;
  for_each_word(words_.get(), offset, std::min(size_bytes, size_bytes_ - offset),
                [](auto word, uint64_t bits) {
                  if (bits == ~uint64_t{0}) {
                    word.store(bits, kRelaxed);
                  } else if ((word.load(kRelaxed) & bits) != bits) {
                    word.fetch_or(bits, kRelaxed);
                  }
                  return true;
                });
}

void WrittenBits::mark_unwritten(uint64_t offset, uint64_t size_bytes) {
  if (offset >= size_bytes_) return;
  complete_.store(false, kRelaxed);
  std::atomic_ref(known_prefix_bytes_).store(0, kRelaxed);
  for_each_word(words_.get(), offset, std::min(size_bytes, size_bytes_ - offset),
                [](auto word, uint64_t bits) {
                  word.fetch_and(~bits, kRelaxed);
                  return true;
                });
}

void WrittenBits::summarise() {
  constexpr uint64_t kChunkBytes = 4096;
  const std::atomic_ref prefix(known_prefix_bytes_);
  uint64_t known = prefix.load(kRelaxed);
  while (known < size_bytes_ && scan(known, kChunkBytes)) known += kChunkBytes;
  prefix.store(known, kRelaxed);
  if (known >= size_bytes_) complete_.store(true, kRelaxed);
}

}  // namespace ascsim
