// ASCSIM_DUMP: saves the buffers of each launch, and its DumpTensor calls, as .npy files.
#pragma once

#include <map>
#include <mutex>

#include "ascsim/abi/core.h"
#include "check/global_access.h"
#include "tensor/tensor.h"

namespace ascsim {

class Launch;

class LaunchDump {
 public:
  // Global memory reports each buffer that comes and goes, without holding its own lock.
  static void name_buffer(const std::byte* address, bool on_device);
  static void forget_buffer(const std::byte* address);

  // Null unless ASCSIM_DUMP names a folder.
  static std::unique_ptr<LaunchDump> open(const Launch& launch);
  // The one that is open for this launch, or null.
  static LaunchDump* of(const Launch& launch);

  LaunchDump(const Launch& launch, std::string folder);
  ~LaunchDump();

  // `raw` is as the device holds it. Any thread may call this.
  void save_tensor(const CoreIdentity& core, uint32_t desc, DType dtype, const tensor::Shape& shape,
                   const std::byte* raw);
  // Only the checks see which buffers a launch uses, so without them this saves every one.
  void save_buffers(std::span<const GlobalFootprint> touched) const;

 private:
  const Launch& launch_;
  std::string folder_;
  std::mutex mutex_;
  std::map<std::string, uint64_t> calls_;  // by core and desc
};

}  // namespace ascsim
