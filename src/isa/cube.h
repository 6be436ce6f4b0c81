// The cube unit's layouts and limits, and what its instructions carry.
#pragma once

#include "ascsim/abi/cube.h"
#include "isa/instruction.h"

namespace ascsim {

// A fractal is 16 lines of 32 bytes, except in L0C, where a line is 16 elements of 4 bytes.
inline constexpr uint32_t kFractalLines = 16;
inline constexpr uint32_t kFractalBytes = kFractalLines * kBlockBytes;
inline constexpr uint32_t kSumLineBytes = 64;
inline constexpr uint32_t kSumFractalBytes = kFractalLines * kSumLineBytes;
inline constexpr uint32_t kUnitFlagBytes = 512;
// One byte of the sparse index buffer serves this many of L0B.
inline constexpr uint32_t kWeightsPerIndexByte = 4;

constexpr uint32_t ceil_divide(uint32_t value, uint32_t divisor) {
  return (value + divisor - 1) / divisor;
}

// To the cube, an fp4 pair is two elements.
constexpr uint32_t cube_bits_of(DType dtype) {
  return dtype == DType::kFloat4x2E2M1 || dtype == DType::kFloat4x2E1M2 ? 4 : bits_of(dtype);
}

// The elements in one line of a fractal.
constexpr uint32_t c0_of(DType dtype) { return kBlockBytes * 8 / cube_bits_of(dtype); }

// A transpose works on squares. Fractals of 4 or 8 bits are stacked to make one, and those of 32
// bits stand side by side.
constexpr uint32_t fractals_per_square(DType dtype) {
  return cube_bits_of(dtype) == 32 ? 2 : c0_of(dtype) / kFractalLines;
}

struct CubeTraits {
  bool left_is_nz;  // else L0A holds Zz
  bool load_2d_has_dst_gap;
  bool load_3d_transposes_bytes;
  bool gemv_can_be_disabled;
  bool fixpipe_to_l1_converts_layout;
  bool scales_can_shift;
  bool loads_follow_fill;  // the vendor's sample sets no flag between Fill of L1 and LoadData
  uint8_t hf32_mantissa_bits;
  uint32_t nz2nd_stride_unit_bytes;  // of srcNdStride
};

// The manual gives the width of HF32 on dav-2201 only in a figure, and says that dav-3510's 10 bits
// differ from it. 11 is our choice.
constexpr CubeTraits cube_traits(Arch arch) {
  constexpr CubeTraits kTraits[kArchCount] = {
      {false, true, false, false, false, true, false, 11, kSumFractalBytes},
      {true, false, true, true, true, false, true, 10, kSumLineBytes}};
  return kTraits[static_cast<size_t>(arch)];
}

// Manual: hardware orders Mmads on one L0C if they cover at least this many whole fractals.
inline constexpr uint32_t kSelfOrderingFractals = 10;

namespace cube_range {
inline constexpr Range kFillRepeats{"repeatTimes", "repeats", {0, 32767}};
inline constexpr Range kFillBlocks{"blockNum", "blocks", {0, 32767}};
inline constexpr Range kFillGap{"dstGap", "blocks", {0, 32767}};

inline constexpr Range kStartIndex{"startIndex", "", {0, 65535}};
inline constexpr Range kRepeatTimes{"repeatTimes", "repeats", {0, 255}};
inline constexpr Range kSrcStride{"srcStride", "", {0, 65535}};
inline constexpr Range kDstGap{"dstGap", "fractals", {0, 65535}};
inline constexpr Range kDstFracGap{"dstFracGap", "fractals", {0, 65535}};
inline constexpr Range kSrcFracGap{"srcFracGap", "fractals", {0, 65535}};
inline constexpr Range kMStep{"mStep", "fractals", {0, 255}};
inline constexpr Range kKStep{"kStep", "fractals", {0, 255}};
inline constexpr Range kSubBlock{"subBlockId", "", {0, 1}};

inline constexpr Range kMapHeight{"l1H", "", {0, 32767}};
inline constexpr Range kMapWidth{"l1W", "", {0, 32767}};
inline constexpr Range kChannels{"channelSize", "elements", {0, 65535}};
inline constexpr Range kKExtension{"kExtension", "elements", {0, 65535}};
inline constexpr Range kMExtension{"mExtension", "rows", {0, 65535}};
inline constexpr Range kKStart{"kStartPt", "elements", {0, 65535}};
inline constexpr Range kMStart{"mStartPt", "rows", {0, 32767}};
inline constexpr Range kStrideW{"strideW", "", {0, 63}};
inline constexpr Range kStrideH{"strideH", "", {0, 63}};
inline constexpr Range kFilterW{"filterW", "", {0, 255}};
inline constexpr Range kFilterH{"filterH", "", {0, 255}};
inline constexpr Range kDilationW{"dilationFilterW", "", {0, 255}};
inline constexpr Range kDilationH{"dilationFilterH", "", {0, 255}};
inline constexpr Range kRepeatStride{"repeatStride", "fractals", {0, 65535}};
inline constexpr Range kRepeatTime{"repeatTime", "repeats", {0, 255}};
inline constexpr Range kRepeatMode{"repeatMode", "", {0, 1}};
inline constexpr Range kRepeatDstStride{"dstStride", "fractals", {0, 65535}};
inline constexpr Range kBoundary{"boundaryValue", "bytes, or 0 for none", {1024, 512 * 1024}};

inline constexpr Range kM{"m", "rows", {0, 4095}};
inline constexpr Range kN{"n", "columns", {0, 4095}};
inline constexpr Range kK{"k", "elements", {0, 4095}};

inline constexpr Range kNSize{"nSize", "columns", {0, 4095}};
inline constexpr Range kMSizeToNd{"mSize", "rows", {0, 8192}, {0, 65535}};
inline constexpr Range kDstStride{"dstStride", "", {1, UINT32_MAX}};
inline constexpr Range kNdNum{"ndNum", "matrices", {0, 65535}};
inline constexpr Range kSrcNdStride{"srcNdStride", "", {0, 512}, {0, 65535}};
inline constexpr Range kDstNdStride{"dstNdStride", "elements", {0, 65535}, {0, UINT32_MAX}};
inline constexpr Range kSrcNzC0Stride{"srcNzC0Stride", "rows", {1, 65535}};
inline constexpr Range kDualDst{"dualDstCtl", "", {0, 2}};
inline constexpr Range kReluPre{"reluPre", "", {0, 1}};
}  // namespace cube_range

enum class Scaling : uint8_t { kNone, kScalar, kPerColumn };

struct QuantRule {
  const char* name;
  DType source, result;  // kInt8 stands for uint8_t too
  Scaling scaling;
  ProductSet products;
};

// Indexed by QuantMode_t. NoQuant keeps whichever type it is given.
inline constexpr QuantRule kQuantRules[] = {
    {"NoQuant", DType::kOpaque, DType::kOpaque, Scaling::kNone, kOnBothArchs},
    {"F322F16", DType::kFloat, DType::kHalf, Scaling::kNone, kOnBothArchs},
    {"F322BF16", DType::kFloat, DType::kBfloat16, Scaling::kNone, kOnBothArchs},
    {"DEQF16", DType::kInt32, DType::kHalf, Scaling::kScalar, kOnBothArchs},
    {"VDEQF16", DType::kInt32, DType::kHalf, Scaling::kPerColumn, kOnBothArchs},
    {"QF322B8_PRE", DType::kFloat, DType::kInt8, Scaling::kScalar, kOnBothArchs},
    {"VQF322B8_PRE", DType::kFloat, DType::kInt8, Scaling::kPerColumn, kOnBothArchs},
    {"REQ8", DType::kInt32, DType::kInt8, Scaling::kScalar, kOnBothArchs},
    {"VREQ8", DType::kInt32, DType::kInt8, Scaling::kPerColumn, kOnBothArchs},
    {"QF322FP8_PRE", DType::kFloat, DType::kFloat8E4M3, Scaling::kScalar, kOn3510},
    {"VQF322FP8_PRE", DType::kFloat, DType::kFloat8E4M3, Scaling::kPerColumn, kOn3510},
    {"QF322HIF8_PRE", DType::kFloat, DType::kHifloat8, Scaling::kScalar, kOn3510},
    {"VQF322HIF8_PRE", DType::kFloat, DType::kHifloat8, Scaling::kPerColumn, kOn3510},
    {"QF322HIF8_PRE_HYBRID", DType::kFloat, DType::kHifloat8, Scaling::kScalar, kOn3510},
    {"VQF322HIF8_PRE_HYBRID", DType::kFloat, DType::kHifloat8, Scaling::kPerColumn, kOn3510},
    {"QS322BF16_PRE", DType::kInt32, DType::kBfloat16, Scaling::kScalar, kOn3510},
    {"VQS322BF16_PRE", DType::kInt32, DType::kBfloat16, Scaling::kPerColumn, kOn3510},
    {"QF322F16_PRE", DType::kFloat, DType::kHalf, Scaling::kScalar, kOn3510},
    {"VQF322F16_PRE", DType::kFloat, DType::kHalf, Scaling::kPerColumn, kOn3510},
    {"QF322BF16_PRE", DType::kFloat, DType::kBfloat16, Scaling::kScalar, kOn3510},
    {"VQF322BF16_PRE", DType::kFloat, DType::kBfloat16, Scaling::kPerColumn, kOn3510},
    {"QF322F32_PRE", DType::kFloat, DType::kFloat, Scaling::kScalar, kOn3510},
    {"VQF322F32_PRE", DType::kFloat, DType::kFloat, Scaling::kPerColumn, kOn3510},
};

// Operands: dst, fm, filter, and bias if the sums start from it.
struct MmadArgs {
  enum class Start : uint8_t { kZero, kBias, kSums };

