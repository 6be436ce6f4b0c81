// MulsCast. MulCast is declared with the other calls of its shape.
#pragma once

#include "ascsim/binary_config.h"
#include "basic_api/kernel_operator_vec_vconv_intf.h"

namespace ascsim {

template <typename T, typename U, typename Factor>
ASCSIM_API void muls_cast(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src,
                          const Factor& factor, uint32_t count) {
  if constexpr (std::is_convertible_v<Factor, float>) {
    abi::scale_and_cast(cast_operand(dst), cast_operand(src), static_cast<float>(factor), nullptr,
                        by_count(count));
  } else {
    static_assert(std::is_same_v<Factor, AscendC::LocalTensor<U>>,
                  "MulsCast takes sources of one type");
    abi::scale_and_cast(cast_operand(dst), cast_operand(src), 0, &factor.ref_, by_count(count));
  }
}

}  // namespace ascsim

namespace AscendC {

template <typename T0 = BinaryDefaultType, typename T1 = BinaryDefaultType,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T2, typename T3, typename T4>
ASCSIM_API void MulsCast(const T2& dst, const T3& src0, const T4& src1, const uint32_t count) {
  if constexpr (std::is_convertible_v<T3, float> ||
                (!std::is_convertible_v<T4, float> && config.scalarTensorIndex == 0)) {
    ascsim::muls_cast(dst, src1, src0, count);
  } else {
    ascsim::muls_cast(dst, src0, src1, count);
  }
}

}  // namespace AscendC
