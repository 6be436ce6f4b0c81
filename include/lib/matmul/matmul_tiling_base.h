// What the three Matmul tiling classes share. Manual: Matmul tiling classes.
#pragma once

#include "ascsim/abi/matmul_tiling.h"

namespace matmul_tiling {

// The setters only record. GetTiling judges the request as a whole, and says what is wrong with it.
class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase() : MatmulApiTilingBase(platform_ascendc::PlatformAscendC(nullptr)) {}
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& ascendcPlatform) {
    ascsim::abi::describe_platform(ascendcPlatform, request_);
  }
  explicit MatmulApiTilingBase(const PlatformInfo& platform) : MatmulApiTilingBase() {
    request_.platform = platform;
  }
  virtual ~MatmulApiTilingBase() = default;

  int32_t SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false) {
    return set(request_.a, {pos, type, dataType, isTrans});
  }
  int32_t SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false) {
    return set(request_.b, {pos, type, dataType, isTrans});
  }
  int32_t SetCType(TPosition pos, CubeFormat type, DataType dataType) {
    return set(request_.c, {pos, type, dataType, false});
  }
  int32_t SetBiasType(TPosition pos, CubeFormat type, DataType dataType) {
    return set(request_.bias, {pos, type, dataType, false});
  }
  // Room is kept in L1 for the scales wherever they come from.
  int32_t SetScaleAType(TPosition /*scalePos*/, CubeFormat /*scaleType*/,
                        bool /*isScaleTrans*/ = false) {
    return 0;
  }
  int32_t SetScaleBType(TPosition /*scalePos*/, CubeFormat /*scaleType*/,
                        bool /*isScaleTrans*/ = true) {
    return 0;
  }
  int32_t SetDequantType(DequantType dequantType) { return set(request_.dequant, dequantType); }
  int32_t EnableBias(bool isBiasIn = false) { return set(request_.has_bias, isBiasIn); }
  int32_t SetBias(bool isBiasIn = false) { return EnableBias(isBiasIn); }
  int32_t SetSparse(bool isSparseIn = false) { return set(request_.sparse, isSparseIn); }
  int32_t SetMadType(MatrixMadType madType) { return set(request_.mad, madType); }

  int32_t SetShape(int32_t m, int32_t n, int32_t k) { return set(request_.shape, {m, n, k}); }
  int32_t SetOrgShape(int32_t orgMIn, int32_t orgNIn, int32_t orgKIn) {
    return SetOrgShape(orgMIn, orgNIn, orgKIn, orgKIn);
  }
  int32_t SetOrgShape(int32_t orgMIn, int32_t orgNIn, int32_t orgKaIn, int32_t orgKbIn) {
    request_.original_kb = orgKbIn;
    return set(request_.original, {orgMIn, orgNIn, orgKaIn});
  }
  int32_t SetSingleShape(int32_t singleMIn = -1, int32_t singleNIn = -1, int32_t singleKIn = -1) {
    return set(request_.single, {singleMIn, singleNIn, singleKIn});
  }

  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    return set(request_.a_layout, {b, s, n, g, d});
  }
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    return set(request_.b_layout, {b, s, n, g, d});
  }
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    return set(request_.c_layout, {b, s, n, g, d});
  }
  int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k) {
    SetALayout(batchA, m, 1, 1, k);
    SetBLayout(batchB, n, 1, 1, k);
    return SetCLayout(batchA > batchB ? batchA : batchB, m, 1, 1, n);
  }
  int32_t SetBatchNum(int32_t batch) { return set(request_.batches, batch); }

  int32_t SetFixSplit(int32_t baseMIn = -1, int32_t baseNIn = -1, int32_t baseKIn = -1) {
    return set(request_.base, {baseMIn, baseNIn, baseKIn});
  }
  int32_t SetSplitRange(int32_t maxBaseM = -1, int32_t maxBaseN = -1, int32_t maxBaseK = -1,
                        int32_t minBaseM = -1, int32_t minBaseN = -1, int32_t minBaseK = -1) {
    request_.base_max = {maxBaseM, maxBaseN, maxBaseK};
    return set(request_.base_min, {minBaseM, minBaseN, minBaseK});
  }
  int32_t SetBufferSpace(int32_t l1Size = -1, int32_t l0CSize = -1, int32_t ubSize = -1,
                         int32_t btSize = -1) {
    return set(request_.space, {l1Size, l0CSize, ubSize, btSize});
  }
  int32_t SetTraverse(MatrixTraverse traverse) { return set(request_.traverse, traverse); }
  // Manual: reserved, with no effect.
  int32_t SetDoubleBuffer(bool /*a*/, bool /*b*/, bool /*c*/, bool /*bias*/,
                          bool /*transND2NZ*/ = true, bool /*transNZ2ND*/ = true) {
    return 0;
  }

  void SetMatmulConfigParams(int32_t mmConfigTypeIn = 1, bool enableL1CacheUBIn = false,
                             ScheduleType scheduleTypeIn = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse traverseIn = MatrixTraverse::NOSET,
                             bool enVecND2NZIn = false) {
    SetMatmulConfigParams(MatmulConfigParams(mmConfigTypeIn, enableL1CacheUBIn, scheduleTypeIn,
                                             traverseIn, enVecND2NZIn));
  }
  void SetMatmulConfigParams(const MatmulConfigParams& configParams) {
    request_.config_type = configParams.mmConfigType;
    request_.schedule = configParams.scheduleType;
    if (configParams.traverse != MatrixTraverse::NOSET) request_.traverse = configParams.traverse;
  }

  // Takes optiling::TCubeTiling too.
  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) {
    plan_ = {};
    if (!ascsim::abi::plan_matmul(request_, plan_)) return -1;
    tiling = plan_.tiling;
    return 0;
  }
  int32_t GetBaseM() const { return plan_.tiling.baseM; }
  int32_t GetBaseN() const { return plan_.tiling.baseN; }
  int32_t GetBaseK() const { return plan_.tiling.baseK; }
  bool EnableL1BankConflictOptimise() const { return plan_.fits_l1_halves; }

 protected:
  template <typename T>
  static int32_t set(T& field, const T& value) {
    field = value;
    return 0;
  }
  int32_t plan_status() const { return plan_.tiling.usedCoreNum > 0 ? 0 : -1; }

  ascsim::abi::MatmulRequest request_;
  ascsim::abi::MatmulPlan plan_;
};

}  // namespace matmul_tiling
