// A picture of where the wrong elements are.
#pragma once

#include "tensor/compare/compare.h"
#include "tensor/compare/elements.h"

namespace ascsim::tensor {

ErrorMap map_errors(const Elements& got, const Shape& shape, const std::vector<uint8_t>& wrong);

// At most 64 characters by 16 lines, with a title and the first row of each line.
std::string map_text(const ErrorMap& map);

}  // namespace ascsim::tensor
