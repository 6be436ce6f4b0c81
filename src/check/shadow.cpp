#include "check/shadow.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <new>

namespace ascsim {
namespace {

// Most of these arrays is never touched, and calloc leaves that part unmapped.
template <typename T>
T* sparse_array(size_t count) {
  void* memory = std::calloc(count, sizeof(T));
  if (memory == nullptr) throw std::bad_alloc();
  return static_cast<T*>(memory);
}

}  // namespace

void Shadow::Free::operator()(void* memory) const { std::free(memory); }

Shadow::Shadow(std::byte* base, uint32_t size_bytes)
    : base_(base),
      size_bytes_(size_bytes),
      starts_(size_bytes / 64 + 1),
      slot_at_(sparse_array<uint32_t>(size_bytes + 1)),
      states_(sparse_array<ByteState>(size_bytes)) {
  reset();
}

void Shadow::reset() {
  for (uint32_t at = 0; at < size_bytes_ && !segments_.empty();) {
    const uint32_t next = segments_[slot_at_[at]].end;
    slot_at_[at] = 0;
    starts_[at / 64] = 0;
    at = next;
  }
  free_slots_.clear();
  segments_.assign(2, Segment{.end = size_bytes_, .state = kFresh});
  segments_[0].end = UINT32_MAX;
  slot_at_[0] = 1;
  starts_[0] = 1;
  last_write_ = 0;
}

uint32_t Shadow::start_before(uint32_t at) const {
  uint32_t word = at / 64;
  uint64_t bits = starts_[word] & ((uint64_t{1} << at % 64) - 1);
  while (bits == 0) bits = starts_[--word];
  return word * 64 + 63 - std::countl_zero(bits);
}

[[gnu::noinline]] Segment& Shadow::cut(uint32_t at, uint32_t limit) {
  if (slot_at_[at] == 0) split(start_before(at), at);
  if (segments_[slot_at_[at]].end > limit) split(at, limit);
  return segments_[slot_at_[at]];
}

void Shadow::split(uint32_t start, uint32_t at) {
  uint32_t slot = segments_.size();
  if (free_slots_.empty()) {
    segments_.push_back(Segment(segments_[slot_at_[start]]));
  } else {
    slot = free_slots_.back();
    free_slots_.pop_back();
    segments_[slot] = segments_[slot_at_[start]];
  }
  segments_[slot_at_[start]].end = at;
  slot_at_[at] = slot;
  starts_[at / 64] |= uint64_t{1} << at % 64;
}

void Shadow::remove(uint32_t start) {
  free_slots_.push_back(slot_at_[start]);
  slot_at_[start] = 0;
  starts_[start / 64] &= ~(uint64_t{1} << start % 64);
}

void Shadow::merge_if_alike(uint32_t first, uint32_t second) {
  Segment& a = segments_[slot_at_[first]];
  const Segment& b = segments_[slot_at_[second]];
  const bool alike = a.write.site == b.write.site && a.write.epoch == b.write.epoch &&
                     a.write.pipe == b.write.pipe && a.write.seat == b.write.seat &&
                     a.state == b.state &&
                     (a.contest | b.contest | a.others_used | b.others_used) == 0;
  if (!alike) return;
  a.end = b.end;
  remove(second);
  last_write_ = first;
}

void Shadow::spell_out(uint32_t begin, uint32_t end) {
  for_each(begin, end, [this](const Segment& segment, uint32_t at) {
    if (segment.state != kVaried) std::fill(&states_[at], &states_[segment.end], segment.state);
  });
}

void BlockShadow::reset() {
  for (const auto& shadow : shadows_) {
    if (shadow != nullptr) shadow->reset();
  }
  contests.clear();
  origins.clear();
  exposed.clear();
}

void BlockShadow::make(std::unique_ptr<Shadow>& shadow, Memory memory, uintptr_t bank) const {
  shadow = std::make_unique<Shadow>(reinterpret_cast<std::byte*>(bank * kBankBytes),
                                    architecture(arch_).memory_bytes[static_cast<size_t>(memory)]);
}

}  // namespace ascsim
