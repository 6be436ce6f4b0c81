#include "check/global_access.h"

#include <algorithm>

namespace ascsim {
namespace {

// The number of the first run that ends after `address`; `count` if there is none.
uint64_t first_run_ending_after(const StridedRange& range, uintptr_t address) {
  if (address < range.begin + range.run_bytes) return 0;
  if (range.count == 1) return 1;
  return std::min(range.count, (address - range.begin - range.run_bytes) / range.stride_bytes + 1);
}

}  // namespace

std::optional<StridedRange> first_overlap(const StridedRange& a, const StridedRange& b) {
  // With equal strides the pattern repeats, so a few runs settle it.
  uint64_t tries = a.stride_bytes == b.stride_bytes ? 4 : UINT64_MAX;
  for (uint64_t i = first_run_ending_after(a, b.begin); i < a.count && tries > 0; --tries) {
    const uintptr_t a_begin = a.begin + i * a.stride_bytes;
    const uint64_t j = first_run_ending_after(b, a_begin);
    if (j == b.count) break;
    const uintptr_t b_begin = b.begin + j * b.stride_bytes;
    if (b_begin < a_begin + a.run_bytes) {
      const uintptr_t begin = std::max(a_begin, b_begin);
      return StridedRange{begin, std::min(a_begin + a.run_bytes, b_begin + b.run_bytes) - begin};
    }
    i = first_run_ending_after(a, b_begin);
  }
  return std::nullopt;
}

}  // namespace ascsim
