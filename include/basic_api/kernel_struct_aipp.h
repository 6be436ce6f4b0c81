// Parameters of image preprocessing (AIPP). Programs fill these by position.
#pragma once

#include "ascsim/number_types.h"

namespace AscendC {

enum class AippInputFormat : uint8_t {
  YUV420SP_U8 = 0,
  XRGB8888_U8 = 1,
  RGB888_U8 = 4,
  YUV400_U8 = 9,
};

template <typename T>
struct AippPaddingParams {
  uint32_t paddingMode = 0;
  T paddingValueCh0{}, paddingValueCh1{}, paddingValueCh2{}, paddingValueCh3{};
};

struct AippSwapParams {
  bool isSwapRB = false, isSwapUV = false, isSwapAX = false;
};

struct AippSingleLineParams {
  bool isSingleLineCopy = false;
};

struct AippDataTypeConvParams {
  uint8_t dtcMeanCh0 = 0, dtcMeanCh1 = 0, dtcMeanCh2 = 0;
  half dtcMinCh0{}, dtcMinCh1{}, dtcMinCh2{};
  half dtcVarCh0 = 1.0F, dtcVarCh1 = 1.0F, dtcVarCh2 = 1.0F;
  uint32_t dtcRoundMode = 0;
};

template <typename T>
struct AippChannelPaddingParams {
  uint32_t cPaddingMode = 0;
  T cPaddingValue{};
};

struct AippColorSpaceConvParams {
  bool isEnableCsc = false;
  int16_t cscMatrixR0C0 = 0, cscMatrixR0C1 = 0, cscMatrixR0C2 = 0;
  int16_t cscMatrixR1C0 = 0, cscMatrixR1C1 = 0, cscMatrixR1C2 = 0;
  int16_t cscMatrixR2C0 = 0, cscMatrixR2C1 = 0, cscMatrixR2C2 = 0;
  uint8_t cscBiasIn0 = 0, cscBiasIn1 = 0, cscBiasIn2 = 0;
  uint8_t cscBiasOut0 = 0, cscBiasOut1 = 0, cscBiasOut2 = 0;
};

template <typename T>
struct AippParams {
  AippPaddingParams<T> paddingParams;
  AippSwapParams swapParams;
  AippSingleLineParams singleLineParams;
  AippDataTypeConvParams dtcParams;
  AippChannelPaddingParams<T> cPaddingParams;
  AippColorSpaceConvParams cscParams;
};

struct LoadImageToLocalParams {
  uint16_t horizSize = 0, vertSize = 0, horizStartPos = 0, vertStartPos = 0, srcHorizSize = 0;
  uint16_t topPadSize = 0, botPadSize = 0, leftPadSize = 0, rightPadSize = 0;
  uint8_t sid = 0;
};

}  // namespace AscendC
