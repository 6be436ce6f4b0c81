// A tiling is made in three steps: check the request, share it among cores, cut a share into
// blocks.
#pragma once

#include <stdexcept>

#include "ascsim/abi/matmul_tiling.h"

namespace ascsim::matmul_plan {

// Says why no tiling meets a request.
struct Impossible : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr int64_t kFractalRows = 16;
// The manual recommends a base block of 128 by 256.
inline constexpr int64_t kLongestBase = 256;
inline constexpr int64_t kUsualBlockElements = 128 * 256;
inline constexpr int64_t kNBufferBlocks = 3;

constexpr int64_t pieces(int64_t size, int64_t piece) { return (size + piece - 1) / piece; }
constexpr int64_t round_up(int64_t size, int64_t unit) { return pieces(size, unit) * unit; }

struct Shape {
  int64_t m, n, k;
};

// The request with its defaults filled in. Every size is positive.
struct Problem {
  const abi::MatmulRequest& request;
  Shape shape;
  Shape unit;  // a cut along an axis falls on a multiple of this, so that fractals stay whole
  int64_t input_bits;
  int64_t output_bits;
  int64_t l1_bytes, l0a_bytes, l0b_bytes, l0c_bytes, ub_bytes, bias_table_bytes;
  bool a_in_l1, b_in_l1, c_in_ub;
};

Problem check_request(const abi::MatmulRequest& request);

struct CoreSplit {
  Shape single;
  Shape count;
  int64_t cores;  // fewer than the shares if the caller fixed a share that small
};

CoreSplit split_among_cores(const Problem& problem);

// How the base blocks of one input are held in L1.
struct Staging {
  int64_t step = 1;  // along M or N
  int64_t step_k = 1;
  int64_t buffers = 1;
  int64_t block_bytes = 0;  // 0 for an input that the kernel has put in L1 itself

  int64_t depth() const { return step * step_k * buffers; }
  int64_t bytes() const { return depth() * block_bytes; }
};

struct Blocks {
  Shape base;
  int64_t l0a_buffers, l0b_buffers, l0c_buffers;
  Staging a, b;
  int64_t column_bytes;  // the bias and quantisation factors of one block

  int64_t l1_bytes() const { return a.bytes() + b.bytes() + column_bytes; }
  int64_t l0c_bytes() const { return base.m * base.n * 4 * l0c_buffers; }
};

Blocks cut_into_blocks(const Problem& problem, const Shape& single);

}  // namespace ascsim::matmul_plan
