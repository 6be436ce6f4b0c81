// Moves out of L0C, and the modes that they follow.
#pragma once

#include "ascsim/abi/cube.h"
#include "kernel_tensor.h"

namespace AscendC {

#define ASCSIM_FIXPIPE_TENSORS \
  {&dst.ref_, ascsim::kDTypeOf<T>}, { &src.ref_, ascsim::kDTypeOf<U> }

#define ASCSIM_FIXPIPE(Dst)                                                                       \
  template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                  \
  ASCSIM_API void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src,                           \
                          const FixpipeParamsV220& params) {                                      \
    ascsim::abi::cube::fixpipe(ASCSIM_FIXPIPE_TENSORS, nullptr, config, params);                  \
  }                                                                                               \
  template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR,                  \
            typename S = uint64_t>                                                                \
  ASCSIM_API void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src,                           \
                          const LocalTensor<S>& cbufWorkspace, const FixpipeParamsV220& params) { \
    static_assert(std::is_same_v<PrimT<S>, uint64_t>, "cbufWorkspace must hold uint64_t");        \
    ascsim::abi::cube::fixpipe(ASCSIM_FIXPIPE_TENSORS, &cbufWorkspace.ref_, config, params);      \
  }                                                                                               \
  template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                  \
  ASCSIM_API void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src,                           \
                          const FixpipeParamsArch3510<config.format>& params) {                   \
    ascsim::abi::cube::fixpipe(ASCSIM_FIXPIPE_TENSORS, nullptr, config, params, &params.params);  \
  }                                                                                               \
  template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                  \
  ASCSIM_API void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src,                           \
                          const LocalTensor<uint64_t>& cbufWorkspace,                             \
                          const FixpipeParamsArch3510<config.format>& params) {                   \
    ascsim::abi::cube::fixpipe(ASCSIM_FIXPIPE_TENSORS, &cbufWorkspace.ref_, config, params,       \
                               &params.params);                                                   \
  }                                                                                               \
  template <typename T, typename U>                                                               \
  ASCSIM_API void DataCopy(const Dst<T>& dst, const LocalTensor<U>& src,                          \
                           const DataCopyCO12DstParams& params) {                                 \
    ascsim::abi::cube::copy_from_l0c(ASCSIM_FIXPIPE_TENSORS, params);                             \
  }
ASCSIM_FIXPIPE(GlobalTensor)
ASCSIM_FIXPIPE(LocalTensor)
#undef ASCSIM_FIXPIPE
#undef ASCSIM_FIXPIPE_TENSORS

// Manual: reluPre is reserved.
template <typename T>
ASCSIM_API void SetFixPipeConfig(const LocalTensor<T>& /*reluPre*/, const LocalTensor<T>& quantPre,
                                 bool isUnitFlag = false) {
  ascsim::abi::cube::set_fixpipe_config(&quantPre.ref_, isUnitFlag);
}

template <typename T, bool setRelu = false>
ASCSIM_API void SetFixPipeConfig(const LocalTensor<T>& preData, bool isUnitFlag = false) {
  ascsim::abi::cube::set_fixpipe_config(setRelu ? nullptr : &preData.ref_, isUnitFlag);
}

ASCSIM_API void SetFixpipeNz2ndFlag(uint32_t ndNum, uint32_t srcNdStride, uint32_t dstNdStride) {
  ascsim::abi::cube::set_fixpipe_matrices(ndNum, srcNdStride, dstNdStride);
}

ASCSIM_API void SetFixpipePreQuantFlag(uint64_t config) {
  ascsim::abi::cube::set_fixpipe_scale(config);
}

}  // namespace AscendC
