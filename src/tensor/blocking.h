// Moves elements between a plain tensor and one whose axes are split into blocks.
#pragma once

#include "tensor/tensor.h"

namespace ascsim::tensor {

// The axes of a plain tensor in their order, each named by a capital letter.
struct NamedAxes {
  std::string letters;
  Shape sizes;

  // An axis that is not there has size 1.
  uint64_t size_of(char letter) const;
  uint64_t stride_of(char letter) const;
};

// The stored axes in order, such as "NCHWc". A small letter is the place within a block, and its
// capital then counts the blocks. The last block has `c0` elements, and any other 16.
struct Blocking {
  std::string_view pattern;
  uint64_t c0;
};

inline constexpr uint64_t kFractalRows = 16;

// One size for each letter of the pattern.
Shape blocked_sizes(const Blocking& blocking, const NamedAxes& plain);

// Writes all of `blocked`, with zeros as padding.
void block_elements(std::byte* blocked, const std::byte* plain, const Blocking& blocking,
                    const NamedAxes& axes, uint64_t element_bytes);
void unblock_elements(std::byte* plain, const std::byte* blocked, const Blocking& blocking,
                      const NamedAxes& axes, uint64_t element_bytes);

}  // namespace ascsim::tensor
