#include "exec/reduce_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/reduce_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "exec/simd_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {
namespace {

using Words = hn::CappedTag<uint32_t, kFoldWords / 8>;
using Keys = hn::RebindToSigned<Words>;
using Floats = hn::Rebind<float, Words>;

template <Join kJoin>
HWY_INLINE hn::Vec<Words> join(hn::Vec<Words> left, hn::Vec<Words> right) {
  if constexpr (kJoin == Join::kAddInts) {
    return hn::Add(left, right);
  } else if constexpr (kJoin == Join::kBestKey) {
    return hn::BitCast(Words(), hn::Max(hn::BitCast(Keys(), left), hn::BitCast(Keys(), right)));
  } else {
    auto sum = hn::Add(hn::BitCast(Floats(), left), hn::BitCast(Floats(), right));
    if constexpr (kJoin == Join::kAddHalvesSaturating)
      sum = saturated(Floats(), sum, HalfFormat::kLargest);
    if constexpr (kJoin != Join::kAddFloats) sum = round_to_format<HalfFormat>(Floats(), sum);
    return hn::BitCast(Words(), sum);
  }
}

// Each lane joins 2^kLevels neighbours.
template <Join kJoin, int kLevels>
HWY_INLINE hn::Vec<Words> tree(const uint32_t* in) {
  const Words words;
  if constexpr (kLevels == 0) {
    return hn::LoadU(words, in);
  } else {
    const auto low = tree<kJoin, kLevels - 1>(in);
    const auto high = tree<kJoin, kLevels - 1>(in + (hn::Lanes(words) << (kLevels - 1)));
#if HWY_TARGET == HWY_SCALAR
    return join<kJoin>(low, high);
#else
    return join<kJoin>(hn::ConcatEven(words, high, low), hn::ConcatOdd(words, high, low));
#endif
  }
}

template <Join kJoin, int kLevels>
void fold(const uint32_t* in, size_t count, uint32_t* out) {
  const Words words;
  for (size_t i = 0; i < count; i += hn::Lanes(words) << kLevels)
    hn::StoreU(tree<kJoin, kLevels>(in + i), words, out + (i >> kLevels));
}

void widen_halves(const std::byte* in, size_t count, uint32_t* out) {
  const Floats floats;
  for (size_t i = 0; i < count; i += hn::Lanes(floats))
    hn::StoreU(hn::BitCast(Words(), load_lanes<HalfFormat>(floats, in + 2 * i)), Words(), out + i);
}

template <class Format>
void store_sums(const uint32_t* in, size_t count, std::byte* out) {
  const Floats floats;
  for (size_t i = 0; i < count; i += hn::Lanes(floats)) {
    const auto sums = with_canonical_nan(floats, load_lanes<FloatFormat>(floats, in + i));
    store_lanes<Format>(floats, sums, out + i * sizeof(typename Format::Stored));
  }
}

template <typename Bits>
HWY_INLINE hn::Vec<Keys> load_keys(const std::byte* in, size_t first, const Keying& keying) {
  const Words words;
  const auto bits = hn::LoadU(hn::Rebind<Bits, Words>(), reinterpret_cast<const Bits*>(in) + first);
  hn::Vec<Words> word;
  if constexpr (sizeof(Bits) == 2) {
    word = hn::ShiftLeft<16>(hn::PromoteTo(words, bits));
  } else {
    word = bits;
  }
  const auto sign = hn::BitCast(words, hn::BroadcastSignBit(hn::BitCast(Keys(), word)));
  const auto flips = hn::IfVecThenElse(sign, hn::Set(words, keying.flip ^ keying.negative_flip),
                                       hn::Set(words, keying.flip));
  return hn::BitCast(Keys(), hn::Sub(hn::Xor(word, flips), hn::Set(words, keying.bias)));
}

template <typename Bits>
void make_keys(const std::byte* in, size_t count, const Keying& shared, uint32_t* out) {
  const Keying keying = shared;  // a copy, which stores cannot alias
  for (size_t i = 0; i < count; i += hn::Lanes(Keys()))
    hn::StoreU(hn::BitCast(Words(), load_keys<Bits>(in, i, keying)), Words(), out + i);
}

// Among the patterns of one sign, the best key is at one end or the other. So it belongs to the
// least or the greatest as signed numbers, or to the greatest as unsigned ones: the least positive
// pattern can be best only if none is negative.
template <typename Bits>
int32_t best_key(const std::byte* in, size_t count, const Keying& keying) {
  const hn::CappedTag<Bits, kFoldWords / 2 / sizeof(Bits)> du;
  const hn::RebindToSigned<decltype(du)> di;
  const auto* first = reinterpret_cast<const Bits*>(in);
  auto top = hn::LoadU(du, first);
  auto least = hn::BitCast(di, top);
  auto greatest = least;
  for (size_t i = 0; i < count; i += 2 * hn::Lanes(du)) {
    const auto a = hn::LoadU(du, first + i);
    const auto b = hn::LoadU(du, first + i + hn::Lanes(du));
    top = hn::Max(top, hn::Max(a, b));
    least = hn::Min(least, hn::Min(hn::BitCast(di, a), hn::BitCast(di, b)));
    greatest = hn::Max(greatest, hn::Max(hn::BitCast(di, a), hn::BitCast(di, b)));
  }
  const int32_t ends[] = {keying.key_of(hn::GetLane(hn::MaxOfLanes(du, top))),
                          keying.key_of(hn::GetLane(hn::MinOfLanes(di, least))),
                          keying.key_of(hn::GetLane(hn::MaxOfLanes(di, greatest)))};
  return HWY_MAX(ends[0], HWY_MAX(ends[1], ends[2]));
}

template <typename Bits>
void store_keyed(const uint32_t* in, size_t count, const Keying& shared, std::byte* out) {
  const Keying keying = shared;
  const Keys keys;
  const auto set = [&](uint32_t word)
                       HWY_ATTR { return hn::Set(keys, static_cast<int32_t>(word)); };
  for (size_t i = 0; i < count; i += hn::Lanes(keys)) {
    const auto key = hn::BitCast(keys, hn::LoadU(Words(), in + i));
    const auto ordered = hn::Xor(hn::Add(key, set(keying.bias)), set(keying.flip));
    const auto number =
        hn::Xor(ordered, hn::And(hn::BroadcastSignBit(ordered), set(keying.negative_flip)));
    const auto word = hn::IfThenElse(hn::Gt(key, set(keying.best_number)), set(INT32_MAX), number);
    const hn::Rebind<hwy::MakeSigned<Bits>, Keys> stored;
    auto* to = reinterpret_cast<hwy::MakeSigned<Bits>*>(out) + i;
    if constexpr (sizeof(Bits) == 2) {
      hn::StoreU(hn::DemoteTo(stored, hn::ShiftRight<16>(word)), stored, to);
    } else {
      hn::StoreU(word, stored, to);
    }
  }
}

template <typename Bits>
size_t find_key(const std::byte* in, const Keying& keying, int32_t key) {
  const Keys keys;
  for (size_t i = 0;; i += hn::Lanes(keys)) {
    const auto reached = hn::Not(hn::Lt(load_keys<Bits>(in, i, keying), hn::Set(keys, key)));
    if (const intptr_t lane = hn::FindFirstTrue(keys, reached); lane >= 0) return i + lane;
  }
}

const ReduceKernels* reduce_kernels() {
  using enum Join;
  static constexpr ReduceKernels kKernels{
      {fold<kAddFloats, 1>, fold<kAddHalves, 1>, fold<kAddHalvesSaturating, 1>, fold<kAddInts, 1>,
       fold<kBestKey, 1>},
      {fold<kAddFloats, 3>, fold<kAddHalves, 3>, fold<kAddHalvesSaturating, 3>, fold<kAddInts, 3>,
       fold<kBestKey, 3>},
      widen_halves,
      {store_sums<FloatFormat>, store_sums<HalfFormat>},
      {{make_keys<uint32_t>, best_key<uint32_t>, find_key<uint32_t>, store_keyed<uint32_t>},
       {make_keys<uint16_t>, best_key<uint16_t>, find_key<uint16_t>, store_keyed<uint16_t>}}};
  return &kKernels;
}

}  // namespace
}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {

HWY_EXPORT(reduce_kernels);

const ReduceKernels& choose_reduce_kernels() { return *HWY_DYNAMIC_DISPATCH(reduce_kernels)(); }

}  // namespace ascsim
#endif
