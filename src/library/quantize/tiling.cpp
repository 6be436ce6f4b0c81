#include "library/support/panels.h"
#include "tiling/quantization_tiling.h"

namespace AscendC {

void GetAscendQuantMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/,
                                 uint32_t& maxValue, uint32_t& minValue) {
  maxValue = ascsim::library::most_panel_bytes(srcShape.GetShapeSize());
  minValue = ascsim::library::kLeastPanelBytes;
}

void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  maxLiveNodeCount = 1;
  extraBuf = 0;
}

void GetAscendDequantMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                   uint32_t& maxValue, uint32_t& minValue) {
  GetAscendQuantMaxMinTmpSize(srcShape, typeSize, maxValue, minValue);
}

void GetAscendDequantTmpBufferFactorSize(const TensorShape& /*srcShape*/,
                                         uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  GetAscendQuantTmpBufferFactorSize(maxLiveNodeCount, extraBuf);
}

uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& /*srcShape*/,
                                      const TensorShape& /*scaleShape*/, bool /*isTranspose*/,
                                      TensorDataType inputDataType, TensorDataType outputDataType) {
  const bool needs_floats = outputDataType != ge::DT_FLOAT16 ||
                            inputDataType == ge::DT_FLOAT8_E4M3FN ||
                            inputDataType == ge::DT_FLOAT8_E5M2;
  return needs_floats ? ascsim::library::kLeastPanelBytes : 0;
}

uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape,
                                      bool isTranspose, TensorDataType inputDataType,
                                      TensorDataType outputDataType) {
  const uint32_t least_bytes = GetAscendAntiQuantMinTmpSize(srcShape, scaleShape, isTranspose,
                                                            inputDataType, outputDataType);
  return isTranspose || least_bytes != 0
             ? ascsim::library::most_panel_bytes(srcShape.GetShapeSize())
             : 0;
}

void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& scaleShape,
                                     bool isTranspose, TensorDataType inputDataType,
                                     TensorDataType outputDataType, uint32_t& maxValue,
                                     uint32_t& minValue) {
  maxValue = GetAscendAntiQuantMaxTmpSize(srcShape, scaleShape, isTranspose, inputDataType,
                                          outputDataType);
  minValue = GetAscendAntiQuantMinTmpSize(srcShape, scaleShape, isTranspose, inputDataType,
                                          outputDataType);
}

void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& srcShape,
                                           const TensorShape& scaleShape, bool isTranspose,
                                           TensorDataType inputDataType,
                                           TensorDataType outputDataType,
                                           uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  const bool uses_space = GetAscendAntiQuantMaxTmpSize(srcShape, scaleShape, isTranspose,
                                                       inputDataType, outputDataType) != 0;
  maxLiveNodeCount = uses_space ? 2 : 0;
  extraBuf = 0;
}

}  // namespace AscendC
