// The host calls of the softmax family and the normalisations. Our kernel calls read only the
// shape from a tiling. Other fields describe one row for each round, or are 0.
#include <bit>

#include "library/norm/space.h"
#include "tiling/normalization_tiling.h"
#include "tiling/softmax_tiling.h"

namespace ascsim::library::norm {
namespace {

using AscendC::TensorShape;

uint32_t product_of(const TensorShape& shape, size_t first_axis, size_t end_axis) {
  uint32_t product = 1;
  for (size_t axis = first_axis; axis < end_axis; ++axis)
    product *= static_cast<uint32_t>(shape.GetDim(axis));
  return product;
}

size_t last_axis_of(const TensorShape& shape) { return std::max<size_t>(shape.GetDimNum(), 1) - 1; }
uint32_t last_of(const TensorShape& shape) { return shape.GetDim(last_axis_of(shape)); }
uint32_t rows_of(const TensorShape& shape) { return product_of(shape, 0, last_axis_of(shape)); }
float inverse_of(uint32_t count) { return count != 0 ? 1.0F / static_cast<float>(count) : 0; }

uint32_t row_bytes(const RowSpace& space, uint32_t columns, bool staged) {
  const uint64_t capacity = space.takes_nz ? round_up(columns, kFractalColumns) : columns;
  return std::min<uint64_t>(space.bytes(capacity, staged), UINT32_MAX);
}

uint32_t strip_bytes(const StripSpace& space, uint32_t columns) {
  return space.bytes(std::max(columns, 1U));
}

SoftMaxTiling softmax_tiling_of(const TensorShape& shape, uint32_t statistic_bytes,
                                uint32_t space_bytes) {
  return softmax_tiling(rows_of(shape), last_of(shape), statistic_bytes, space_bytes);
}

struct Bsh {
  uint32_t b, s, h, original_h;
};

// {B, S, H}, or {B, S, H with padding, H}. We also take {S, H} and {H}.
Bsh bsh_of(const TensorShape& shape) {
  const uint32_t last = last_of(shape);
  if (shape.GetDimNum() < 3) return {1, rows_of(shape), last, last};
  return {product_of(shape, 0, 1), product_of(shape, 1, 2), product_of(shape, 2, 3), last};
}

Bsh bsh_of(const TensorShape& shape, const TensorShape& original) {
  Bsh bsh = bsh_of(shape);
  bsh.original_h = last_of(original);
  return bsh;
}

// BatchNorm's rows are the batch, and its columns everything else.
Bsh batch_of(const TensorShape& shape, const TensorShape& original) {
  const uint32_t columns = product_of(shape, 1, shape.GetDimNum());
  return {product_of(original, 0, 1), 1, columns, columns};
}

bool is_sound(const Bsh& shape, uint32_t element_bytes, bool basic_block) {
  if (shape.b == 0 || shape.s == 0 || shape.original_h == 0 || shape.original_h > shape.h)
    return false;
  if (element_bytes != 2 && element_bytes != 4) return false;
  if (!basic_block) return shape.h * element_bytes % kBlockBytes == 0;
  return is_basic_block(uint64_t{shape.b} * shape.s, shape.h) && shape.original_h == shape.h;
}

template <typename Tiling>
void fill_shape(Tiling& tiling, const Bsh& shape) {
  tiling = {};
  tiling.bLength = shape.b;
  tiling.sLength = shape.s;
  tiling.hLength = shape.h;
  tiling.originalHLength = shape.original_h;
}

template <typename Tiling>
void fill_rounds(Tiling& tiling, uint32_t rows, uint32_t columns, uint32_t space_bytes) {
  tiling.inputXSize = tiling.inputTailPos = rows * columns;
  tiling.meanVarSize = tiling.meanVarTailPos = tiling.loopRound = rows;
  tiling.oneTmpSize = tiling.inputRoundSize = columns;
  tiling.meanVarRoundSize = 1;
  tiling.tmpBufSize = space_bytes / sizeof(float);
}

template <typename Tiling>
void fill_layer_norm(Tiling& tiling, const Bsh& shape, uint32_t space_bytes) {
  fill_shape(tiling, shape);
  fill_rounds(tiling, shape.b * shape.s, shape.h, space_bytes);
  tiling.bshCurLength = shape.h;
  tiling.bsCurLength = 1;
  tiling.lastDimValueBack = inverse_of(shape.original_h);
}

}  // namespace
}  // namespace ascsim::library::norm

