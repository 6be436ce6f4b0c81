// Tensors whose element type is a value, so that one test covers every dtype.
#pragma once

#include <random>

#include "numeric/convert.h"
#include "support/kernel.h"

namespace ascsim::test {

using Numbers = std::vector<double>;

// Where the tests put things in UB.
inline constexpr uint32_t kDstAt = 0, kSrcAt = 40 << 10, kFirstAt = 80 << 10, kSecondAt = 120 << 10,
                          kTmpAt = 150 << 10;

inline double rounded(double value, DType dtype) {
  return to_double(from_double(value, dtype), dtype);
}

inline Numbers drawn(std::mt19937& random, size_t count, double low, double high, DType dtype) {
  Numbers values(count);
  for (double& value : values)
    value = rounded(std::uniform_real_distribution(low, high)(random), dtype);
  return values;
}

inline TensorRef unwritten(uint32_t offset_bytes, uint64_t size_bytes) {
  return AscendC::LocalTensor<uint8_t>(AscendC::TPosition::VECCALC, offset_bytes, size_bytes).ref_;
}

// A uint64_t holds a float, under high bits that must be ignored.
inline TensorRef stored(const Numbers& values, DType dtype, uint32_t offset_bytes) {
  std::vector<uint8_t> bytes(bytes_of(dtype, values.size()));
  for (size_t i = 0; i < values.size(); ++i) {
    const uint64_t bits =
        dtype == DType::kUint64
            ? from_double(values[i], DType::kFloat) | 0xABCDULL << 40
            : from_double(values[i], dtype == DType::kBool ? DType::kUint8 : dtype);
    if (dtype == DType::kInt4) {
      bytes[i / 2] |= (bits & 15) << (i % 2 * 4);
    } else {
      std::memcpy(&bytes[bytes_of(dtype, i)], &bits, bytes_of(dtype));
    }
  }
  // Not local_with, which would stop the checker from watching these bytes.
  const TensorRef tensor = unwritten(offset_bytes, bytes.size());
  AscendC::PipeBarrier<PIPE_ALL>();
  std::memcpy(running_core->scalar_access(tensor, 0, bytes.size(), abi::ScalarAccess::kWrite,
                                          "SetValue", ASCSIM_CALL_SITE),
              bytes.data(), bytes.size());
  AscendC::PipeBarrier<PIPE_ALL>();
  return tensor;
}

// It reads as a kernel does, so an unwritten element is a finding.
inline double loaded(const TensorRef& tensor, DType dtype, uint64_t index) {
  uint64_t bits = 0;
  std::memcpy(&bits,
              running_core->scalar_access(tensor, bytes_of(dtype, index), bytes_of(dtype),
                                          abi::ScalarAccess::kRead, "GetValue", ASCSIM_CALL_SITE),
              bytes_of(dtype));
  return to_double(bits, dtype);
}

inline testing::AssertionResult holds(const TensorRef& tensor, DType dtype,
                                      const Numbers& expected) {
  AscendC::PipeBarrier<PIPE_ALL>();
  for (size_t i = 0; i < expected.size(); ++i) {
    const double value = loaded(tensor, dtype, i);
    if (value != expected[i])
      return testing::AssertionFailure()
             << "element " << i << " is " << value << ", not " << expected[i];
  }
  return testing::AssertionSuccess();
}

// `count` copies of `value`, which count as written.
template <typename T>
AscendC::LocalTensor<T> filled(uint32_t offset_bytes, uint32_t count, double value = 1) {
  stored(Numbers(count, value), kDTypeOf<T>, offset_bytes);
  return {AscendC::TPosition::VECCALC, offset_bytes, count};
}

// Each round has its own seed, and the rounds take turns between the chips.
inline void for_rounds(int rounds,
                       const std::function<void(std::mt19937&, Arch, const TensorRef& tmp)>& body) {
  for (int round = 0; round < rounds && !testing::Test::HasFailure(); ++round) {
    SCOPED_TRACE(round);
    std::mt19937 random(round);
    const Arch arch = round % 2 == 0 ? Arch::k2201 : Arch::k3510;
    constexpr uint32_t kTmpBytes[] = {256, 1120, 20000};
    EXPECT_TRUE(is_clean(simulate({.arch = arch, .auto_sync = false}, [&] {
      body(random, arch, unwritten(kTmpAt, kTmpBytes[random() % 3]));
    })));
  }
}

struct BadCall {
  Kind kind;
  const char* text;
  void (*kernel)();
};

}  // namespace ascsim::test
