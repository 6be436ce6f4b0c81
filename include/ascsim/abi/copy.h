// Copies between memories. Each entry finds its op from the memories of its two tensors.
#pragma once

#include "ascsim/abi/vector.h"
#include "basic_api/kernel_struct_data_copy.h"

namespace ascsim {

namespace op {
inline constexpr Op kCopyGmToUb{384};
inline constexpr Op kCopyUbToGm{385};
inline constexpr Op kCopyUbToUb{386};
inline constexpr Op kCopyGmToL1{387};
inline constexpr Op kCopyL1ToGm{388};
inline constexpr Op kCopyUbToL1{389};
inline constexpr Op kCopyL1ToUb{390};
inline constexpr Op kCopyL1ToBias{391};
inline constexpr Op kCopyL1ToFixpipe{392};
inline constexpr Op kCopyL0CToUb{393};
inline constexpr Op kWidenL1ToBias{394};
inline constexpr Op kPadGmToUb{396};
inline constexpr Op kPadUbToGm{397};
inline constexpr Op kPadGmToL1{398};
inline constexpr Op kPadUbToL1{399};
inline constexpr Op kCompactGmToUb{400};
inline constexpr Op kCompactUbToGm{401};
inline constexpr Op kNd2NzGmToUb{404};
inline constexpr Op kNd2NzGmToL1{405};
inline constexpr Op kNd2NzUbToL1{406};
inline constexpr Op kSmallC0GmToUb{407};
inline constexpr Op kSmallC0GmToL1{408};
inline constexpr Op kDn2NzGmToL1{409};
inline constexpr Op kNz2NdUbToGm{410};
inline constexpr Op kSliceGmToUb{412};
inline constexpr Op kSliceUbToGm{413};
inline constexpr Op kNdDma{414};
inline constexpr Op kVectorCopy{416};
inline constexpr Op kVectorCopyCount{417};
inline constexpr Op kVectorCopyRows{418};
inline constexpr Op kSetPadValue{420};
inline constexpr Op kSetLoopMode{421};
inline constexpr Op kResetLoopMode{422};
inline constexpr Op kNdDmaDci{423};
}  // namespace op

namespace abi {

struct CopyPadding {
  const void* value;  // one element; null if isPad is false
  uint8_t left_elements, right_elements;
};

// The arrays of an NdDmaLoopInfo.
struct NdDmaLoops {
  const uint64_t* src_strides;
  const uint32_t* dst_strides;
  const uint32_t* sizes;
  const uint8_t* left_pads;
  const uint8_t* right_pads;
  uint8_t rank;
};

ASCSIM_EXPORT void copy_count(const TensorRef& dst, const TensorRef& src, DType dtype,
                              uint32_t count);
ASCSIM_EXPORT void copy_bursts(const TensorRef& dst, const TensorRef& src, DType dst_dtype,
                               DType src_dtype, const AscendC::DataCopyParams& params);
ASCSIM_EXPORT void copy_padded(const TensorRef& dst, const TensorRef& src, DType dtype,
                               const AscendC::DataCopyExtParams& params, const CopyPadding& padding,
                               AscendC::PaddingMode mode);
ASCSIM_EXPORT void copy_nd_to_nz(const TensorRef& dst, const TensorRef& src, DType dtype,
                                 const AscendC::Nd2NzParams& params, bool small_c0);
ASCSIM_EXPORT void copy_dn_to_nz(const TensorRef& dst, const TensorRef& src, DType dtype,
                                 const AscendC::Dn2NzParams& params, bool small_c0);
ASCSIM_EXPORT void copy_padded_to_nz(const TensorRef& dst, const TensorRef& src, DType dtype,
                                     const AscendC::DataCopyExtParams& rows,
                                     const AscendC::Nd2NzParams& params);
ASCSIM_EXPORT void copy_nz_to_nd(const TensorRef& dst, const TensorRef& src, DType dtype,
                                 const AscendC::Nz2NdParamsFull& params);
ASCSIM_EXPORT void copy_slices(const TensorRef& dst, const TensorRef& src, DType dtype,
                               const AscendC::SliceInfo* dst_slices,
                               const AscendC::SliceInfo* src_slices, uint32_t rank);
ASCSIM_EXPORT void copy_nddma(const TensorRef& dst, const TensorRef& src, DType dtype,
                              const NdDmaLoops& loops, const AscendC::NdDmaConfig& config,
                              const void* pad_value);
ASCSIM_EXPORT void vector_copy(const TensorRef& dst, const TensorRef& src, DType dtype,
                               const VectorExtent& extent, const AscendC::CopyRepeatParams& params);

ASCSIM_EXPORT void set_pad_value(DType dtype, const void* value);
// Null ends loop mode.
ASCSIM_EXPORT void set_loop_mode(AscendC::DataCopyMVType direction,
                                 const AscendC::LoopModeParams* params);
ASCSIM_EXPORT void invalidate_nddma_cache();

}  // namespace abi
}  // namespace ascsim
