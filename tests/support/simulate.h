// Runs a lambda as a kernel, inside the test's own process.
#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <functional>
#include <vector>

#include "machine/global_memory.h"
#include "machine/run.h"

namespace ascsim::test {

struct Setup {
  Arch arch = Arch::k2201;
  KernelKind kind = KernelKind::kVector;
  int64_t blocks = 1;
  bool check = true;
  bool auto_sync = true;
  uint32_t threads = 1;
  std::optional<uint64_t> schedule_seed;
};

LaunchResult simulate(const Setup& setup, const std::function<void()>& kernel);
inline LaunchResult simulate(const std::function<void()>& kernel) { return simulate({}, kernel); }

// It completed, with no finding at all.
testing::AssertionResult is_clean(const LaunchResult& result);
// It completed, with no error.
testing::AssertionResult has_no_error(const LaunchResult& result);
// Its only finding of this severity is of `kind`, with `text` in its message or notes.
testing::AssertionResult has_error(const LaunchResult& result, Kind kind,
                                   std::string_view text = "");
testing::AssertionResult has_warning(const LaunchResult& result, Kind kind,
                                     std::string_view text = "");

// Runs `body` once for each SIMD target that this machine has.
void for_each_simd_target(const std::function<void()>& body);

// Global memory: unwritten, or filled from a vector.
template <typename T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t count)
      : count_(count),
        bytes_(global_memory().allocate(count * sizeof(T), Allocation::Origin::kDevice, true,
                                        nullptr)) {}
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    if (count_ != 0) std::memcpy(bytes_, values.data(), count_ * sizeof(T));
    global_memory().note_host_write(bytes_, count_ * sizeof(T));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { global_memory().release(bytes_, nullptr); }

  T* data() const { return reinterpret_cast<T*>(bytes_); }
  size_t size() const { return count_; }
  std::vector<T> values() const { return {data(), data() + count_}; }

 private:
  size_t count_;
  std::byte* bytes_;
};

}  // namespace ascsim::test
