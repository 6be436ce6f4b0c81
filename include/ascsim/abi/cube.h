// The cube unit. A kernel that refers to anything in abi::cube needs a cube core.
#pragma once

#include "ascsim/abi/copy.h"
#include "basic_api/kernel_struct_fixpipe.h"
#include "basic_api/kernel_struct_mm.h"

namespace ascsim {

namespace op {
inline constexpr Op kFillL1{512};
inline constexpr Op kFillL0{513};
inline constexpr Op kLoad2dGmToL1{516};
inline constexpr Op kLoad2dGmToL0{517};
inline constexpr Op kLoad2d{518};
inline constexpr Op kLoad2dTransposed{519};
inline constexpr Op kLoad2dV2GmToL1{520};
inline constexpr Op kLoad2dV2{521};
inline constexpr Op kLoad2dV2Transposed{522};
inline constexpr Op kLoadTransposedToL0A{524};
inline constexpr Op kLoadTransposedToL0B{525};
inline constexpr Op kLoadTransposedV2{526};
inline constexpr Op kLoadSparse{528};
inline constexpr Op kLoad3dToL0A{532};
inline constexpr Op kLoad3dToL0B{533};
inline constexpr Op kLoad3dWithStride{534};
inline constexpr Op kSetFmatrix{536};
inline constexpr Op kSetLoadPadding{537};
inline constexpr Op kSetLoadRepeat{538};
inline constexpr Op kSetLoadRepeatWithStride{539};
inline constexpr Op kSetLoadBoundary{540};
inline constexpr Op kMmad{560};
inline constexpr Op kMmadSparse{561};
inline constexpr Op kSetHf32Mode{564};
inline constexpr Op kSetHf32Rounding{565};
inline constexpr Op kFixpipeToGm{576};
inline constexpr Op kFixpipeToL1{577};
inline constexpr Op kFixpipeToUb{578};
inline constexpr Op kFixpipe3510{579};
inline constexpr Op kCopyL0CToGm{580};
inline constexpr Op kCopyL0CToL1{581};
inline constexpr Op kSetFixpipeConfig{584};
inline constexpr Op kSetFixpipeNz2Nd{585};
inline constexpr Op kSetFixpipeScale{586};
}  // namespace op

namespace abi::cube {

struct TypedTensor {
  const TensorRef* ref;  // null for one that the call was not given
  DType dtype;
};

ASCSIM_EXPORT void fill(const TensorRef& dst, DType dtype, uint32_t repeats, uint32_t blocks,
                        uint32_t gap_blocks, const void* value);
ASCSIM_EXPORT void load_2d(const TensorRef& dst, const TensorRef& src, DType dtype,
                           const AscendC::LoadData2DParams& params);
ASCSIM_EXPORT void load_2d(const TensorRef& dst, const TensorRef& src, DType dtype,
                           const AscendC::LoadData2DParamsV2& params);
ASCSIM_EXPORT void load_transposed(const TensorRef& dst, const TensorRef& src, DType dtype,
                                   const AscendC::LoadData2dTransposeParams& params);
ASCSIM_EXPORT void load_transposed(const TensorRef& dst, const TensorRef& src, DType dtype,
                                   const AscendC::LoadData2dTransposeParamsV2& params);
ASCSIM_EXPORT void load_sparse(const TensorRef& dst, const TensorRef& src, const TensorRef& indices,
                               const AscendC::LoadData2DParams& params);
// A null `pad_value` keeps the one that was last set.
ASCSIM_EXPORT void load_3d(const TensorRef& dst, const TensorRef& src, DType dtype,
                           const Load3dFields& params, bool set_feature_map, const void* pad_value,
                           bool with_stride);
ASCSIM_EXPORT void load_3d(const TensorRef& dst, const TensorRef& src, DType dtype,
                           const AscendC::LoadData3DParamsV2Pro& params);
ASCSIM_EXPORT void copy_l1_to_ub(const TensorRef& dst, const TensorRef& src, DType dtype,
                                 uint8_t sub_block, uint32_t count,
                                 const AscendC::DataCopyParams* bursts);

ASCSIM_EXPORT void set_feature_map(uint32_t height, uint32_t width, const uint8_t* pads,
                                   AscendC::FmatrixMode mode);
ASCSIM_EXPORT void set_load_padding(DType dtype, const void* value);
ASCSIM_EXPORT void set_load_repeat(const AscendC::LoadDataRepeatParam& params, bool with_stride);
ASCSIM_EXPORT void set_load_boundary(uint32_t boundary_bytes);

ASCSIM_EXPORT void mmad(TypedTensor dst, TypedTensor left, TypedTensor right, TypedTensor bias,
                        const AscendC::MmadParams& params);
ASCSIM_EXPORT void mmad_sparse(const TensorRef& dst, const TensorRef& left, const TensorRef& right,
                               const AscendC::MmadParams& params);
ASCSIM_EXPORT void set_hf32(bool enabled);
ASCSIM_EXPORT void set_hf32_rounding(bool ties_to_zero);

// `scales` is cbufWorkspace, or null.
ASCSIM_EXPORT void fixpipe(TypedTensor dst, TypedTensor src, const TensorRef* scales,
                           AscendC::FixpipeConfig config, const AscendC::FixpipeParamsV220& params);
// `transform` is the `params` member, whose type follows config.format.
ASCSIM_EXPORT void fixpipe(TypedTensor dst, TypedTensor src, const TensorRef* scales,
                           AscendC::FixpipeConfig config, const Fixpipe3510Fields& params,
                           const void* transform);
ASCSIM_EXPORT void copy_from_l0c(TypedTensor dst, TypedTensor src,
                                 const AscendC::DataCopyCO12DstParams& params);
// `scales` may be null.
ASCSIM_EXPORT void set_fixpipe_config(const TensorRef* scales, bool clear_unit_flags);
ASCSIM_EXPORT void set_fixpipe_matrices(uint32_t count, uint32_t src_stride, uint32_t dst_stride);
ASCSIM_EXPORT void set_fixpipe_scale(uint64_t scale);

}  // namespace abi::cube
}  // namespace ascsim
