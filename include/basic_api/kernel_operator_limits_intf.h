// NumericLimits: the extreme and special values of a type.
#pragma once

#include <limits>

#include "ascsim/abi/special_register.h"
#include "ascsim/number_types.h"
#include "basic_api/kernel_operator_vec_duplicate_intf.h"
#include "kernel_tensor.h"

namespace AscendC {

// The scalar form, from its bits in half and in bfloat16_t and its value in other types; and the
// form that fills a tensor.
#define ASCSIM_LIMIT(Name, for_integers, half_bits, bfloat16_bits, value)                     \
  static constexpr T Name() {                                                                 \
    static_assert((for_integers) || !std::is_integral_v<T>, "an integer type has no " #Name); \
    if constexpr (std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>) {                 \
      constexpr uint16_t kBits[] = {bfloat16_bits, half_bits};                                \
      return T::from_bits(kBits[std::is_same_v<T, half>]);                                    \
    } else {                                                                                  \
      static_assert(std::is_arithmetic_v<T>, "NumericLimits does not take this type");        \
      return value;                                                                           \
    }                                                                                         \
  }                                                                                           \
  static ASCSIM_API void Name(const LocalTensor<T>& dstLocal, uint32_t count) {               \
    ascsim::abi::require_api(ascsim::op::kNumericLimits);                                     \
    Duplicate(dstLocal, Name(), static_cast<int32_t>(count));                                 \
  }

template <typename T>
struct NumericLimits {
  ASCSIM_LIMIT(Max, true, 0x7BFF, 0x7F7F, std::numeric_limits<T>::max())
  ASCSIM_LIMIT(Lowest, true, 0xFBFF, 0xFF7F, std::numeric_limits<T>::lowest())
  ASCSIM_LIMIT(Min, true, 0x0400, 0x0080, std::numeric_limits<T>::min())
  ASCSIM_LIMIT(Infinity, false, 0x7C00, 0x7F80, std::numeric_limits<T>::infinity())
  ASCSIM_LIMIT(NegativeInfinity, false, 0xFC00, 0xFF80, -std::numeric_limits<T>::infinity())
  ASCSIM_LIMIT(QuietNaN, false, 0x7E00, 0x7FC0, std::numeric_limits<T>::quiet_NaN())
  ASCSIM_LIMIT(SignalingNaN, false, 0x7D00, 0x7FA0, std::numeric_limits<T>::signaling_NaN())
  ASCSIM_LIMIT(DeNormMin, false, 0x0001, 0x0001, std::numeric_limits<T>::denorm_min())
};

#undef ASCSIM_LIMIT

}  // namespace AscendC
