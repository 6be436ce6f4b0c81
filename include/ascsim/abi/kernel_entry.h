// How a call of a __global__ function becomes a launch. `k<<<blocks, bytes, stream>>>(x)` pushes a
// LaunchConfig and calls k, whose body the driver has wrapped in a closure.
#pragma once

#include "ascsim/abi/launch.h"

namespace ascsim {

struct LaunchConfig {
  int64_t blocks = 1;
  uint64_t dynamic_ub_bytes = 0;
  void* stream = nullptr;
  uint64_t tiling_key = 0;
  void* system_workspace = nullptr;
  LaunchConfig* outer = nullptr;     // the library's
  const void* attachment = nullptr;  // the library's: a shared_ptr<void> to hold with the launch
  int status = 0;                    // the aclError of the launch
  bool taken = false;
  const void* site = nullptr;  // the library's: where the launch is written
};

// A statement in a kernel that bears on its kind.
struct KernelMark {
  enum class Says : uint8_t { kDefaultKind, kKindOfKey, kVectorWork };
  uint64_t tiling_key;
  Says says;
  KernelKind kind;
};

// The compiler options that reach the machine.
namespace kernel_option {
inline constexpr uint8_t kNoAutoSync = 1;
inline constexpr uint8_t kNoApiUb = 2;
inline constexpr uint8_t kNoVfStackUb = 4;
inline constexpr uint8_t kNoCacheFlush = 8;
}  // namespace kernel_option

// One for each instantiation of a kernel. The driver completes it in the object file: the kind if
// no qualifier gives it, and `cube_entry` if the file is compiled for each kind of core.
struct KernelRecord {
  static constexpr uint8_t kUndeclared = 0xff;
  static constexpr uint8_t kMaxKeys = 64;

  void (*vector_entry)(const void* closure);
  void (*cube_entry)(const void* closure);
  void* (*copy)(const void* closure);
  void (*release)(void* closure);
  uint8_t arch;
  uint8_t options;
  uint8_t kind;
  uint8_t key_count;  // tiling keys with a kind of their own
  uint8_t key_kinds[kMaxKeys];
  uint64_t keys[kMaxKeys];
};

struct ParameterLayout {
  uint32_t size_bytes;
  uint32_t alignment_bytes;
};

// A kernel that can be launched by handle.
struct ExportedKernel {
  const char* name;
  const void* function;
  // Calls `function` with the values that `arguments` point to.
  void (*call)(const void* function, void* const* arguments);
  uint32_t parameter_count;
  const ParameterLayout* parameters;
};

namespace abi {
ASCSIM_EXPORT void push_launch(LaunchConfig& config);
ASCSIM_EXPORT void pop_launch(LaunchConfig& config);
// Launches with the config that this thread pushed last. On a core, runs the closure at once.
ASCSIM_EXPORT void enter_kernel(const KernelRecord& record, const char* name, const void* closure);
// HAVE_WORKSPACE: takes the system's part off the front of a workspace, and returns the rest.
ASCSIM_EXPORT void* take_system_workspace(void* workspace);
// Called as a program or a binary loads.
ASCSIM_EXPORT void export_kernel(const ExportedKernel& kernel);
}  // namespace abi

}  // namespace ascsim