  uint32_t m, n, k;
  // Line `row` of the left matrix's fractal column c is at
  // row / 16 * left_row_stride + c * left_column_stride + row % 16 * 32.
  uint32_t left_row_stride_bytes, left_column_stride_bytes;
  const uint8_t* sparse_indices;  // those of `filter`, or null if it is dense
  Start start;
  uint8_t hf32_mantissa_bits;  // 0 leaves floats as they are
  bool hf32_ties_to_zero;
};

// Image to column. Row i of the matrix is output pixel i, and its bytes are the filter's taps on
// each plane of 32-byte pixels, and then on a last plane of `tail_bytes` pixels.
struct Load3dArgs {
  // The rows or bytes that are loaded: `count` from `first`, again every `repeat_stride`. Each
  // repeat fills whole fractals.
  struct Window {
    uint32_t first, count, repeats, repeat_stride;
  };
  struct Axis {
    uint16_t size, outputs, taps;
    uint8_t pad_before, stride, dilation;
  };

  int64_t origin_bytes;     // from the source operand to the feature map
  uint32_t boundary_bytes;  // offsets from the source operand wrap here, unless it is 0
  Window rows, bytes;
  Axis height, width;
  uint16_t planes, tail_bytes;
  // The result, after any transpose, in fractals.
  uint32_t row_fractals, column_fractals, row_stride, column_stride;
  bool transposed;
};

// Operands: dst, src, and the scales if there is one for each column. The instruction's scalar is
// the scale otherwise.
struct FixpipeArgs {
  uint32_t m, n, matrices;
  uint32_t src_row_stride_bytes;
  int64_t src_group_stride_bytes, src_matrix_stride_bytes;
  // Element (row, column) is at row * dst_row_stride + column / dst_group_columns *
  // dst_group_stride + column % dst_group_columns * its size.
  int64_t dst_row_stride_bytes, dst_group_stride_bytes, dst_matrix_stride_bytes;
  uint32_t dst_group_columns;
  Scaling scaling;
  bool relu, scales_can_shift;
};

}  // namespace ascsim
