// Tilings of the softmax family. Manual: SoftMax tiling.
#pragma once

#include "ascsim/tiling_struct.h"

#define ASCSIM_SOFTMAX_TILING_FIELDS(FIELD) \
  FIELD(uint32_t, srcM)                     \
  FIELD(uint32_t, srcK)                     \
  FIELD(uint32_t, srcSize)                  \
  FIELD(uint32_t, outMaxM)                  \
  FIELD(uint32_t, outMaxK)                  \
  FIELD(uint32_t, outMaxSize)               \
  FIELD(uint32_t, splitM)                   \
  FIELD(uint32_t, splitK)                   \
  FIELD(uint32_t, splitSize)                \
  FIELD(uint32_t, reduceM)                  \
  FIELD(uint32_t, reduceK)                  \
  FIELD(uint32_t, reduceSize)               \
  FIELD(uint32_t, rangeM)                   \
  FIELD(uint32_t, tailM)                    \
  FIELD(uint32_t, tailSplitSize)            \
  FIELD(uint32_t, tailReduceSize)

ASCSIM_TILING_STRUCT(SoftMaxTiling, ASCSIM_SOFTMAX_TILING_FIELDS)
// The manual does not list this one's fields, so giving it the same is our choice.
ASCSIM_TILING_STRUCT(LogSoftMaxTiling, ASCSIM_SOFTMAX_TILING_FIELDS)

#undef ASCSIM_SOFTMAX_TILING_FIELDS

namespace ascsim {

constexpr SoftMaxTiling softmax_tiling(uint32_t rows, uint32_t columns, uint32_t statistic_bytes,
                                       uint32_t space_bytes) {
  const uint32_t per_block = statistic_bytes == 2 ? 16 : 8;
  const uint32_t fitting = columns == 0 ? rows : space_bytes / 4 / columns;
  const uint32_t wanted = fitting < rows ? fitting : rows;
  const uint32_t split = wanted == 0 ? 1 : wanted;
  const uint32_t tail = rows % split;
  return {rows,
          columns,
          rows * columns,
          rows,
          per_block,
          rows * per_block,
          split,
          columns,
          split * columns,
          split,
          per_block,
          split * per_block,
          rows / split,
          tail,
          tail * columns,
          tail * per_block};
}

}  // namespace ascsim
