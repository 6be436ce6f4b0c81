// The high-level Select and DropOut, and the sizes of their temporary buffers.
#include "ascsim/abi/filter.h"

#include <fmt/core.h>

#include "library/support/panels.h"
#include "tiling/filter_tiling.h"

namespace ascsim::library::filter {
namespace {

// The values of dropOutMode. A padded mask has unused elements at the end of each row.
enum class DropMode : uint8_t { kInferred, kPaddedBytes, kBytes, kBits, kPaddedBits };

struct Operands {
  Grid dst, src, mask;
};

struct Names {
  const char *dst, *src, *mask;
};

// Rows with no gaps between them are taken as one.
Operands operands_of(LibraryCall& call, const MaskedRows& given, const Names& names,
                     DType mask_dtype, bool padded) {
  const uint64_t count = uint64_t{given.rows} * given.src_columns;
  const uint64_t rows = padded ? given.rows : 1;
  const uint64_t columns = count / rows;
  const bool in_bits = mask_dtype == DType::kBit;
  const uint64_t mask_stride = padded ? uint64_t{given.mask_columns} * (in_bits ? 8 : 1) : columns;
  const Tile dst = call.operand(names.dst, *given.dst, given.dtype, count);
  const Tile src = call.operand(names.src, *given.src, given.dtype, count);
  const Tile mask =
      call.operand(names.mask, *given.mask, mask_dtype, (rows - 1) * mask_stride + columns);
  call.require_same_or_apart(dst, src);
  if (dst.ref.address != mask.ref.address || bits_of(mask_dtype) != bits_of(given.dtype))
    call.require_apart(dst, mask);
  return {{dst, rows, columns}, {src, rows, columns}, {mask, rows, columns, mask_stride}};
}

// Keeps src where comparing the mask with zero comes out as `keeps`, and puts `scalar` elsewhere.
void select_by_elements(const Operands& all, Comparison keeps, double scalar, Scratch& scratch) {
  // Only zero or not matters, and these conversions keep that.
  const uint32_t mask_bits = bits_of(all.mask.tile.dtype);
  const DType stored = mask_bits == 8    ? DType::kUint8
                       : mask_bits == 16 ? DType::kInt16
                                         : DType::kInt32;
  const DType compared = mask_bits == 32 ? DType::kFloat : DType::kHalf;
  Grid mask = all.mask;
  mask.tile = mask.tile.as(stored);
  const uint64_t room =
      round_down((scratch.free_bytes() - kBlockBytes) * 8 / (bits_of(compared) + 1), kBlockBytes);
  // The comparison needs the rows of a panel to have no gaps between them.
  const uint64_t padded_columns = round_up(mask.columns, per_block(compared));
  const Tile work = scratch.take(
      compared, padded_columns == mask.columns ? room : std::min(room, padded_columns));
  const Tile bits = scratch.take(DType::kBit, work.count);
  for_each_panel(mask.rows, mask.columns, work, [&](const Panel& panel) {
    const uint64_t count = panel.rows * panel.columns;
    convert(panel.in(work), panel.of(mask));
    compare(bits, work.first(count), keeps, 0);
    select(panel.of(all.dst).tile.first(count), bits, panel.of(all.src).tile, scalar);
  });
}

void require_mask_covers(const LibraryCall& call, const MaskedRows& given, uint64_t needed) {
  if (given.mask_columns >= needed) return;
  call.reject(Kind::kBadParameter,
              fmt::format("was given maskLastAxis = {}, but srcLastAxis = {} needs at least {}",
                          given.mask_columns, given.src_columns, needed));
}

DropMode drop_mode(const MaskedRows& given, uint32_t mode) {
  if (static_cast<DropMode>(mode) != DropMode::kInferred) return static_cast<DropMode>(mode);
  if (given.mask_columns > given.src_columns) return DropMode::kPaddedBytes;
  if (given.mask_columns == given.src_columns) return DropMode::kBytes;
  return given.mask_columns * uint64_t{8} == given.src_columns ? DropMode::kBits
                                                               : DropMode::kPaddedBits;
}

void check_probability(const LibraryCall& call, float probability) {
  if (probability > 0 && probability < 1) return;
  call.report(Kind::kBadParameter, probability == 1 ? Severity::kWarning : Severity::kError, [&] {
    return fmt::format("was given keepProb = {}, which must be above 0 and below 1", probability);
  });
}

}  // namespace
}  // namespace ascsim::library::filter

