// Saturation flags and special registers.
#pragma once

#include "ascsim/abi/special_register.h"

namespace AscendC {

enum class SaturationMode : uint8_t { FLOAT, CAST };
enum class SpecialPurposeReg { AR };

template <SaturationMode mode>
ASCSIM_API void SetSaturationFlag(bool enableSat) {
  ascsim::abi::set_saturation(static_cast<ascsim::abi::Saturation>(mode), enableSat);
}

template <SaturationMode mode>
ASCSIM_API bool GetSaturationFlag() {
  return ascsim::abi::saturation(static_cast<ascsim::abi::Saturation>(mode));
}

template <int8_t startBit, int8_t endBit>
ASCSIM_API void SetCtrlSpr(int64_t value) {
  ascsim::abi::set_control_bits(startBit, endBit, value);
}

template <int8_t startBit, int8_t endBit>
ASCSIM_API int64_t GetCtrlSpr() {
  return ascsim::abi::control_bits(startBit, endBit);
}

template <int8_t startBit, int8_t endBit>
ASCSIM_API void ResetCtrlSpr() {
  ascsim::abi::reset_control_bits(startBit, endBit);
}

// Only the register API writes AR, so these two are refused along with it.
template <SpecialPurposeReg spr>
ASCSIM_API int64_t GetSpr() {
  ascsim::abi::require_api(ascsim::op::kGetSpr);
  return 0;
}

template <SpecialPurposeReg spr>
ASCSIM_API void ClearSpr() {
  ascsim::abi::require_api(ascsim::op::kClearSpr);
}

}  // namespace AscendC
