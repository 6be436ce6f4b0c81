// dst = (src + offset) * scale. Manual: AscendAntiQuant.
#pragma once

#include "ascsim/abi/quantize.h"
#include "kernel_tensor.h"

namespace AscendC {

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

#define ASCSIM_BY_TENSOR(factor) ascsim::QuantFactor({&factor.ref_, 0, 0, factor.shape_})
#define ASCSIM_BY_SCALAR(factor) ascsim::QuantFactor({nullptr, static_cast<float>(factor)})
#define ASCSIM_ANTI_QUANT(tmp, offsetFactor, scaleFactor, ...)                                     \
  template <typename InputDataType, typename OutputDataType, bool isTranspose>                     \
  ASCSIM_API void AscendAntiQuant(const LocalTensor<OutputDataType>& dst,                          \
                                  const LocalTensor<InputDataType>& src, __VA_ARGS__,              \
                                  const uint32_t k, const AntiQuantShapeInfo& shapeInfo = {}) {    \
    ascsim::abi::ascend_anti_quant(ascsim::kDTypeOf<OutputDataType>,                               \
                                   ascsim::kDTypeOf<InputDataType>, dst.ref_, src.ref_, tmp,       \
                                   offsetFactor, scaleFactor,                                      \
                                   {k, isTranspose, shapeInfo.offsetHeight, shapeInfo.offsetWidth, \
                                    shapeInfo.scaleHeight, shapeInfo.scaleWidth});                 \
  }

ASCSIM_ANTI_QUANT(&sharedTmpBuffer.ref_, ASCSIM_BY_TENSOR(offset), ASCSIM_BY_TENSOR(scale),
                  const LocalTensor<OutputDataType>& offset,
                  const LocalTensor<OutputDataType>& scale,
                  const LocalTensor<uint8_t>& sharedTmpBuffer)
ASCSIM_ANTI_QUANT(&sharedTmpBuffer.ref_, {}, ASCSIM_BY_TENSOR(scale),
                  const LocalTensor<OutputDataType>& scale,
                  const LocalTensor<uint8_t>& sharedTmpBuffer)
ASCSIM_ANTI_QUANT(&sharedTmpBuffer.ref_, ASCSIM_BY_SCALAR(offset), ASCSIM_BY_SCALAR(scale),
                  const OutputDataType offset, const OutputDataType scale,
                  const LocalTensor<uint8_t>& sharedTmpBuffer)
ASCSIM_ANTI_QUANT(&sharedTmpBuffer.ref_, {}, ASCSIM_BY_SCALAR(scale), const OutputDataType scale,
                  const LocalTensor<uint8_t>& sharedTmpBuffer)
ASCSIM_ANTI_QUANT(nullptr, ASCSIM_BY_TENSOR(offset), ASCSIM_BY_TENSOR(scale),
                  const LocalTensor<OutputDataType>& offset,
                  const LocalTensor<OutputDataType>& scale)
ASCSIM_ANTI_QUANT(nullptr, ASCSIM_BY_SCALAR(offset), ASCSIM_BY_SCALAR(scale),
                  const OutputDataType offset, const OutputDataType scale)

#undef ASCSIM_ANTI_QUANT
#undef ASCSIM_BY_SCALAR
#undef ASCSIM_BY_TENSOR

}  // namespace AscendC
