// Runs as many blocks as the argument says, into room for two, and prints the first and last value.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr size_t kBytes = 16 * sizeof(int32_t);

#ifdef ASCENDC_CPU_DEBUG
#include "tikicpulib.h"

extern "C" __global__ __aicore__ void scale(GM_ADDR out);

static void Run(uint32_t blocks, int32_t* values) {
  auto* out = static_cast<uint8_t*>(AscendC::GmAlloc(kBytes));
  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  ICPU_RUN_KF(scale, blocks, out);
  std::memcpy(values, out, kBytes);
  AscendC::GmFree(out);
}
#else
#include "acl/acl.h"
#include "aclrtlaunch_scale.h"

static void Run(uint32_t blocks, int32_t* values) {
  aclInit(nullptr);
  aclrtSetDevice(0);
  void* out = nullptr;
  aclrtMalloc(&out, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  ACLRT_LAUNCH_KERNEL(scale)(blocks, nullptr, out);
  aclrtSynchronizeDevice();
  aclrtMemcpy(values, kBytes, out, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
  aclrtFree(out);
  aclrtResetDevice(0);
  aclFinalize();
}
#endif

int main(int, char** argv) {
  int32_t values[16] = {};
  Run(std::atoi(argv[1]), values);
  std::printf("%d %d\n", values[0], values[15]);
}
