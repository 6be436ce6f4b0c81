// Runs the add kernel and checks every element.
#include "../host.h"
#include "add_custom.h"

static bool AddMatches() {
  uint32_t devices = 0;
  Check(aclrtGetDeviceCount(&devices), "aclrtGetDeviceCount");
  std::printf("Visible devices: %u\n", devices);

  std::vector<float> x(kAddCount), y(kAddCount);
  for (uint32_t i = 0; i < kAddCount; ++i) {
    x[i] = 0.5F * static_cast<float>(i);
    y[i] = 0.25F * static_cast<float>(i % 7) - 0.75F;
  }
  const DeviceArray<float> xDevice(x), yDevice(y), zDevice(kAddCount);
  const Stream stream;
  launch_add_custom(stream.Get(), xDevice.Get(), yDevice.Get(), zDevice.Get());
  stream.Wait();

  const std::vector<float> z = zDevice.Download();
  for (uint32_t i = 0; i < kAddCount; ++i) {
    if (z[i] != x[i] + y[i]) {
      std::printf("z[%u] is %g, expected %g\n", i, z[i], x[i] + y[i]);
      return false;
    }
  }
  std::printf("All %u output elements match.\n", kAddCount);
  return true;
}

int main() { return RunOnDevice(AddMatches); }
