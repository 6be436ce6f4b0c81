// The formats in which the chip stores tensors, and conversion between them.
#pragma once

#include "tensor/tensor.h"

namespace ascsim::tensor {

enum class Format : uint8_t {
  kNd,
  kNchw,
  kNhwc,
  kHwcn,
  kChwn,
  kNcdhw,
  kNdhwc,
  kDhwcn,
  kDhwnc,
  // The rest are blocked: they split axes, and pad them with zeros.
  kNc1hwc0,
  kFractalZ,
  kNdc1hwc0,
  kFractalZ3d,
  kFractalNz,
  kFractalZz,
  kFractalZn,
};

inline constexpr size_t kFormatCount = static_cast<size_t>(Format::kFractalZn) + 1;

constexpr bool is_blocked(Format format) { return format >= Format::kNc1hwc0; }

struct Layout {
  Format format = Format::kNd;
  uint32_t c0 = 0;      // 0 is the usual one: the elements in 32 bytes, or 16 with groups
  uint32_t groups = 1;  // of a convolution, for FRACTAL_Z
};

// Takes any case, short names such as NZ and 5HD, and names that fix C0, such as NC1HWC0_C04.
Layout parse_layout(std::string_view name);
// "FRACTAL_NZ"
const char* format_name(Format format);

// The canonical shape is (N, C, H, W) for the formats of images and weights, (N, C, D, H, W) for
// those with a depth, (..., rows, columns) for the fractal matrices, and anything for ND.
// Throws BadInput if the format does not take that rank.
Shape storage_shape(const Layout& layout, const Shape& canonical, DType dtype);

struct Conversion {
  Layout from;
  Layout to;
  // The shape without padding. Its axes are in the order of `from` if that names them, as NHWC
  // does; else in the order of `to` if that does; else canonical. Empty means the input's own
  // shape, or for a blocked input the shape that keeps its padding.
  Shape shape = {};
};

// The shape in which `conversion.from` stores `conversion.shape`. Throws BadInput.
Shape input_shape(const Conversion& conversion, DType dtype);

// The shape of the result for an input of this shape and type. The input may have any shape with
// the right number of elements if `conversion.shape` is given. Throws BadInput.
Shape converted_shape(const Conversion& conversion, const Shape& input, DType dtype);

Tensor convert_format(const TensorView& input, const Conversion& conversion);

// Axis i of the result is axis `order[i]` of the input, as in numpy.transpose.
Tensor transpose(const TensorView& input, const std::vector<size_t>& order);

}  // namespace ascsim::tensor
