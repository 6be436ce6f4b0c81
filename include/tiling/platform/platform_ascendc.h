// What host code can ask about the chip. Manual: Utils API, platform information.
#pragma once

#include "ascsim/abi/types.h"
#include "platform/soc_spec.h"

namespace fe {
class PlatFormInfos;
}  // namespace fe

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

// The manual does not list these. The names are those that operator code compares with, and the
// numbers are our choice.
enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910_93,
  RESERVED_VERSION = 99999,
};

class ASCSIM_EXPORT PlatformAscendC {
 public:
  // Null stands for the chip that this process simulates.
  explicit PlatformAscendC(fe::PlatFormInfos* platformInfo) : platformInfo_(platformInfo) {}

  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumAic() const;
  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNumVector() const;
  uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const;
  uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
    return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
  }
  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;
  uint32_t GetVecRegLen() const;
  void GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const;
  void GetCoreMemBw(const CoreMemType& memType, uint64_t& bwSize) const;
  void ReserveLocalMemory(ReservedSize size);
  uint32_t GetLibApiWorkSpaceSize() const;
  uint32_t GetResGroupBarrierWorkSpaceSize() const;
  uint32_t GetResCubeGroupWorkSpaceSize() const;

 private:
  fe::PlatFormInfos* platformInfo_;
  uint32_t reserved_ub_bytes_ = 0;
};

class ASCSIM_EXPORT PlatformAscendCManager {
 public:
  static PlatformAscendC* GetInstance();
  // The first call that succeeds fixes the chip. Null if ascsim does not run the named one.
  static PlatformAscendC* GetInstance(const char* customSocVersion);
};

}  // namespace platform_ascendc
