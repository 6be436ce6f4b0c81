// Elements in memory as SIMD lanes, with the same bits on every target. half and bfloat16 compute
// as float lanes. Highway 1.0.3 misrounds bfloat16, and half without F16C, so those conversions are
// ours. Include this after hwy/foreach_target.h.
#if defined(ASCSIM_EXEC_SIMD_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCSIM_EXEC_SIMD_LANES_INL_H_
#undef ASCSIM_EXEC_SIMD_LANES_INL_H_
#else
#define ASCSIM_EXEC_SIMD_LANES_INL_H_
#endif

#include <hwy/highway.h>

#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// In what follows, D is any tag of float lanes, and Bits16<D> has as many uint16 lanes.
template <class D>
using Bits16 = hn::Rebind<uint16_t, D>;

template <class D>
HWY_INLINE hn::Vec<D> half_to_float(D d, hn::Vec<Bits16<D>> bits) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  return hn::PromoteTo(d, hn::BitCast(hn::Rebind<hwy::float16_t, D>(), bits));
#else
  const hn::RebindToSigned<D> di;
  const hn::RebindToUnsigned<D> du;
  const auto wide = hn::PromoteTo(du, bits);
  const auto magnitude = hn::BitCast(di, hn::And(wide, hn::Set(du, 0x7FFF)));
  const auto rebias = hn::Set(di, 112 << 23);
  const auto subnormal = hn::Mul(hn::ConvertTo(d, magnitude), hn::Set(d, 0x1p-24F));
  auto out = hn::Add(hn::ShiftLeft<13>(magnitude), rebias);
  out = hn::IfThenElse(hn::Gt(magnitude, hn::Set(di, 0x7BFF)), hn::Add(out, rebias), out);
  out = hn::IfThenElse(hn::Gt(magnitude, hn::Set(di, 0x7C00)), hn::Or(out, hn::Set(di, 1 << 22)),
                       out);
  out = hn::IfThenElse(hn::Lt(magnitude, hn::Set(di, 0x400)), hn::BitCast(di, subnormal), out);
  const auto sign = hn::ShiftLeft<31>(hn::ShiftRight<15>(wide));
  return hn::BitCast(d, hn::Or(hn::BitCast(du, out), sign));
#endif
}

// To nearest, ties to even. A NaN becomes quiet and keeps its sign and leading payload bits.
template <class D>
HWY_INLINE hn::Vec<Bits16<D>> float_to_half([[maybe_unused]] D d, hn::Vec<D> value) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  return hn::BitCast(Bits16<D>(), hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), value));
#else
  const hn::RebindToSigned<D> di;
  const auto bits = hn::BitCast(di, value);
  const auto magnitude = hn::And(bits, hn::Set(di, 0x7FFFFFFF));
  const auto kept = hn::ShiftRight<13>(magnitude);
  const auto bias = hn::Add(hn::Set(di, 0xFFF - (112 << 23)), hn::And(kept, hn::Set(di, 1)));
  // Floats near 0.5 are as far apart as subnormal halves, so the addition does the rounding.
  const auto anchor = hn::Set(d, 0.5F);
  const auto subnormal =
      hn::Sub(hn::BitCast(di, hn::Add(hn::BitCast(d, magnitude), anchor)), hn::BitCast(di, anchor));
  const auto nan = hn::Or(hn::And(kept, hn::Set(di, 0x3FF)), hn::Set(di, 0x7E00));
  auto out = hn::Min(hn::ShiftRight<13>(hn::Add(magnitude, bias)), hn::Set(di, 0x7C00));
  out = hn::IfThenElse(hn::Lt(magnitude, hn::Set(di, 113 << 23)), subnormal, out);
  out = hn::IfThenElse(hn::Gt(magnitude, hn::Set(di, 0x7F800000)), nan, out);
  const auto sign = hn::And(hn::ShiftRight<16>(bits), hn::Set(di, 0x8000));
  return hn::DemoteTo(Bits16<D>(), hn::Or(out, sign));
#endif
}

template <class D>
HWY_INLINE hn::Vec<D> bfloat16_to_float(D d, hn::Vec<Bits16<D>> bits) {
  return hn::BitCast(d, hn::ShiftLeft<16>(hn::PromoteTo(hn::RebindToUnsigned<D>(), bits)));
}

// Rounds, and treats a NaN, as float_to_half does.
template <class D>
HWY_INLINE hn::Vec<Bits16<D>> float_to_bfloat16(D /*d*/, hn::Vec<D> value) {
  const hn::RebindToUnsigned<D> du;
  const auto bits = hn::BitCast(du, value);
  const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(du, 1));
  const auto rounded = hn::Add(bits, hn::Add(odd, hn::Set(du, 0x7FFF)));
  const auto quiet = hn::Or(bits, hn::Set(du, 1 << 22));
  const auto out = hn::IfThenElse(hn::RebindMask(du, hn::IsNaN(value)), quiet, rounded);
  return hn::DemoteTo(Bits16<D>(), hn::BitCast(hn::RebindToSigned<D>(), hn::ShiftRight<16>(out)));
}

// Which NaN a CPU makes depends on the CPU and on the order that the compiler gave the operands.
// The manual does not tell NaNs apart, so every computed one is this: our choice.
template <class D>
HWY_INLINE hn::Vec<D> canonical_nan(D d) {
  return hn::BitCast(d, hn::Set(hn::RebindToUnsigned<D>(), 0x7FFFFFFF));
}

