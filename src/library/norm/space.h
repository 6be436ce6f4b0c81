// What the kernel's and the host's calls must agree on: limits of shape, and temporary space. The
// manual gives no formula for the space, so those are our own.
#pragma once

#include "library/support/emit.h"

namespace ascsim::library::norm {

// The statistics of this many rows are computed together. They fill a block even as halves.
inline constexpr uint64_t kGroupRows = 16;

// NZ keeps each 16 columns of every row together. Manual: SoftMax, the NZ reduction.
inline constexpr uint64_t kFractalColumns = 16;

// Manual: isBasicBlock, on each page that has it.
inline constexpr uint64_t kBasicRows = 8;
inline constexpr uint64_t kBasicColumns = 64;
inline constexpr uint64_t kMostBasicColumns = 2048 - kBasicColumns;

constexpr bool is_basic_block(uint64_t rows, uint64_t columns) {
  return rows % kBasicRows == 0 && columns % kBasicColumns == 0 && columns <= kMostBasicColumns;
}

// Manual: DeepNorm, the limit on H.
inline constexpr int64_t kDeepNormColumns = 2040;

// For a call that works along rows.
struct RowSpace {
  uint64_t rows = 0;          // of floats
  uint64_t staging_rows = 0;  // more, if the operands are not plain rows of floats
  uint64_t statistics = 0;    // of kGroupRows floats each
  bool takes_nz = false;      // the host cannot tell, so it must allow for staging

  constexpr uint64_t bytes(uint64_t columns, bool staged) const {
    return (rows + (staged ? staging_rows : 0)) * padded_bytes(DType::kFloat, columns) +
           statistics * bytes_of(DType::kFloat, kGroupRows) + kBlockBytes;
  }
};

// SoftMax and SimpleSoftMax share their host call.
inline constexpr RowSpace kSoftmaxSpace{0, 1, 2, true};
inline constexpr RowSpace kFlashSpace{0, 1, 4, true};
inline constexpr RowSpace kShiftedFlashSpace{0, 1, 9};
inline constexpr RowSpace kSoftmaxGradSpace{1, 1, 1, true};
inline constexpr RowSpace kLayerNormSpace{1, 1, 3};
inline constexpr RowSpace kDeepNormSpace{2, 0, 3};
inline constexpr RowSpace kNormalizeSpace{0, 2, 2};
inline constexpr RowSpace kGroupNormSpace{2, 0, 4};
inline constexpr RowSpace kLayerNormGradSpace{3, 0, 4};
inline constexpr RowSpace kWelfordFinalizeSpace{2};
// Kernels that work out their own tiling give RmsNorm no more than this.
inline constexpr RowSpace kRmsNormSpace{1, 1};

// For a call that treats each column alone, and so can take a strip of them at a time.
struct StripSpace {
  static constexpr uint64_t kWidest = 256;
  static constexpr uint64_t kStatisticBytes = kGroupRows * sizeof(float);

  uint64_t strips;

  constexpr uint64_t bytes(uint64_t columns) const {
    return strips * bytes_of(DType::kFloat, round_up(std::min(columns, kWidest), kGroupRows)) +
           kStatisticBytes;
  }
};

inline constexpr StripSpace kBatchNormSpace{3};
inline constexpr StripSpace kLayerNormGradBetaSpace{4};
inline constexpr StripSpace kWelfordUpdateSpace{3};

}  // namespace ascsim::library::norm
