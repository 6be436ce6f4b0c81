// Runs one copy between memories filled with random bytes, and compares every byte afterwards.
#pragma once

#include <random>

#include "kernel_operator.h"
#include "support/tensors.h"

namespace ascsim::test {

using Bytes = std::vector<uint8_t>;

inline constexpr size_t kArenaBytes = 32768;
inline const Setup kOn950{.arch = Arch::k3510};

class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}
  uint32_t operator()(uint32_t low, uint32_t high) { return low + engine_() % (high - low + 1); }
  Bytes bytes(size_t count) {
    Bytes result(count);
    for (size_t i = 0; i < count; i += sizeof(uint32_t)) {
      const uint32_t word = engine_();
      std::memcpy(&result[i], &word, sizeof word);
    }
    return result;
  }

 private:
  std::mt19937 engine_;
};

struct CopyCase {
  Setup setup;
  AscendC::TPosition to, from;
  std::function<void(const TensorRef& dst, const TensorRef& src)> copy;
  std::function<void(Bytes& dst, const Bytes& src)> reference;
};

template <typename Tensor>
Tensor as_tensor(const TensorRef& ref) {
  Tensor tensor;
  tensor.ref_ = ref;
  return tensor;
}

// Leaves what the destination then holds in `dst`.
inline LaunchResult run_copy(const CopyCase& c, Bytes& dst, const Bytes& src) {
  using AscendC::TPosition;
  const DeviceArray<uint8_t> dst_gm(dst);
  const DeviceArray<uint8_t> src_gm(src);
  LaunchResult result = simulate(c.setup, [&] {
    const TensorRef to =
        c.to == TPosition::GM ? global_of(dst_gm).ref_ : local_with(dst, 0, c.to).ref_;
    c.copy(to, c.from == TPosition::GM ? global_of(src_gm).ref_
                                       : local_with(src, kArenaBytes, c.from).ref_);
    AscendC::PipeBarrier<PIPE_ALL>();
    if (c.to != TPosition::GM) std::memcpy(dst.data(), to.address, dst.size());
  });
  if (c.to == TPosition::GM) dst = dst_gm.values();
  return result;
}

inline LaunchResult run_copy(const CopyCase& c) {
  Bytes dst(kArenaBytes);
  return run_copy(c, dst, Bytes(kArenaBytes));
}

inline testing::AssertionResult matches_reference(const CopyCase& c) {
  static const Bytes kSource = Dice(1).bytes(kArenaBytes);
  static const Bytes kBefore = Dice(2).bytes(kArenaBytes);
  Bytes actual = kBefore;
  Bytes expected = kBefore;
  testing::AssertionResult clean = is_clean(run_copy(c, actual, kSource));
  if (!clean) return clean;
  c.reference(expected, kSource);
  if (actual == expected) return testing::AssertionSuccess();
  const size_t at = std::ranges::mismatch(actual, expected).in1 - actual.begin();
  return testing::AssertionFailure()
         << "byte " << at << " is " << +actual[at] << ", not " << +expected[at];
}

inline void copy_bytes(Bytes& dst, size_t to, const Bytes& src, size_t from, size_t count) {
  std::memcpy(&dst.at(to + count - 1) + 1 - count, &src.at(from + count - 1) + 1 - count, count);
}

}  // namespace ascsim::test
