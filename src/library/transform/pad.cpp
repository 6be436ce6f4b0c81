// Broadcast, Pad and UnPad, with their host calls.
#include <fmt/core.h>

#include "ascsim/abi/rearrange.h"
#include "library/support/library_call.h"
#include "library/support/strided.h"
#include "numeric/convert.h"
#include "tiling/transform_tiling.h"

namespace ascsim {
namespace library::padding {
namespace {

// We need no temporary space. The vendor's versions work in at least this much, so it is asked for
// and clobbered.
constexpr uint32_t kTmpBytes = kBlockBytes;

uint32_t dim_of(const AscendC::TensorShape& shape, size_t axis) {
  return std::clamp<int64_t>(shape.GetDim(axis), 0, UINT32_MAX);
}

// Brcb: one block of each row, from `dst` on, gets that row's element of `src`.
void fill_block_of_each_row(const Tile& dst, const Tile& src, uint64_t stride_elements) {
  const DType dtype = src.dtype;
  Call call(op::kBroadcastBlocks, ASCSIM_CALL_SITE);
  call.instruction.dtype = dtype;
  call.add("dst", dst.ref, Memory::kUb, dtype, Access::kWrite)
      .run(kBlockBytes)
      .times(src.count, bytes_of(dtype, stride_elements))
      .aligned(1);
  call.add("src", src.ref, Memory::kUb, dtype, Access::kRead).run(src.size_bytes()).aligned(1);
  call.issue();
}

// Row r of `dst` is `columns` copies of element r of `src`.
void spread_elements(const Tile& dst, const Tile& src, uint64_t columns) {
  const uint64_t rows = src.count;
  const uint64_t block = per_block(src.dtype);
  if (columns < block) return move_elements(dst, src, 1, {{columns, 1, 0}, {rows, columns, 1}});
  const uint64_t blocks = columns / block;
  if (blocks <= rows) {
    for (uint64_t i = 0; i < blocks; ++i)
      fill_block_of_each_row(dst.slice(i * block, 0), src, columns);
  } else {
    fill_block_of_each_row(dst, src, columns);
    for (uint64_t row = 0; row < rows; ++row)
      move_elements(dst.slice(row * columns + block, 0), dst.slice(row * columns, 0), block,
                    {{blocks - 1, block, 0}});
  }
  if (columns % block != 0) fill_block_of_each_row(dst.slice(columns - block, 0), src, columns);
}

void fill_columns(const Grid& dst, uint64_t first, uint64_t count, int32_t value) {
  constexpr uint64_t kMostRows = 255;
  const DType dtype = dst.tile.dtype;
  const uint64_t bits =
      is_floating(dtype) ? from_double(value, dtype) : static_cast<uint32_t>(value);
  const uint64_t block = per_block(dtype);
  const VectorStrides strides{1, static_cast<uint32_t>(dst.stride_elements / block)};
  for (uint64_t column = first, lanes = 0; column < first + count; column += lanes) {
    lanes = std::min(first + count - column, block - column % block);
    const uint64_t mask[2] = {((uint64_t{1} << lanes) - 1) << column % block, 0};
    for (uint64_t row = 0; row < dst.rows; row += kMostRows) {
      const auto repeats = static_cast<int32_t>(std::min(kMostRows, dst.rows - row));
      abi::fill_lanes({op::kDuplicate, dtype, dtype},
                      dst.row(row).slice(round_down(column, block), 0).ref, &bits,
                      by_bits(mask, repeats, bytes_of(dtype)), &strides);
    }
  }
  abi::set_mask_bits(UINT64_MAX, UINT64_MAX);
}

void check_pad(const LibraryCall& call, const AscendC::PadParams& params, const PadTiling& tiling) {
  const DType dtype = call.instruction.dtype;
  const uint64_t width = tiling.srcWidth;
  call.require({"the tiling's srcShape[1]", "elements", {1, UINT32_MAX}}, width);
  const auto room = static_cast<int64_t>(round_up(width, per_block(dtype)) - width);
  if (room != 0) {
    call.require({"leftPad + rightPad", "elements, which fill the row's last block", {0, room}},
                 params.leftPad + params.rightPad);
    call.require_multiple("height * width", tiling.srcHeight * width, per_block(dtype));
    return;
  }
  if (tiling.srcOriWidth >= width) {
    call.reject(Kind::kBadParameter,
                fmt::format("was given rows of {} elements that are whole 32-byte blocks of data, "
                            "so there is nothing to pad",
                            width));
  }
  call.require({"leftPad", "elements when rows are whole blocks", {0, 0}}, params.leftPad);
  call.require({"rightPad",
                "elements, which fill the row",
                {0, static_cast<int64_t>(width - tiling.srcOriWidth)}},
               params.rightPad);
}

}  // namespace
}  // namespace library::padding

void abi::broadcast_axis(DType dtype, const TensorRef& dst, const TensorRef& src,
                         const TensorRef* tmp, const uint32_t* dst_shape, const uint32_t* src_shape,
                         int32_t rank, int32_t axis) {
  using namespace library;
  LibraryCall call(op::kBroadcastAxis, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require({"dim", "dimensions", {1, 2}}, rank);
  call.require({"axis", "", {0, 1}}, axis);
  if (dst_shape == nullptr || src_shape == nullptr)
    call.reject(Kind::kBadParameter, "was given a null shape");
  const auto count_of = [rank](const uint32_t* shape) {
    return capped_product({shape[0], rank == 2 ? shape[1] : 1});
  };
  const uint64_t dst_count = count_of(dst_shape);
  const uint64_t src_count = count_of(src_shape);
  if (dst_count == 0) return;
  for (int32_t i = 0; i < rank; ++i) {
    if (src_shape[i] == dst_shape[i] || src_count == 1 || (i == axis && src_shape[i] == 1))
      continue;
    call.reject(Kind::kBadParameter,
                fmt::format("cannot make dstShape[{0}] = {1} from srcShape[{0}] = {2}; only axis "
                            "{3} may differ, and only from 1",
                            i, dst_shape[i], src_shape[i], axis));
  }
  const Tile to = call.operand("dstLocal", dst, dtype, dst_count);
  const Tile from = call.operand("srcLocal", src, dtype, src_count);
  call.require_apart(to, from);
  const uint64_t copies = dst_count / src_count;
  const bool repeats_row = copies == 1 || (axis == 0 && src_count != 1);
  if (repeats_row && copies != 1) call.require_multiple("srcShape[1]", src_count, per_block(dtype));
  // The manual's account of the temporary space holds for dav-2201, and only across a row.
  const uint64_t tmp_bytes = !repeats_row && call.arch() == Arch::k2201 ? padding::kTmpBytes : 0;
  const Scratch scratch(call, tmp, tmp_bytes, tmp_bytes);
  repeats_row ? move_elements(to, from, src_count, {{copies, src_count, 0}})
              : padding::spread_elements(to, from, copies);
}

void abi::pad_rows(DType dtype, const TensorRef& dst, const TensorRef& src, const TensorRef* tmp,
                   const AscendC::PadParams& params, const PadTiling& tiling) {
  using namespace library;
  LibraryCall call(op::kPadRows, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  padding::check_pad(call, params, tiling);
  const uint64_t rows = tiling.srcHeight;
  const uint64_t width = tiling.srcWidth;
  const uint64_t padded_width = round_up(width, per_block(dtype));
  if (rows == 0) return;
  const Tile to = call.operand("dstTensor", dst, dtype, capped_product({rows, padded_width}));
  const Tile from = call.operand("srcTensor", src, dtype, capped_product({rows, width}));
  const Grid grid{to, rows, padded_width};
  if (padded_width == width) {
    call.require_same_or_apart(to, from);
    if (dst.address != src.address) move_elements(to, from, from.count);
    return padding::fill_columns(grid, tiling.srcOriWidth, params.rightPad, params.padValue);
  }
  call.require_apart(to, from);
  const Scratch scratch(call, tmp, padding::kTmpBytes, padding::kTmpBytes);
  move_elements(to.slice(params.leftPad, 0), from, width, {{rows, padded_width, width}});
  padding::fill_columns(grid, 0, params.leftPad, params.padValue);
  padding::fill_columns(grid, params.leftPad + width, params.rightPad, params.padValue);
}

void abi::unpad_rows(DType dtype, const TensorRef& dst, const TensorRef& src, const TensorRef* tmp,
                     const AscendC::UnPadParams& params, const UnPadTiling& tiling) {
  using namespace library;
  LibraryCall call(op::kUnpadRows, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  const uint64_t rows = tiling.srcHeight;
  const uint64_t width = tiling.srcWidth;
  call.require({"the tiling's srcShape[1]", "elements", {1, UINT32_MAX}}, width);
  call.require_multiple("the tiling's srcShape[1]", width, per_block(dtype));
  call.require({"rightPad", "elements", {1, static_cast<int64_t>(per_block(dtype)) - 1}},
               params.rightPad);
  if (params.leftPad != 0) {
    call.report(Kind::kBadParameter, Severity::kWarning, [&] {
      return fmt::format(
          "was given leftPad = {}, which has no effect; it removes columns only on the right",
          params.leftPad);
    });
  }
  if (rows == 0) return;
  const uint64_t kept = width - params.rightPad;
  const Tile to = call.operand("dstTensor", dst, dtype, capped_product({rows, kept}));
  const Tile from = call.operand("srcTensor", src, dtype, span_of_rows(rows, width, kept));
  call.require_apart(to, from);
  const Scratch scratch(call, tmp, padding::kTmpBytes, padding::kTmpBytes);
  move_elements(to, from, kept, {{rows, kept, width}});
}

}  // namespace ascsim

namespace AscendC {

void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*ascendcPlatform*/,
                               const TensorShape& /*srcShape*/, const TensorShape& /*dstShape*/,
                               uint32_t /*typeSize*/, bool /*isReuseSource*/, uint32_t& maxValue,
                               uint32_t& minValue) {
  maxValue = minValue = ascsim::library::padding::kTmpBytes;
}

void GetPadMaxMinTmpSize(const TensorShape& /*srcShape*/, uint32_t /*typeSize*/, uint32_t& maxValue,
                         uint32_t& minValue) {
  maxValue = minValue = ascsim::library::padding::kTmpBytes;
}

void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*ascendcPlatform*/,
                           const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                           uint32_t& minValue) {
  GetPadMaxMinTmpSize(srcShape, typeSize, maxValue, minValue);
}

void PadTilingFunc(const TensorShape& srcShape, const TensorShape& oriSrcShape,
                   uint32_t /*stackBufferSize*/, uint32_t /*typeSize*/, tiling::PadTiling& tiling) {
  using ascsim::library::padding::dim_of;
  tiling = {dim_of(srcShape, 0), dim_of(srcShape, 1), dim_of(oriSrcShape, 1)};
}

void UnPadTilingFunc(const TensorShape& srcShape, uint32_t /*stackBufferSize*/,
                     uint32_t /*typeSize*/, tiling::UnPadTiling& tiling) {
  using ascsim::library::padding::dim_of;
  tiling = {dim_of(srcShape, 0), dim_of(srcShape, 1)};
}

}  // namespace AscendC
