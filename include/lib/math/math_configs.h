// The configs of the mathematical APIs, which kernels and host code both name. Only dav-3510 takes
// an algorithm other than the first. ascsim computes them all alike.
#pragma once

#include <cstdint>

namespace AscendC {

#define ASCSIM_ALGORITHMS(Name, default_config, first, second) \
  enum class Name##Algo{first = 0, second};                    \
  struct Name##Config {                                        \
    Name##Algo algo = Name##Algo::first;                       \
  };                                                           \
  inline constexpr Name##Config default_config{};

ASCSIM_ALGORITHMS(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
ASCSIM_ALGORITHMS(Cos, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
ASCSIM_ALGORITHMS(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
ASCSIM_ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
ASCSIM_ALGORITHMS(Sin, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
ASCSIM_ALGORITHMS(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
#undef ASCSIM_ALGORITHMS

inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL = 0, ITERATION_COMPENSATION = 1 };
struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG{};

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE = 0, CUMSUM_ALGORITHM_SKLANSKY = 1 };
struct CumSumConfig {
  bool isLastAxis{true};
  bool isReuseSource{false};
  bool outputLastRow{false};
  CumSumAlgorithm algorithm{CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE};
};
// Our choice, as the manual does not give this value: a call takes a lastRowTensor, so it is
// filled.
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};
struct CumSumInfo {
  uint32_t outter{0};
  uint32_t inner{0};
};

#define ASCSIM_RESERVED_CONFIG(Name, NAME) \
  struct Name##Config {                    \
    bool isReuseSource;                    \
  };                                       \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG{false};

ASCSIM_RESERVED_CONFIG(BitwiseAnd, BITWISE_AND)
ASCSIM_RESERVED_CONFIG(BitwiseNot, BITWISE_NOT)
ASCSIM_RESERVED_CONFIG(BitwiseOr, BITWISE_OR)
ASCSIM_RESERVED_CONFIG(BitwiseXor, BITWISE_XOR)
ASCSIM_RESERVED_CONFIG(Clamp, CLAMP)
ASCSIM_RESERVED_CONFIG(Fma, FMA)
ASCSIM_RESERVED_CONFIG(IsInf, IS_INF)
ASCSIM_RESERVED_CONFIG(IsNan, IS_NAN)
ASCSIM_RESERVED_CONFIG(LogicalAnd, LOGICAL_AND)
ASCSIM_RESERVED_CONFIG(LogicalNot, LOGICAL_NOT)
ASCSIM_RESERVED_CONFIG(LogicalOr, LOGICAL_OR)
ASCSIM_RESERVED_CONFIG(LogicalXor, LOGICAL_XOR)
ASCSIM_RESERVED_CONFIG(Rint, RINT)
ASCSIM_RESERVED_CONFIG(SinCos, SINCOS)
#undef ASCSIM_RESERVED_CONFIG

struct LogicalAndsConfig {
  bool isReuseSource;
  int8_t scalarTensorIndex;
};
struct LogicalOrsConfig {
  bool isReuseSource;
  int8_t scalarTensorIndex;
};
inline constexpr LogicalAndsConfig DEFAULT_LOGICAL_ANDS_CONFIG{false, 1};
inline constexpr LogicalOrsConfig DEFAULT_LOGICAL_ORS_CONFIG{false, 1};

}  // namespace AscendC
