// dst = src * deqScale, in single precision. Manual: AscendDequant.
#pragma once

#include "ascsim/abi/quantize.h"
#include "kernel_tensor.h"

namespace AscendC {

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
};

#define ASCSIM_DEQUANT(tmp, scaleRef, scaleValue, m, n, count, ...)                               \
  template <typename dstT, typename scaleT,                                                       \
            DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>                              \
  ASCSIM_API void AscendDequant(const LocalTensor<dstT>& dstTensor,                               \
                                const LocalTensor<int32_t>& srcTensor, __VA_ARGS__) {             \
    ascsim::abi::ascend_dequant(ascsim::kDTypeOf<dstT>, ascsim::kDTypeOf<scaleT>, dstTensor.ref_, \
                                srcTensor.ref_, tmp, {scaleRef, static_cast<float>(scaleValue)},  \
                                {m, n, count, mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW});     \
  }

// The arguments after `tmp` are a comma and the parameter that gives the buffer, or nothing. The
// manual does not describe the two forms without `params`: taking src as one row is our choice.
#define ASCSIM_DEQUANT_FORMS(tmp, ...)                                                     \
  ASCSIM_DEQUANT(tmp, &deqScale.ref_, 0, params.m, params.n, params.calCount,              \
                 const LocalTensor<scaleT>& deqScale __VA_ARGS__, DequantParams params)    \
  ASCSIM_DEQUANT(tmp, nullptr, deqScale, params.m, params.n, params.calCount,              \
                 const scaleT deqScale __VA_ARGS__, DequantParams params)                  \
  ASCSIM_DEQUANT(tmp, &deqScale.ref_, 0, 1, srcTensor.GetSize(), calCount,                 \
                 const LocalTensor<scaleT>& deqScale __VA_ARGS__, const uint32_t calCount) \
  ASCSIM_DEQUANT(tmp, &deqScale.ref_, 0, 1, srcTensor.GetSize(), deqScale.GetSize(),       \
                 const LocalTensor<scaleT>& deqScale __VA_ARGS__)

ASCSIM_DEQUANT_FORMS(&sharedTmpBuffer.ref_, , const LocalTensor<uint8_t>& sharedTmpBuffer)
ASCSIM_DEQUANT_FORMS(nullptr, )

#undef ASCSIM_DEQUANT_FORMS
#undef ASCSIM_DEQUANT

}  // namespace AscendC
