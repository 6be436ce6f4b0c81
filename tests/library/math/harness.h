// Runs an element-wise function through its exported call, so that no test instantiates a wrapper
// for each dtype.
#pragma once

#include "ascsim/abi/math.h"
#include "support/simulate.h"

namespace ascsim::test::math {

using Numbers = std::vector<double>;

enum class Space : uint8_t { kSmallest, kLargest, kStack };

struct Trial {
  FunctionChoice choice;
  DType dtype;
  std::vector<Numbers> sources;
  Space space = Space::kLargest;
  Arch arch = Arch::k2201;
  DType result_dtype = dtype;
  DType last_dtype = dtype;  // of the last source
  bool check = true;
};

// Fails the test on any finding, and if a byte past the last result changes.
Numbers results_of(const Trial& run);

// As `dtype` holds it.
double stored_as(DType dtype, double value);

}  // namespace ascsim::test::math
