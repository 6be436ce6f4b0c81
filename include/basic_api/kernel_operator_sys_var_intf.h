// What a kernel can ask about its core and chip.
#pragma once

#include "ascsim/abi/debug.h"
#include "ascsim/abi/system.h"

namespace AscendC {

ASCSIM_API int64_t GetBlockIdx() { return ascsim::abi::identity().index; }
ASCSIM_API int64_t GetBlockNum() { return ascsim::abi::identity().block_count; }
ASCSIM_API int64_t GetSubBlockIdx() { return ascsim::abi::identity().sub_block; }
ASCSIM_API int64_t GetSubBlockNum() { return ascsim::abi::identity().sub_block_count; }
ASCSIM_API int64_t GetTaskRatio() { return ascsim::abi::identity().sub_block_count; }

constexpr int16_t GetDataBlockSizeInBytes() { return 32; }
// These two are dav-3510's.
constexpr uint32_t GetVecLen() { return 256; }
constexpr uint32_t GetUBSizeInBytes() { return 248 * 1024; }
ASCSIM_API uint32_t GetRuntimeUBSize() { return ascsim::abi::runtime_ub_bytes(); }
ASCSIM_API void* GetSsbufBaseAddr() {
  ascsim::abi::require_api(ascsim::op::kSsbufBase);
  return nullptr;
}

// The manual says only that the code is hexadecimal; the values are our choice.
ASCSIM_API void GetArchVersion(uint32_t& coreVersion) {
  coreVersion = ascsim::abi::identity().arch == ascsim::Arch::k2201 ? 0x220 : 0x351;
}

ASCSIM_API int64_t GetSystemCycle() { return ascsim::abi::system_cycle(); }
ASCSIM_API int64_t GetProgramCounter() { return ascsim::abi::program_counter(); }

[[noreturn]] ASCSIM_API void Trap() { ascsim::abi::trap(); }

}  // namespace AscendC
