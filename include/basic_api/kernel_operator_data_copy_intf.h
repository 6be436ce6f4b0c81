// DataCopy, DataCopyPad, Copy and the modes that they follow.
#pragma once

#include "ascsim/abi/copy.h"
#include "kernel_tensor.h"

namespace AscendC {

#define ASCSIM_DATA_COPY(Dst, Src)                                                               \
  template <typename T>                                                                          \
  ASCSIM_API void DataCopy(const Dst<T>& dst, const Src<T>& src, const uint32_t count) {         \
    ascsim::abi::copy_count(dst.ref_, src.ref_, ascsim::kDTypeOf<T>, count);                     \
  }                                                                                              \
  template <typename T>                                                                          \
  ASCSIM_API void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params) { \
    ascsim::abi::copy_bursts(dst.ref_, src.ref_, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<T>,       \
                             params);                                                            \
  }                                                                                              \
  template <typename T>                                                                          \
  ASCSIM_API void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params,   \
                           const DataCopyEnhancedParams&) {                                      \
    DataCopy(dst, src, params);                                                                  \
  }
ASCSIM_DATA_COPY(LocalTensor, GlobalTensor)
ASCSIM_DATA_COPY(GlobalTensor, LocalTensor)
ASCSIM_DATA_COPY(LocalTensor, LocalTensor)
#undef ASCSIM_DATA_COPY

template <typename T, typename U>
ASCSIM_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                         const DataCopyParams& params) {
  ascsim::abi::copy_bursts(dst.ref_, src.ref_, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<U>, params);
}

template <typename T, typename U>
ASCSIM_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                         const DataCopyParams& params, const DataCopyEnhancedParams&) {
  DataCopy(dst, src, params);
}

template <typename T, bool enableSmallC0 = false>
ASCSIM_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                         const Nd2NzParams& params) {
  ascsim::abi::copy_nd_to_nz(dst.ref_, src.ref_, ascsim::kDTypeOf<T>, params, enableSmallC0);
}

template <typename T>
ASCSIM_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                         const Nd2NzParams& params) {
  ascsim::abi::copy_nd_to_nz(dst.ref_, src.ref_, ascsim::kDTypeOf<T>, params, false);
}

// Params is deduced so that a braced list means Nd2NzParams, as it does on dav-2201.
template <typename T, bool enableSmallC0 = false, typename Params,
          std::enable_if_t<std::is_same_v<Params, Dn2NzParams>, int> = 0>
ASCSIM_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                         const Params& params) {
  ascsim::abi::copy_dn_to_nz(dst.ref_, src.ref_, ascsim::kDTypeOf<T>, params, enableSmallC0);
}

template <typename T>
ASCSIM_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                         const Nz2NdParamsFull& params) {
  ascsim::abi::copy_nz_to_nd(dst.ref_, src.ref_, ascsim::kDTypeOf<T>, params);
}

template <typename T>
ASCSIM_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                         const SliceInfo dstSliceInfo[], const SliceInfo srcSliceInfo[],
                         const uint32_t dimValue = 1) {
  ascsim::abi::copy_slices(dst.ref_, src.ref_, ascsim::kDTypeOf<T>, dstSliceInfo, srcSliceInfo,
                           dimValue);
}

template <typename T>
ASCSIM_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                         const SliceInfo dstSliceInfo[], const SliceInfo srcSliceInfo[],
                         const uint32_t dimValue = 1) {
  ascsim::abi::copy_slices(dst.ref_, src.ref_, ascsim::kDTypeOf<T>, dstSliceInfo, srcSliceInfo,
                           dimValue);
}

template <typename T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
ASCSIM_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                         const NdDmaParams<T, dim>& params) {
  const NdDmaLoopInfo<dim>& info = params.loopInfo;
  ascsim::abi::copy_nddma(dst.ref_, src.ref_, ascsim::kDTypeOf<T>,
                          {info.loopSrcStride, info.loopDstStride, info.loopSize, info.loopLpSize,
                           info.loopRpSize, dim},
                          config, &params.constantValue);
}

