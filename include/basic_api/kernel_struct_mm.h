// Parameters of the cube unit's loads and of Mmad. Programs fill these by position, so field order
// is the manual's. It gives ranges and no types; our fields are wider than their ranges, so that
// the library sees a value that does not fit and can name it.
#pragma once

#include <cstdint>

namespace AscendC {

struct LoadData2DParams {
  constexpr LoadData2DParams() {}
  constexpr LoadData2DParams(uint32_t start, uint32_t repeats, uint32_t stride, uint8_t streamId,
                             uint32_t gap, bool transpose, uint8_t backwards)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(stride),
        sid(streamId),
        dstGap(gap),
        ifTranspose(transpose),
        addrMode(backwards) {}

  uint32_t startIndex = 0, repeatTimes = 0, srcStride = 0;
  uint8_t sid = 0;
  uint32_t dstGap = 0;
  bool ifTranspose = false;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
  constexpr LoadData2DParamsV2() {}
  constexpr LoadData2DParamsV2(uint32_t mStart, uint32_t kStart, uint16_t mCount, uint16_t kCount,
                               int32_t source, uint16_t result, bool transpose, uint8_t streamId)
      : mStartPosition(mStart),
        kStartPosition(kStart),
        mStep(mCount),
        kStep(kCount),
        srcStride(source),
        dstStride(result),
        ifTranspose(transpose),
        sid(streamId) {}

  uint32_t mStartPosition = 0, kStartPosition = 0;
  uint16_t mStep = 0, kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

struct LoadData2dTransposeParams {
  constexpr LoadData2dTransposeParams() {}
  constexpr LoadData2dTransposeParams(uint32_t start, uint32_t repeats, uint32_t stride,
                                      uint32_t gap, uint32_t fractalGap, uint8_t backwards = 0)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(stride),
        dstGap(gap),
        dstFracGap(fractalGap),
        addrMode(backwards) {}

  uint32_t startIndex = 0, repeatTimes = 0, srcStride = 0, dstGap = 0, dstFracGap = 0;
  uint8_t addrMode = 0;
};

struct LoadData2dTransposeParamsV2 {
  constexpr LoadData2dTransposeParamsV2() {}
  constexpr LoadData2dTransposeParamsV2(uint32_t start, uint32_t repeats, uint32_t stride,
                                        uint32_t gap, uint32_t fractalGap, uint32_t sourceGap,
                                        uint8_t backwards = 0)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(stride),
        dstGap(gap),
        dstFracGap(fractalGap),
        srcFracGap(sourceGap),
        addrMode(backwards) {}

  uint32_t startIndex = 0, repeatTimes = 0, srcStride = 0, dstGap = 0, dstFracGap = 0,
           srcFracGap = 0;
  uint8_t addrMode = 0;
};

inline constexpr uint8_t PAD_SIZE = 4;

struct IsResetLoad3dConfig {
  constexpr IsResetLoad3dConfig() {}
  constexpr IsResetLoad3dConfig(bool featureMap, bool padding)
      : isSetFMatrix(featureMap), isSetPadding(padding) {}

  bool isSetFMatrix = true, isSetPadding = true;
};

inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG{};

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

}  // namespace AscendC

namespace ascsim {

// The fields of LoadData3DParamsV2 that do not depend on the element type.
struct Load3dFields {
  uint8_t padList[AscendC::PAD_SIZE] = {};
  uint32_t l1H = 0, l1W = 0, channelSize = 0;
  uint32_t kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
  uint32_t strideW = 1, strideH = 1, filterW = 1, filterH = 1;
  uint32_t dilationFilterW = 1, dilationFilterH = 1;
  bool enTranspose = false, enSmallK = false;
  bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};

}  // namespace ascsim

namespace AscendC {

template <typename T>
struct LoadData3DParamsV2 : ascsim::Load3dFields {
  constexpr LoadData3DParamsV2() {}
  constexpr LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint32_t height, uint32_t width,
                               uint32_t channels, uint32_t kCount, uint32_t mCount, uint32_t kStart,
                               uint32_t mStart, uint32_t stepW, uint32_t stepH, uint32_t sizeW,
                               uint32_t sizeH, uint32_t dilationW, uint32_t dilationH,
                               bool transpose, bool smallK, T value, bool widerW = false,
                               bool widerH = false, bool rightMap = false)
      : Load3dFields{{pads[0], pads[1], pads[2], pads[3]},
                     height,
                     width,
                     channels,
                     kCount,
                     mCount,
                     kStart,
                     mStart,
                     stepW,
                     stepH,
                     sizeW,
                     sizeH,
                     dilationW,
                     dilationH,
                     transpose,
                     smallK,
                     widerW,
                     widerH,
                     rightMap},
        padValue(value) {}

  T padValue{};
};

struct LoadData3DParamsV2Pro {
  uint32_t channelSize = 0;
  bool enTranspose = false, enSmallK = false;
  bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
  uint64_t extConfig = 0;
  uint64_t filterConfig = 0x010101010101;
};

struct LoadDataRepeatParam {
  constexpr LoadDataRepeatParam() {}
  constexpr LoadDataRepeatParam(uint32_t stride, uint32_t repeats, uint8_t alongWidth,
                                uint32_t resultStride = 0)
      : repeatStride(stride),
        repeatTime(repeats),
        repeatMode(alongWidth),
        dstStride(resultStride) {}

  uint32_t repeatStride = 0, repeatTime = 1;
  uint8_t repeatMode = 0;
  uint32_t dstStride = 0;
};
using LoadDataRepeatParamWithStride = LoadDataRepeatParam;

template <typename T>
struct InitConstValueParams {
  constexpr InitConstValueParams() {}
  constexpr InitConstValueParams(uint32_t repeats, uint32_t blocks, uint32_t gap, T value)
      : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}

  uint32_t repeatTimes = 0, blockNum = 0, dstGap = 0;
  T initValue{};
};

struct MmadParams {
  constexpr MmadParams() {}
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t flag, bool fromBias,
                       bool fromZero)
      : m(rows),
        n(columns),
        k(depth),
        unitFlag(flag),
        cmatrixSource(fromBias),
        cmatrixInitVal(fromZero) {}
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulate,
                       int32_t offset, bool sparse, bool winogradA, bool winogradB)
      : m(rows),
        n(columns),
        k(depth),
        isBias(accumulate),
        fmOffset(offset),
        enSsparse(sparse),
        enWinogradA(winogradA),
        enWinogradB(winogradB) {}

  uint16_t m = 0, n = 0, k = 0;
  bool isBias = false;
  int32_t fmOffset = 0;
  bool enSsparse = false, enWinogradA = false, enWinogradB = false;
  uint8_t unitFlag = 0;
  bool cmatrixSource = false, cmatrixInitVal = true;
  bool kDirectionAlign = false, disableGemv = false;
};

enum class HF32Mode : uint8_t { DISABLE, ENABLE };
enum class HF32TransMode : uint8_t { NEAREST_EVEN, NEAREST_ZERO };

}  // namespace AscendC
