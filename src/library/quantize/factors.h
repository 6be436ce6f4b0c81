// Applies a scale or an offset to the columns of a panel.
#pragma once

#include "library/support/panels.h"

namespace ascsim::library::quantize {

struct Factor {
  Tile tile;  // empty for a scalar
  double scalar = 0;

  bool is_scalar() const { return tile.ref.address == nullptr; }
};

struct Step {
  Op by_tensor, by_scalar;
};
inline constexpr Step kScale{op::kMul, op::kMuls};
inline constexpr Step kShift{op::kAdd, op::kAdds};

struct Workspace {
  Tile panel;
  Tile factors;  // one row of a panel, if they must be converted
};

// Takes all that is left of `scratch`.
Workspace take_workspace(Scratch& scratch, DType dtype, uint64_t columns, bool converts_factors);

// The factors of the panel's columns as `dtype`, converted into `work.factors` if need be.
Factor for_columns(const Factor& factor, const Panel& panel, DType dtype, const Workspace& work);

void apply(Step step, const Grid& dst, const Grid& src, const Factor& factor);

constexpr bool is_plain_float8(DType dtype) {
  return dtype == DType::kFloat8E4M3 || dtype == DType::kFloat8E5M2;
}

}  // namespace ascsim::library::quantize
