// Tilings of the normalisations, with the fields of each one's tiling page in the manual.
#pragma once

#include "ascsim/tiling_struct.h"

#define ASCSIM_NORM_FIELDS(FIELD)        \
  FIELD(uint32_t, bLength)               \
  FIELD(uint32_t, sLength)               \
  FIELD(uint32_t, hLength)               \
  FIELD(uint32_t, originalHLength)       \
  FIELD(uint32_t, inputXSize)            \
  FIELD(uint32_t, meanVarSize)           \
  FIELD(uint32_t, numberOfTmpBuf)        \
  FIELD(uint32_t, meanTmpTensorPos)      \
  FIELD(uint32_t, meanTmpTensorSize)     \
  FIELD(uint32_t, varianceTmpTensorPos)  \
  FIELD(uint32_t, varianceTmpTensorSize) \
  FIELD(uint32_t, tmpBufSize)            \
  FIELD(uint32_t, oneTmpSize)            \
  FIELD(uint32_t, firstTmpStartPos)      \
  FIELD(uint32_t, secondTmpStartPos)     \
  FIELD(uint32_t, thirdTmpStartPos)      \
  FIELD(uint32_t, loopRound)             \
  FIELD(uint32_t, inputRoundSize)        \
  FIELD(uint32_t, inputTailSize)         \
  FIELD(uint32_t, inputTailPos)          \
  FIELD(uint32_t, meanVarRoundSize)      \
  FIELD(uint32_t, meanVarTailSize)       \
  FIELD(uint32_t, meanVarTailPos)        \
  FIELD(uint32_t, bshCurLength)          \
  FIELD(uint32_t, bsCurLength)           \
  FIELD(float, lastDimValueBack)
ASCSIM_TILING_STRUCT(LayerNormTiling, ASCSIM_NORM_FIELDS)
ASCSIM_TILING_STRUCT(DeepNormTiling, ASCSIM_NORM_FIELDS)
#undef ASCSIM_NORM_FIELDS

#define ASCSIM_NORM_FIELDS(FIELD)        \
  FIELD(uint32_t, aLength)               \
  FIELD(uint32_t, rLength)               \
  FIELD(uint32_t, halfAddRepeatTimes)    \
  FIELD(uint32_t, rHeadLength)           \
  FIELD(float, k2Rec)                    \
  FIELD(float, k2RRec)                   \
  FIELD(uint32_t, inputXSize)            \
  FIELD(uint32_t, meanVarSize)           \
  FIELD(uint32_t, numberOfTmpBuf)        \
  FIELD(uint32_t, varianceTmpTensorPos)  \
  FIELD(uint32_t, varianceTmpTensorSize) \
  FIELD(uint32_t, tmpBufSize)            \
  FIELD(uint32_t, oneTmpSize)            \
  FIELD(uint32_t, firstTmpStartPos)      \
  FIELD(uint32_t, secondTmpStartPos)     \
  FIELD(uint32_t, thirdTmpStartPos)      \
  FIELD(uint32_t, loopRound)             \
  FIELD(uint32_t, inputRoundSize)        \
  FIELD(uint32_t, inputTailSize)         \
  FIELD(uint32_t, inputTailPos)          \
  FIELD(uint32_t, meanVarRoundSize)      \
  FIELD(uint32_t, meanVarTailSize)       \
  FIELD(uint32_t, meanVarTailPos)        \
  FIELD(uint32_t, arCurLength)           \
  FIELD(uint32_t, aCurLength)            \
  FIELD(float, rValueBack)
ASCSIM_TILING_STRUCT(LayerNormSeparateTiling, ASCSIM_NORM_FIELDS)
#undef ASCSIM_NORM_FIELDS

#define ASCSIM_NORM_FIELDS(FIELD)   \
  FIELD(uint32_t, stackBufferSize)  \
  FIELD(uint32_t, bLength)          \
  FIELD(uint32_t, sLength)          \
  FIELD(uint32_t, hLength)          \
  FIELD(uint32_t, originalHLength)  \
  FIELD(uint32_t, oneCalSize)       \
  FIELD(uint32_t, nohCalSize)       \
  FIELD(uint32_t, loopNum)          \
  FIELD(uint32_t, tailSize)         \
  FIELD(uint32_t, nohTailSize)      \
  FIELD(uint32_t, tmpTensorBSHPos)  \
  FIELD(uint32_t, tmpTensorBSHSize) \
  FIELD(uint32_t, pdVarTensorPos)   \
  FIELD(uint32_t, pdVarTensorSize)  \
  FIELD(uint32_t, pdMeanTensorPos)  \
  FIELD(uint32_t, pdMeanTensorSize) \
  FIELD(uint32_t, x1TensorPos)      \
  FIELD(uint32_t, x1TensorSize)     \
  FIELD(uint32_t, x2TensorPos)      \
  FIELD(uint32_t, x2TensorSize)     \
  FIELD(uint32_t, x3TensorPos)      \
  FIELD(uint32_t, x3TensorSize)     \
  FIELD(uint32_t, tmpTensorPos)     \
  FIELD(uint32_t, tmpTensorSize)    \
  FIELD(uint32_t, tmpTensor1Pos)    \
  FIELD(uint32_t, tmpTensor1Size)   \
  FIELD(uint32_t, tmpTensor2Pos)    \
  FIELD(uint32_t, tmpTensor2Size)   \
  FIELD(uint32_t, lastDimValueBack) \
  FIELD(uint32_t, lastDimValueBackMulTwo)
ASCSIM_TILING_STRUCT(LayerNormGradTiling, ASCSIM_NORM_FIELDS)
#undef ASCSIM_NORM_FIELDS

