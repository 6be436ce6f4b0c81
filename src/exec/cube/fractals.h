// Work on fractals that several of the cube's executors share.
#pragma once

#include "isa/cube.h"

namespace ascsim {

inline constexpr size_t kMaxSquareFractals = 4;

// Transposes the square that fractals_per_square(dtype) fractals make.
void transpose_square(DType dtype, std::byte* const* to, const std::byte* const* from);

// One fractal of 16-bit elements.
void transpose_word_fractal(std::byte* to, const std::byte* from);

}  // namespace ascsim
