// The vector mask, for calls made with isSetMask = false.
#pragma once

#include "ascsim/abi/vector.h"

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };

ASCSIM_API void SetMaskCount() { ascsim::abi::set_mask_mode(ascsim::abi::MaskMode::kCounter); }
ASCSIM_API void SetMaskNorm() { ascsim::abi::set_mask_mode(ascsim::abi::MaskMode::kNormal); }
ASCSIM_API void ResetMask() { ascsim::abi::set_mask_bits(UINT64_MAX, UINT64_MAX); }

template <typename T, MaskMode mode = MaskMode::NORMAL>
ASCSIM_API void SetVectorMask(uint64_t maskHigh, uint64_t maskLow) {
  ascsim::abi::set_mask_bits(maskLow, maskHigh);
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
ASCSIM_API void SetVectorMask(int32_t len) {
  ascsim::abi::set_mask_length(len, static_cast<ascsim::abi::MaskMode>(mode));
}

}  // namespace AscendC
