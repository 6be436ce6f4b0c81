// The tiling of a Matmul on one core, and the space that it takes. Manual: Matmul tiling classes.
#pragma once

#include "lib/matmul/matmul_tiling_base.h"

namespace matmul_tiling {

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

}  // namespace matmul_tiling

inline int32_t MatmulGetTmpBufSizeV2(const AscendC::tiling::TCubeTiling& tiling,
                                     matmul_tiling::SysTilingTempBufSize& bufSize) {
  bufSize = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};
  return 0;
}

inline int32_t MatmulGetTmpBufSize(const optiling::TCubeTiling& tiling,
                                   matmul_tiling::SysTilingTempBufSize& bufSize) {
  return MatmulGetTmpBufSizeV2(tiling, bufSize);
}
