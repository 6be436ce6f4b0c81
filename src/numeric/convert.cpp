#include "numeric/convert.h"

#include <algorithm>
#include <bit>

namespace ascsim {
namespace {

// Any value of any format: significand * 2^exponent, with its sign.
struct Unpacked {
  enum Kind : uint8_t { kFinite, kInfinite, kNan };
  Kind kind;
  bool negative;
  int exponent;
  uint64_t significand;  // of a NaN: its payload, in the top bits
};

struct IntegerFormat {
  int width_bits;
  bool is_signed;
};

// Patterns are given without the sign. A format that lacks a special value has 0 for it.
struct FloatFormat {
  int exponent_bits;
  int fraction_bits;
  int bias;
  uint64_t largest;
  uint64_t infinity;
  uint64_t nan;

  uint64_t sign() const { return uint64_t{1} << (exponent_bits + fraction_bits); }
};

constexpr uint64_t low_bits(int count) { return count >= 64 ? ~0ULL : (1ULL << count) - 1; }

constexpr FloatFormat ieee_format(int exponent_bits, int fraction_bits) {
  const uint64_t infinity = low_bits(exponent_bits) << fraction_bits;
  return {exponent_bits, fraction_bits, (1 << (exponent_bits - 1)) - 1,
          infinity - 1,  infinity,      infinity | (1ULL << (fraction_bits - 1))};
}

FloatFormat float_format(DType dtype) {
  switch (dtype) {
    case DType::kHalf:
      return ieee_format(5, 10);
    case DType::kBfloat16:
      return ieee_format(8, 7);
    case DType::kFloat:
      return ieee_format(8, 23);
    case DType::kFloat8E5M2:
      return ieee_format(5, 2);
    case DType::kFloat8E4M3:
      return {4, 3, 7, 0x7E, 0, 0x7F};
    case DType::kFloat4x2E2M1:
      return {2, 1, 1, 7, 0, 0};
    case DType::kFloat4x2E1M2:
      return {1, 2, 1, 7, 0, 0};
    default:
      return ieee_format(11, 52);
  }
}

IntegerFormat integer_format(DType dtype) {
  switch (dtype) {
    case DType::kInt4:
      return {4, true};
    case DType::kInt8:
      return {8, true};
    case DType::kInt16:
      return {16, true};
    case DType::kUint16:
      return {16, false};
    case DType::kInt32:
      return {32, true};
    case DType::kUint32:
      return {32, false};
    case DType::kInt64:
      return {64, true};
    case DType::kUint64:
      return {64, false};
    default:
      return {8, false};
  }
}

// The exponent of the leading bit of a value that is not zero.
int leading_exponent(const Unpacked& value) {
  return value.exponent + 63 - std::countl_zero(value.significand);
}

// The magnitude in whole units of 2^unit_exponent, modulo 2^64.
uint64_t round_to_units(const Unpacked& value, int unit_exponent, Rounding rounding) {
  const int shift = unit_exponent - value.exponent;
  if (shift <= 0) return shift <= -64 ? 0 : value.significand << -shift;
  const uint64_t kept = shift >= 64 ? 0 : value.significand >> shift;
  const bool first_dropped = shift <= 64 && ((value.significand >> (shift - 1)) & 1) != 0;
  const bool later_dropped = (value.significand & low_bits(shift - 1)) != 0;
  const bool inexact = first_dropped || later_dropped;
  switch (rounding) {
    case Rounding::kNearestEven:
      return kept + (first_dropped && (later_dropped || kept % 2 == 1));
    case Rounding::kFloor:
      return kept + (inexact && value.negative);
    case Rounding::kCeil:
      return kept + (inexact && !value.negative);
    case Rounding::kNearestAway:
      return kept + first_dropped;
    case Rounding::kOdd:
      return kept | (inexact ? 1 : 0);
    case Rounding::kTruncate:
      break;
  }
  return kept;
}

// Whether a value too large for a floating format becomes the largest finite one.
bool stays_finite(const Unpacked& value, Rounding rounding, Overflow overflow) {
  if (overflow == Overflow::kSaturate) return true;
  if (value.kind == Unpacked::kInfinite) return false;
  return rounding == Rounding::kTruncate || rounding == Rounding::kOdd ||
         rounding == (value.negative ? Rounding::kCeil : Rounding::kFloor);
}

Unpacked unpack_integer(uint64_t bits, IntegerFormat format) {
  const bool negative = format.is_signed && ((bits >> (format.width_bits - 1)) & 1) != 0;
  return {Unpacked::kFinite, negative, 0, (negative ? -bits : bits) & low_bits(format.width_bits)};
}

uint64_t pack_integer(const Unpacked& value, IntegerFormat format, Rounding rounding,
                      Overflow overflow) {
  if (value.kind == Unpacked::kNan) return 0;
  const bool finite = value.kind == Unpacked::kFinite;
  uint64_t magnitude = round_to_units(value, 0, rounding);
  if (overflow != Overflow::kWrap || !finite) {
    const uint64_t most_positive = low_bits(format.width_bits - (format.is_signed ? 1 : 0));
    const uint64_t most_negative = format.is_signed ? most_positive + 1 : 0;
    const uint64_t limit = value.negative ? most_negative : most_positive;
    const bool huge = !finite || (value.significand != 0 && leading_exponent(value) >= 64);
    magnitude = huge ? limit : std::min(magnitude, limit);
  }
  return (value.negative ? -magnitude : magnitude) & low_bits(format.width_bits);
}

Unpacked unpack_float(uint64_t bits, const FloatFormat& format) {
  const bool negative = (bits & format.sign()) != 0;
  const uint64_t magnitude = bits & (format.sign() - 1);
  const uint64_t fraction = bits & low_bits(format.fraction_bits);
  if (magnitude > format.largest) {
    if (magnitude == format.infinity) return {Unpacked::kInfinite, negative, 0, 0};
    return {Unpacked::kNan, negative, 0, fraction << (64 - format.fraction_bits)};
  }
  const int biased = static_cast<int>(magnitude >> format.fraction_bits);
  return {Unpacked::kFinite, negative, std::max(biased, 1) - format.bias - format.fraction_bits,
          biased == 0 ? fraction : fraction | (1ULL << format.fraction_bits)};
}

uint64_t pack_float(const Unpacked& value, const FloatFormat& format, Rounding rounding,
                    Overflow overflow) {
  const uint64_t sign = value.negative ? format.sign() : 0;
  if (value.kind == Unpacked::kNan) {
    if (overflow == Overflow::kSaturate || format.nan == 0) return 0;
    return sign | format.nan | (value.significand >> (64 - format.fraction_bits));
  }
  if (value.kind == Unpacked::kFinite) {
    if (value.significand == 0) return sign;
    const int exponent = std::max(leading_exponent(value), 1 - format.bias);
    // The leading bit of the rounded value adds the last one to the biased exponent.
    const uint64_t magnitude =
        (static_cast<uint64_t>(exponent + format.bias - 1) << format.fraction_bits) +
        round_to_units(value, exponent - format.fraction_bits, rounding);
    if (magnitude <= format.largest) return sign | magnitude;
  }
  if (format.nan == 0 || stays_finite(value, rounding, overflow)) return sign | format.largest;
  return sign | (format.infinity != 0 ? format.infinity : format.nan);
}

// hifloat8 (manual: 内置数据类型, table 6). After the sign comes a prefix that says how wide the
// exponent is. The exponent is a sign and a magnitude whose leading one is not stored.
struct HifloatBand {
  uint64_t prefix;
  int fraction_bits;
};
constexpr HifloatBand kHifloatBands[] = {{0x08, 3}, {0x10, 3}, {0x20, 3}, {0x40, 2}, {0x60, 1}};
constexpr uint64_t kHifloatLargest = 0x6E;
constexpr uint64_t kHifloatInfinity = 0x6F;
constexpr uint64_t kHifloatNan = 0x80;
constexpr int kHifloatMaxExponent = 15;
constexpr int kHifloatSubnormalBias = 23;

int hifloat_exponent_bits(int exponent) {
  return 32 - std::countl_zero(static_cast<uint32_t>(std::abs(exponent)));
}

Unpacked unpack_hifloat(uint64_t bits) {
  const bool negative = (bits & 0x80) != 0;
  const uint64_t magnitude = bits & 0x7F;
  if (magnitude == 0) return {negative ? Unpacked::kNan : Unpacked::kFinite, false, 0, 0};
  if (magnitude == kHifloatInfinity) return {Unpacked::kInfinite, negative, 0, 0};
  if (magnitude < kHifloatBands[0].prefix) {
    return {Unpacked::kFinite, negative, static_cast<int>(magnitude) - kHifloatSubnormalBias, 1};
  }
  int width = 4;
  while (magnitude < kHifloatBands[width].prefix) --width;
  const int fraction_bits = kHifloatBands[width].fraction_bits;
  int exponent = 0;
  if (width > 0) {
    const int top = 1 << (width - 1);
    const int field = static_cast<int>((magnitude >> fraction_bits) & low_bits(width));
    exponent = (field & top) != 0 ? -field : field | top;
  }
  return {Unpacked::kFinite, negative, exponent - fraction_bits,
          (magnitude & low_bits(fraction_bits)) | (1ULL << fraction_bits)};
}

int hifloat_fraction_bits(int exponent) {
  if (exponent < -kHifloatMaxExponent) return 0;
  return kHifloatBands[std::min(hifloat_exponent_bits(exponent), 4)].fraction_bits;
}

uint64_t pack_hifloat(const Unpacked& value, Rounding rounding, Overflow overflow) {
  if (value.kind == Unpacked::kNan) return overflow == Overflow::kSaturate ? 0 : kHifloatNan;
  const uint64_t sign = value.negative ? 0x80 : 0;
  const uint64_t too_large =
      sign | (stays_finite(value, rounding, overflow) ? kHifloatLargest : kHifloatInfinity);
  if (value.kind == Unpacked::kInfinite) return too_large;
  if (value.significand == 0) return 0;

  int exponent = std::max(leading_exponent(value), 1 - kHifloatSubnormalBias);
  const int fraction_bits = hifloat_fraction_bits(exponent);
  const uint64_t units = round_to_units(value, exponent - fraction_bits, rounding);
  if (units == 0) return 0;
  const uint64_t fraction = units & low_bits(fraction_bits);
  if (units == 2ULL << fraction_bits) ++exponent;
  if (exponent > kHifloatMaxExponent) return too_large;
  if (exponent < -kHifloatMaxExponent) return sign | (exponent + kHifloatSubnormalBias);

  const int width = hifloat_exponent_bits(exponent);
  const uint64_t field = exponent <= 0 ? -exponent : exponent & low_bits(width - 1);
  const HifloatBand& band = kHifloatBands[width];
  const uint64_t magnitude = band.prefix | (field << band.fraction_bits) | fraction;
  return magnitude == kHifloatInfinity ? too_large : sign | magnitude;
}

// e8m0 is a bare exponent: it has no sign and no zero.
constexpr int kE8m0Bias = 127;
constexpr uint64_t kE8m0Nan = 0xFF;

Unpacked unpack_e8m0(uint64_t bits) {
  if ((bits & 0xFF) == kE8m0Nan) return {Unpacked::kNan, false, 0, 0};
  return {Unpacked::kFinite, false, static_cast<int>(bits & 0xFF) - kE8m0Bias, 1};
}

uint64_t pack_e8m0(Unpacked value, Rounding rounding) {
  if (value.kind != Unpacked::kFinite) return kE8m0Nan;
  if (value.significand == 0) return 0;
  value.negative = false;
  const int exponent = leading_exponent(value);
  const int carry = round_to_units(value, exponent, rounding) == 2 ? 1 : 0;
  return std::clamp<int>(exponent + carry + kE8m0Bias, 0, kE8m0Nan);
}

Unpacked unpack(uint64_t bits, DType dtype) {
  if (dtype == DType::kBool) return {Unpacked::kFinite, false, 0, (bits & 0xFF) != 0 ? 1U : 0U};
  if (dtype < DType::kHalf) return unpack_integer(bits, integer_format(dtype));
  if (dtype == DType::kHifloat8) return unpack_hifloat(bits);
  if (dtype == DType::kFloat8E8M0) return unpack_e8m0(bits);
  return unpack_float(bits, float_format(dtype));
}

uint64_t pack(const Unpacked& value, DType dtype, Rounding rounding, Overflow overflow) {
  if (dtype == DType::kBool) return value.kind != Unpacked::kFinite || value.significand != 0;
  if (dtype < DType::kHalf) return pack_integer(value, integer_format(dtype), rounding, overflow);
  if (dtype == DType::kHifloat8) return pack_hifloat(value, rounding, overflow);
  if (dtype == DType::kFloat8E8M0) return pack_e8m0(value, rounding);
  return pack_float(value, float_format(dtype), rounding, overflow);
}

}  // namespace

uint64_t convert_bits(uint64_t bits, DType from, DType to, Rounding rounding, Overflow overflow) {
  return pack(unpack(bits, from), to, rounding, overflow);
}

double to_double(uint64_t bits, DType from) {
  return std::bit_cast<double>(convert_bits(bits, from, DType::kDouble));
}

uint64_t from_double(double value, DType to, Rounding rounding, Overflow overflow) {
  return convert_bits(std::bit_cast<uint64_t>(value), DType::kDouble, to, rounding, overflow);
}

uint64_t round_to_whole(uint64_t bits, DType dtype, Rounding rounding) {
  Unpacked value = unpack(bits, dtype);
  if (value.kind == Unpacked::kFinite && value.exponent < 0) {
    value.significand = round_to_units(value, 0, rounding);
    value.exponent = 0;
  }
  return pack(value, dtype, rounding, Overflow::kDefault);
}

uint8_t abi::encode_small_float(DType dtype, float value) {
  return convert_bits(std::bit_cast<uint32_t>(value), DType::kFloat, dtype);
}

float abi::decode_small_float(DType dtype, uint8_t bits) {
  return std::bit_cast<float>(static_cast<uint32_t>(convert_bits(bits, dtype, DType::kFloat)));
}

}  // namespace ascsim
