// Manual: the limits of the high-level mathematical APIs.
#pragma once

#include "isa/api_table.h"

namespace ascsim {

// Only dav-3510 has a choice of algorithms.
inline constexpr Range kAlgorithmRange{"config.algo", "", {0, 0}, {0, 1}};
inline constexpr Range kFmodIterationsRange{"config.iterationNum", "rounds", {1, 11}};
inline constexpr Range kCumSumAlgorithmRange{"config.algorithm", "", {0, 0}, {0, 1}};
inline constexpr Range kCumSumOuterRange{"cumSumInfo.outter", "rows", {1, UINT32_MAX}};
inline constexpr Range kCumSumInnerRange{"cumSumInfo.inner", "elements", {1, UINT32_MAX}};

}  // namespace ascsim
