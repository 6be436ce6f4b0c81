// Transpose and TransDataTo5HD.
#pragma once

#include "ascsim/abi/rearrange.h"
#include "kernel_tensor.h"

namespace AscendC {

inline constexpr uint32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
  TRANSPOSE_ND2ND_021,
  TRANSPOSE_ND2ND_102,
  TRANSPOSE_ND2ND_210,
  TRANSPOSE_ND2NZ_WITH_INTLV,
};

struct TransposeParamsExt {
  constexpr TransposeParamsExt() {}
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() {}
  constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats, uint16_t dstRep,
                                 uint16_t srcRep)
      : dstHighHalf(dstHigh),
        srcHighHalf(srcHigh),
        repeatTimes(repeats),
        dstRepStride(dstRep),
        srcRepStride(srcRep) {}

  bool dstHighHalf = false, srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0, srcRepStride = 0;
};

template <typename T>
ASCSIM_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  ascsim::abi::transpose(ascsim::kDTypeOf<T>, dst.ref_, src.ref_, nullptr,
                         {1, 1, 16, 16, ascsim::Transposition::Type::kSquare});
}

template <typename T>
ASCSIM_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const LocalTensor<uint8_t>& sharedTmpBuffer,
                          const TransposeParamsExt& params) {
  ascsim::abi::transpose(ascsim::kDTypeOf<T>, dst.ref_, src.ref_, &sharedTmpBuffer.ref_,
                         {params.nSize, params.cSize, params.hSize, params.wSize,
                          static_cast<ascsim::Transposition::Type>(params.transposeType)});
}

}  // namespace AscendC

namespace ascsim {

ASCSIM_API ListedTransposition listed_transposition(DType dtype,
                                                    const AscendC::TransDataTo5HDParams& params) {
  return {dtype,
          params.dstHighHalf,
          params.srcHighHalf,
          params.repeatTimes,
          params.dstRepStride,
          params.srcRepStride};
}

}  // namespace ascsim

namespace AscendC {

template <typename T>
ASCSIM_API void TransDataTo5HD(const uint64_t dstList[NCHW_CONV_ADDR_LIST_SIZE],
                               const uint64_t srcList[NCHW_CONV_ADDR_LIST_SIZE],
                               const TransDataTo5HDParams& params) {
  ascsim::abi::transpose_addresses(ascsim::listed_transposition(ascsim::kDTypeOf<T>, params),
                                   dstList, srcList);
}

template <typename T>
ASCSIM_API void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                               const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                               const TransDataTo5HDParams& params) {
  ascsim::abi::transpose_tensors(ascsim::listed_transposition(ascsim::kDTypeOf<T>, params),
                                 &dstList[0].ref_, &srcList[0].ref_, sizeof(LocalTensor<T>));
}

template <typename T>
ASCSIM_API void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                               const TransDataTo5HDParams& params) {
  ascsim::abi::transpose_listed_in_ub(ascsim::listed_transposition(ascsim::kDTypeOf<T>, params),
                                      dst.ref_, src.ref_);
}

}  // namespace AscendC
