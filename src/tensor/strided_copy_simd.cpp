// The two innermost loops of a strided copy.
#include <algorithm>
#include <cstring>

#include "tensor/strided_copy.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tensor/strided_copy_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascsim::tensor::HWY_NAMESPACE {
namespace {

// Calls `copy(dst, src)` for every `step` runs along both axes, tile by tile, so that both sides
// use each cache line whole while they have it.
template <class Copy>
HWY_INLINE void for_each_step(std::byte* dst, const std::byte* src, CopyAxis inner, CopyAxis outer,
                              uint64_t step, Copy copy) {
  constexpr uint64_t kInnerTile = 32;
  constexpr uint64_t kOuterTile = 256;
  for (uint64_t outer_first = 0; outer_first < outer.size; outer_first += kOuterTile) {
    const uint64_t outer_end = std::min(outer_first + kOuterTile, outer.size);
    for (uint64_t inner_first = 0; inner_first < inner.size; inner_first += kInnerTile) {
      const uint64_t inner_end = std::min(inner_first + kInnerTile, inner.size);
      for (uint64_t o = outer_first; o < outer_end; o += step) {
        for (uint64_t i = inner_first; i < inner_end; i += step) {
          copy(dst + o * outer.dst_stride_bytes + i * inner.dst_stride_bytes,
               src + o * outer.src_stride_bytes + i * inner.src_stride_bytes);
        }
      }
    }
  }
}

// A `kRunBytes` of 0 takes any length.
template <uint64_t kRunBytes>
void copy_runs(std::byte* dst, const std::byte* src, const CopyPlane& plane) {
  const uint64_t run_bytes = plane.run_bytes;
  // A loop of two or three turns costs more than what it copies.
  const bool swapped = plane.inner.size < 4 && plane.outer.size > plane.inner.size;
  for_each_step(dst, src, swapped ? plane.outer : plane.inner, swapped ? plane.inner : plane.outer,
                1, [&](std::byte* to, const std::byte* from) HWY_ATTR {
                  std::memcpy(to, from, kRunBytes != 0 ? kRunBytes : run_bytes);
                });
}

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE
template <typename Lane>
void transpose_plane(std::byte* dst, const std::byte* src, const CopyPlane& plane) {
  copy_runs<sizeof(Lane)>(dst, src, plane);
}
#else
namespace hn = hwy::HWY_NAMESPACE;

// Interleaving the two halves of the rows, once for each bit of the row number, transposes them.
template <typename Lane>
HWY_INLINE void transpose_square(std::byte* dst, uint64_t dst_stride_bytes, const std::byte* src,
                                 uint64_t src_stride_bytes) {
  constexpr size_t kSide = 16 / sizeof(Lane);
  const hn::Full128<Lane> lanes;
  const hn::Full128<uint8_t> bytes;
  hn::Vec<hn::Full128<Lane> > rows[kSide];
  hn::Vec<hn::Full128<Lane> > mixed[kSide];
#pragma GCC unroll 16
  for (size_t i = 0; i < kSide; ++i) {
    const auto* row = reinterpret_cast<const uint8_t*>(src + i * src_stride_bytes);
    rows[i] = hn::BitCast(lanes, hn::LoadU(bytes, row));
  }
#pragma GCC unroll 4
  for (size_t bit = 1; bit < kSide; bit *= 2) {
#pragma GCC unroll 8
    for (size_t i = 0; i < kSide / 2; ++i) {
      mixed[2 * i] = hn::InterleaveLower(lanes, rows[i], rows[i + kSide / 2]);
      mixed[2 * i + 1] = hn::InterleaveUpper(lanes, rows[i], rows[i + kSide / 2]);
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < kSide; ++i) rows[i] = mixed[i];
  }
#pragma GCC unroll 16
  for (size_t i = 0; i < kSide; ++i) {
    auto* row = reinterpret_cast<uint8_t*>(dst + i * dst_stride_bytes);
    hn::StoreU(hn::BitCast(bytes, rows[i]), bytes, row);
  }
}

template <typename Lane>
void transpose_plane(std::byte* dst, const std::byte* src, const CopyPlane& plane) {
  constexpr uint64_t kSide = 16 / sizeof(Lane);
  CopyAxis inner = plane.inner;
  CopyAxis outer = plane.outer;
  if (inner.dst_stride_bytes != sizeof(Lane) || outer.src_stride_bytes != sizeof(Lane) ||
      inner.size < kSide || outer.size < kSide) {
    return copy_runs<sizeof(Lane)>(dst, src, plane);
  }
  inner.size -= inner.size % kSide;
  outer.size -= outer.size % kSide;
  for_each_step(dst, src, inner, outer, kSide, [&](std::byte* to, const std::byte* from) HWY_ATTR {
    transpose_square<Lane>(to, outer.dst_stride_bytes, from, inner.src_stride_bytes);
  });

  CopyPlane edge = plane;
  edge.inner.size -= inner.size;
  if (edge.inner.size != 0) {
    copy_runs<sizeof(Lane)>(dst + inner.size * inner.dst_stride_bytes,
                            src + inner.size * inner.src_stride_bytes, edge);
  }
  edge.inner = inner;
  edge.outer.size -= outer.size;
  if (edge.outer.size != 0) {
    copy_runs<sizeof(Lane)>(dst + outer.size * outer.dst_stride_bytes,
                            src + outer.size * outer.src_stride_bytes, edge);
  }
}
#endif

PlaneCopier target_plane_copier(uint64_t run_bytes) {
  switch (run_bytes) {
    case 1:
      return transpose_plane<uint8_t>;
    case 2:
      return transpose_plane<uint16_t>;
    case 4:
      return transpose_plane<uint32_t>;
    case 8:
      return copy_runs<8>;
    case 32:
      return copy_runs<32>;
    default:
      return copy_runs<0>;
  }
}

}  // namespace
}  // namespace ascsim::tensor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::tensor {

HWY_EXPORT(target_plane_copier);

PlaneCopier plane_copier(const CopyPlane& plane) {
  return HWY_DYNAMIC_DISPATCH(target_plane_copier)(plane.run_bytes);
}

}  // namespace ascsim::tensor
#endif
