#include "exec/select_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/select_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "exec/simd_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {
namespace {

constexpr size_t kRepeatSize = 256;
constexpr size_t kWordBits = 64;

template <Relation kRelation, class V>
HWY_INLINE auto holds(V left, V right) {
  if constexpr (kRelation == Relation::kLess) {
    return hn::Lt(left, right);
  } else if constexpr (kRelation == Relation::kEqual) {
    return hn::Eq(left, right);
  } else if constexpr (kRelation == Relation::kLessOrGreater) {
    return hn::Or(hn::Lt(left, right), hn::Lt(right, left));
  } else if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
    return hn::Le(left, right);
  } else {
    return hn::Not(hn::Lt(right, left));
  }
}

template <class Format, Relation kRelation>
void compare(Repeats left, Repeats right, uint32_t repeats, std::byte* bits) {
  constexpr size_t kSize = sizeof(typename Format::Stored);
  const hn::CappedTag<typename Format::Lane, kWordBits> d;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    const std::byte* a = left.first + repeat * left.step_bytes;
    const std::byte* b = right.first + repeat * right.step_bytes;
    uint64_t words[kRepeatSize / kSize / kWordBits];
    for (uint64_t& word : words) {
      word = 0;
#pragma GCC unroll 4
      for (size_t lane = 0; lane < kWordBits; lane += hn::Lanes(d)) {
        const auto mask = holds<kRelation>(load_lanes<Format>(d, a + lane * kSize),
                                           load_lanes<Format>(d, b + lane * kSize));
        uint64_t part = 0;
        hn::StoreMaskBits(d, mask, reinterpret_cast<uint8_t*>(&part));
        word |= part << lane;
      }
      a += kWordBits * kSize;
      b += kWordBits * kSize;
    }
    std::memcpy(bits + repeat * sizeof words, words, sizeof words);
  }
}

template <typename Bits>
void select(Repeats dst, Repeats bits, Repeats if_set, Repeats if_clear, uint32_t repeats) {
  const hn::CappedTag<Bits, kWordBits> d;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    uint64_t words[kRepeatSize / sizeof(Bits) / kWordBits];
    std::memcpy(words, bits.first + repeat * bits.step_bytes, sizeof words);
    const auto* a = reinterpret_cast<const Bits*>(if_set.first + repeat * if_set.step_bytes);
    const auto* b = reinterpret_cast<const Bits*>(if_clear.first + repeat * if_clear.step_bytes);
    auto* to = reinterpret_cast<Bits*>(dst.first + repeat * dst.step_bytes);
#pragma GCC unroll 4
    for (size_t lane = 0; lane < kRepeatSize / sizeof(Bits); lane += hn::Lanes(d)) {
      const uint64_t part = words[lane / kWordBits] >> lane % kWordBits;
      const auto mask = hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&part));
      hn::StoreU(hn::IfThenElse(mask, hn::LoadU(d, a + lane), hn::LoadU(d, b + lane)), d,
                 to + lane);
    }
  }
}

const SelectKernels* select_kernels() {
  using enum Relation;
  using Ints = PlainFormat<int32_t>;
  static constexpr SelectKernels kKernels{
      {compare<HalfFormat, kLess>, compare<HalfFormat, kAtMost>, compare<HalfFormat, kEqual>,
       compare<HalfFormat, kLessOrGreater>},
      {compare<FloatFormat, kLess>, compare<FloatFormat, kAtMost>, compare<FloatFormat, kEqual>,
       compare<FloatFormat, kLessOrGreater>},
      {compare<Ints, kLess>, compare<Ints, kAtMost>, compare<Ints, kEqual>,
       compare<Ints, kLessOrGreater>},
      select<uint16_t>,
      select<uint32_t>};
  return &kKernels;
}

}  // namespace
}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {

HWY_EXPORT(select_kernels);

const SelectKernels& choose_select_kernels() { return *HWY_DYNAMIC_DISPATCH(select_kernels)(); }

}  // namespace ascsim
#endif
