// A request for a Matmul tiling, as the host tiling classes collect it.
#pragma once

#include "ascsim/abi/types.h"
#include "kernel_tiling/cube_tiling.h"
#include "lib/matmul/matmul_tiling_types.h"

namespace ascsim::abi {

// A size of -1 is left to the tiling.
struct MatmulRequest {
  struct Sizes {
    int32_t m = -1, n = -1, k = -1;
  };
  struct Matrix {
    matmul_tiling::TPosition position = matmul_tiling::TPosition::GM;
    matmul_tiling::CubeFormat format = matmul_tiling::CubeFormat::ND;
    matmul_tiling::DataType dtype = matmul_tiling::DataType::DT_FLOAT16;
    bool transposed = false;
  };
  struct Layout {
    int32_t b = 0, s = 0, n = 0, g = 0, d = 0;
  };
  struct Space {
    int32_t l1_bytes = -1, l0c_bytes = -1, ub_bytes = -1, bias_table_bytes = -1;
  };

  matmul_tiling::PlatformInfo platform = {};
  int32_t cube_cores = 0, vector_cores = 0;
  Space space;

  Matrix a, b, c, bias;
  bool has_bias = false;
  bool sparse = false;
  matmul_tiling::DequantType dequant = matmul_tiling::DequantType::SCALAR;
  matmul_tiling::MatrixMadType mad = matmul_tiling::MatrixMadType::NORMAL;
  matmul_tiling::ScheduleType schedule = matmul_tiling::ScheduleType::INNER_PRODUCT;
  matmul_tiling::MatrixTraverse traverse = matmul_tiling::MatrixTraverse::NOSET;
  int32_t config_type = 1;  // 0 is Norm, 1 is MDL

  Sizes original, shape;
  int32_t original_kb = -1;
  Sizes base, base_min, base_max;

  int32_t cores = 1;
  bool split_k = false;
  Sizes single, single_min, single_max, single_multiple;

  Layout a_layout, b_layout, c_layout;
  int32_t batches = 0;
};

struct MatmulPlan {
  AscendC::tiling::TCubeTiling tiling;
  int32_t m_cores = 0, n_cores = 0;
  bool fits_l1_halves = false;  // EnableL1BankConflictOptimise
};

// Fills in `platform` and the core counts.
ASCSIM_EXPORT void describe_platform(const platform_ascendc::PlatformAscendC& platform,
                                     MatmulRequest& request);
// False, with the cause on stderr, if no legal tiling meets the request.
ASCSIM_EXPORT bool plan_matmul(const MatmulRequest& request, MatmulPlan& plan);

}  // namespace ascsim::abi
