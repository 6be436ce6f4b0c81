// Axpy: dst += src * scalarValue.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "kernel_tensor.h"

namespace AscendC {

template <typename T, typename U>
ASCSIM_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, PrimT<U> scalarValue,
                     int32_t count) {
  ascsim::abi::compute_with_scalar({ascsim::op::kAxpy, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<U>},
                                   dst.ref_, src.ref_, &scalarValue, ascsim::by_count(count),
                                   nullptr);
}

template <typename T, typename U, bool isSetMask = true>
ASCSIM_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, PrimT<U> scalarValue,
                     uint64_t mask, int32_t repeatTime, const UnaryRepeatParams& repeatParams) {
  ascsim::abi::compute_with_scalar({ascsim::op::kAxpy, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<U>},
                                   dst.ref_, src.ref_, &scalarValue,
                                   ascsim::by_mask<isSetMask>(mask, repeatTime), &repeatParams);
}

template <typename T, typename U, bool isSetMask = true>
ASCSIM_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, PrimT<U> scalarValue,
                     const uint64_t mask[], int32_t repeatTime,
                     const UnaryRepeatParams& repeatParams) {
  ascsim::abi::compute_with_scalar(
      {ascsim::op::kAxpy, ascsim::kDTypeOf<T>, ascsim::kDTypeOf<U>}, dst.ref_, src.ref_,
      &scalarValue, ascsim::by_bits<isSetMask>(mask, repeatTime, sizeof(PrimT<T>)), &repeatParams);
}

}  // namespace AscendC
