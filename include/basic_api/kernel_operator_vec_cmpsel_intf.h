// Compare, Compares and Select.
#pragma once

#include "ascsim/abi/select.h"
#include "ascsim/binary_config.h"
#include "basic_api/kernel_struct_repeat.h"
#include "kernel_tensor.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace ascsim {

// The element type of a call whose two sides are a tensor and either a tensor or a scalar.
template <typename Left, typename Right>
struct SideElement;
template <typename T, typename Right>
struct SideElement<AscendC::LocalTensor<T>, Right> {
  using Type = AscendC::PrimT<T>;
};
template <typename Left, typename T>
struct SideElement<Left, AscendC::LocalTensor<T>> {
  using Type = AscendC::PrimT<T>;
};
template <typename T, typename U>
struct SideElement<AscendC::LocalTensor<T>, AscendC::LocalTensor<U>> {
  using Type = AscendC::PrimT<T>;
};

template <typename Element, typename T>
ASCSIM_API Side side_of(const AscendC::LocalTensor<T>& tensor, VectorStrides strides,
                        bool is_element = false) {
  static_assert(std::is_same_v<AscendC::PrimT<T>, Element>, "the tensors must have one type");
  return {&tensor.ref_, 0, strides, is_element ? Side::Form::kElement : Side::Form::kTensor};
}

template <typename Element, typename Scalar>
ASCSIM_API Side side_of(const Scalar& scalar, VectorStrides strides, bool = false) {
  const auto value = static_cast<Element>(scalar);
  Side side{nullptr, 0, strides, Side::Form::kScalar};
  __builtin_memcpy(&side.bits, &value, sizeof value < 8 ? sizeof value : 8);
  return side;
}

template <typename>
inline constexpr bool kIsSideTensor = false;
template <typename T>
inline constexpr bool kIsSideTensor<AscendC::LocalTensor<T>> = true;

// Which of two tensors stands for a scalar; -1 if a side is a real scalar.
template <typename Left, typename Right, const AscendC::BinaryConfig& config>
inline constexpr int kElementSide =
    kIsSideTensor<Left>&& kIsSideTensor<Right> ? config.scalarTensorIndex : -1;

// What `a < b` on whole tensors gives, until it is assigned.
template <typename T>
struct TensorComparison {
  TensorRef left, right;
  Comparison comparison;

  template <typename U>
  ASCSIM_API void assign_to(const AscendC::LocalTensor<U>& dst) const {
    abi::compare(kDTypeOf<T>, kDTypeOf<U>, &dst.ref_, {&left, 0, kPacked, Side::Form::kTensor},
                 {&right, 0, kPacked, Side::Form::kTensor}, comparison,
                 by_count(static_cast<int64_t>(left.size_bytes * 8 / kBitsOf<T>)));
  }
};

}  // namespace ascsim

#define ASCSIM_SRC0_STRIDES \
  { repeatParams.src0BlkStride, repeatParams.src0RepStride }
#define ASCSIM_SRC1_STRIDES \
  { repeatParams.src1BlkStride, repeatParams.src1RepStride }
#define ASCSIM_DST_STRIDES \
  { repeatParams.dstBlkStride, repeatParams.dstRepStride }

namespace AscendC {

#define ASCSIM_TENSOR_COMPARISON(symbol, comparison)                                   \
  template <typename T>                                                                \
  ASCSIM_API ascsim::TensorComparison<T> operator symbol(const LocalTensor<T>& src0,   \
                                                         const LocalTensor<T>& src1) { \
    return {src0.ref_, src1.ref_, ascsim::Comparison::comparison};                     \
  }
ASCSIM_TENSOR_COMPARISON(<, kLess)
ASCSIM_TENSOR_COMPARISON(>, kGreater)
ASCSIM_TENSOR_COMPARISON(==, kEqual)
ASCSIM_TENSOR_COMPARISON(<=, kAtMost)
ASCSIM_TENSOR_COMPARISON(>=, kAtLeast)
ASCSIM_TENSOR_COMPARISON(!=, kUnequal)
#undef ASCSIM_TENSOR_COMPARISON

#define ASCSIM_COMPARE(dstType, dstRef, strides0, strides1, extent)                    \
  ascsim::abi::compare(                                                                \
      ascsim::kDTypeOf<T>, dstType, dstRef, ascsim::side_of<PrimT<T>>(src0, strides0), \
      ascsim::side_of<PrimT<T>>(src1, strides1), static_cast<ascsim::Comparison>(cmpMode), extent)

template <typename T, typename U>
ASCSIM_API void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0,
                        const LocalTensor<T>& src1, CMPMODE cmpMode, uint32_t count) {
  ASCSIM_COMPARE(ascsim::kDTypeOf<U>, &dst.ref_, ascsim::kPacked, ascsim::kPacked,
                 ascsim::by_count(count));
}

