// The host side that the examples share: each ACL resource has an owner that frees it.
#pragma once

#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "acl/acl.h"

inline void Check(aclError status, const std::string& call) {
  if (status != ACL_SUCCESS) throw std::runtime_error(call + " returned " + std::to_string(status));
}

// A destructor must not throw, so it records a failure here for the exit status.
inline bool cleanupFailed = false;

inline void CheckCleanup(aclError status, const char* call) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "%s returned %d\n", call, status);
  cleanupFailed = true;
}

struct NoCopy {
  NoCopy() = default;
  NoCopy(const NoCopy&) = delete;
  NoCopy& operator=(const NoCopy&) = delete;
};

struct Runtime : NoCopy {
  Runtime() { Check(aclInit(nullptr), "aclInit"); }
  ~Runtime() { CheckCleanup(aclFinalize(), "aclFinalize"); }
};

// The first visible device, which is 0 whatever number npu-smi shows for it.
struct Device : NoCopy {
  Device() { Check(aclrtSetDevice(0), "aclrtSetDevice"); }
  ~Device() { CheckCleanup(aclrtResetDevice(0), "aclrtResetDevice"); }
};

// Declare it after the arrays that its kernels use, so that it drains before they are freed.
class Stream : NoCopy {
 public:
  Stream() { Check(aclrtCreateStream(&stream_), "aclrtCreateStream"); }
  ~Stream() {
    CheckCleanup(aclrtSynchronizeStream(stream_), "aclrtSynchronizeStream");
    CheckCleanup(aclrtDestroyStream(stream_), "aclrtDestroyStream");
  }

  aclrtStream Get() const { return stream_; }
  void Wait() const { Check(aclrtSynchronizeStream(stream_), "aclrtSynchronizeStream"); }

 private:
  aclrtStream stream_ = nullptr;
};

template <typename T>
class DeviceArray : NoCopy {
 public:
  explicit DeviceArray(size_t count) : sizeBytes_(count * sizeof(T)) {
    Check(aclrtMalloc(&data_, sizeBytes_, ACL_MEM_MALLOC_HUGE_FIRST), "aclrtMalloc");
  }
  explicit DeviceArray(const std::vector<T>& host) : DeviceArray(host.size()) {
    Check(aclrtMemcpy(data_, sizeBytes_, host.data(), sizeBytes_, ACL_MEMCPY_HOST_TO_DEVICE),
          "aclrtMemcpy");
  }
  ~DeviceArray() { CheckCleanup(aclrtFree(data_), "aclrtFree"); }

  uint8_t* Get() const { return static_cast<uint8_t*>(data_); }

  std::vector<T> Download() const {
    std::vector<T> host(sizeBytes_ / sizeof(T));
    Check(aclrtMemcpy(host.data(), sizeBytes_, data_, sizeBytes_, ACL_MEMCPY_DEVICE_TO_HOST),
          "aclrtMemcpy");
    return host;
  }

 private:
  void* data_ = nullptr;
  size_t sizeBytes_;
};

// Runs `job` with a device selected. The exit status is 0 if it returns true and all is freed.
inline int RunOnDevice(bool (*job)()) {
  bool correct = false;
  try {
    const Runtime runtime;
    const Device device;
    correct = job();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  return correct && !cleanupFailed ? 0 : 1;
}