namespace AscendC {

namespace norm = ascsim::library::norm;

uint32_t GetSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*dataTypeSize*/,
                              bool /*isReuseSource*/) {
  return norm::row_bytes(norm::kSoftmaxSpace, norm::last_of(srcShape), true);
}

uint32_t GetSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t /*dataTypeSize*/,
                              bool /*isReuseSource*/) {
  return norm::row_bytes(norm::kSoftmaxSpace, norm::last_of(srcShape), true);
}

void SoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize,
                       uint32_t localWorkSpaceSize, SoftMaxTiling& softmaxTiling) {
  softmaxTiling = norm::softmax_tiling_of(srcShape, dataTypeSize, localWorkSpaceSize);
}

uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*dataTypeSize*/,
                                 bool /*isReuseSource*/) {
  return norm::row_bytes(norm::kSoftmaxSpace, norm::last_of(srcShape), true);
}

uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t /*dataTypeSize*/,
                                 bool /*isReuseSource*/) {
  return norm::row_bytes(norm::kSoftmaxSpace, norm::last_of(srcShape), true);
}

void LogSoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize,
                          uint32_t localWorkSpaceSize, LogSoftMaxTiling& softmaxTiling) {
  softmaxTiling = std::bit_cast<LogSoftMaxTiling>(
      norm::softmax_tiling_of(srcShape, dataTypeSize, localWorkSpaceSize));
}

uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& srcShape, uint32_t /*dataTypeSize*/,
                                   bool /*isUpdate*/, bool /*isReuseSource*/) {
  return norm::row_bytes(norm::kFlashSpace, norm::last_of(srcShape), true);
}

uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& srcShape, uint32_t /*dataTypeSize*/,
                                   bool /*isUpdate*/, bool /*isReuseSource*/) {
  return norm::row_bytes(norm::kFlashSpace, norm::last_of(srcShape), true);
}

void SoftMaxFlashTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize,
                            uint32_t localWorkSpaceSize, SoftMaxTiling& softmaxFlashTiling,
                            bool /*isUpdate*/) {
  softmaxFlashTiling = norm::softmax_tiling_of(srcShape, dataTypeSize, localWorkSpaceSize);
}

uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& srcShape, uint32_t /*dataTypeSize1*/,
                                     uint32_t /*dataTypeSize2*/, bool /*isUpdate*/,
                                     bool /*isBasicBlock*/, bool /*isFlashOutputBrc*/) {
  return norm::row_bytes(norm::kFlashSpace, norm::last_of(srcShape), true);
}

uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& srcShape, uint32_t /*dataTypeSize1*/,
                                     uint32_t /*dataTypeSize2*/, bool /*isUpdate*/,
                                     bool /*isBasicBlock*/, bool /*isFlashOutputBrc*/) {
  return norm::row_bytes(norm::kFlashSpace, norm::last_of(srcShape), true);
}

void SoftMaxFlashV2TilingFunc(const TensorShape& srcShape, uint32_t /*dataTypeSize1*/,
                              uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                              SoftMaxTiling& softmaxFlashTiling, bool /*isUpdate*/,
                              bool /*isBasicBlock*/, bool /*isFlashOutputBrc*/) {
  softmaxFlashTiling = norm::softmax_tiling_of(srcShape, dataTypeSize2, localWorkSpaceSize);
}

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& srcShape, uint32_t /*dataTypeSize1*/,
                                    uint32_t /*dataTypeSize2*/, uint32_t& maxValue,
                                    uint32_t& minValue, bool /*isUpdate*/, bool /*isBasicBlock*/) {
  maxValue = minValue = norm::row_bytes(norm::kShiftedFlashSpace, norm::last_of(srcShape), true);
}

void SoftMaxFlashV3TilingFunc(const TensorShape& srcShape, uint32_t /*dataTypeSize1*/,
                              uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                              SoftMaxTiling& softmaxFlashV3Tiling, bool /*isUpdate*/,
                              bool /*isBasicBlock*/) {
  softmaxFlashV3Tiling = norm::softmax_tiling_of(srcShape, dataTypeSize2, localWorkSpaceSize);
}

uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& srcShape, uint32_t /*dataTypeSize*/,
                                  bool /*isFront*/, bool /*isReuseSource*/) {
  return norm::row_bytes(norm::kSoftmaxGradSpace, norm::last_of(srcShape), true);
}

uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& srcShape, uint32_t /*dataTypeSize*/,
                                  bool /*isFront*/, bool /*isReuseSource*/) {
  return norm::row_bytes(norm::kSoftmaxGradSpace, norm::last_of(srcShape), true);
}

void SoftMaxGradTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize,
                           uint32_t localWorkSpaceSize, SoftMaxTiling& softmaxGradTiling,
                           bool /*isFront*/) {
  softmaxGradTiling = norm::softmax_tiling_of(srcShape, dataTypeSize, localWorkSpaceSize);
}

bool IsBasicBlockInSoftMax(const SoftMaxTiling& tiling, uint32_t dataTypeSize) {
  return norm::is_basic_block(tiling.srcM, tiling.srcK) &&
         uint64_t{tiling.srcK} * dataTypeSize >= ascsim::kRepeatBytes;
}

void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                               bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue =
      norm::row_bytes(norm::kLayerNormSpace, norm::bsh_of(srcShape).h, typeSize != sizeof(float));
}

void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                               bool /*isReuseSource*/, bool /*isComputeRstd*/,
                               bool /*isOnlyOutput*/, uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue =
      norm::row_bytes(norm::kLayerNormSpace, norm::last_of(srcShape), typeSize != sizeof(float));
}

void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                              uint32_t /*typeSize*/, bool /*isReuseSource*/,
                              LayerNormTiling& tiling) {
  norm::fill_layer_norm(tiling, norm::bsh_of(srcShape), stackBufferSize);
}

void GetLayerNormNDTillingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                               uint32_t typeSize, bool isReuseSource, LayerNormTiling& tiling) {
  GetLayerNormNDTilingInfo(srcShape, stackBufferSize, typeSize, isReuseSource, tiling);
}

void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                              uint32_t /*typeSize*/, bool /*isReuseSource*/, bool /*isComputeRstd*/,
                              LayerNormSeparateTiling& tiling) {
  tiling = {};
  tiling.aLength = norm::rows_of(srcShape);
  tiling.rLength = norm::last_of(srcShape);
  norm::fill_rounds(tiling, tiling.aLength, tiling.rLength, stackBufferSize);
  tiling.arCurLength = tiling.rLength;
  tiling.aCurLength = 1;
  tiling.rValueBack = norm::inverse_of(tiling.rLength);
}

void GetNormalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSizeU*/,
                               uint32_t typeSizeT, bool /*isReuseSource*/, bool /*isComputeRstd*/,
                               bool /*isOnlyOutput*/, uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue =
      norm::row_bytes(norm::kNormalizeSpace, norm::last_of(srcShape), typeSizeT != sizeof(float));
}

bool GetDeepNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                              bool /*isReuseSource*/, bool isBasicBlock, uint32_t& maxValue,
                              uint32_t& minValue) {
  maxValue = minValue =
      norm::row_bytes(norm::kDeepNormSpace, norm::bsh_of(srcShape).h, typeSize != sizeof(float));
  return norm::is_sound(norm::bsh_of(srcShape), typeSize, isBasicBlock);
}

bool GetDeepNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                           uint32_t stackBufferSize, uint32_t typeSize, bool /*isReuseSource*/,
                           bool isBasicBlock, DeepNormTiling& tiling) {
  const norm::Bsh shape = norm::bsh_of(srcShape, originSrcShape);
  norm::fill_layer_norm(tiling, shape, stackBufferSize);
  return norm::is_sound(shape, typeSize, isBasicBlock) &&
         shape.original_h <= norm::kDeepNormColumns &&
         stackBufferSize >= norm::row_bytes(norm::kDeepNormSpace, shape.h, false);
}

bool GetRmsNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                             uint32_t& minValue, bool isBasicBlock) {
  maxValue = minValue =
      norm::row_bytes(norm::kRmsNormSpace, norm::bsh_of(srcShape).h, typeSize != sizeof(float));
  return !isBasicBlock || norm::is_sound(norm::bsh_of(srcShape), typeSize, true);
}

bool GetRmsNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                          uint32_t stackBufferByteSize, uint32_t typeSize, RmsNormTiling& tiling,
                          bool isBasicBlock) {
  const norm::Bsh shape = norm::bsh_of(srcShape, originSrcShape);
  norm::fill_shape(tiling, shape);
  tiling.reciprocalOfHLength = norm::inverse_of(shape.original_h);
  tiling.mainBshLength = shape.h;
  tiling.mainBsLength = 1;
  tiling.mainBsLengthAlign = ascsim::kBlockBytes / sizeof(float);
  tiling.loopRound = shape.b * shape.s;
  tiling.inputTailPos = tiling.loopRound * shape.h;
  return norm::is_sound(shape, typeSize, isBasicBlock) &&
         stackBufferByteSize >=
             norm::row_bytes(norm::kRmsNormSpace, shape.h, typeSize != sizeof(float));
}

