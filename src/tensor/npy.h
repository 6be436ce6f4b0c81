// NumPy's .npy format.
#pragma once

#include <optional>

#include "tensor/tensor.h"

namespace ascsim::tensor {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

// `unnamed` is the type to take if the file gives only a width, as it does for most of ml_dtypes'
// types. Without it, two bytes are bfloat16. Throws BadInput.
Tensor parse_npy(std::string_view file, std::optional<DType> unnamed);

// What precedes the elements.
std::string npy_header(const TensorView& tensor);

}  // namespace ascsim::tensor
