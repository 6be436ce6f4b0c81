#include "api/cast/reference.h"

#include <mpfr.h>

#include <cmath>
#include <cstring>

namespace ascsim::test {
namespace {

using AscendC::RoundMode;

// Manual: 内置数据类型, tables 4 to 6. An integer has no exponent bits.
struct Layout {
  int width;
  int exponent_bits, fraction_bits, min_exponent;
  Exact lowest, largest;
  Exact overflow;  // what too large a value becomes
};

const Layout& layout_of(DType dtype) {
  static const std::vector<Layout> layouts = [] {
    std::vector<Layout> all(static_cast<size_t>(DType::kFloat4x2E1M2) + 1);
    const auto integer = [&](DType type, int width, Exact lowest, Exact largest) {
      all[static_cast<size_t>(type)] = {width, 0, 0, 0, lowest, largest, largest};
    };
    const auto floating = [&](DType type, int width, int exponent_bits, int fraction_bits,
                              int min_exponent, Exact largest, Exact overflow) {
      all[static_cast<size_t>(type)] = {width,    exponent_bits, fraction_bits, min_exponent,
                                        -largest, largest,       overflow};
    };
    integer(DType::kInt4, 4, -8, 7);
    integer(DType::kInt8, 8, INT8_MIN, INT8_MAX);
    integer(DType::kUint8, 8, 0, UINT8_MAX);
    integer(DType::kInt16, 16, INT16_MIN, INT16_MAX);
    integer(DType::kUint16, 16, 0, UINT16_MAX);
    integer(DType::kInt32, 32, INT32_MIN, INT32_MAX);
    integer(DType::kUint32, 32, 0, UINT32_MAX);
    integer(DType::kInt64, 64, INT64_MIN, INT64_MAX);
    floating(DType::kHalf, 16, 5, 10, -14, 65504, INFINITY);
    floating(DType::kBfloat16, 16, 8, 7, -126, 0x1p128L - 0x1p120L, INFINITY);
    floating(DType::kFloat, 32, 8, 23, -126, 0x1p128L - 0x1p104L, INFINITY);
    floating(DType::kDouble, 64, 11, 52, -1022, 0x1p1024L - 0x1p971L, INFINITY);
    floating(DType::kFloat8E5M2, 8, 5, 2, -14, 57344, INFINITY);
    floating(DType::kFloat8E4M3, 8, 4, 3, -6, 448, NAN);
    floating(DType::kFloat4x2E2M1, 4, 2, 1, 0, 6, 6);
    floating(DType::kFloat4x2E1M2, 4, 1, 2, 0, 1.75, 1.75);
    floating(DType::kHifloat8, 8, 4, 3, -22, 32768, INFINITY);
    return all;
  }();
  return layouts[static_cast<size_t>(dtype)];
}

Exact hifloat8_magnitude(int bits) {
  const auto normal = [](int negative, int exponent, Exact fraction) {
    return ldexpl(1 + fraction, negative != 0 ? -exponent : exponent);
  };
  if (bits == 0x6F) return INFINITY;
  if (bits >> 5 == 3) return normal(bits & 16, 8 + (bits >> 1 & 7), (bits & 1) / 2.0L);
  if (bits >> 5 == 2) return normal(bits & 16, 4 + (bits >> 2 & 3), (bits & 3) / 4.0L);
  if (bits >> 5 == 1) return normal(bits & 16, 2 + (bits >> 3 & 1), (bits & 7) / 8.0L);
  if (bits >> 4 == 1) return normal(bits & 8, 1, (bits & 7) / 8.0L);
  if (bits >> 3 == 1) return normal(0, 0, (bits & 7) / 8.0L);
  return bits == 0 ? 0 : ldexpl(1, bits - 23);
}

int hifloat8_fraction_bits(int exponent) {
  const int size = std::abs(exponent);
  return (size <= 3 ? 1 : 0) + (size <= 7 ? 1 : 0) + (size <= 15 ? 1 : 0);
}

// To a multiple of 2^unit_exponent.
Exact rounded_to_multiple(Exact value, int unit_exponent, RoundMode mode) {
  MPFR_DECL_INIT(x, 64);
  // Going through double is several times faster.
  if (static_cast<double>(value) == value) {
    mpfr_set_d(x, static_cast<double>(value), MPFR_RNDN);
  } else {
    mpfr_set_ld(x, value, MPFR_RNDN);
  }
  mpfr_mul_2si(x, x, -unit_exponent, MPFR_RNDN);
  switch (mode) {
    case RoundMode::CAST_FLOOR:
      mpfr_floor(x, x);
      break;
    case RoundMode::CAST_CEIL:
      mpfr_ceil(x, x);
      break;
    case RoundMode::CAST_ROUND:
      mpfr_round(x, x);
      break;
    case RoundMode::CAST_TRUNC:
      mpfr_trunc(x, x);
      break;
    case RoundMode::CAST_ODD:
      if (mpfr_trunc(x, x) != 0 && mpfr_get_si(x, MPFR_RNDN) % 2 == 0) {
        mpfr_add_si(x, x, value < 0 ? -1 : 1, MPFR_RNDN);
      }
      break;
    default:
      mpfr_rint(x, x, MPFR_RNDN);
  }
  mpfr_mul_2si(x, x, unit_exponent, MPFR_RNDN);
  const bool fits_double = mpfr_min_prec(x) <= 53 && std::abs(unit_exponent) < 900;
  return fits_double ? mpfr_get_d(x, MPFR_RNDN) : mpfr_get_ld(x, MPFR_RNDN);
}

Exact rounded_to_float(Exact value, DType dtype, RoundMode mode) {
  const Layout& layout = layout_of(dtype);
  if (std::isinf(value)) return copysignl(layout.overflow, value);
  const int exponent = std::max(ilogbl(value), layout.min_exponent);
  const bool tapered = dtype == DType::kHifloat8;
  const Exact result = rounded_to_multiple(
      value, exponent - (tapered ? hifloat8_fraction_bits(exponent) : layout.fraction_bits), mode);
  if (tapered && result == 0) return 0;
  if (fabsl(result) <= layout.largest) return result;
  const bool toward_zero = mode == RoundMode::CAST_TRUNC || mode == RoundMode::CAST_ODD ||
                           mode == (value > 0 ? RoundMode::CAST_FLOOR : RoundMode::CAST_CEIL);
  return copysignl(toward_zero ? layout.largest : layout.overflow, value);
}

}  // namespace

int width_bits(DType dtype) { return layout_of(dtype).width; }

uint64_t element_at(const std::vector<uint8_t>& bytes, size_t offset_bits, DType dtype) {
  const int width = width_bits(dtype);
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[offset_bits / 8], (width + 7) / 8);
  return width == 4 ? bits >> offset_bits % 8 & 0xF : bits;
}