// U differs from T for tensors of a TensorTrait.
template <typename T, PaddingMode mode = PaddingMode::Normal, typename U = T>
ASCSIM_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                            const DataCopyExtParams& params, const DataCopyPadExtParams<U>& pad) {
  static_assert(ascsim::kDTypeOf<T> == ascsim::kDTypeOf<U>,
                "DataCopyPad needs a DataCopyPadExtParams of the tensors' element type");
  ascsim::abi::copy_padded(
      dst.ref_, src.ref_, ascsim::kDTypeOf<T>, params,
      {pad.isPad ? &pad.paddingValue : nullptr, pad.leftPadding, pad.rightPadding}, mode);
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
ASCSIM_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                            const DataCopyParams& params, const DataCopyPadParams& pad) {
  ascsim::abi::copy_padded(
      dst.ref_, src.ref_, ascsim::kDTypeOf<T>,
      {params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0},
      {pad.isPad ? &pad.paddingValue : nullptr, pad.leftPadding, pad.rightPadding}, mode);
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
ASCSIM_API void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                            const DataCopyExtParams& params) {
  ascsim::abi::copy_padded(dst.ref_, src.ref_, ascsim::kDTypeOf<T>, params, {}, mode);
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
ASCSIM_API void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                            const DataCopyParams& params) {
  DataCopyPad<T, mode>(
      dst, src,
      DataCopyExtParams{params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0});
}

template <typename T>
ASCSIM_API void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                            const DataCopyExtParams& params, const Nd2NzParams& nd2nzParams) {
  ascsim::abi::copy_padded_to_nz(dst.ref_, src.ref_, ascsim::kDTypeOf<T>, params, nd2nzParams);
}

template <typename T>
ASCSIM_API void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                            const DataCopyParams& params, const Nd2NzParams& nd2nzParams) {
  DataCopyPad(
      dst, src,
      DataCopyExtParams{params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0},
      nd2nzParams);
}

template <typename T, bool isSetMask = true>
ASCSIM_API void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t count) {
  ascsim::abi::vector_copy(dst.ref_, src.ref_, ascsim::kDTypeOf<T>, ascsim::by_count(count), {});
}

template <typename T, bool isSetMask = true>
ASCSIM_API void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint64_t mask,
                     const uint8_t repeatTime, const CopyRepeatParams& params) {
  ascsim::abi::vector_copy(dst.ref_, src.ref_, ascsim::kDTypeOf<T>,
                           ascsim::by_mask<isSetMask>(mask, repeatTime), params);
}

template <typename T, bool isSetMask = true>
ASCSIM_API void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint64_t mask[],
                     const uint8_t repeatTime, const CopyRepeatParams& params) {
  ascsim::abi::vector_copy(dst.ref_, src.ref_, ascsim::kDTypeOf<T>,
                           ascsim::by_bits<isSetMask>(mask, repeatTime, ascsim::kBitsOf<T> / 8),
                           params);
}

template <typename T, TPosition pos = TPosition::MAX>
ASCSIM_API void SetPadValue(T paddingValue) {
  static_assert(pos == TPosition::MAX || ascsim::memory_of(pos) == ascsim::Memory::kUb,
                "SetPadValue takes TPosition::VECIN, VECOUT or MAX");
  ascsim::abi::set_pad_value(ascsim::kDTypeOf<T>, &paddingValue);
}

ASCSIM_API void SetLoopModePara(const LoopModeParams& loopParams, DataCopyMVType type) {
  ascsim::abi::set_loop_mode(type, &loopParams);
}

ASCSIM_API void ResetLoopModePara(DataCopyMVType type) {
  ascsim::abi::set_loop_mode(type, nullptr);
}

ASCSIM_API void NdDmaDci() { ascsim::abi::invalidate_nddma_cache(); }

}  // namespace AscendC
