// The DType of a C++ element type. A class type of ours names its own in a `kDType` member.
#pragma once

#include <type_traits>

#include "ascsim/abi/types.h"

namespace ascsim {

template <typename T, typename = void>
struct ElementOf {
  using Type = T;
};

template <typename T>
struct ElementOf<T, std::void_t<typename T::LiteType>> {
  using Type = typename T::LiteType;
};

}  // namespace ascsim

namespace AscendC {
// The element type of a tensor of T, where T may be a TensorTrait.
template <typename T>
using PrimT = typename ascsim::ElementOf<T>::Type;
}  // namespace AscendC

namespace ascsim {

template <typename T, typename = void>
struct DTypeOf {
  static constexpr DType get() {
    if constexpr (std::is_same_v<T, bool>) return DType::kBool;
    if constexpr (std::is_same_v<T, float>) return DType::kFloat;
    if constexpr (std::is_same_v<T, double>) return DType::kDouble;
    if constexpr (std::is_integral_v<T>) {
      constexpr bool kSigned = std::is_signed_v<T>;
      if (sizeof(T) == 1) return kSigned ? DType::kInt8 : DType::kUint8;
      if (sizeof(T) == 2) return kSigned ? DType::kInt16 : DType::kUint16;
      if (sizeof(T) == 4) return kSigned ? DType::kInt32 : DType::kUint32;
      if (sizeof(T) == 8) return kSigned ? DType::kInt64 : DType::kUint64;
    }
    return DType::kOpaque;
  }
};

template <typename T>
struct DTypeOf<T, std::void_t<decltype(T::kDType)>> {
  static constexpr DType get() { return T::kDType; }
};

template <typename T>
inline constexpr DType kDTypeOf = DTypeOf<std::remove_cv_t<AscendC::PrimT<T>>>::get();

// Bits between neighbouring elements: int4 packs two to a byte.
template <typename T>
inline constexpr uint64_t kBitsOf = kDTypeOf<T> == DType::kInt4 ? 4 : sizeof(AscendC::PrimT<T>) * 8;

}  // namespace ascsim
