// Manual: Matmul Tiling类 and 获取Matmul计算所需空间. These run on the host.
#include "isa/api_table.h"

namespace ascsim {
namespace matmul_tiling_rows {
namespace {

constexpr ApiRow on_host(const char* name) {
  return {.name = name, .variant = "host", .support = {{{kOnBothArchs | kOn310B | kOn310P}}}};
}

constexpr ApiRow kRows[] = {
    on_host("MatmulApiTiling"),
    on_host("MultiCoreMatmulTiling"),
    on_host("BatchMatmulTiling"),
    on_host("MatmulGetTmpBufSize"),
    on_host("MatmulGetTmpBufSizeV2"),
    on_host("MultiCoreMatmulGetTmpBufSize"),
    on_host("MultiCoreMatmulGetTmpBufSizeV2"),
    on_host("BatchMatmulGetTmpBufSize"),
    on_host("BatchMatmulGetTmpBufSizeV2"),
};

const ApiGroup kGroup("High-level: Matmul tiling", kRows);

}  // namespace
}  // namespace matmul_tiling_rows
}  // namespace ascsim
