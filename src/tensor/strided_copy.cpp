#include "tensor/strided_copy.h"

#include <algorithm>
#include <span>

namespace ascsim::tensor {
namespace {

// As few axes as describe the same copy, the destination's densest last.
std::vector<CopyAxis> merged_axes(std::vector<CopyAxis> axes) {
  std::erase_if(axes, [](const CopyAxis& axis) { return axis.size == 1; });
  std::sort(axes.begin(), axes.end(), [](const CopyAxis& a, const CopyAxis& b) {
    return a.dst_stride_bytes > b.dst_stride_bytes;
  });
  std::vector<CopyAxis> merged;
  for (CopyAxis axis : axes) {
    if (!merged.empty() && merged.back().dst_stride_bytes == axis.size * axis.dst_stride_bytes &&
        merged.back().src_stride_bytes == axis.size * axis.src_stride_bytes) {
      axis.size *= merged.back().size;
      merged.pop_back();
    }
    merged.push_back(axis);
  }
  return merged;
}

CopyAxis take_densest(std::vector<CopyAxis>& axes, uint64_t CopyAxis::*stride) {
  if (axes.empty()) return {1, 0, 0};
  const auto densest = std::min_element(
      axes.begin(), axes.end(),
      [stride](const CopyAxis& a, const CopyAxis& b) { return a.*stride < b.*stride; });
  const CopyAxis axis = *densest;
  axes.erase(densest);
  return axis;
}

void copy_planes(std::byte* dst, const std::byte* src, std::span<const CopyAxis> axes,
                 const CopyPlane& plane, PlaneCopier copier) {
  if (axes.empty()) return copier(dst, src, plane);
  for (uint64_t i = 0; i < axes[0].size; ++i) {
    copy_planes(dst + i * axes[0].dst_stride_bytes, src + i * axes[0].src_stride_bytes,
                axes.subspan(1), plane, copier);
  }
}

}  // namespace

void copy_strided(std::byte* dst, const std::byte* src, std::vector<CopyAxis> axes,
                  uint64_t element_bytes) {
  for (const CopyAxis& axis : axes) {
    if (axis.size == 0) return;
  }
  axes = merged_axes(std::move(axes));
  CopyPlane plane{.run_bytes = element_bytes};
  if (!axes.empty() && axes.back().dst_stride_bytes == element_bytes &&
      axes.back().src_stride_bytes == element_bytes) {
    plane.run_bytes *= axes.back().size;
    axes.pop_back();
  }
  plane.inner = take_densest(axes, &CopyAxis::dst_stride_bytes);
  plane.outer = take_densest(axes, &CopyAxis::src_stride_bytes);
  copy_planes(dst, src, axes, plane, plane_copier(plane));
}

}  // namespace ascsim::tensor
