// The vendor's CPU debug mode: the host calls a kernel directly, so plain g++ can build both.
#pragma once

#include "ascsim/abi/cpu_debug.h"
#include "ascsim/launch.h"  // tells the host's queries which chip this file is built for
#include "kernel_operator.h"

enum class KernelMode { MIX_MODE = 0, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

using ::KernelMode;

ASCSIM_API void* GmAlloc(size_t size) { return ascsim::abi::cpu_allocate(size); }

ASCSIM_API void GmFree(void* ptr) { ascsim::abi::cpu_free(ptr); }

ASCSIM_API void SetKernelMode(KernelMode mode) {
  using ascsim::KernelKind;
  ascsim::abi::cpu_set_kernel_kind(mode == KernelMode::AIC_MODE      ? KernelKind::kCube
                                   : mode == KernelMode::AIV_MODE    ? KernelKind::kVector
                                   : mode == KernelMode::MIX_AIC_1_1 ? KernelKind::kMix1To1
                                                                     : KernelKind::kMix1To2);
}

}  // namespace AscendC

namespace ascsim {

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
constexpr Arch kCpuArch = Arch::k3510;
#else
constexpr Arch kCpuArch = Arch::k2201;
#endif

// The run is over when this returns, so the cores may share the caller's arguments.
template <typename Kernel, typename... Arguments>
ASCSIM_API void run_on_cpu(Arch arch, const char* name, int64_t blocks, Kernel kernel,
                           Arguments... arguments) {
  auto body = [&] { kernel(arguments...); };
  KernelLaunch launch;
  launch.arch = arch;
  launch.kind = abi::cpu_kernel_kind();
  launch.tiling_key = abi::cpu_tiling_key();
  launch.name = name;
  launch.blocks = blocks;
  launch.arguments = &body;
  launch.vector_entry = [](const void* erased) { (*static_cast<const decltype(body)*>(erased))(); };
  launch.cube_entry = launch.vector_entry;
  abi::launch(launch);
  abi::cpu_wait();
}

}  // namespace ascsim

// `func` may be overloaded, a template or a local lambda, so it is called and not passed.
#define ICPU_RUN_KF(func, numBlocks, ...)   \
  ::ascsim::run_on_cpu(                     \
      ::ascsim::kCpuArch, #func, numBlocks, \
      [&](auto... ascsim_arguments) { func(ascsim_arguments...); }, ##__VA_ARGS__)

#define ICPU_SET_TILING_KEY(tilingKey) ::ascsim::abi::cpu_set_tiling_key(tilingKey)
