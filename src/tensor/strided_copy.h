// Copies between any two arrangements of the same elements, in an order that suits the caches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ascsim::tensor {

struct CopyAxis {
  uint64_t size;
  uint64_t dst_stride_bytes;
  uint64_t src_stride_bytes;
};

// The axes may come in any order. The two sides must not overlap.
void copy_strided(std::byte* dst, const std::byte* src, std::vector<CopyAxis> axes,
                  uint64_t element_bytes);

// A matrix of runs of bytes. The destination is densest along `inner`, the source along `outer`.
struct CopyPlane {
  CopyAxis inner;
  CopyAxis outer;
  uint64_t run_bytes;
};

using PlaneCopier = void (*)(std::byte* dst, const std::byte* src, const CopyPlane& plane);

PlaneCopier plane_copier(const CopyPlane& plane);

}  // namespace ascsim::tensor