#define ASCSIM_NORM_FIELDS(FIELD)          \
  FIELD(uint32_t, stackBufferSize)         \
  FIELD(uint32_t, bLength)                 \
  FIELD(uint32_t, sLength)                 \
  FIELD(uint32_t, hLength)                 \
  FIELD(uint32_t, originalHLength)         \
  FIELD(uint32_t, bshLength)               \
  FIELD(uint32_t, bsLength)                \
  FIELD(uint32_t, oneCalSize)              \
  FIELD(uint32_t, numberOfTmpBuf)          \
  FIELD(uint32_t, loopRound)               \
  FIELD(uint32_t, inputTailSize)           \
  FIELD(uint32_t, inputTailPos)            \
  FIELD(uint32_t, bsTailSize)              \
  FIELD(uint32_t, bshCurLength)            \
  FIELD(uint32_t, bsCurLength)             \
  FIELD(uint32_t, gammaTempTensorPos)      \
  FIELD(uint32_t, betaTempTensorPos)       \
  FIELD(uint32_t, inputDyTmpTensorPos)     \
  FIELD(uint32_t, resForGammaTmpTensorPos) \
  FIELD(uint32_t, reserved)
ASCSIM_TILING_STRUCT(LayerNormGradBetaTiling, ASCSIM_NORM_FIELDS)
#undef ASCSIM_NORM_FIELDS

#define ASCSIM_NORM_FIELDS(FIELD)    \
  FIELD(uint32_t, bLength)           \
  FIELD(uint32_t, sLength)           \
  FIELD(uint32_t, hLength)           \
  FIELD(uint32_t, originalHLength)   \
  FIELD(float, reciprocalOfHLength)  \
  FIELD(uint32_t, mainBshLength)     \
  FIELD(uint32_t, mainBsLength)      \
  FIELD(uint32_t, mainBsLengthAlign) \
  FIELD(uint32_t, loopRound)         \
  FIELD(uint32_t, inputTailPos)      \
  FIELD(uint32_t, tailBshLength)     \
  FIELD(uint32_t, tailBsLength)
ASCSIM_TILING_STRUCT(RmsNormTiling, ASCSIM_NORM_FIELDS)
#undef ASCSIM_NORM_FIELDS

#define ASCSIM_NORM_FIELDS(FIELD)       \
  FIELD(uint32_t, originalBLength)      \
  FIELD(uint32_t, meanVarSize)          \
  FIELD(uint32_t, meanTmpTensorPos)     \
  FIELD(uint32_t, varianceTmpTensorPos) \
  FIELD(uint32_t, tmpBufSize)           \
  FIELD(uint32_t, oneTmpSize)           \
  FIELD(uint32_t, firstTmpStartPos)     \
  FIELD(uint32_t, secondTmpStartPos)    \
  FIELD(uint32_t, thirdTmpStartPos)     \
  FIELD(uint32_t, loopRound)            \
  FIELD(uint32_t, inputTailSize)        \
  FIELD(uint32_t, inputTailPos)         \
  FIELD(uint32_t, meanVarTailSize)      \
  FIELD(uint32_t, meanVarTailPos)       \
  FIELD(uint32_t, bshCurLength)         \
  FIELD(uint32_t, shCurLength)          \
  FIELD(float, firstDimValueBack)       \
  FIELD(uint32_t, castHalfRepStride)    \
  FIELD(uint32_t, shCurLengthBlockNum)  \
  FIELD(uint32_t, castHalfOutRepStride)
ASCSIM_TILING_STRUCT(BatchNormTiling, ASCSIM_NORM_FIELDS)
#undef ASCSIM_NORM_FIELDS

#define ASCSIM_NORM_FIELDS(FIELD)        \
  FIELD(uint32_t, n)                     \
  FIELD(uint32_t, c)                     \
  FIELD(uint32_t, hw)                    \
  FIELD(uint32_t, g)                     \
  FIELD(uint32_t, d)                     \
  FIELD(uint32_t, hwAlignSize)           \
  FIELD(uint32_t, dhwAlignSize)          \
  FIELD(uint32_t, inputXSize)            \
  FIELD(uint32_t, meanVarSize)           \
  FIELD(uint32_t, numberOfTmpBuf)        \
  FIELD(uint32_t, meanTmpTensorPos)      \
  FIELD(uint32_t, meanTmpTensorSize)     \
  FIELD(uint32_t, varianceTmpTensorPos)  \
  FIELD(uint32_t, varianceTmpTensorSize) \
  FIELD(uint32_t, tmpBufSize)            \
  FIELD(uint32_t, oneTmpSize)            \
  FIELD(uint32_t, firstTmpStartPos)      \
  FIELD(uint32_t, secondTmpStartPos)     \
  FIELD(uint32_t, thirdTmpStartPos)      \
  FIELD(uint32_t, loopRound)             \
  FIELD(uint32_t, inputRoundSize)        \
  FIELD(uint32_t, inputTailSize)         \
  FIELD(uint32_t, inputTailPos)          \
  FIELD(uint32_t, meanVarRoundSize)      \
  FIELD(uint32_t, meanVarTailSize)       \
  FIELD(uint32_t, meanVarTailPos)        \
  FIELD(uint32_t, bshCurLength)          \
  FIELD(uint32_t, bsCurLength)           \
  FIELD(float, factor)                   \
  FIELD(bool, smallShape)
ASCSIM_TILING_STRUCT(GroupNormTiling, ASCSIM_NORM_FIELDS)
#undef ASCSIM_NORM_FIELDS
