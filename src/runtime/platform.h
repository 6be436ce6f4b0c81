// What a PlatformAscendC points at. Programs only pass it along.
#pragma once

#include "isa/chip.h"
#include "tiling/platform/platform_ascendc.h"

class fe::PlatFormInfos {
 public:
  const ascsim::Chip* chip = nullptr;  // null is the chip that this process simulates
};

namespace ascsim::runtime {

// The start of a kernel's workspace, which belongs to the library. The manual's samples reserve
// this much.
inline constexpr uint32_t kSystemWorkspaceBytes = 16U << 20;

}  // namespace ascsim::runtime
