// The types that describe a Matmul's matrices, and tilings that are known at compile time.
#pragma once

#include "ascsim/dtype_of.h"
#include "ascsim/position.h"
#include "kernel_tiling/cube_tiling.h"
#include "lib/matmul/matmul_config.h"

// A shape of 0 is one that comes with the tiling at run time.
struct MatmulApiStaticTiling : TCubeTiling {
  MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {

using ::MatmulApiStaticTiling;

namespace Impl {
inline constexpr int32_t L1_SIZE = 512 * 1024;
inline constexpr int32_t QUEUE_DEPTH = 1;
}  // namespace Impl

template <TPosition POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false,
          TPosition SRCPOS = TPosition::GM>
struct MatmulType {
  using T = TYPE;
  static constexpr TPosition pos = POSITION;
  static constexpr CubeFormat format = FORMAT;
  static constexpr bool isTrans = ISTRANS;
  static constexpr LayoutMode layout = LAYOUT;
  static constexpr bool ibShare = IBSHARE;
  static constexpr TPosition srcPos = SRCPOS;
};

template <TPosition POSITION, TPosition INDEX_POSITION, CubeFormat FORMAT, typename TYPE,
          bool ISTRANS = false, LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false>
struct SparseMatmulType : MatmulType<POSITION, FORMAT, TYPE, ISTRANS, LAYOUT, IBSHARE> {
  static constexpr TPosition indexPosition = INDEX_POSITION;
};

template <TPosition POSITION, TPosition SCALE_POSITION, CubeFormat FORMAT, typename TYPE,
          auto... OPTIONS>
struct MatmulTypeWithScale {
  static_assert(sizeof(TYPE) == 0, "MatmulTypeWithScale (MxMatmul) is not implemented in ascsim");
};

// What L0C holds for inputs of T.
template <typename T>
struct GetMmDstType {
  using Type = std::conditional_t < ascsim::kDTypeOf<T><ascsim::DType::kHalf, int32_t, float>;
};

constexpr const MatmulConfig& ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr const MatmulConfig& ToMatmulConfig(const MatmulApiStaticTiling& tiling) {
  return tiling.cfg;
}

// The manual leaves the steps and depths open. We double-buffer what fits, and give A and B the
// same stretch of K in L1.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& mmCFG,
                                                   int32_t l1Size = Impl::L1_SIZE) {
  constexpr uint64_t kL0Bytes = 64 * 1024;
  constexpr uint64_t kMostSteps = 4;
  const uint64_t depth = mmCFG.basicK;
  const uint64_t a_bytes = mmCFG.basicM * depth * ascsim::kBitsOf<typename A_TYPE::T> / 8;
  const uint64_t b_bytes = mmCFG.basicN * depth * ascsim::kBitsOf<typename B_TYPE::T> / 8;
  const uint64_t bias_bytes =
      mmCFG.enableSetBias ? mmCFG.basicN * sizeof(typename BIAS_TYPE::T) : 0;
  const auto fits = [&](uint64_t blocks) {
    return blocks * (a_bytes + b_bytes) + bias_bytes <= static_cast<uint64_t>(l1Size);
  };
  uint64_t steps = kMostSteps;
  while (steps > 1 && !fits(2 * steps)) steps /= 2;

  MatmulApiStaticTiling tiling;
  tiling.cfg = mmCFG;
  tiling.M = tiling.singleCoreM = static_cast<int32_t>(mmCFG.singleCoreM);
  tiling.N = tiling.singleCoreN = static_cast<int32_t>(mmCFG.singleCoreN);
  tiling.Ka = tiling.Kb = tiling.singleCoreK = static_cast<int32_t>(mmCFG.singleCoreK);
  tiling.baseM = static_cast<int32_t>(mmCFG.basicM);
  tiling.baseN = static_cast<int32_t>(mmCFG.basicN);
  tiling.baseK = static_cast<int32_t>(mmCFG.basicK);
  tiling.usedCoreNum = tiling.stepM = tiling.stepN = tiling.dbL0C = 1;
  tiling.stepKa = tiling.stepKb = static_cast<int32_t>(steps);
  tiling.depthA1 = tiling.depthB1 = static_cast<int32_t>(fits(2 * steps) ? 2 * steps : steps);
  tiling.dbL0A = 2 * a_bytes <= kL0Bytes ? 2 : 1;
  tiling.dbL0B = 2 * b_bytes <= kL0Bytes ? 2 : 1;
  tiling.isBias = mmCFG.enableSetBias ? 1 : 0;
  tiling.iterateOrder = mmCFG.iterateOrder == IterateOrder::ORDER_N ? 1 : 0;
  return tiling;
}

}  // namespace AscendC

using AscendC::GetMatmulApiTiling;
