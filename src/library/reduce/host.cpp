#include "library/reduce/sizes.h"
#include "tiling/reduce_tiling.h"

namespace ascsim::library::reducing {
namespace {

uint32_t as_tmp_size(uint64_t size_bytes) {
  return std::clamp<uint64_t>(size_bytes, kBlockBytes, UINT32_MAX);
}

DType float_of_size(uint32_t size_bytes) { return size_bytes == 2 ? DType::kHalf : DType::kFloat; }

// Types that are folded need at most one repeat, so the widest stands for them all.
DType sizing_dtype(ge::DataType type) {
  if (type == ge::DT_FLOAT16) return DType::kHalf;
  return type == ge::DT_FLOAT ? DType::kFloat : DType::kInt64;
}

}  // namespace
}  // namespace ascsim::library::reducing

namespace AscendC {

void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool isReuseSource, uint32_t& maxSize,
                         uint32_t& minSize) {
  GetMeanMaxMinTmpSize(n, typeSize, typeSize, isReuseSource, maxSize, minSize);
}

void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize,
                          bool /*isReuseSource*/, uint32_t& maxSize, uint32_t& minSize) {
  using namespace ascsim::library::reducing;
  maxSize = minSize =
      as_tmp_size(row_sum_bytes(float_of_size(srcTypeSize), float_of_size(accTypeSize), n));
}

// A row of halves may be summed as floats. The extra is its padding and its total.
void GetMeanTmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount,
                                uint32_t& extraBuffer) {
  maxLiveNodeCount = typeSize == 2 ? 2 : 1;
  extraBuffer = 2 * ascsim::kBlockBytes;
}

void GetReduceXorSumMaxMinTmpSize(const TensorShape& /*srcShape*/, uint32_t /*typeSize*/,
                                  bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {
  maxValue = ascsim::library::reducing::kXorSumMaxBytes;
  minValue = ascsim::library::reducing::kXorSumMinBytes;
}

#define ASCSIM_AXIS_TMP_SIZE(Name, kOp)                                                          \
  void Name(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern,         \
            bool isSrcInnerPad, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {    \
    using namespace ascsim::library::reducing;                                                   \
    const ascsim::AxisReduction how{ascsim::op::kOp, sizing_dtype(dataType),                     \
                                    pattern != ReducePattern::RA, isReuseSource, isSrcInnerPad}; \
    const uint64_t columns = std::clamp<int64_t>(srcShape.GetDim(1), 0, UINT32_MAX);             \
    maxValue = as_tmp_size(axis_best_bytes(how, columns));                                       \
    minValue = as_tmp_size(axis_min_bytes(how, columns));                                        \
  }

ASCSIM_AXIS_TMP_SIZE(GetReduceSumMaxMinTmpSize, kAxisSum)
ASCSIM_AXIS_TMP_SIZE(GetReduceMaxMaxMinTmpSize, kAxisMax)
ASCSIM_AXIS_TMP_SIZE(GetReduceMinMaxMinTmpSize, kAxisMin)
ASCSIM_AXIS_TMP_SIZE(GetReduceMeanMaxMinTmpSize, kAxisMean)
ASCSIM_AXIS_TMP_SIZE(GetReduceProdMaxMinTmpSize, kAxisProd)
ASCSIM_AXIS_TMP_SIZE(GetReduceAnyMaxMinTmpSize, kAxisAny)
ASCSIM_AXIS_TMP_SIZE(GetReduceAllMaxMinTmpSize, kAxisAll)

#undef ASCSIM_AXIS_TMP_SIZE

}  // namespace AscendC
