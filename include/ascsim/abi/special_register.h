// The control register and other state of the scalar unit.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim {

namespace op {
inline constexpr Op kSetCtrlSpr{224};
inline constexpr Op kGetCtrlSpr{225};
inline constexpr Op kResetCtrlSpr{226};
inline constexpr Op kSetSaturationFlag{227};
inline constexpr Op kGetSaturationFlag{228};
inline constexpr Op kGetSpr{229};
inline constexpr Op kClearSpr{230};
inline constexpr Op kNop{231};
inline constexpr Op kNumericLimits{232};
}  // namespace op

namespace abi {

// Each range includes both of its ends.
ASCSIM_EXPORT void set_control_bits(int first, int last, int64_t value);
ASCSIM_EXPORT int64_t control_bits(int first, int last);
ASCSIM_EXPORT void reset_control_bits(int first, int last);

enum class Saturation : uint8_t { kFloatResults, kIntegerCasts };
ASCSIM_EXPORT void set_saturation(Saturation which, bool enabled);
ASCSIM_EXPORT bool saturation(Saturation which);

// For a call with no effect of its own: ends the launch if the chip lacks `op`.
ASCSIM_EXPORT void require_api(Op op);

}  // namespace abi
}  // namespace ascsim
