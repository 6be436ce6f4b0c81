// The work of a Matmul, as basic instructions on the running cube core.
#pragma once

#include "library/matmul/problem.h"

namespace ascsim::matmul {

// Leaves the tile in L0C: in `own_sums` if the program manages that memory itself.
void multiply(const Problem& problem, const Tile& tile, bool accumulate,
              const TensorRef* own_sums = nullptr);
// Moves the tile that `multiply` left to its place in `output`.
void store(const Problem& problem, const Tile& tile, const Output& output);
// Both, for every tile.
void multiply_all(const Problem& problem, Output output);

}  // namespace ascsim::matmul