template <typename T, typename U, bool isSetMask = true>
ASCSIM_API void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0,
                        const LocalTensor<T>& src1, CMPMODE cmpMode, const uint64_t mask,
                        uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  ASCSIM_COMPARE(ascsim::kDTypeOf<U>, &dst.ref_, ASCSIM_SRC0_STRIDES, ASCSIM_SRC1_STRIDES,
                 ascsim::by_mask<isSetMask>(mask, repeatTime));
}

template <typename T, typename U, bool isSetMask = true>
ASCSIM_API void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0,
                        const LocalTensor<T>& src1, CMPMODE cmpMode, const uint64_t mask[],
                        uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  ASCSIM_COMPARE(ascsim::kDTypeOf<U>, &dst.ref_, ASCSIM_SRC0_STRIDES, ASCSIM_SRC1_STRIDES,
                 ascsim::by_bits<isSetMask>(mask, repeatTime, sizeof(PrimT<T>)));
}

template <typename T, bool isSetMask = true>
ASCSIM_API void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
                        const uint64_t mask, const BinaryRepeatParams& repeatParams) {
  ASCSIM_COMPARE(ascsim::DType::kUint8, nullptr, ASCSIM_SRC0_STRIDES, ASCSIM_SRC1_STRIDES,
                 ascsim::by_mask<isSetMask>(mask, 1));
}

template <typename T, bool isSetMask = true>
ASCSIM_API void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
                        const uint64_t mask[], const BinaryRepeatParams& repeatParams) {
  ASCSIM_COMPARE(ascsim::DType::kUint8, nullptr, ASCSIM_SRC0_STRIDES, ASCSIM_SRC1_STRIDES,
                 ascsim::by_bits<isSetMask>(mask, 1, sizeof(PrimT<T>)));
}
#undef ASCSIM_COMPARE

// These also serve the plain form, whose scalar comes second.
#define ASCSIM_COMPARES(strides, extent, ...)                                                      \
  template <typename T0 = BinaryDefaultType, typename T1 = BinaryDefaultType,                      \
            bool isSetMask = true, const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename U, \
            typename Left, typename Right>                                                         \
  ASCSIM_API void Compares(const LocalTensor<U>& dst, const Left& src0, const Right& src1,         \
                           CMPMODE cmpMode, __VA_ARGS__) {                                         \
    using T = typename ascsim::SideElement<Left, Right>::Type;                                     \
    constexpr int kElement = ascsim::kElementSide<Left, Right, config>;                            \
    ascsim::abi::compare(ascsim::kDTypeOf<T>, ascsim::kDTypeOf<U>, &dst.ref_,                      \
                         ascsim::side_of<T>(src0, strides, kElement == 0),                         \
                         ascsim::side_of<T>(src1, strides, kElement == 1),                         \
                         static_cast<ascsim::Comparison>(cmpMode), extent);                        \
  }
#define ASCSIM_SRC_STRIDES \
  { repeatParams.srcBlkStride, repeatParams.srcRepStride }
ASCSIM_COMPARES(ascsim::kPacked, ascsim::by_count(count), uint32_t count)
ASCSIM_COMPARES(ASCSIM_SRC_STRIDES, ascsim::by_mask<isSetMask>(mask, repeatTime),
                const uint64_t mask, uint8_t repeatTime, const UnaryRepeatParams& repeatParams)
ASCSIM_COMPARES(ASCSIM_SRC_STRIDES, ascsim::by_bits<isSetMask>(mask, repeatTime, sizeof(T)),
                const uint64_t mask[], uint8_t repeatTime, const UnaryRepeatParams& repeatParams)
#undef ASCSIM_SRC_STRIDES
#undef ASCSIM_COMPARES

