// Vector calls that move elements about: gathers, scatters, broadcasts and transposes.
#pragma once

#include "ascsim/abi/vector.h"

namespace ascsim {

namespace op {
inline constexpr Op kGather{350};
inline constexpr Op kGatherByMask{351};
inline constexpr Op kScatter{352};
inline constexpr Op kScatterByMask{353};
inline constexpr Op kGatherBlocks{354};
inline constexpr Op kBroadcastBlocks{355};
inline constexpr Op kInterleave{356};
inline constexpr Op kDeinterleave{357};
inline constexpr Op kTranspose{360};
inline constexpr Op kTransposeSquare{361};
inline constexpr Op kTransposeChannels{362};
inline constexpr Op kTransposeListed{363};
inline constexpr Op kTransposeListedInUb{364};
}  // namespace op

struct Transposition {
  // The vendor's TransposeType, of which the basic call takes these.
  enum class Type : uint8_t { kNone = 0, kSquare = 10, kChannelsLast, kChannelsFirst };
  uint16_t batches, channels, height, width;
  Type type;
};

struct ListedTransposition {
  DType dtype;
  bool dst_high_half;
  bool src_high_half;
  uint8_t repeats;
  uint16_t dst_stride_blocks;
  uint16_t src_stride_blocks;
};

namespace abi {

// The tensor that is not addressed through `offsets` steps by `repeat_stride_blocks`.
ASCSIM_EXPORT void gather(DType dtype, const TensorRef& dst, const TensorRef& src,
                          const TensorRef& offsets, uint32_t base_bytes, const VectorExtent& extent,
                          uint32_t repeat_stride_blocks);
ASCSIM_EXPORT void scatter(DType dtype, const TensorRef& dst, const TensorRef& src,
                           const TensorRef& offsets, uint32_t base_bytes,
                           const VectorExtent& extent, uint32_t repeat_stride_blocks);
ASCSIM_EXPORT void gather_blocks(DType dtype, const TensorRef& dst, const TensorRef& src,
                                 const TensorRef& offsets, uint8_t repeats,
                                 VectorStrides dst_strides);
ASCSIM_EXPORT void broadcast_blocks(DType dtype, const TensorRef& dst, const TensorRef& src,
                                    uint8_t repeats, VectorStrides dst_strides);
// With a null `src1`, `src0` holds all the input and each result has half of `count`.
ASCSIM_EXPORT void interleave(Op op, DType dtype, const TensorRef& dst0, const TensorRef& dst1,
                              const TensorRef& src0, const TensorRef* src1, int32_t count);

// The plain form has no `work`.
ASCSIM_EXPORT void transpose(DType dtype, const TensorRef& dst, const TensorRef& src,
                             const TensorRef* work, const Transposition& shape);
// Each takes two lists of 16: of addresses, of tensors that are `step_bytes` apart in the host's
// memory, or of addresses that UB holds.
ASCSIM_EXPORT void transpose_addresses(const ListedTransposition& how, const uint64_t* dst,
                                       const uint64_t* src);
ASCSIM_EXPORT void transpose_tensors(const ListedTransposition& how, const TensorRef* dst,
                                     const TensorRef* src, size_t step_bytes);
ASCSIM_EXPORT void transpose_listed_in_ub(const ListedTransposition& how, const TensorRef& dst,
                                          const TensorRef& src);

}  // namespace abi
}  // namespace ascsim
