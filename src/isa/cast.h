// Which casts each chip has, and the arguments of the instructions that convert.
#pragma once

#include <bit>

#include "ascsim/abi/cast.h"
#include "isa/api_table.h"
#include "numeric/convert.h"

namespace ascsim {

using RoundModeSet = EnumSet<AscendC::RoundMode>;

// Empty if the chip has no such Cast.
RoundModeSet cast_modes(Arch arch, DType from, DType to);

inline constexpr RoundModeSet kNamedRoundModes{
    AscendC::RoundMode::CAST_RINT, AscendC::RoundMode::CAST_FLOOR, AscendC::RoundMode::CAST_CEIL,
    AscendC::RoundMode::CAST_ROUND, AscendC::RoundMode::CAST_TRUNC};

// These take only the form with a count.
inline constexpr DTypeSet kCountOnlyCastTypes{DType::kComplex32, DType::kComplex64, DType::kDouble};

// Casts count the values of an fp4 pair one by one, as they do int4.
constexpr bool is_nibble(DType dtype) {
  return dtype == DType::kInt4 || dtype == DType::kFloat4x2E2M1 || dtype == DType::kFloat4x2E1M2;
}

// Equal types mean rounding to a whole number.
struct CastArgs {
  DType from;
  DType to;
  Rounding rounding;
  Overflow overflow;
  bool keeps_nan;            // even when saturating
  bool keeps_negative_zero;  // when rounding to a whole number
  float scale;               // of int32_t to half; for MulsCast, the factor is the scalar
};

// One setting of CastDequant from int16_t, in the layout of the DEQSCALE register (manual:
// SetDeqScale, table 1).
struct Requantization {
  uint64_t bits;

  static constexpr int kOffsetShift = 37;
  static constexpr int kSignShift = 46;

  static Requantization of(float scale, int16_t offset, bool is_signed) {
    return {std::bit_cast<uint32_t>(scale) | static_cast<uint64_t>(offset & 0x1FF) << kOffsetShift |
            static_cast<uint64_t>(is_signed) << kSignShift};
  }
  // The hardware reads 10 bits of the fraction.
  float scale() const { return std::bit_cast<float>(static_cast<uint32_t>(bits) & 0xFFFFE000U); }
  int offset() const { return (static_cast<int>((bits >> kOffsetShift) & 0x1FF) ^ 0x100) - 0x100; }
  bool is_signed() const { return ((bits >> kSignShift) & 1) != 0; }
};

}  // namespace ascsim