bool GetBatchNormMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& originSrcShape,
                               uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue,
                               uint32_t& minValue, bool isBasicBlock) {
  const norm::Bsh shape = norm::batch_of(srcShape, originSrcShape);
  maxValue = minValue = norm::strip_bytes(norm::kBatchNormSpace, shape.h);
  return norm::is_sound(shape, typeSize, isBasicBlock);
}

bool GetBatchNormNDTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                              uint32_t stackBufferByteSize, uint32_t typeSize,
                              bool /*isReuseSource*/, BatchNormTiling& tiling, bool isBasicBlock) {
  const norm::Bsh shape = norm::batch_of(srcShape, originSrcShape);
  tiling = {};
  tiling.originalBLength = shape.b;
  tiling.meanVarSize = tiling.shCurLength = shape.h;
  tiling.bshCurLength = shape.b * shape.h;
  tiling.tmpBufSize = stackBufferByteSize / sizeof(float);
  tiling.loopRound = 1;
  tiling.firstDimValueBack = norm::inverse_of(shape.b);
  return norm::is_sound(shape, typeSize, isBasicBlock) &&
         stackBufferByteSize >= norm::strip_bytes(norm::kBatchNormSpace, shape.h);
}

void GetGroupNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                               bool /*isReuseSource*/, uint32_t /*groupNum*/, uint32_t& maxValue,
                               uint32_t& minValue) {
  maxValue = minValue =
      norm::row_bytes(norm::kGroupNormSpace, norm::product_of(srcShape, 2, srcShape.GetDimNum()),
                      typeSize != sizeof(float));
}

void GetGroupNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                              uint32_t typeSize, bool /*isReuseSource*/, uint32_t groupNum,
                              GroupNormTiling& tiling) {
  tiling = {};
  tiling.n = srcShape.GetDim(0);
  tiling.c = srcShape.GetDim(1);
  tiling.hw = norm::product_of(srcShape, 2, srcShape.GetDimNum());
  tiling.g = groupNum;
  tiling.d = groupNum != 0 ? tiling.c / groupNum : 0;
  tiling.hwAlignSize = ascsim::library::round_up(tiling.hw, typeSize == sizeof(float) ? 8 : 16);
  tiling.dhwAlignSize = tiling.bshCurLength = tiling.d * tiling.hwAlignSize;
  tiling.bsCurLength = 1;
  tiling.factor = norm::inverse_of(tiling.d * tiling.hw);
  norm::fill_rounds(tiling, tiling.n * groupNum, tiling.dhwAlignSize, stackBufferSize);
}

void GetLayerNormGradMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                   bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue = norm::row_bytes(norm::kLayerNormGradSpace, norm::bsh_of(srcShape).h,
                                        typeSize != sizeof(float));
}

void GetLayerNormGradNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                  uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                  LayerNormGradTiling& tiling) {
  norm::fill_shape(tiling, norm::bsh_of(srcShape));
  tiling.stackBufferSize = stackBufferSize;
  tiling.oneCalSize = tiling.hLength;
  tiling.nohCalSize = 1;
  tiling.loopNum = tiling.bLength * tiling.sLength;
}

void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/,
                                       bool /*isReuseSource*/, uint32_t& maxValue,
                                       uint32_t& minValue) {
  maxValue = minValue = norm::strip_bytes(norm::kLayerNormGradBetaSpace, norm::bsh_of(srcShape).h);
}

void GetLayerNormGradBetaNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                      uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                      LayerNormGradBetaTiling& tiling) {
  norm::fill_shape(tiling, norm::bsh_of(srcShape));
  tiling.stackBufferSize = stackBufferSize;
  tiling.bsLength = tiling.loopRound = tiling.bLength * tiling.sLength;
  tiling.bshLength = tiling.inputTailPos = tiling.bsLength * tiling.hLength;
  tiling.oneCalSize = tiling.bshCurLength = tiling.hLength;
  tiling.bsCurLength = 1;
}

void GetWelfordUpdateMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSizeT*/,
                                   uint32_t /*typeSizeU*/, bool /*isReuseSource*/,
                                   bool /*isInplace*/, uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue = norm::strip_bytes(norm::kWelfordUpdateSpace, norm::last_of(srcShape));
}

void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                     bool /*isReuseSource*/, uint32_t& maxValue,
                                     uint32_t& minValue) {
  maxValue = minValue = norm::row_bytes(norm::kWelfordFinalizeSpace, norm::last_of(srcShape),
                                        typeSize != sizeof(float));
}

}  // namespace AscendC
