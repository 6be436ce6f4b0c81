// Scalar casts, bit counts, and access to GM that passes the data cache by.
#pragma once

#include "ascsim/abi/cast.h"
#include "ascsim/abi/core.h"
#include "ascsim/number_types.h"
#include "ascsim/qualifiers.h"

namespace ascsim {

template <typename T>
inline constexpr bool kCastsToFloat =
    std::is_same_v<T, bfloat16_t> || std::is_same_v<T, hifloat8_t> ||
    std::is_same_v<T, fp8_e5m2_t> || std::is_same_v<T, fp8_e4m3fn_t> ||
    std::is_same_v<T, fp4x2_e1m2_t> || std::is_same_v<T, fp4x2_e2m1_t>;

template <typename T>
ASCSIM_API T* uncached_address(T* address, abi::ScalarAccess access) {
  static_assert(std::is_integral_v<T>,
                "ReadGmByPassDCache and WriteGmByPassDCache take only integer types");
  auto* bytes = reinterpret_cast<std::byte*>(const_cast<std::remove_cv_t<T>*>(address));
  return reinterpret_cast<T*>(
      abi::scalar_access({bytes, kUnbounded, 0, Memory::kGm}, 0, sizeof(T), access));
}

}  // namespace ascsim

namespace AscendC {

template <typename T, typename U, RoundMode roundMode>
ASCSIM_API U Cast(T valueIn) {
  constexpr bool kToHalf = std::is_same_v<U, half> && roundMode == RoundMode::CAST_ODD;
  constexpr bool kToInteger = std::is_same_v<U, int32_t> && roundMode >= RoundMode::CAST_RINT &&
                              roundMode <= RoundMode::CAST_ROUND;
  static_assert(std::is_same_v<T, float> && (kToHalf || kToInteger),
                "a scalar Cast takes float to half with CAST_ODD, or float to int32_t with "
                "CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND");
  if constexpr (kToHalf) {
    return half::from_bits(
        static_cast<uint16_t>(ascsim::abi::cast_scalar(valueIn, half::kDType, roundMode)));
  } else {
    return static_cast<U>(ascsim::abi::cast_scalar(valueIn, ascsim::DType::kInt32, roundMode));
  }
}

ASCSIM_API constexpr bfloat16_t Cast(const float& fVal) { return fVal; }

template <typename T, typename U = float, typename = std::enable_if_t<ascsim::kCastsToFloat<T>>>
ASCSIM_API constexpr U Cast(T bVal) {
  return static_cast<float>(bVal);
}

template <int countValue>
ASCSIM_API int64_t GetBitCount(uint64_t valueIn) {
  static_assert(countValue == 0 || countValue == 1, "GetBitCount counts 0 or 1");
  return __builtin_popcountll(countValue == 1 ? valueIn : ~valueIn);
}

template <int countValue>
ASCSIM_API int64_t GetSFFValue(uint64_t valueIn) {
  static_assert(countValue == 0 || countValue == 1, "GetSFFValue looks for 0 or 1");
  const uint64_t matches = countValue == 1 ? valueIn : ~valueIn;
  return matches == 0 ? -1 : __builtin_ctzll(matches);
}

ASCSIM_API int64_t CountLeadingZero(uint64_t valueIn) {
  return valueIn == 0 ? 64 : __builtin_clzll(valueIn);
}

ASCSIM_API int64_t CountBitsCntSameAsSignBit(int64_t valueIn) {
  return valueIn == 0 || valueIn == -1 ? -1 : __builtin_clrsbll(valueIn);
}

// Volatile, because kernels poll a word that another core writes.
template <typename T>
ASCSIM_API T ReadGmByPassDCache(__gm__ T* addr) {
  return *ascsim::uncached_address<volatile T>(addr, ascsim::abi::ScalarAccess::kUncachedRead);
}

template <typename T>
ASCSIM_API void WriteGmByPassDCache(__gm__ T* addr, T value) {
  *ascsim::uncached_address<volatile T>(addr, ascsim::abi::ScalarAccess::kUncachedWrite) = value;
}

}  // namespace AscendC
