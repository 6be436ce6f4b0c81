// Property tests that compare all of a stretch of UB, after a call, with what a reference made of
// it.
#pragma once

#include <random>

#include "kernel_operator.h"
#include "numeric/convert.h"
#include "support/tensors.h"

namespace ascsim::test {

// Where the tests put their operands. Each has room for the largest strides that they draw.
inline constexpr uint32_t kRegionBytes = 24576;
inline constexpr uint32_t kDst = 0;
inline constexpr uint32_t kSrc0 = kRegionBytes;
inline constexpr uint32_t kSrc1 = 2 * kRegionBytes;
inline constexpr uint32_t kExtra = 3 * kRegionBytes;
inline constexpr uint32_t kImageBytes = 4 * kRegionBytes;

class Draw {
 public:
  explicit Draw(uint64_t seed) : engine_(seed) {}
  uint64_t bits() { return engine_(); }
  uint32_t from(uint32_t low, uint32_t high) { return low + bits() % (high - low + 1); }
  bool one_in(uint32_t chances) { return from(1, chances) == 1; }
  template <typename T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[from(0, choices.size() - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

struct Image {
  // Noise, so that a stray write shows.
  static Image noise();
  uint64_t get(uint64_t at, uint32_t size_bytes) const;
  void set(uint64_t at, uint32_t size_bytes, uint64_t bits);
  bool bit(uint64_t at, uint64_t index) const {
    return (bytes[at + index / 8] >> index % 8 & 1) != 0;
  }
  // Numbers with many ties and, if asked, a few zeros, infinities and NaNs.
  void fill(Draw& draw, uint32_t at, uint32_t size_bytes, DType dtype, bool edge_values);

  std::vector<uint8_t> bytes;
};

// The lanes of a call, as the manual describes them.
struct Coverage {
  enum class Form : uint8_t { kCount, kCounterMode, kLeading, kBits };
  static Coverage draw(Draw& draw, DType dtype, Form form, uint32_t most_repeats);
  bool active(uint32_t repeat, uint32_t lane) const;
  bool counted() const { return form == Form::kCount || form == Form::kCounterMode; }
  // Sets the mask mode too, so call it in the kernel.
  VectorExtent extent() const;
  // Bytes from an operand's start.
  uint32_t offset(VectorStrides strides, uint32_t repeat, uint32_t lane) const;
  VectorStrides draw_strides(Draw& draw, bool is_written) const;

  Form form;
  uint32_t size_bytes, per_repeat, repeats, count;
  uint64_t mask[2];
};

// In a kernel: the rest of the image, from `at`.
TensorRef ub_at(uint32_t at);

template <typename T>
AscendC::LocalTensor<T> tensor_at(uint32_t at) {
  AscendC::LocalTensor<T> tensor;
  tensor.ref_ = ub_at(at);
  return tensor;
}

// `kernel` turns `before` into `after`, and is found clean.
testing::AssertionResult turns(Arch arch, const Image& before, const Image& after,
                               const std::function<void()>& kernel);

// Runs `body` with each of `cases` seeds.
void for_each_seed(uint32_t cases, const std::function<void(Draw&)>& body);

struct Refusal {
  const char* text;  // in the message
  Kind kind;
  std::function<void()> kernel;
  Arch arch = Arch::k2201;
};

// Each kernel, run on zeros, gives its error.
void expect_refusals(std::initializer_list<Refusal> refusals);

}  // namespace ascsim::test
