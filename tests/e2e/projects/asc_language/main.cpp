#include <cstdio>
#include <initializer_list>

#include "acl/acl.h"

extern "C" void launch_STATIC(int* out);
extern "C" void launch_SHARED(int* out);
extern "C" void launch_OBJECT(int* out);

int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  for (auto launch : {launch_STATIC, launch_SHARED, launch_OBJECT}) {
    void* device = nullptr;
    int value = 0;
    aclrtMalloc(&device, sizeof value, ACL_MEM_MALLOC_HUGE_FIRST);
    launch(static_cast<int*>(device));
    aclrtSynchronizeDevice();
    aclrtMemcpy(&value, sizeof value, device, sizeof value, ACL_MEMCPY_DEVICE_TO_HOST);
    aclrtFree(device);
    std::printf("%d\n", value);
  }
  aclrtResetDevice(0);
  return aclFinalize();
}
