// The methods that decide whether two tensors match, as the vendor's test kit documents them.
#pragma once

#include "tensor/compare/compare.h"
#include "tensor/compare/elements.h"

namespace ascsim::tensor {

// Throws BadInput for a tolerance that is out of range, or that the method does not read.
Criterion choose_criterion(const CompareOptions& options, DType got, DType expected);

// What the criterion asks of one element.
Tolerance tolerance_of(const Criterion& criterion, DType got);

// Takes tensors of the same size, and fills in `result` from its criterion. Returns a byte for each
// element, 1 if it is out of tolerance; or nothing if none is.
std::vector<uint8_t> measure(const Elements& got, const Elements& expected, Comparison& result);

}  // namespace ascsim::tensor
