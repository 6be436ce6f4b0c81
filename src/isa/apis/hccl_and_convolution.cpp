// Manual: high-level API, HCCL通信类 and 卷积计算. ascsim has none of these.
#include "isa/api_table.h"

namespace ascsim {
namespace hccl_and_convolution_rows {
namespace {

constexpr ProductSet kOnA3{Product::kA3};

constexpr ApiRow lacking(const char* name, ProductSet products) {
  return {.name = name, .implemented = false, .support = {{{products}}}};
}

constexpr ApiRow kHcclRows[] = {
    lacking("GetHcclContext", kOn2201 | kOn310P | kOn310PVector),
    lacking("SetHcclContext", kOn2201 | kOn310P | kOn310PVector),
    lacking("Hccl::AllGather", kOnBothArchs),
    lacking("Hccl::AllReduce", kOnBothArchs),
    lacking("Hccl::AlltoAll", kOnBothArchs),
    lacking("Hccl::AlltoAllV", kOn3510 | kOnA3),
    lacking("Hccl::AlltoAllvWrite", kOn3510),
    lacking("Hccl::BatchWrite", kOn2201),
    lacking("Hccl::Commit", kOnBothArchs),
    lacking("Hccl::Finalize", kOnBothArchs),
    lacking("Hccl::GetQueueNum", kOnA3),
    lacking("Hccl::GetRankDim", kOnBothArchs),
    lacking("Hccl::GetRankId", kOnBothArchs),
    lacking("Hccl::GetWindowsInAddr", kOn2201),
    lacking("Hccl::GetWindowsOutAddr", kOn2201),
    lacking("Hccl::Init", kOnBothArchs),
    lacking("Hccl::InitV2", kOnBothArchs),
    lacking("Hccl::InterHcclGroupSync", kOnA3),
    lacking("Hccl::Iterate", kOnA3),
    lacking("Hccl::Query", kOn2201),
    lacking("Hccl::QueueBarrier", kOnA3),
    lacking("Hccl::ReduceScatter", kOnBothArchs),
    lacking("Hccl::SetCcTiling", kOn2201),
    lacking("Hccl::SetCcTilingV2", kOnBothArchs),
    lacking("Hccl::Wait", kOnBothArchs),
};

constexpr ApiRow kConvolutionRows[] = {
    lacking("Conv3D::End", kOn2201),
    lacking("Conv3D::Init", kOn2201),
    lacking("Conv3D::IterateAll", kOn2201),
    lacking("Conv3D::SetBias", kOn2201),
    lacking("Conv3D::SetInput", kOn2201),
    lacking("Conv3D::SetInputStartPosition", kOn2201),
    lacking("Conv3D::SetSingleOutputShape", kOn2201),
    lacking("Conv3D::SetWeight", kOn2201),
    lacking("Conv3DBackpropFilter::End", kOn2201),
    lacking("Conv3DBackpropFilter::GetTensorC", kOn2201),
    lacking("Conv3DBackpropFilter::Init", kOn2201),
    lacking("Conv3DBackpropFilter::Iterate", kOn2201),
    lacking("Conv3DBackpropFilter::SetGradOutput", kOn2201),
    lacking("Conv3DBackpropFilter::SetInput", kOn2201),
    lacking("Conv3DBackpropFilter::SetSingleShape", kOn2201),
    lacking("Conv3DBackpropFilter::SetStartPosition", kOn2201),
    lacking("Conv3DBackpropInput::End", kOn2201),
    lacking("Conv3DBackpropInput::GetTensorC", kOn2201),
    lacking("Conv3DBackpropInput::Init", kOn2201),
    lacking("Conv3DBackpropInput::Iterate", kOn2201),
    lacking("Conv3DBackpropInput::SetGradOutput", kOn2201),
    lacking("Conv3DBackpropInput::SetSingleShape", kOn2201),
    lacking("Conv3DBackpropInput::SetStartPosition", kOn2201),
    lacking("Conv3DBackpropInput::SetWeight", kOn2201),
};

const ApiGroup kHcclGroup("High-level: HCCL", kHcclRows);
const ApiGroup kConvolutionGroup("High-level: convolution", kConvolutionRows);

}  // namespace
}  // namespace hccl_and_convolution_rows
}  // namespace ascsim
