// The limits on buffers, queues and debugging aids.
#pragma once

#include "isa/api_table.h"

namespace ascsim {

// Manual: TPipe's InitBuffer, and TBufPool's constructor.
inline constexpr uint32_t kMaxPipeBuffers = 64;
inline constexpr uint32_t kMaxPoolBuffers = 16;

// Manual: printf and DumpTensor.
inline constexpr uint64_t kMaxDumpBytes = 30 * 1024;
inline constexpr Range kMarkStampRange{"index", "", {0, 255}};
inline constexpr Range kAscMarkStampRange{"idx", "", {0, 4095}};

// Manual: InitSocState. On dav-2201 it resets only the mask and the atomic mode.
constexpr bool resets_every_mode(Arch arch) { return arch == Arch::k3510; }

// Manual: GetSystemCycle.
constexpr int64_t cycles_per_microsecond(Arch arch) { return arch == Arch::k2201 ? 50 : 1000; }

}  // namespace ascsim
