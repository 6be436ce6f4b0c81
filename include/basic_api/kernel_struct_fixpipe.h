// Parameters of the moves out of L0C. Programs fill these by position.
#pragma once

#include <cstdint>
#include <type_traits>

// A mode that starts with V takes one scale for each column.
enum QuantMode_t : uint8_t {
  NoQuant,
  F322F16,
  F322BF16,
  DEQF16,
  VDEQF16,
  QF322B8_PRE,
  VQF322B8_PRE,
  REQ8,
  VREQ8,
  QF322FP8_PRE,
  VQF322FP8_PRE,
  QF322HIF8_PRE,
  VQF322HIF8_PRE,
  QF322HIF8_PRE_HYBRID,
  VQF322HIF8_PRE_HYBRID,
  QS322BF16_PRE,
  VQS322BF16_PRE,
  QF322F16_PRE,
  VQF322F16_PRE,
  QF322BF16_PRE,
  VQF322BF16_PRE,
  QF322F32_PRE,
  VQF322F32_PRE,
};

namespace AscendC {

using ::QuantMode_t;

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};

inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

struct FixpipeParamsV220 {
  constexpr FixpipeParamsV220() {}
  constexpr FixpipeParamsV220(uint16_t n, uint16_t m, uint16_t source, uint32_t result, bool relu)
      : nSize(n), mSize(m), srcStride(source), dstStride(result), reluEn(relu) {}
  constexpr FixpipeParamsV220(uint16_t n, uint16_t m, uint16_t source, uint32_t result, bool relu,
                              QuantMode_t quant, uint64_t scale, uint32_t matrices,
                              uint32_t sourceMatrix, uint32_t resultMatrix, uint8_t flag)
      : nSize(n),
        mSize(m),
        srcStride(source),
        dstStride(result),
        reluEn(relu),
        quantPre(quant),
        deqScalar(scale),
        ndNum(matrices),
        srcNdStride(sourceMatrix),
        dstNdStride(resultMatrix),
        unitFlag(flag) {}

  uint16_t nSize = 0, mSize = 0, srcStride = 0;
  uint32_t dstStride = 0;
  bool reluEn = false;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint32_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
  uint8_t unitFlag = 0;
  // The manual's table has one name and its samples the other.
  union {
    bool isChannelSplit = false;
    bool channelSplit;
  };
};

struct Nz2NdParams {
  uint16_t ndNum = 1, srcNdStride = 0;
  uint32_t dstNdStride = 0;
};

struct Nz2DnParams {
  uint16_t dnNum = 1, srcNzMatrixStride = 0;
  uint32_t dstDnMatrixStride = 0;
  uint16_t srcNzC0Stride = 0;
};

template <CO2Layout format>
struct TransformParams {
  using PARAMS = std::conditional_t<
      format == CO2Layout::NZ, uint8_t,
      std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>;
};

}  // namespace AscendC

namespace ascsim {

// The fields of FixpipeParamsArch3510 that do not depend on the layout.
struct Fixpipe3510Fields {
  uint16_t nSize = 0, mSize = 0, srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  // The manual has one name and its samples the other.
  union {
    uint8_t dualDstCtl = 0;
    uint8_t dualDstCtrl;
  };
  uint8_t subBlockId = 0;
  bool isChannelSplit = false;
};

}  // namespace ascsim

namespace AscendC {

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 : ascsim::Fixpipe3510Fields {
  constexpr FixpipeParamsArch3510() {}
  constexpr FixpipeParamsArch3510(uint16_t n, uint16_t m, uint16_t source, uint32_t result) {
    nSize = n;
    mSize = m;
    srcStride = source;
    dstStride = result;
  }

  typename TransformParams<format>::PARAMS params{};
};

struct DataCopyCO12DstParams {
  constexpr DataCopyCO12DstParams() {}
  constexpr DataCopyCO12DstParams(uint16_t n, uint16_t m, uint32_t result, uint16_t source,
                                  QuantMode_t quant, uint8_t relu, bool split, bool toNd)
      : nSize(n),
        mSize(m),
        dstStride(result),
        srcStride(source),
        quantPre(quant),
        reluPre(relu),
        channelSplit(split),
        nz2ndEn(toNd) {}

  uint8_t sid = 0;
  uint16_t nSize = 0, mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  uint8_t unitFlag = 0, clipReluPre = 0, eltWiseOp = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false, nz2ndEn = false;
};

}  // namespace AscendC
