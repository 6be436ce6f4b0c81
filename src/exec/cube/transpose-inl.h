// The transpose of one fractal of 16-bit words. Include this after hwy/foreach_target.h.
#if defined(ASCSIM_EXEC_CUBE_TRANSPOSE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCSIM_EXEC_CUBE_TRANSPOSE_INL_H_
#undef ASCSIM_EXEC_CUBE_TRANSPOSE_INL_H_
#else
#define ASCSIM_EXEC_CUBE_TRANSPOSE_INL_H_
#endif

#include "exec/simd_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE

HWY_INLINE void transpose_words(uint16_t* HWY_RESTRICT to, const uint16_t* HWY_RESTRICT from) {
  for (size_t row = 0; row < 16; ++row) {
    for (size_t column = 0; column < 16; ++column) to[column * 16 + row] = from[row * 16 + column];
  }
}

#else

// Interleaves rows i and i + 4 into rows 2i and 2i + 1. Three rounds transpose each 8 by 8 block.
template <class D>
HWY_INLINE void interleave_rows(D d, hn::Vec<D> (&rows)[8]) {
  const hn::Vec<D> a = rows[0], b = rows[1], c = rows[2], e = rows[3];
  rows[0] = hn::InterleaveLower(d, a, rows[4]);
  rows[1] = hn::InterleaveUpper(d, a, rows[4]);
  rows[2] = hn::InterleaveLower(d, b, rows[5]);
  rows[3] = hn::InterleaveUpper(d, b, rows[5]);
  rows[4] = hn::InterleaveLower(d, c, rows[6]);
  rows[5] = hn::InterleaveUpper(d, c, rows[6]);
  rows[6] = hn::InterleaveLower(d, e, rows[7]);
  rows[7] = hn::InterleaveUpper(d, e, rows[7]);
}

HWY_INLINE void transpose_words(uint16_t* HWY_RESTRICT to, const uint16_t* HWY_RESTRICT from) {
  const hn::CappedTag<uint16_t, 16> d;
  const hn::CappedTag<uint16_t, 8> block;
  for (size_t top = 0; top < 16; top += hn::MaxLanes(d)) {
    for (size_t left = 0; left < 16; left += 8) {
      hn::Vec<decltype(d)> rows[8];
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i) {
        const uint16_t* line = from + (top + i) * 16 + left;
#if HWY_MAX_BYTES >= 32
        rows[i] = hn::Combine(d, hn::LoadU(block, line + 8 * 16), hn::LoadU(block, line));
#else
        rows[i] = hn::LoadU(block, line);
#endif
      }
      interleave_rows(d, rows);
      interleave_rows(d, rows);
      interleave_rows(d, rows);
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i) hn::StoreU(rows[i], d, to + (left + i) * 16 + top);
    }
  }
}

#endif

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