template <typename T>
ASCSIM_API void GetCmpMask(const LocalTensor<T>& dst) {
  ascsim::abi::move_compare_mask(ascsim::op::kGetCmpMask, ascsim::kDTypeOf<T>, dst.ref_);
}

template <typename T>
ASCSIM_API void SetCmpMask(const LocalTensor<T>& src) {
  ascsim::abi::move_compare_mask(ascsim::op::kSetCmpMask, ascsim::kDTypeOf<T>, src.ref_);
}

// Each of these serves all three modes, with the scalar of mode 1 on either side.
#define ASCSIM_SELECT(dstStrides, strides0, strides1, extent)                   \
  const int element = selMode == SELMODE::VSEL_TENSOR_SCALAR_MODE               \
                          ? ascsim::kElementSide<Left, Right, config>           \
                          : -1;                                                 \
  ascsim::abi::select(ascsim::kDTypeOf<T>, dst.ref_, dstStrides, &selMask.ref_, \
                      ascsim::side_of<PrimT<T>>(src0, strides0, element == 0),  \
                      ascsim::side_of<PrimT<T>>(src1, strides1, element == 1),  \
                      static_cast<ascsim::SelectMode>(selMode), extent)

template <typename T0 = BinaryDefaultType, typename U = BinaryDefaultType,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename Left,
          typename Right>
ASCSIM_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const Left& src0,
                       const Right& src1, SELMODE selMode, uint32_t count) {
  ASCSIM_SELECT(ascsim::kPacked, ascsim::kPacked, ascsim::kPacked, ascsim::by_count(count));
}

template <typename T0 = BinaryDefaultType, typename U = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename Left,
          typename Right>
ASCSIM_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const Left& src0,
                       const Right& src1, SELMODE selMode, uint64_t mask, uint8_t repeatTime,
                       const BinaryRepeatParams& repeatParams) {
  ASCSIM_SELECT(ASCSIM_DST_STRIDES, ASCSIM_SRC0_STRIDES, ASCSIM_SRC1_STRIDES,
                ascsim::by_mask<isSetMask>(mask, repeatTime));
}

template <typename T0 = BinaryDefaultType, typename U = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename Left,
          typename Right>
ASCSIM_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const Left& src0,
                       const Right& src1, SELMODE selMode, const uint64_t mask[],
                       uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  ASCSIM_SELECT(ASCSIM_DST_STRIDES, ASCSIM_SRC0_STRIDES, ASCSIM_SRC1_STRIDES,
                ascsim::by_bits<isSetMask>(mask, repeatTime, sizeof(PrimT<T>)));
}
#undef ASCSIM_SELECT

// Mode 1, with the scalar that SetCmpMask left.
template <typename T, typename U>
ASCSIM_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask,
                       const LocalTensor<T>& src0, uint8_t repeatTime,
                       const BinaryRepeatParams& repeatParams) {
  ascsim::abi::select(ascsim::kDTypeOf<T>, dst.ref_, ASCSIM_DST_STRIDES, &selMask.ref_,
                      ascsim::side_of<PrimT<T>>(src0, ASCSIM_SRC0_STRIDES),
                      {nullptr, 0, ascsim::kPacked, ascsim::Side::Form::kRegister},
                      ascsim::SelectMode::kTensorScalar, ascsim::by_mask<false>(0, repeatTime));
}

// Modes 0 and 2, with the mask that SetCmpMask left or gave the address of.
template <typename T, SELMODE selMode>
ASCSIM_API void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                       const LocalTensor<T>& src1, uint8_t repeatTime,
                       const BinaryRepeatParams& repeatParams) {
  ascsim::abi::select(ascsim::kDTypeOf<T>, dst.ref_, ASCSIM_DST_STRIDES, nullptr,
                      ascsim::side_of<PrimT<T>>(src0, ASCSIM_SRC0_STRIDES),
                      ascsim::side_of<PrimT<T>>(src1, ASCSIM_SRC1_STRIDES),
                      static_cast<ascsim::SelectMode>(selMode),
                      ascsim::by_mask<false>(0, repeatTime));
}

}  // namespace AscendC

#undef ASCSIM_SRC0_STRIDES
#undef ASCSIM_SRC1_STRIDES
#undef ASCSIM_DST_STRIDES
