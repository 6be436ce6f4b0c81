// The SIMD loops of reductions. They work on 32-bit words: floats for sums of floats and halves,
// and keys for maxima and minima.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascsim {

// Turns a value, held in the high bits of a word, into a signed key. The better value has the
// larger key, and NaNs have the largest, so one integer Max serves every type in both directions.
struct Keying {
  uint32_t negative_flip;  // orders negative floats
  uint32_t flip;           // reverses the order for a minimum, and orders unsigned types
  uint32_t bias;           // carries the NaNs at the bottom round to the top
  int32_t best_number;     // larger keys are NaNs
  uint32_t shift;          // 16 for a 16-bit type

  int32_t key_of(uint32_t bits) const {
    return static_cast<int32_t>((order(bits << shift) ^ flip) - bias);
  }
  uint32_t bits_of_key(int32_t key) const {
    return order((static_cast<uint32_t>(key) + bias) ^ flip) >> shift;
  }
  uint32_t order(uint32_t word) const { return word >> 31 != 0 ? word ^ negative_flip : word; }
};

enum class Join : uint8_t { kAddFloats, kAddHalves, kAddHalvesSaturating, kAddInts, kBestKey };
inline constexpr size_t kJoinCount = 5;

// Each kernel rounds `count` up to a multiple of this; the buffers must allow for that.
inline constexpr size_t kFoldWords = 128;

struct ReduceKernels {
  // out[i] joins the 2, or the 8, neighbours in group i of `in`, as a tree. `out` may be `in`.
  using Fold = void (*)(const uint32_t* in, size_t count, uint32_t* out);
  Fold fold_pairs[kJoinCount];
  Fold fold_eights[kJoinCount];
  void (*widen_halves)(const std::byte* in, size_t count, uint32_t* out);
  // This and `keys` are indexed by whether the type has 16 bits.
  void (*store_sums[2])(const uint32_t* in, size_t count, std::byte* out);

  // Those that read a source read whole repeats and no more.
  struct OnKeys {
    void (*make)(const std::byte* in, size_t count, const Keying& keying, uint32_t* out);
    // Not for unsigned types.
    int32_t (*best)(const std::byte* in, size_t count, const Keying& keying);
    // The first lane whose key is at least `key`, which must exist.
    size_t (*find)(const std::byte* in, const Keying& keying, int32_t key);
    // Writes the values that keys stand for, with one pattern for every NaN.
    void (*store)(const uint32_t* in, size_t count, const Keying& keying, std::byte* out);
  } keys[2];
};

// Those of the SIMD target in use.
const ReduceKernels& choose_reduce_kernels();

}  // namespace ascsim
