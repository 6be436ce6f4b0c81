#include "runtime/platform.h"

#include "runtime/runtime.h"

namespace platform_ascendc {
namespace {

using ascsim::Arch;
using ascsim::Memory;

// Our choice: the manual gives no size for the two.
constexpr uint32_t kGroupWorkspaceBytes = 1U << 20;

const ascsim::Chip& chip_of(const fe::PlatFormInfos* info) {
  return info != nullptr && info->chip != nullptr ? *info->chip : ascsim::runtime::current_chip();
}

Arch arch_of(const fe::PlatFormInfos* info) { return chip_of(info).arch.value_or(Arch::k2201); }

uint64_t memory_size(Arch arch, CoreMemType type) {
  const ascsim::Architecture& sizes = ascsim::architecture(arch);
  const auto bytes = [&](Memory memory) { return sizes.memory_bytes[static_cast<size_t>(memory)]; };
  switch (type) {
    case CoreMemType::L0_A:
      return bytes(Memory::kL0A);
    case CoreMemType::L0_B:
      return bytes(Memory::kL0B);
    case CoreMemType::L0_C:
      return bytes(Memory::kL0C);
    case CoreMemType::L1:
      return bytes(Memory::kL1) - sizes.system_l1_bytes;
    // Our choice: leave out everything reserved, so that tiling which fills UB is safe. On
    // dav-2201 the manual has the caller take off the APIs' part, with ReserveLocalMemory.
    case CoreMemType::UB:
      return bytes(Memory::kUb) - sizes.system_ub_bytes - sizes.vf_stack_ub_bytes -
             (arch == Arch::k2201 ? 0 : sizes.api_ub_bytes);
    case CoreMemType::FB:
      return bytes(Memory::kFixpipe);
    case CoreMemType::BT:
      return bytes(Memory::kBias);
    case CoreMemType::L2:
      return ascsim::runtime::l2_cache_bytes(arch);
    case CoreMemType::HBM:
      return ascsim::runtime::kDeviceMemoryBytes;
    default:
      return 0;
  }
}

}  // namespace

uint32_t PlatformAscendC::GetCoreNum() const { return GetCoreNumAiv(); }
uint32_t PlatformAscendC::GetCoreNumAic() const { return chip_of(platformInfo_).cube_cores; }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return chip_of(platformInfo_).vector_cores; }
uint32_t PlatformAscendC::GetCoreNumVector() const { return 0; }

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum,
                                            uint32_t aivCoreNum) const {
  if (aicCoreNum == 0 || aivCoreNum < aicCoreNum) return sliceNum;
  const uint32_t vector_cores_per_block = aivCoreNum / aicCoreNum;
  return (uint64_t{sliceNum} + vector_cores_per_block - 1) / vector_cores_per_block;
}

// Manual: Atlas A3 answers as Atlas A2.
SocVersion PlatformAscendC::GetSocVersion() const {
  return arch_of(platformInfo_) == Arch::k2201 ? SocVersion::ASCEND910B : SocVersion::ASCEND950;
}

NpuArch PlatformAscendC::GetCurNpuArch() const {
  return arch_of(platformInfo_) == Arch::k2201 ? NpuArch::DAV_2201 : NpuArch::DAV_3510;
}

uint32_t PlatformAscendC::GetVecRegLen() const {
  return arch_of(platformInfo_) == Arch::k2201 ? 0 : ascsim::kRepeatBytes;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const {
  size = memory_size(arch_of(platformInfo_), memType) -
         (memType == CoreMemType::UB ? reserved_ub_bytes_ : 0);
}

// Our estimate, in bytes a cycle for each AI Core: the guide's 7 TB/s for L2 and 1.6 TB/s for GM,
// shared by 24 cores at 1.8 GHz.
void PlatformAscendC::GetCoreMemBw(const CoreMemType& memType, uint64_t& bwSize) const {
  bwSize = 0;
  if (memType == CoreMemType::L2) bwSize = 162;
  if (memType == CoreMemType::HBM) bwSize = 37;
}

void PlatformAscendC::ReserveLocalMemory(ReservedSize size) {
  reserved_ub_bytes_ = 8192U << std::min(static_cast<uint32_t>(size), 2U);
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const {
  return ascsim::runtime::kSystemWorkspaceBytes;
}
uint32_t PlatformAscendC::GetResGroupBarrierWorkSpaceSize() const { return kGroupWorkspaceBytes; }
uint32_t PlatformAscendC::GetResCubeGroupWorkSpaceSize() const { return kGroupWorkspaceBytes; }

PlatformAscendC* PlatformAscendCManager::GetInstance() { return GetInstance(nullptr); }

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* customSocVersion) {
  static std::mutex mutex;
  static fe::PlatFormInfos info;
  static std::optional<PlatformAscendC> instance;
  const std::lock_guard lock(mutex);
  if (instance) return &*instance;
  if (customSocVersion != nullptr) {
    if (const std::string why = ascsim::why_not_runnable(customSocVersion); !why.empty()) {
      std::fprintf(stderr, "ascsim: PlatformAscendCManager::GetInstance: %s\n", why.c_str());
      return nullptr;
    }
    info.chip = ascsim::find_chip(customSocVersion);
  }
  return &instance.emplace(&info);
}

}  // namespace platform_ascendc
