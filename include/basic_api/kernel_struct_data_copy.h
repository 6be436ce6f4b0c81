// Parameters of the copy APIs. Programs fill these by position, so field order is the manual's.
// A field whose width differs between chips, or that the manual gives no type, is wide enough for
// both, so that the library sees a value that does not fit and can name it.
#pragma once

#include <cstdint>

enum pad_t : uint8_t { PAD_NONE };

namespace AscendC {

// Lengths and gaps count 32-byte blocks in DataCopy. DataCopyPad reads them as DataCopyExtParams.
struct DataCopyParams {
  constexpr DataCopyParams() {}
  constexpr DataCopyParams(uint16_t count, uint16_t length, uint16_t sourceGap, uint16_t resultGap)
      : blockCount(count), blockLen(length), srcStride(sourceGap), dstStride(resultGap) {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcStride = 0;
    uint16_t srcGap;
  };
  union {
    uint16_t dstStride = 0;
    uint16_t dstGap;
  };
};

// The length counts bytes. A gap counts bytes in GM and 32-byte blocks on chip.
struct DataCopyExtParams {
  constexpr DataCopyExtParams() {}
  constexpr DataCopyExtParams(uint16_t count, uint32_t length, int64_t sourceGap, int64_t resultGap,
                              uint32_t reserved)
      : blockCount(count),
        blockLen(length),
        srcStride(sourceGap),
        dstStride(resultGap),
        rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  int64_t srcStride = 0, dstStride = 0;
  uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
  constexpr DataCopyPadExtParams() {}
  constexpr DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, T value)
      : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0, rightPadding = 0;
  T paddingValue{};
};

// Its paddingValue holds the bits of one element.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

enum class PaddingMode : uint8_t { Normal, Compact };

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE,
};

enum DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// Without effect on the chips that ascsim runs.
struct DataCopyEnhancedParams {
  constexpr DataCopyEnhancedParams() {}
  constexpr DataCopyEnhancedParams(BlockMode mode, DeqScale scale, uint64_t value,
                                   uint8_t storeMode, bool relu, pad_t pad, uint64_t padBits)
      : blockMode(mode),
        deqScale(scale),
        deqValue(value),
        sidStoreMode(storeMode),
        isRelu(relu),
        padMode(pad),
        padValue(padBits) {}

  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode = PAD_NONE;
  uint64_t padValue = 0, deqTensorAddr = 0;
};

struct Nd2NzParams {
  constexpr Nd2NzParams() {}
  constexpr Nd2NzParams(uint32_t matrices, uint32_t n, uint32_t d, uint64_t srcMatrix,
                        uint64_t srcD, uint32_t dstC0, uint32_t dstN, uint32_t dstMatrix)
      : ndNum(matrices),
        nValue(n),
        dValue(d),
        srcNdMatrixStride(srcMatrix),
        srcDValue(srcD),
        dstNzC0Stride(dstC0),
        dstNzNStride(dstN),
        dstNzMatrixStride(dstMatrix) {}

  uint32_t ndNum = 0, nValue = 0, dValue = 0;
  uint64_t srcNdMatrixStride = 0, srcDValue = 0;
  uint32_t dstNzC0Stride = 0, dstNzNStride = 0, dstNzMatrixStride = 0;
};

struct Dn2NzParams {
  constexpr Dn2NzParams() {}
  constexpr Dn2NzParams(uint32_t matrices, uint32_t n, uint32_t d, uint64_t srcMatrix,
                        uint64_t srcD, uint32_t dstC0, uint32_t dstN, uint32_t dstMatrix)
      : dnNum(matrices),
        nValue(n),
        dValue(d),
        srcDnMatrixStride(srcMatrix),
        srcDValue(srcD),
        dstNzC0Stride(dstC0),
        dstNzNStride(dstN),
        dstNzMatrixStride(dstMatrix) {}

  uint32_t dnNum = 0, nValue = 0, dValue = 0;
  uint64_t srcDnMatrixStride = 0, srcDValue = 0;
  uint32_t dstNzC0Stride = 0, dstNzNStride = 0, dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
  constexpr Nz2NdParamsFull() {}
  constexpr Nz2NdParamsFull(uint32_t matrices, uint32_t n, uint32_t d, uint32_t srcMatrix,
                            uint32_t srcN, uint32_t dstD, uint32_t dstMatrix)
      : ndNum(matrices),
        nValue(n),
        dValue(d),
        srcNdMatrixStride(srcMatrix),
        srcNStride(srcN),
        dstDStride(dstD),
        dstNdMatrixStride(dstMatrix) {}

  uint32_t ndNum = 1, nValue = 0, dValue = 0;
  uint32_t srcNdMatrixStride = 1, srcNStride = 0, dstDStride = 0, dstNdMatrixStride = 1;
};

struct SliceInfo {
  constexpr SliceInfo() {}
  constexpr SliceInfo(uint32_t start, uint32_t end, uint32_t gap, uint32_t burst,
                      uint32_t shape = 0)
      : startIndex(start), endIndex(end), stride(gap), burstLen(burst), shapeValue(shape) {}

  uint32_t startIndex = 0, endIndex = 0, stride = 0, burstLen = 1, shapeValue = 0;
};

struct CopyRepeatParams {
  constexpr CopyRepeatParams() {}
  constexpr CopyRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint16_t dstRepeat,
                             uint16_t srcRepeat)
      : dstStride(dstBlock),
        srcStride(srcBlock),
        dstRepeatSize(dstRepeat),
        srcRepeatSize(srcRepeat) {}

  uint16_t dstStride = 1, srcStride = 1, dstRepeatSize = 8, srcRepeatSize = 8;
};

struct LoopModeParams {
  constexpr LoopModeParams() {}
  constexpr LoopModeParams(uint32_t inner, uint32_t outer, uint64_t innerSrc, uint64_t innerDst,
                           uint64_t outerSrc, uint64_t outerDst)
      : loop1Size(inner),
        loop2Size(outer),
        loop1SrcStride(innerSrc),
        loop1DstStride(innerDst),
        loop2SrcStride(outerSrc),
        loop2DstStride(outerDst) {}

  uint32_t loop1Size = 0, loop2Size = 0;
  uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
};

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xffff;
  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;
  bool ascOptimize = false;
};

inline constexpr NdDmaConfig kDefaultNdDmaConfig{};

template <uint8_t dim>
struct NdDmaLoopInfo {
  uint64_t loopSrcStride[dim] = {};
  uint32_t loopDstStride[dim] = {};
  uint32_t loopSize[dim] = {};
  uint8_t loopLpSize[dim] = {};
  uint8_t loopRpSize[dim] = {};
};

template <typename T, uint8_t dim>
struct NdDmaParams {
  NdDmaLoopInfo<dim> loopInfo;
  T constantValue;
};

}  // namespace AscendC
