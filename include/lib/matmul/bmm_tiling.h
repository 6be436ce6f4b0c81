// The tilings of a Matmul on many cores and of a batch. Manual: Matmul tiling classes.
#pragma once

#include "lib/matmul/matmul_tiling.h"

namespace matmul_tiling {

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  // One core until this is called: our choice.
  int32_t SetDim(int32_t dim) { return set(request_.cores, dim); }
  int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1,
                         int32_t minN = -1, int32_t minK = -1) {
    request_.single_max = {maxM, maxN, maxK};
    return set(request_.single_min, {minM, minN, minK});
  }
  int32_t SetAlignSplit(int32_t alignM, int32_t alignN, int32_t alignK) {
    return set(request_.single_multiple, {alignM, alignN, alignK});
  }
  void EnableMultiCoreSplitK(bool flag) { request_.split_k = flag; }
  void SetSplitK(bool flag) { EnableMultiCoreSplitK(flag); }

  int32_t GetSingleShape(int32_t& shapeM, int32_t& shapeN, int32_t& shapeK) const {
    shapeM = plan_.tiling.singleCoreM;
    shapeN = plan_.tiling.singleCoreN;
    shapeK = plan_.tiling.singleCoreK;
    return plan_status();
  }
  int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim) const {
    dim = plan_.tiling.usedCoreNum;
    mDim = plan_.m_cores;
    nDim = plan_.n_cores;
    return plan_status();
  }
};

// It has no SetDim: the tiling is that of one core, and the kernel shares out the batches.
class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim, int32_t& batchCoreM,
                     int32_t& batchCoreN) const {
    dim = mDim = nDim = batchCoreM = batchCoreN = plan_.tiling.usedCoreNum;
    return plan_status();
  }
};

}  // namespace matmul_tiling

inline int32_t MultiCoreMatmulGetTmpBufSize(const optiling::TCubeTiling& tiling,
                                            matmul_tiling::SysTilingTempBufSize& bufSize) {
  return MatmulGetTmpBufSizeV2(tiling, bufSize);
}

inline int32_t MultiCoreMatmulGetTmpBufSizeV2(const AscendC::tiling::TCubeTiling& tiling,
                                              matmul_tiling::SysTilingTempBufSize& bufSize) {
  return MatmulGetTmpBufSizeV2(tiling, bufSize);
}

inline int32_t BatchMatmulGetTmpBufSize(const optiling::TCubeTiling& tiling,
                                        matmul_tiling::SysTilingTempBufSize& bufSize) {
  return MatmulGetTmpBufSizeV2(tiling, bufSize);
}

inline int32_t BatchMatmulGetTmpBufSizeV2(const AscendC::tiling::TCubeTiling& tiling,
                                          matmul_tiling::SysTilingTempBufSize& bufSize) {
  return MatmulGetTmpBufSizeV2(tiling, bufSize);
}
