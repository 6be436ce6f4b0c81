// The high-level APIs that ascsim lacks, by the names that code for them starts from.
#pragma once

#include "ascsim/unsupported.h"

namespace AscendC {

struct ASCSIM_LACKS("Quantize") QuantizeConfig {};
struct ASCSIM_LACKS("Dequantize") DequantizeConfig {};
struct ASCSIM_LACKS("AntiQuantize") AntiQuantizeConfig {};
struct ASCSIM_LACKS("AscendQuant by token or group") AscendQuantParam {};
struct ASCSIM_LACKS("AscendDequant by token or group") AscendDeQuantParam {};
struct ASCSIM_LACKS("AscendAntiQuant by token or group") AscendAntiQuantParam {};

template <auto... options>
struct Hccl {
  ASCSIM_LACKS("HCCL") Hccl();
};
template <auto index>
ASCSIM_LACKS("HCCL")
unsigned char* GetHcclContext();

}  // namespace AscendC
