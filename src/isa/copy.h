// The paths between memories, the limits of copy parameters, and what copy instructions carry.
#pragma once

#include "ascsim/abi/copy.h"
#include "isa/api_table.h"

namespace ascsim {

enum class CopyForm : uint8_t {
  kPlain,
  kPad,
  kCompact,
  kNd2Nz,
  kSmallC0,
  kDn2Nz,
  kNz2Nd,
  kSlice,
  kNdDma,
};
inline constexpr size_t kCopyFormCount = static_cast<size_t>(CopyForm::kNdDma) + 1;

struct CopyPath {
  CopyForm form;
  Memory from, to;
  Op op;
};

// Every path that some product has. The op's row says which.
inline constexpr CopyPath kCopyPaths[] = {
    {CopyForm::kPlain, Memory::kGm, Memory::kUb, op::kCopyGmToUb},
    {CopyForm::kPlain, Memory::kUb, Memory::kGm, op::kCopyUbToGm},
    {CopyForm::kPlain, Memory::kUb, Memory::kUb, op::kCopyUbToUb},
    {CopyForm::kPlain, Memory::kGm, Memory::kL1, op::kCopyGmToL1},
    {CopyForm::kPlain, Memory::kL1, Memory::kGm, op::kCopyL1ToGm},
    {CopyForm::kPlain, Memory::kUb, Memory::kL1, op::kCopyUbToL1},
    {CopyForm::kPlain, Memory::kL1, Memory::kUb, op::kCopyL1ToUb},
    {CopyForm::kPlain, Memory::kL1, Memory::kBias, op::kCopyL1ToBias},
    {CopyForm::kPlain, Memory::kL1, Memory::kFixpipe, op::kCopyL1ToFixpipe},
    {CopyForm::kPlain, Memory::kL0C, Memory::kUb, op::kCopyL0CToUb},
    {CopyForm::kPad, Memory::kGm, Memory::kUb, op::kPadGmToUb},
    {CopyForm::kPad, Memory::kUb, Memory::kGm, op::kPadUbToGm},
    {CopyForm::kPad, Memory::kGm, Memory::kL1, op::kPadGmToL1},
    {CopyForm::kCompact, Memory::kGm, Memory::kUb, op::kCompactGmToUb},
    {CopyForm::kCompact, Memory::kUb, Memory::kGm, op::kCompactUbToGm},
    {CopyForm::kCompact, Memory::kGm, Memory::kL1, op::kPadGmToL1},
    {CopyForm::kNd2Nz, Memory::kGm, Memory::kUb, op::kNd2NzGmToUb},
    {CopyForm::kNd2Nz, Memory::kGm, Memory::kL1, op::kNd2NzGmToL1},
    {CopyForm::kNd2Nz, Memory::kUb, Memory::kL1, op::kNd2NzUbToL1},
    {CopyForm::kSmallC0, Memory::kGm, Memory::kUb, op::kSmallC0GmToUb},
    {CopyForm::kSmallC0, Memory::kGm, Memory::kL1, op::kSmallC0GmToL1},
    {CopyForm::kDn2Nz, Memory::kGm, Memory::kL1, op::kDn2NzGmToL1},
    {CopyForm::kNz2Nd, Memory::kUb, Memory::kGm, op::kNz2NdUbToGm},
    {CopyForm::kSlice, Memory::kGm, Memory::kUb, op::kSliceGmToUb},
    {CopyForm::kSlice, Memory::kUb, Memory::kGm, op::kSliceUbToGm},
    {CopyForm::kNdDma, Memory::kGm, Memory::kUb, op::kNdDma},
};

// The unit of DataCopyParams::blockLen and dstGap for a destination, by architecture.
constexpr uint32_t burst_unit_bytes(Memory to, Arch arch) {
  constexpr uint32_t kBias[kArchCount] = {64, 32};
  // One line of the manual gives dav-3510 64 here, but its example and the samples use 128.
  constexpr uint32_t kFixpipe = 128;
  if (to == Memory::kBias) return kBias[static_cast<size_t>(arch)];
  return to == Memory::kFixpipe ? kFixpipe : kBlockBytes;
}

// Whether the pad value also completes a burst that has no left or right padding. The DataCopyPad
// page says that its first element does, but the page's dav-3510 examples get the pad value.
inline constexpr bool kPadValueCompletesBursts[kArchCount] = {false, true};

namespace copy_range {
inline constexpr int64_t kMax20 = (1 << 20) - 1;
inline constexpr int64_t kMax21 = (1 << 21) - 1;
inline constexpr int64_t kMax40 = (int64_t{1} << 40) - 1;

inline constexpr Range kBlockCount{"blockCount", "bursts", {0, 4095}};
inline constexpr Range kPadBlockLen{"blockLen", "bytes", {0, kMax21}};
inline constexpr Range kPadSrcGapInGm{"srcStride", "bytes", {0, UINT32_MAX}, {0, kMax40}};
inline constexpr Range kPadDstGapInGm{"dstStride", "bytes", {0, UINT32_MAX}, {0, kMax40}};
inline constexpr Range kPadSrcGapOnChip{"srcStride", "32-byte blocks", {0, UINT32_MAX}, {0, 65535}};
inline constexpr Range kPadDstGapOnChip{"dstStride", "32-byte blocks", {0, UINT32_MAX}, {0, 65535}};
// Whether a source gap in GM may also go down to -blockLen.
inline constexpr bool kSrcGapMayRewind[kArchCount] = {false, true};

struct ToNz {
  Range matrices, n, d, src_matrix_stride, src_line_stride;
};
inline constexpr ToNz kNd2Nz{{"ndNum", "matrices", {0, 4095}},
                             {"nValue", "rows", {0, 16384}},
                             {"dValue", "elements", {0, 65535}},
                             {"srcNdMatrixStride", "elements", {0, 65535}},
                             {"srcDValue", "elements", {1, 65535}}};
inline constexpr ToNz kDn2Nz{{"dnNum", "matrices", {0, 4095}},
                             {"nValue", "columns", {0, 16384}},
                             {"dValue", "rows", {0, kMax21}},
                             {"srcDnMatrixStride", "elements", {0, kMax40}},
                             {"srcDValue", "elements", {1, kMax40}}};
inline constexpr Range kOneMatrix{"ndNum", "matrices", {1, 1}};
inline constexpr Range kDstNzC0Stride{"dstNzC0Stride", "32-byte blocks", {1, 16384}};
inline constexpr Range kDstNzNStride{"dstNzNStride", "32-byte blocks", {1, 16384}};
// The pages give 16384 and 65535; we take the larger.
inline constexpr Range kDstNzMatrixStride{"dstNzMatrixStride", "elements", {0, 65535}};

inline constexpr Range kNzRows{"nValue", "rows", {1, 8192}};
inline constexpr Range kNzColumns{"dValue", "elements", {1, 8192}};
inline constexpr Range kNzMatrixStride{"srcNdMatrixStride", "fractals of 256 elements", {1, 512}};
inline constexpr Range kNzColumnStride{"srcNStride", "rows of 16 elements", {0, 4096}};
inline constexpr Range kNdRowStride{"dstDStride", "elements", {1, 65535}};
inline constexpr Range kNdMatrixStride{"dstNdMatrixStride", "elements", {1, 65535}};

inline constexpr Range kSliceRank{"dimValue", "dimensions", {1, 8}};

inline constexpr Range kNdDmaRank{"dim", "dimensions", {1, 5}};
inline constexpr Range kNdDmaSrcStride{"loopSrcStride", "elements", {0, kMax40}};
inline constexpr Range kNdDmaDstStride{"loopDstStride", "elements", {0, kMax20}};
inline constexpr Range kNdDmaSize{"loopSize", "elements", {1, kMax20}};
inline constexpr Range kNdDmaLeftPad{"loopLpSize", "elements", {0, 255}};
inline constexpr Range kNdDmaRightPad{"loopRpSize", "elements", {0, 255}};

inline constexpr Range kDstRepeatSize{"dstRepeatSize", "32-byte blocks", {0, 4095}};
inline constexpr Range kSrcRepeatSize{"srcRepeatSize", "32-byte blocks", {0, 4095}};
inline constexpr Range kRowLength{"mask", "elements", {0, INT32_MAX}};
}  // namespace copy_range

// Most copies carry no arguments: the destination's bytes, in the order of its footprint, are the
// source's in the order of its own.

// A padded copy puts `scalar` around each `data_bytes` of the source.
struct PadArgs {
  uint64_t data_bytes;
  uint32_t left_bytes, right_bytes;
};

// As the `scalar` of a padded copy whose scalar is filler: repeat each burst's first element. The
// checker replaces the scalar, and so sees those bytes as unwritten.
inline constexpr uint64_t kRepeatFirstElement = 0x0123456789ABCDEF;

// The source's steps are its lines and then its matrices. A line is a row of an ND matrix, or a
// column of the NZ matrix if `transposed`.
struct ToNzArgs {
  uint32_t rows, row_bytes;
  uint32_t c0_bytes;
  uint32_t tail_bytes;  // zeros after each small-C0 matrix
  int64_t c0_stride_bytes, row_stride_bytes, matrix_stride_bytes;
  bool transposed;
};

// In elements, innermost first.
struct NdDmaArgs {
  static constexpr size_t kRank = 5;
  uint64_t src_strides[kRank];
  uint32_t dst_strides[kRank];
  uint32_t sizes[kRank];
  uint8_t left_pads[kRank], right_pads[kRank];
  bool pad_with_nearest;
};

struct ScalarAtomicArgs {
  uint64_t expected;
  void* previous;  // receives what GM held; the scalar pipe waits, so it is still alive
};

}  // namespace ascsim
