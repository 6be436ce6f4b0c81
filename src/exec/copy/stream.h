// A strided operand as a stream of bytes, in the order of its footprint.
#pragma once

#include "isa/footprint.h"

namespace ascsim {

class ByteStream {
 public:
  explicit ByteStream(const Operand& operand)
      : operand_(operand), at_(operand.address), left_bytes_(operand.run_bytes) {}

  uint64_t size_bytes() const {
    uint64_t bytes = operand_.run_bytes;
    for (size_t i = 0; i < operand_.rank; ++i) bytes *= operand_.steps[i].count;
    return bytes;
  }
  // How many of the next bytes are neighbours in memory.
  uint64_t contiguous_bytes() const { return left_bytes_; }
  // Passes over at most contiguous_bytes(), and returns where they are.
  std::byte* take(uint64_t bytes) {
    std::byte* taken = at_;
    at_ += bytes;
    left_bytes_ -= bytes;
    if (left_bytes_ == 0) start_next_run();
    return taken;
  }

 private:
  void start_next_run() {
    left_bytes_ = operand_.run_bytes;
    at_ -= left_bytes_;
    for (size_t i = 0; i < operand_.rank; ++i) {
      const auto [count, stride_bytes] = operand_.steps[i];
      if (++indices_[i] < count) {
        at_ += stride_bytes;
        return;
      }
      indices_[i] = 0;
      at_ -= static_cast<int64_t>(count - 1) * stride_bytes;
    }
  }

  const Operand& operand_;
  std::byte* at_;
  uint64_t left_bytes_;
  uint64_t indices_[kMaxSteps] = {};
};

// Calls visit(to, from, size_bytes) for the pieces in which both streams are contiguous.
template <typename Visit>
void for_each_piece(const Operand& dst, const Operand& src, Visit&& visit) {
  ByteStream to(dst);
  ByteStream from(src);
  for (uint64_t left_bytes = to.size_bytes(); left_bytes != 0;) {
    const uint64_t bytes = std::min(to.contiguous_bytes(), from.contiguous_bytes());
    visit(to.take(bytes), from.take(bytes), bytes);
    left_bytes -= bytes;
  }
}

// Fills with copies of the low `element_bytes` of `bits`.
inline void fill_elements(std::byte* to, uint64_t size_bytes, uint64_t bits,
                          uint64_t element_bytes) {
  for (uint64_t width = element_bytes * 8; width < 64; width *= 2) {
    bits = (bits & ((uint64_t{1} << width) - 1)) * ((uint64_t{1} << width) + 1);
  }
  for (; size_bytes >= sizeof bits; size_bytes -= sizeof bits, to += sizeof bits) {
    std::memcpy(to, &bits, sizeof bits);
  }
  for (; size_bytes != 0; --size_bytes, bits >>= 8) *to++ = static_cast<std::byte>(bits);
}

// Gives operand 0 the bytes of operand 1, combining them if the instruction is atomic.
void move_stream(const Instruction& instruction);

// Stores to GM as the instruction's atomic mode says, or plainly if it has none.
void store_to_gm(const Instruction& instruction, std::byte* to, const std::byte* from,
                 uint64_t size_bytes);

}  // namespace ascsim
