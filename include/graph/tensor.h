// The shape of a tensor in host code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "graph/types.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>& dims) : dims_(dims) {}

  size_t GetDimNum() const { return dims_.size(); }
  // Zero for an axis that the shape lacks.
  int64_t GetDim(size_t idx) const { return idx < dims_.size() ? dims_[idx] : 0; }
  std::vector<int64_t> GetDims() const { return dims_; }

  graphStatus SetDim(size_t idx, int64_t value) {
    if (idx >= dims_.size()) return GRAPH_FAILED;
    dims_[idx] = value;
    return GRAPH_SUCCESS;
  }

  // The number of elements: -1 if an axis is unknown, and 0 with no axes or on overflow.
  int64_t GetShapeSize() const {
    int64_t size = dims_.empty() ? 0 : 1;
    for (const int64_t dim : dims_) {
      if (dim < 0) return UNKNOWN_DIM;
      if (__builtin_mul_overflow(size, dim, &size)) return 0;
    }
    return size;
  }

 private:
  std::vector<int64_t> dims_;
};

}  // namespace ge
