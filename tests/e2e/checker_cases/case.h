// Host boilerplate for the checker cases: a device, buffers on it, test data and the verdict.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "acl/acl.h"

namespace host {

inline void Require(aclError status, const char* call) {
  if (status == ACL_SUCCESS) return;
  std::printf("FAIL: %s returned %d\n", call, static_cast<int>(status));
  std::exit(1);
}

// Device 0 and one stream. Declare it before any Buffer.
struct Device {
  aclrtStream stream = nullptr;

  Device() {
    Require(aclInit(nullptr), "aclInit");
    Require(aclrtSetDevice(0), "aclrtSetDevice");
    Require(aclrtCreateStream(&stream), "aclrtCreateStream");
  }
  ~Device() {
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    aclFinalize();
  }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  void Wait() const { Require(aclrtSynchronizeStream(stream), "aclrtSynchronizeStream"); }
};

// Global memory for exactly `count` elements: left uninitialised, or filled from a vector.
template <typename T>
struct Buffer {
  uint8_t* addr = nullptr;
  size_t bytes;

  explicit Buffer(size_t count) : bytes(count * sizeof(T)) {
    Require(aclrtMalloc(reinterpret_cast<void**>(&addr), bytes, ACL_MEM_MALLOC_HUGE_FIRST),
            "aclrtMalloc");
  }
  explicit Buffer(const std::vector<T>& values) : Buffer(values.size()) {
    Require(aclrtMemcpy(addr, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE),
            "aclrtMemcpy");
  }
  ~Buffer() { aclrtFree(addr); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  std::vector<T> Read() const {
    std::vector<T> values(bytes / sizeof(T));
    Require(aclrtMemcpy(values.data(), bytes, addr, bytes, ACL_MEMCPY_DEVICE_TO_HOST),
            "aclrtMemcpy");
    return values;
  }
};

// Whole numbers from -8 to 8, so sums and products are exact in any order.
template <typename T = float>
std::vector<T> Numbers(size_t count, uint32_t seed = 1) {
  std::vector<T> values(count);
  for (T& value : values) {
    seed = seed * 1664525u + 1013904223u;
    value = static_cast<T>(static_cast<int>((seed >> 16) % 17) - 8);
  }
  return values;
}

// The binary16 bit patterns of values that came from Numbers.
inline std::vector<uint16_t> HalfBits(const std::vector<float>& values) {
  std::vector<uint16_t> halves;
  for (float value : values) {
    uint32_t bits;
    std::memcpy(&bits, &value, sizeof(bits));
    const uint32_t magnitude = value == 0 ? 0 : ((bits & 0x7fffffffu) >> 13) - ((127 - 15) << 10);
    halves.push_back(static_cast<uint16_t>((bits >> 16 & 0x8000u) | magnitude));
  }
  return halves;
}

// Prints PASS or the first difference, and returns the exit status.
template <typename T>
int Verdict(const std::vector<T>& got, const std::vector<T>& want, double tolerance = 0) {
  if (got.size() != want.size()) {
    std::printf("FAIL: %zu elements, expected %zu\n", got.size(), want.size());
    return 1;
  }
  for (size_t i = 0; i < want.size(); ++i) {
    const double a = got[i], b = want[i];
    if (std::fabs(a - b) <= tolerance) continue;
    std::printf("FAIL: element %zu is %g, expected %g\n", i, a, b);
    return 1;
  }
  std::printf("PASS\n");
  return 0;
}

}  // namespace host
