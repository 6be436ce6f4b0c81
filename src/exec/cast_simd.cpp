// The common casts. Each takes its elements through float lanes, which hold them exactly.
#include <algorithm>
#include <limits>

#include "exec/cast_run.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/cast_simd.cpp"
#include <hwy/foreach_target.h>

#include "exec/simd_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {
namespace {

using Floats = hn::ScalableTag<float>;
using FloatLanes = hn::Vec<Floats>;
using Words = hn::RebindToSigned<Floats>;

HWY_INLINE FloatLanes whole_lanes(FloatLanes value, Rounding rounding) {
  const Floats d;
  const auto one = hn::Set(d, 1.0F);
  const auto size = hn::Abs(value);
  // Floats from 2^23 up are whole, so adding it rounds to nearest.
  const auto anchor = hn::Set(d, 0x1p23F);
  auto whole = hn::IfThenElse(hn::Lt(size, anchor), hn::Sub(hn::Add(size, anchor), anchor), size);
  if (rounding == Rounding::kNearestAway) {
    const auto tie_went_down = hn::Eq(hn::Sub(size, whole), hn::Set(d, 0.5F));
    whole = hn::IfThenElse(tie_went_down, hn::Add(whole, one), whole);
  } else if (rounding != Rounding::kNearestEven) {
    whole = hn::IfThenElse(hn::Gt(whole, size), hn::Sub(whole, one), whole);
    if (rounding != Rounding::kTruncate) {
      const auto outward = rounding == Rounding::kCeil ? value : hn::Neg(value);
      whole = hn::IfThenElse(hn::Lt(whole, outward), hn::Add(whole, one), whole);
    }
  }
  return hn::CopySign(whole, value);
}

template <typename T>
struct IntegerFormat {
  using Stored = T;
  using Narrow = hn::Rebind<T, Floats>;

  static HWY_INLINE FloatLanes decode(Floats d, hn::Vec<Narrow> stored) {
    if constexpr (sizeof(T) == sizeof(float)) {
      return hn::ConvertTo(d, stored);
    } else {
      return hn::ConvertTo(d, hn::PromoteTo(Words(), stored));
    }
  }
  // `value` is whole. It is clamped, and NaN gives 0.
  static HWY_INLINE hn::Vec<Narrow> encode(Floats d, FloatLanes value) {
    using Limits = std::numeric_limits<T>;
    const auto number = hn::IfThenElseZero(hn::Eq(value, value), value);
    const auto low = hn::Max(number, hn::Set(d, static_cast<float>(Limits::min())));
    if constexpr (sizeof(T) == sizeof(float)) {
      const auto fits = hn::Lt(low, hn::Set(d, 0x1p31F));
      return hn::IfThenElse(hn::RebindMask(Words(), fits),
                            hn::ConvertTo(Words(), hn::IfThenElseZero(fits, low)),
                            hn::Set(Words(), Limits::max()));
    } else {
      return hn::DemoteTo(Narrow(),
                          hn::ConvertTo(Words(), hn::Min(low, hn::Set(d, Limits::max()))));
    }
  }
};

// Scales each lane so that a half's last bit is worth 1, and rounds it there.
HWY_INLINE FloatLanes round_to_half_lanes(FloatLanes value, Rounding rounding) {
  const Floats d;
  const Words di;
  const auto finite = hn::Lt(hn::Abs(value), hn::Set(d, std::numeric_limits<float>::infinity()));
  const auto largest = hn::Set(d, HalfFormat::kLargest);
  if (rounding == Rounding::kTruncate || rounding == Rounding::kFloor) {
    value = hn::IfThenElse(finite, hn::Min(value, largest), value);
  }
  if (rounding == Rounding::kTruncate || rounding == Rounding::kCeil) {
    value = hn::IfThenElse(finite, hn::Max(value, hn::Neg(largest)), value);
  }
  constexpr int32_t kBias = 127;
  const auto exponent = hn::ShiftRight<23>(hn::BitCast(di, hn::Abs(value)));
  const auto last_bit = hn::Sub(hn::Max(exponent, hn::Set(di, kBias - 14)), hn::Set(di, 10));
  const auto unit = hn::BitCast(d, hn::ShiftLeft<23>(last_bit));
  const auto inverse = hn::BitCast(d, hn::ShiftLeft<23>(hn::Sub(hn::Set(di, 2 * kBias), last_bit)));
  return hn::Mul(whole_lanes(hn::Mul(value, inverse), rounding), unit);
}

HWY_INLINE FloatLanes round_to_bfloat16_lanes(FloatLanes value, Rounding rounding) {
  const Floats d;
  const hn::RebindToUnsigned<Floats> du;
  auto carry = hn::Set(du, rounding == Rounding::kNearestAway ? 0x8000 : 0);
  if (rounding == Rounding::kFloor || rounding == Rounding::kCeil) {
    const auto outward = rounding == Rounding::kCeil ? value : hn::Neg(value);
    carry =
        hn::IfThenElseZero(hn::RebindMask(du, hn::Gt(outward, hn::Zero(d))), hn::Set(du, 0xFFFF));
  }
  const auto bits = hn::And(hn::Add(hn::BitCast(du, value), carry), hn::Set(du, 0xFFFF0000));
  return hn::IfThenElse(hn::Eq(value, value), hn::BitCast(d, bits), value);
}

template <class Format>
constexpr bool kIsFloat16 =
    std::is_same_v<Format, HalfFormat> || std::is_same_v<Format, Bfloat16Format>;

// Everything but what To::encode does.
template <class From, class To>
HWY_INLINE FloatLanes prepare_lanes(FloatLanes value, const CastArgs& args) {
  const Floats d;
  if constexpr (kIsFloat16<To>) {
    if constexpr (std::is_same_v<From, IntegerFormat<int32_t>>) {
      value = hn::Mul(value, hn::Set(d, args.scale));
    }
    if (args.overflow == Overflow::kSaturate) value = saturated(d, value, To::kLargest);
    if (args.rounding == Rounding::kNearestEven) return value;
    return std::is_same_v<To, HalfFormat> ? round_to_half_lanes(value, args.rounding)
                                          : round_to_bfloat16_lanes(value, args.rounding);
  } else if constexpr (!std::is_same_v<To, FloatFormat>) {
    return whole_lanes(value, args.rounding);
  } else if constexpr (std::is_same_v<From, FloatFormat>) {
    // Adding +0 turns -0 into +0, and adding -0 changes nothing.
    return hn::Add(whole_lanes(value, args.rounding),
                   hn::Set(d, args.keeps_negative_zero ? -0.0F : 0.0F));
  } else {
    return value;
  }
}

template <class From, class To>
void cast_lanes(CastArgs args, std::byte* dst, const std::byte* src, size_t count) {
  const Floats d;
  const size_t lanes = hn::Lanes(d);
  for (; count >= lanes; count -= lanes) {
    store_lanes<To>(d, prepare_lanes<From, To>(load_lanes<From>(d, src), args), dst);
    src += lanes * sizeof(typename From::Stored);
    dst += lanes * sizeof(typename To::Stored);
  }
  if (count == 0) return;
  const auto tail = load_first_lanes<From>(d, src, count);
  store_first_lanes<To>(d, prepare_lanes<From, To>(tail, args), dst, count);
}

// Float lanes cannot hold these, which index tensors go through.
template <typename From, typename To>
void cast_clamped(CastArgs /*args*/, std::byte* dst, const std::byte* src, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    reinterpret_cast<To*>(dst)[i] =
        std::clamp<int64_t>(reinterpret_cast<const From*>(src)[i], INT32_MIN, INT32_MAX);
  }
}