template <class D>
HWY_INLINE hn::Vec<D> with_canonical_nan(D d, hn::Vec<D> value) {
  return hn::IfThenElse(hn::Eq(value, value), value, canonical_nan(d));
}

// Saturation mode: a NaN becomes 0, and anything past `largest` becomes that.
template <class D>
HWY_INLINE hn::Vec<D> saturated(D d, hn::Vec<D> value, float largest) {
  const auto number = hn::IfThenZeroElse(hn::IsNaN(value), value);
  return hn::Min(hn::Max(number, hn::Set(d, -largest)), hn::Set(d, largest));
}

// As the chip compares floats: a NaN wins, and +0 is above -0.
template <class D>
HWY_INLINE hn::Vec<D> float_max(D d, hn::Vec<D> a, hn::Vec<D> b) {
  const auto larger = hn::IfThenElse(hn::Eq(a, b), hn::And(a, b), hn::Max(a, b));
  return hn::IfThenElse(hn::And(hn::Eq(a, a), hn::Eq(b, b)), larger, canonical_nan(d));
}

template <class D>
HWY_INLINE hn::Vec<D> float_min(D d, hn::Vec<D> a, hn::Vec<D> b) {
  const auto smaller = hn::IfThenElse(hn::Eq(a, b), hn::Or(a, b), hn::Min(a, b));
  return hn::IfThenElse(hn::And(hn::Eq(a, a), hn::Eq(b, b)), smaller, canonical_nan(d));
}

// A format says how elements of type Stored become lanes of type Lane, and back.
template <typename T>
struct PlainFormat {
  using Stored = T;
  using Lane = T;
  template <class D>
  static HWY_INLINE hn::Vec<D> decode(D /*d*/, hn::Vec<D> stored) {
    return stored;
  }
  template <class D>
  static HWY_INLINE hn::Vec<D> encode(D /*d*/, hn::Vec<D> value) {
    return value;
  }
};

struct FloatFormat : PlainFormat<float> {
  static constexpr float kSmallestNormal = 0x1p-126F;
};

struct HalfFormat {
  using Stored = uint16_t;
  using Lane = float;
  static constexpr float kLargest = 65504.0F;
  static constexpr float kSmallestNormal = 0x1p-14F;
  template <class D>
  static HWY_INLINE hn::Vec<D> decode(D d, hn::Vec<Bits16<D>> stored) {
    return half_to_float(d, stored);
  }
  template <class D>
  static HWY_INLINE hn::Vec<Bits16<D>> encode(D d, hn::Vec<D> value) {
    return float_to_half(d, value);
  }
};

struct Bfloat16Format {
  using Stored = uint16_t;
  using Lane = float;
  static constexpr float kLargest = 0x1.FEp127F;
  static constexpr float kSmallestNormal = 0x1p-126F;
  template <class D>
  static HWY_INLINE hn::Vec<D> decode(D d, hn::Vec<Bits16<D>> stored) {
    return bfloat16_to_float(d, stored);
  }
  template <class D>
  static HWY_INLINE hn::Vec<Bits16<D>> encode(D d, hn::Vec<D> value) {
    return float_to_bfloat16(d, value);
  }
};

// The nearest value that the format holds.
template <class Format, class D>
HWY_INLINE hn::Vec<D> round_to_format(D d, hn::Vec<D> value) {
  return Format::decode(d, Format::encode(d, value));
}

template <class Format, class D>
HWY_INLINE hn::Vec<D> load_lanes(D d, const void* from) {
  using Stored = typename Format::Stored;
  return Format::decode(d, hn::LoadU(hn::Rebind<Stored, D>(), static_cast<const Stored*>(from)));
}

template <class Format, class D>
HWY_INLINE void store_lanes(D d, hn::Vec<D> value, void* to) {
  using Stored = typename Format::Stored;
  hn::StoreU(Format::encode(d, value), hn::Rebind<Stored, D>(), static_cast<Stored*>(to));
}

// Touches only the first `count` elements, at most one vector. The other lanes are 0.
template <class Format, class D>
HWY_INLINE hn::Vec<D> load_first_lanes(D d, const void* from, size_t count) {
  using Stored = typename Format::Stored;
  const hn::Rebind<Stored, D> ds;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return Format::decode(
      d, hn::MaskedLoad(hn::FirstN(ds, count), ds, static_cast<const Stored*>(from)));
#else
  Stored buffer[hn::MaxLanes(ds)] = {};
  std::memcpy(buffer, from, HWY_MIN(count * sizeof(Stored), sizeof buffer));
  return load_lanes<Format>(d, buffer);
#endif
}

template <class Format, class D>
HWY_INLINE void store_first_lanes(D d, hn::Vec<D> value, void* to, size_t count) {
  using Stored = typename Format::Stored;
  const hn::Rebind<Stored, D> ds;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  hn::BlendedStore(Format::encode(d, value), hn::FirstN(ds, count), ds, static_cast<Stored*>(to));
#else
  Stored buffer[hn::MaxLanes(ds)];
  store_lanes<Format>(d, value, buffer);
  std::memcpy(to, buffer, HWY_MIN(count * sizeof(Stored), sizeof buffer));
#endif
}

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