namespace ascsim::abi {

void select_by_bytes(const MaskedRows& rows, DType mask_dtype, float scalar, bool scalar_is_src0,
                     bool may_change_mask) {
  using namespace library;
  using namespace library::filter;
  LibraryCall call(op::kSelectByBytes, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(rows.dtype);
  constexpr DTypeSet kMaskDTypes{DType::kBool,   DType::kInt8,  DType::kUint8, DType::kInt16,
                                 DType::kUint16, DType::kInt32, DType::kUint32};
  if (!kMaskDTypes.contains(mask_dtype)) {
    call.reject(Kind::kBadParameter, fmt::format("was given a mask of {}; it takes {}",
                                                 name_of(mask_dtype), names_of(kMaskDTypes)));
  }
  call.require_multiple("srcLastAxis", rows.src_columns, per_block(rows.dtype));
  call.require_multiple("maskLastAxis", rows.mask_columns,
                        std::max<uint64_t>(per_block(mask_dtype), 16));
  require_mask_covers(call, rows, rows.src_columns);
  if (rows.rows == 0 || rows.src_columns == 0) return;

  const bool padded = rows.mask_columns != rows.src_columns;
  const Operands all = operands_of(call, rows, {"dst", scalar_is_src0 ? "src1" : "src0", "mask"},
                                   mask_dtype, padded);
  Scratch scratch(call, rows.tmp, kLeastPanelBytes, most_panel_bytes(all.src.tile.count));
  select_by_elements(all, scalar_is_src0 ? Comparison::kUnequal : Comparison::kEqual, scalar,
                     scratch);
  if (padded && may_change_mask && rows.mask->address != rows.dst->address)
    call.clobber("mask", all.mask.tile);
}

void drop_out(const MaskedRows& rows, float keep_probability, uint32_t given_mode) {
  using namespace library;
  using namespace library::filter;
  LibraryCall call(op::kDropOut, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(rows.dtype);
  call.require({"dropOutMode", "", {0, 4}}, given_mode);
  call.require({"maskLastAxis", "bytes", {1, UINT32_MAX}}, rows.mask_columns);
  check_probability(call, keep_probability);
  const DropMode mode = drop_mode(rows, given_mode);
  const bool in_bits = mode == DropMode::kBits || mode == DropMode::kPaddedBits;
  const bool padded = mode == DropMode::kPaddedBytes || mode == DropMode::kPaddedBits;
  require_mask_covers(call, rows, in_bits ? divide_up(rows.src_columns, 8) : rows.src_columns);
  if (padded && rows.rows > 1) {
    // Manual: rows start on blocks, and a padded mask has an even number of bytes in use.
    call.require_multiple("srcLastAxis", rows.src_columns, in_bits ? 16 : per_block(rows.dtype));
    call.require_multiple("maskLastAxis", rows.mask_columns, kBlockBytes);
  }
  if (rows.rows == 0 || rows.src_columns == 0) return;

  const Operands all = operands_of(call, rows, {"dstLocal", "srcLocal", "maskLocal"},
                                   in_bits ? DType::kBit : DType::kUint8, padded);
  Scratch scratch(call, rows.tmp, in_bits ? 0 : kLeastPanelBytes,
                  most_panel_bytes(all.src.tile.count));
  if (in_bits) {
    for (uint64_t row = 0; row < all.dst.rows; ++row)
      select(all.dst.row(row), all.mask.row(row), all.src.row(row), 0);
  } else {
    select_by_elements(all, Comparison::kUnequal, 0, scratch);
  }
  with_scalar(op::kMuls, all.dst.tile, all.dst.tile, 1 / keep_probability);
  if (padded) call.clobber("maskLocal", all.mask.tile);
}

}  // namespace ascsim::abi

namespace AscendC {

uint32_t GetSelectMinTmpSize(const TensorShape& /*src0Shape*/, const TensorShape& /*src1Shape*/,
                             uint32_t /*srcTypeSize*/, const TensorShape& /*maskShape*/,
                             uint32_t /*maskTypeSize*/, bool /*isReuseMask*/) {
  return ascsim::library::kLeastPanelBytes;
}

uint32_t GetSelectMaxTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                             uint32_t /*srcTypeSize*/, const TensorShape& /*maskShape*/,
                             uint32_t /*maskTypeSize*/, bool /*isReuseMask*/) {
  return ascsim::library::most_panel_bytes(
      std::max(src0Shape.GetShapeSize(), src1Shape.GetShapeSize()));
}

void GetSelectMaxMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,
                            uint32_t srcTypeSize, const TensorShape& maskShape,
                            uint32_t maskTypeSize, bool isReuseMask, uint32_t& maxValue,
                            uint32_t& minValue) {
  maxValue =
      GetSelectMaxTmpSize(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask);
  minValue =
      GetSelectMinTmpSize(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask);
}

uint32_t GetDropOutMinTmpSize(const TensorShape& /*srcShape*/, uint32_t /*typeSize*/,
                              bool /*isReuseSource*/) {
  return ascsim::library::kLeastPanelBytes;
}

uint32_t GetDropOutMaxTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/,
                              bool /*isReuseSource*/) {
  return ascsim::library::most_panel_bytes(srcShape.GetShapeSize());
}

void GetDropOutMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                             uint32_t& maxValue, uint32_t& minValue) {
  maxValue = GetDropOutMaxTmpSize(srcShape, typeSize, isReuseSource);
  minValue = GetDropOutMinTmpSize(srcShape, typeSize, isReuseSource);
}

}  // namespace AscendC
