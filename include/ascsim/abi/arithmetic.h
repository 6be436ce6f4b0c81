// Element-wise arithmetic, logic and fills.
#pragma once

#include "ascsim/abi/vector.h"
#include "basic_api/kernel_struct_repeat.h"

namespace ascsim {

namespace op {
inline constexpr Op kExp{64};
inline constexpr Op kLn{65};
inline constexpr Op kAbs{66};
inline constexpr Op kComplexAbs{67};
inline constexpr Op kReciprocal{68};
inline constexpr Op kSqrt{69};
inline constexpr Op kSqrtByInverse{70};
inline constexpr Op kRsqrt{71};
inline constexpr Op kRsqrtByInverse{72};
inline constexpr Op kRelu{73};
inline constexpr Op kNeg{74};
inline constexpr Op kNot{75};

inline constexpr Op kAdd{76};
inline constexpr Op kSub{77};
inline constexpr Op kMul{78};
inline constexpr Op kDiv{79};
inline constexpr Op kMax{80};
inline constexpr Op kMin{81};
inline constexpr Op kPrelu{82};
inline constexpr Op kAnd{83};
inline constexpr Op kOr{84};
inline constexpr Op kShiftLeftByLanes{85};
inline constexpr Op kShiftRightByLanes{86};

inline constexpr Op kAdds{87};
inline constexpr Op kMuls{88};
inline constexpr Op kMaxs{89};
inline constexpr Op kMins{90};
inline constexpr Op kLeakyRelu{91};
inline constexpr Op kShiftLeft{92};
inline constexpr Op kShiftRight{93};
inline constexpr Op kShiftRightRounded{94};

inline constexpr Op kFlexibleAdds{95};
inline constexpr Op kFlexibleSubs{96};
inline constexpr Op kFlexibleMuls{97};
inline constexpr Op kFlexibleDivs{98};
inline constexpr Op kFlexibleMaxs{99};
inline constexpr Op kFlexibleMins{100};
inline constexpr Op kFlexibleAnds{101};
inline constexpr Op kFlexibleOrs{102};

inline constexpr Op kAddRelu{103};
inline constexpr Op kSubRelu{104};
inline constexpr Op kAbsSub{105};
inline constexpr Op kExpSub{106};
inline constexpr Op kAxpy{107};
inline constexpr Op kMulAddDst{108};
inline constexpr Op kFusedMulAdd{109};
inline constexpr Op kMulAddRelu{110};

inline constexpr Op kDuplicate{111};
inline constexpr Op kDuplicateElement{112};
inline constexpr Op kCreateVecIndex{113};
inline constexpr Op kMull{114};
inline constexpr Op kBilinearInterpolation{115};
inline constexpr Op kVectorPadding{116};
}  // namespace op

// What a precision config asks for. Only dav-3510 takes one.
enum class Subnormals : uint8_t { kChipDefault, kFlush, kKeep };

struct alignas(8) Arithmetic {
  Op op;
  DType result;
  DType source;
  Subnormals subnormals = Subnormals::kChipDefault;
  bool scalar_first = false;
};

struct BilinearShape {
  int32_t horizontal_repeats;
  uint32_t dst_block_stride_blocks;
  uint32_t vertical_stride_elements;
  bool weight_per_block;
};

// In all of these, `strides` is null for a call that takes a count, and `scalar` points to a value
// of the source type.
namespace abi {

ASCSIM_EXPORT void compute_unary(Arithmetic what, const TensorRef& dst, const TensorRef& src,
                                 const VectorExtent& extent,
                                 const AscendC::UnaryRepeatParams* strides);
ASCSIM_EXPORT void compute_binary(Arithmetic what, const TensorRef& dst, const TensorRef& src0,
                                  const TensorRef& src1, const VectorExtent& extent,
                                  const AscendC::BinaryRepeatParams* strides);
ASCSIM_EXPORT void compute_with_scalar(Arithmetic what, const TensorRef& dst, const TensorRef& src,
                                       const void* scalar, const VectorExtent& extent,
                                       const AscendC::UnaryRepeatParams* strides);
// The scalar is the first element of a tensor.
ASCSIM_EXPORT void compute_with_element(Arithmetic what, const TensorRef& dst, const TensorRef& src,
                                        const TensorRef& element, const VectorExtent& extent,
                                        const AscendC::UnaryRepeatParams* strides);
ASCSIM_EXPORT void fill_lanes(Arithmetic what, const TensorRef& dst, const void* scalar,
                              const VectorExtent& extent, const VectorStrides* strides);
ASCSIM_EXPORT void fill_with_element(DType dtype, const TensorRef& dst, const TensorRef& element,
                                     int64_t count);
ASCSIM_EXPORT void multiply_wide(DType dtype, const TensorRef& low, const TensorRef& high,
                                 const TensorRef& src0, const TensorRef& src1, int64_t count);
// Each repeat of `extent` is one vertical step.
ASCSIM_EXPORT void interpolate_bilinear(DType dtype, const TensorRef& dst, const TensorRef& src0,
                                        const TensorRef& offsets, const TensorRef& weights,
                                        const TensorRef& scratch, const VectorExtent& extent,
                                        const BilinearShape& shape);

}  // namespace abi
}  // namespace ascsim
