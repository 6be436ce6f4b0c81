#include "isa/api_table.h"

namespace ascsim {
namespace {

constexpr ApiRow cpu_debug_row(const char* name) {
  return {
      .name = name, .pipe = Pipe::kS, .runs_on = RunsOn::kBoth, .support = {{{kOnEveryAiCore}}}};
}

constexpr ApiRow kCpuDebugApis[] = {
    cpu_debug_row("GmAlloc"),       cpu_debug_row("GmFree"),
    cpu_debug_row("ICPU_RUN_KF"),   cpu_debug_row("ICPU_SET_TILING_KEY"),
    cpu_debug_row("SetKernelMode"),
};

const ApiGroup kCpuDebugGroup("CPU debug mode (host)", kCpuDebugApis);

}  // namespace
}  // namespace ascsim
