#include "ascsim/abi/kernel_entry.h"

#include <fmt/core.h>

#include <cstdlib>
#include <memory>

#include "ascsim/abi/core.h"
#include "runtime/launch.h"
#include "runtime/platform.h"

namespace ascsim::abi {
namespace {

thread_local LaunchConfig* innermost_config = nullptr;

// Evaluating the arguments of one launch may make another, which stays on the chain until the end
// of the whole expression.
LaunchConfig* waiting_config() {
  LaunchConfig* config = innermost_config;
  while (config != nullptr && config->taken) config = config->outer;
  return config;
}

KernelKind kind_for_key(const KernelRecord& record, uint64_t tiling_key) {
  for (size_t i = 0; i < record.key_count; ++i) {
    if (record.keys[i] == tiling_key) return static_cast<KernelKind>(record.key_kinds[i]);
  }
  if (record.kind == KernelRecord::kUndeclared) return KernelKind::kVector;
  return static_cast<KernelKind>(record.kind);
}

// A copy of a kernel's closure, for as long as the runtime may run it.
struct HeldClosure {
  const KernelRecord& record;
  std::unique_ptr<void, void (*)(void*)> closure;
  std::shared_ptr<void> attachment;

  template <auto entry>
  static void run(const void* erased) {
    const auto& held = *static_cast<const HeldClosure*>(erased);
    (held.record.*entry)(held.closure.get());
  }
  static void release(void* erased) { delete static_cast<HeldClosure*>(erased); }
};

}  // namespace

void push_launch(LaunchConfig& config) {
  if (in_kernel()) unsupported("a launch with <<<>>> from inside a kernel");
  config.outer = innermost_config;
  config.site = __builtin_return_address(0);
  innermost_config = &config;
}

void pop_launch(LaunchConfig& config) { innermost_config = config.outer; }

void enter_kernel(const KernelRecord& record, const char* name, const void* closure) {
  if (in_kernel()) {
    return (identity().kind == CoreKind::kCube ? record.cube_entry : record.vector_entry)(closure);
  }
  LaunchConfig* config = waiting_config();
  if (config == nullptr) {
    std::fflush(nullptr);
    fmt::print(stderr,
               "ascsim: error: host code called the kernel {0} as a plain function; launch it with "
               "{0}<<<blocks, 0, stream>>>(...)\n",
               name);
    std::_Exit(2);
  }
  config->taken = true;
  const auto* attachment = static_cast<const std::shared_ptr<void>*>(config->attachment);
  config->status = runtime::launch_from(
      config->site, {.arch = static_cast<Arch>(record.arch),
                     .kind = kind_for_key(record, config->tiling_key),
                     .auto_sync = (record.options & kernel_option::kNoAutoSync) == 0,
                     .reserve_api_ub = (record.options & kernel_option::kNoApiUb) == 0,
                     .reserve_vf_stack_ub = (record.options & kernel_option::kNoVfStackUb) == 0,
                     .flush_cache_at_exit = (record.options & kernel_option::kNoCacheFlush) == 0,
                     .name = name,
                     .blocks = config->blocks,
                     .dynamic_ub_bytes = config->dynamic_ub_bytes,
                     .stream = config->stream,
                     .cube_entry = HeldClosure::run<&KernelRecord::cube_entry>,
                     .vector_entry = HeldClosure::run<&KernelRecord::vector_entry>,
                     .arguments = new HeldClosure{record,
                                                  {record.copy(closure), record.release},
                                                  attachment == nullptr ? nullptr : *attachment},
                     .release = HeldClosure::release,
                     .tiling_key = config->tiling_key,
                     .system_workspace = config->system_workspace});
}

void* take_system_workspace(void* workspace) {
  LaunchConfig* config = in_kernel() ? nullptr : waiting_config();
  if (config == nullptr || workspace == nullptr) return workspace;
  config->system_workspace = workspace;
  return static_cast<std::byte*>(workspace) + runtime::kSystemWorkspaceBytes;
}

}  // namespace ascsim::abi
