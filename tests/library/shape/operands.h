// Tensors whose dtype is a value, so that one test body serves every dtype.
#pragma once

#include <cmath>
#include <random>

#include "kernel_operator.h"
#include "numeric/convert.h"
#include "support/tensors.h"
#include "tiling/tiling_api.h"

namespace ascsim::test {

using Values = std::vector<double>;

inline constexpr Arch kBothArchs[] = {Arch::k2201, Arch::k3510};

// Slot `index` of UB, which nothing has written.
inline constexpr uint32_t kSlotBytes = 32 * 1024;
template <typename T = uint8_t>
AscendC::LocalTensor<T> slot(uint32_t index, uint32_t size_bytes = kSlotBytes) {
  return {AscendC::TPosition::VECCALC, index * kSlotBytes,
          static_cast<uint32_t>(size_bytes / sizeof(T))};
}

inline TensorRef slot_ref(uint32_t index, uint32_t size_bytes = kSlotBytes) {
  return slot(index, size_bytes).ref_;
}

// Stands for an element that is left unwritten.
inline constexpr double kGap = 1e300;

inline TensorRef fill_slot(uint32_t index, DType dtype, const Values& values) {
  const TensorRef tensor = slot_ref(index, (bytes_of(dtype, values.size()) + 31) / 32 * 32);
  const uint32_t size_bytes = bytes_of(dtype);
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] == kGap) continue;
    const uint64_t bits = from_double(values[i], dtype);
    std::memcpy(running_core->scalar_access(tensor, i * size_bytes, size_bytes,
                                            abi::ScalarAccess::kWrite, "test", nullptr),
                &bits, size_bytes);
  }
  return tensor;
}

template <typename T>
AscendC::LocalTensor<T> slot_with(uint32_t index, const Values& values) {
  return slot<T>(index, fill_slot(index, kDTypeOf<T>, values).size_bytes);
}

// Reads through the checker, so an element that counts as unwritten is a finding.
inline double element_of(uint32_t index, DType dtype, size_t at) {
  const uint32_t size_bytes = bytes_of(dtype);
  uint64_t bits = 0;
  std::memcpy(&bits,
              running_core->scalar_access(slot_ref(index), at * size_bytes, size_bytes,
                                          abi::ScalarAccess::kRead, "test", nullptr),
              size_bytes);
  return to_double(bits, dtype);
}

inline void expect_slot(uint32_t index, DType dtype, const Values& expected, double tolerance = 0) {
  for (size_t i = 0; i < expected.size(); ++i) {
    if (expected[i] == kGap) continue;
    const double actual = element_of(index, dtype, i);
    if (actual == expected[i] || (std::isnan(actual) && std::isnan(expected[i]))) continue;
    ASSERT_NEAR(actual, expected[i], tolerance * std::abs(expected[i])) << "element " << i;
  }
}

// Whole numbers, which every dtype holds exactly if they are small.
inline Values whole_numbers(size_t count, int lowest, int highest) {
  std::mt19937 random(count);
  Values values(count);
  for (double& value : values) value = std::uniform_int_distribution(lowest, highest)(random);
  return values;
}

constexpr uint32_t padded_to(uint32_t count, uint32_t unit) {
  return (count + unit - 1) / unit * unit;
}
constexpr uint32_t padded_row(uint32_t count, DType dtype) {
  return padded_to(count, 32 / bytes_of(dtype));
}

// Each row of `columns` is followed by gaps.
inline Values with_stride(const Values& values, size_t columns, size_t stride) {
  Values spread(values.size() / columns * stride, kGap);
  for (size_t i = 0; i < values.size(); ++i) spread[i / columns * stride + i % columns] = values[i];
  return spread;
}

inline const platform_ascendc::PlatformAscendC& any_platform() {
  return *platform_ascendc::PlatformAscendCManager::GetInstance("Ascend910B1");
}

struct BadCall {
  Kind kind;
  const char* text;
  void (*kernel)();
  Arch arch = Arch::k2201;
};

inline void expect_errors(std::initializer_list<BadCall> calls) {
  for (const BadCall& call : calls)
    EXPECT_TRUE(has_error(simulate({.arch = call.arch}, call.kernel), call.kind, call.text))
        << call.text;
}

}  // namespace ascsim::test