void set_element(std::vector<uint8_t>& bytes, size_t offset_bits, DType dtype, uint64_t bits) {
  const int width = width_bits(dtype);
  uint8_t& first = bytes[offset_bits / 8];
  if (width == 4) bits = (first & 0xF0 >> offset_bits % 8) | (bits & 0xF) << offset_bits % 8;
  std::memcpy(&first, &bits, (width + 7) / 8);
}

Exact value_of(uint64_t bits, DType dtype) {
  const Layout& layout = layout_of(dtype);
  const bool top_bit = (bits >> (layout.width - 1) & 1) != 0;
  if (layout.exponent_bits == 0) {
    return top_bit && layout.lowest < 0 ? bits + 2 * layout.lowest : bits;
  }
  const Exact sign = top_bit ? -1 : 1;
  if (dtype == DType::kHifloat8) return bits == 0x80 ? NAN : sign * hifloat8_magnitude(bits & 0x7F);
  const uint64_t one = uint64_t{1} << layout.fraction_bits;
  const uint64_t fraction = bits & (one - 1);
  const int field = bits >> layout.fraction_bits & ((1 << layout.exponent_bits) - 1);
  const Exact magnitude =
      ldexpl(field == 0 ? fraction : one + fraction,
             (field == 0 ? 0 : field - 1) + layout.min_exponent - layout.fraction_bits);
  if (magnitude <= layout.largest) return sign * magnitude;
  return fraction == 0 ? sign * INFINITY : NAN;
}

Exact rounded_to_whole(Exact value, RoundMode mode) {
  return std::isfinite(value) ? rounded_to_multiple(value, 0, mode) : value;
}

Exact rounded_to(Exact value, DType dtype, RoundMode mode, bool saturate) {
  const Layout& layout = layout_of(dtype);
  const bool is_integer = layout.exponent_bits == 0;
  const bool clamps = is_integer || layout.width == 4 || (saturate && layout.width <= 16);
  if (std::isnan(value)) return clamps ? 0 : value;
  if (clamps && value < layout.lowest) return layout.lowest;
  if (clamps && value > layout.largest) return layout.largest;
  return is_integer ? rounded_to_whole(value, mode) + 0.0L : rounded_to_float(value, dtype, mode);
}

Exact expected_cast(uint64_t bits, DType from, DType to, RoundMode mode, bool saturate) {
  const Exact value = value_of(bits, from);
  if (from == to) return rounded_to_whole(value, mode) + 0.0L;
  if (from == DType::kInt32 && to == DType::kHalf) mode = RoundMode::CAST_RINT;
  return rounded_to(value, to, mode, saturate);
}

bool same_value(Exact left, Exact right) {
  if (__builtin_isnan(left)) return __builtin_isnan(right);
  return left == right && !__builtin_signbit(left) == !__builtin_signbit(right);
}

}  // namespace ascsim::test