constexpr int pair_key(DType from, DType to) {
  return static_cast<int>(from) << 8 | static_cast<int>(to);
}

CastRun find_cast(const CastArgs& args) {
  if (args.overflow == Overflow::kWrap || args.rounding == Rounding::kOdd) return nullptr;
  using enum DType;
  using Int8 = IntegerFormat<int8_t>;
  using Uint8 = IntegerFormat<uint8_t>;
  using Int16 = IntegerFormat<int16_t>;
  using Int32 = IntegerFormat<int32_t>;
  switch (pair_key(args.from, args.to)) {
    case pair_key(kInt8, kHalf):
      return cast_lanes<Int8, HalfFormat>;
    case pair_key(kUint8, kHalf):
      return cast_lanes<Uint8, HalfFormat>;
    case pair_key(kInt16, kHalf):
      return cast_lanes<Int16, HalfFormat>;
    case pair_key(kInt16, kFloat):
      return cast_lanes<Int16, FloatFormat>;
    case pair_key(kInt32, kInt16):
      return cast_lanes<Int32, Int16>;
    case pair_key(kInt32, kInt64):
      return cast_clamped<int32_t, int64_t>;
    case pair_key(kInt32, kHalf):
      return cast_lanes<Int32, HalfFormat>;
    case pair_key(kInt32, kFloat):
      return args.rounding == Rounding::kNearestEven ? cast_lanes<Int32, FloatFormat> : nullptr;
    case pair_key(kInt64, kInt32):
      return cast_clamped<int64_t, int32_t>;
    case pair_key(kHalf, kInt8):
      return cast_lanes<HalfFormat, Int8>;
    case pair_key(kHalf, kUint8):
      return cast_lanes<HalfFormat, Uint8>;
    case pair_key(kHalf, kInt16):
      return cast_lanes<HalfFormat, Int16>;
    case pair_key(kHalf, kInt32):
      return cast_lanes<HalfFormat, Int32>;
    case pair_key(kHalf, kFloat):
      return cast_lanes<HalfFormat, FloatFormat>;
    case pair_key(kBfloat16, kInt32):
      return cast_lanes<Bfloat16Format, Int32>;
    case pair_key(kBfloat16, kFloat):
      return cast_lanes<Bfloat16Format, FloatFormat>;
    case pair_key(kFloat, kInt16):
      return cast_lanes<FloatFormat, Int16>;
    case pair_key(kFloat, kInt32):
      return cast_lanes<FloatFormat, Int32>;
    case pair_key(kFloat, kHalf):
      return cast_lanes<FloatFormat, HalfFormat>;
    case pair_key(kFloat, kBfloat16):
      return cast_lanes<FloatFormat, Bfloat16Format>;
    case pair_key(kFloat, kFloat):
      return cast_lanes<FloatFormat, FloatFormat>;
    default:
      return nullptr;
  }
}

SimdCastFinder cast_finder() { return find_cast; }

}  // namespace
}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {

HWY_EXPORT(cast_finder);

SimdCastFinder simd_cast_finder() { return HWY_DYNAMIC_DISPATCH(cast_finder)(); }

}  // namespace ascsim
#endif
