// Conversion of a tensor's elements to another type.
#pragma once

#include "numeric/convert.h"
#include "tensor/tensor.h"

namespace ascsim::tensor {

// No element is counted twice.
struct CastCounts {
  uint64_t overflowed = 0;   // out of range: clamped, or made infinite or NaN
  uint64_t underflowed = 0;  // not zero, but became zero
  uint64_t rounded = 0;      // became a neighbouring value
  uint64_t nan_lost = 0;     // NaN, but became a number
};

struct CastResult {
  Tensor tensor;
  CastCounts counts;
};

// Takes the modes of Cast, in any case and with or without CAST_: "rint", "CAST_FLOOR".
Rounding parse_rounding(std::string_view name);

// Throws BadInput for a complex type, unless both types are the same.
CastResult cast(const TensorView& input, DType to, Rounding rounding = Rounding::kNearestEven,
                Overflow overflow = Overflow::kDefault);

}  // namespace ascsim::tensor
