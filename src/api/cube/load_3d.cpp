// LoadData in its convolution form: image to column.
#include <fmt/core.h>

#include "api/cube/modes.h"

namespace ascsim {
namespace {

constexpr uint32_t kWiderFilter = 256;

void require_load_3d(const Call& call, const Load3dFields& params) {
  call.require(cube_range::kChannels, params.channelSize);
  call.require(cube_range::kKExtension, params.kExtension);
  call.require(cube_range::kMExtension, params.mExtension);
  call.require(cube_range::kKStart, params.kStartPt);
  call.require(cube_range::kMStart, params.mStartPt);
  call.require(cube_range::kStrideW, params.strideW);
  call.require(cube_range::kStrideH, params.strideH);
  call.require(cube_range::kFilterW, params.filterW);
  call.require(cube_range::kFilterH, params.filterH);
  call.require(cube_range::kDilationW, params.dilationFilterW);
  call.require(cube_range::kDilationH, params.dilationFilterH);
  const DType dtype = call.instruction.dtype;
  const uint32_t c0 = c0_of(dtype);
  const uint32_t rest = params.channelSize % c0;
  const uint32_t least = dtype == DType::kInt4 ? 8 : 4;
  if (rest != 0 && (rest < least || !std::has_single_bit(rest))) {
    call.reject(Kind::kBadParameter,
                fmt::format("was given channelSize = {}; for {} it must be a multiple of {}, or "
                            "exceed one by a power of two from {} up",
                            params.channelSize, name_of(dtype), c0, least));
  }
  if (params.kStartPt % c0 != 0) {
    call.reject(Kind::kMisaligned,
                fmt::format("was given kStartPt = {}; for {} it must be a multiple of {}",
                            params.kStartPt, name_of(dtype), c0));
  }
}

// The manual allows a stride of 0 and does not describe it. We take it as 1.
Load3dArgs::Axis sliding_axis(const Call& call, uint32_t size, uint8_t before, uint8_t after,
                              uint32_t taps, uint32_t stride, uint32_t dilation) {
  const uint32_t reach = (taps - 1) * dilation + 1;
  const uint32_t padded = size + before + after;
  if (reach > padded) {
    call.reject(Kind::kBadParameter,
                fmt::format("was given a filter that spans {} pixels, on a feature map that has {} "
                            "with its padding",
                            reach, padded));
  }
  stride = std::max(stride, 1U);
  return {static_cast<uint16_t>(size),  static_cast<uint16_t>((padded - reach) / stride + 1),
          static_cast<uint16_t>(taps),  before,
          static_cast<uint8_t>(stride), static_cast<uint8_t>(dilation)};
}

uint64_t end_of(const Load3dArgs::Window& window) {
  return window.first + uint64_t{window.repeats - 1} * window.repeat_stride + window.count;
}

// Covers the planes that are read, and of each the pixels from the first to the last that are.
void add_feature_map(Call& call, const TensorRef& src, Load3dArgs& args) {
  const auto& [height, width] = std::tie(args.height, args.width);
  const uint64_t pixels = uint64_t{height.size} * width.size;
  const uint64_t plane_bytes = pixels * kBlockBytes;
  const uint64_t bytes_per_plane = uint64_t{height.taps} * width.taps * kBlockBytes;
  const uint64_t plane_count = args.planes + (args.tail_bytes != 0 ? 1 : 0);
  const uint64_t first_plane = std::min(args.bytes.first / bytes_per_plane, plane_count);
  const uint64_t end_plane = std::min((end_of(args.bytes) - 1) / bytes_per_plane + 1, plane_count);

  const uint64_t end_row = std::min(end_of(args.rows), uint64_t{height.outputs} * width.outputs);
  const auto pixel_at = [&](uint64_t row, int64_t tap_h, int64_t tap_w) {
    const int64_t h = static_cast<int64_t>(row / args.width.outputs) * args.height.stride +
                      tap_h * args.height.dilation - args.height.pad_before;
    const int64_t w = static_cast<int64_t>(row % args.width.outputs) * args.width.stride +
                      tap_w * args.width.dilation - args.width.pad_before;
    return std::pair{h, w};
  };
  const bool pointwise = bytes_per_plane == kBlockBytes && width.outputs == width.size &&
                         width.pad_before == 0 && width.stride == 1;
  const auto [top, left] = pixel_at(args.rows.first, 0, 0);
  const auto [bottom, right] = pixel_at(end_row - 1, height.taps - 1, width.taps - 1);
  const auto clamped = [&](int64_t pixel) { return std::clamp<int64_t>(pixel, 0, pixels); };
  const int64_t first_pixel = clamped(top * width.size + (pointwise ? left : 0));
  const int64_t end_pixel = clamped(bottom * width.size + (pointwise ? right + 1 : width.size));

  uint64_t begin_bytes = first_plane * plane_bytes + first_pixel * kBlockBytes;
  uint64_t run_bytes = args.rows.first < end_row ? (end_pixel - first_pixel) * kBlockBytes : 0;
  uint64_t runs = end_plane - first_plane;
  if (end_plane > args.planes && runs != 0) {
    begin_bytes = first_plane * plane_bytes;
    run_bytes = (args.planes - first_plane) * plane_bytes + pixels * args.tail_bytes;
    runs = 1;
  }

  const DType dtype = call.instruction.dtype;
  const uint64_t start = offset_in_memory(src.address);
  const uint32_t boundary_bytes = call.core().state<CubeModes>().boundary_bytes;
  if (boundary_bytes != 0 && runs != 0 &&
      start + begin_bytes + (runs - 1) * plane_bytes + run_bytes > boundary_bytes) {
    if (start >= boundary_bytes) {
      call.reject(Kind::kBadParameter,
                  fmt::format("reads from byte {} of L1, which is past the boundary of {} that "
                              "SetLoadDataBoundary set",
                              start, boundary_bytes));
    }
    args.origin_bytes = static_cast<int64_t>(start);
    args.boundary_bytes = boundary_bytes;
    add_source(call, {src.address - start, kUnbounded, 0, Memory::kL1}, dtype).run(boundary_bytes);
    return;
  }
  args.origin_bytes = -static_cast<int64_t>(begin_bytes);
  add_source(call, advanced(src, begin_bytes), dtype).run(run_bytes).times(runs, plane_bytes);
}

void add_column_matrix(Call& call, const TensorRef& dst, Load3dArgs& args, uint32_t dst_stride) {
  const DType dtype = call.instruction.dtype;
  const bool left = dst.memory == Memory::kL0A;
  const uint32_t row_groups = args.rows.repeats * ceil_divide(args.rows.count, kFractalLines);
  const uint32_t byte_groups = args.bytes.repeats * ceil_divide(args.bytes.count, kBlockBytes);
  const uint32_t c0 = c0_of(dtype);
  const uint32_t rows =
      (row_groups - 1) * kFractalLines + (args.rows.count - 1) % kFractalLines + 1;
  args.row_fractals = args.transposed ? ceil_divide(byte_groups * c0, kFractalLines) : row_groups;
  args.column_fractals = args.transposed ? ceil_divide(rows, c0) : byte_groups;
  args.row_stride = 1;
  if (cube_traits(call.arch()).left_is_nz) {
    args.column_stride = dst_stride;
  } else if (left) {
    // Manual: a transposed matrix of 32-bit elements has its rows padded to 16 of them.
    args.row_stride = args.transposed ? ceil_divide(row_groups * kFractalLines, c0) : byte_groups;
    args.column_stride = 1;
  } else {
    args.column_stride = args.row_fractals;
  }
  Step steps[] = {{args.row_fractals, int64_t{args.row_stride} * kFractalBytes},
                  {args.column_fractals, int64_t{args.column_stride} * kFractalBytes}};
  if (args.row_stride != 1) std::swap(steps[0], steps[1]);
  Operand& to = call.add("dst", dst, left ? Memory::kL0A : Memory::kL0B, dtype, Access::kWrite);
  to.run(kFractalBytes);
  for (const auto& [count, stride_bytes] : steps) to.times(count, stride_bytes);
  check_written_once(call, to, "the dstStride of SetLoadDataRepeat");
}

void issue_load_3d(Call& call, const TensorRef& dst, const TensorRef& src,
                   const Load3dFields& params) {
  require_load_3d(call, params);
  const DType dtype = call.instruction.dtype;
  const CubeModes& modes = call.core().state<CubeModes>();
  const FeatureMap& map = modes.feature_maps[params.fMatrixCtrl ? 1 : 0];
  const uint32_t taps_w = params.filterW + (params.filterSizeW ? kWiderFilter : 0);
  const uint32_t taps_h = params.filterH + (params.filterSizeH ? kWiderFilter : 0);
  for (const uint32_t size : {map.height, map.width, params.channelSize, params.kExtension,
                              params.mExtension, taps_w, taps_h, modes.repeat.repeatTime}) {
    if (size == 0) return;
  }

  const auto to_bytes = [&](uint32_t count) {
    return static_cast<uint32_t>(bytes_of(dtype, count));
  };
  Load3dArgs args{
      .rows = {params.mStartPt, params.mExtension, 1, modes.repeat.repeatStride * kFractalLines},
      .bytes = {to_bytes(params.kStartPt), to_bytes(params.kExtension), 1,
                modes.repeat.repeatStride * kBlockBytes},
      .height = sliding_axis(call, map.height, map.top, map.bottom, taps_h, params.strideH,
                             params.dilationFilterH),
      .width = sliding_axis(call, map.width, map.left, map.right, taps_w, params.strideW,
                            params.dilationFilterW),
      .planes = static_cast<uint16_t>(to_bytes(params.channelSize) / kBlockBytes),
      .tail_bytes = static_cast<uint16_t>(to_bytes(params.channelSize) % kBlockBytes),
      .transposed = params.enTranspose || dst.memory == Memory::kL0B};
  (modes.repeat.repeatMode == 0 ? args.rows : args.bytes).repeats = modes.repeat.repeatTime;
  if (args.transposed && bits_of(dtype) < 16 &&
      !cube_traits(call.arch()).load_3d_transposes_bytes) {
    call.reject(Kind::kBadParameter,
                fmt::format("cannot transpose {} on {}; use LoadDataWithTranspose", name_of(dtype),
                            architecture(call.arch()).name));
  }
  if (src.memory != Memory::kL1) call.add("src", src, Memory::kL1, dtype, Access::kRead);
  add_column_matrix(call, dst, args, modes.repeat.dstStride);
  add_feature_map(call, src, args);
  call.instruction.scalar = dtype == DType::kInt4 ? (modes.pad_bits & 0xF) * 0x11 : modes.pad_bits;
  call.instruction.set_args(args);
  call.issue();
}

Op load_3d_op(const TensorRef& dst) {
  return dst.memory == Memory::kL0B ? op::kLoad3dToL0B : op::kLoad3dToL0A;
}

}  // namespace

void abi::cube::load_3d(const TensorRef& dst, const TensorRef& src, DType dtype,
                        const Load3dFields& params, bool set_feature_map, const void* pad_value,
                        bool with_stride) {
  Call call(with_stride ? op::kLoad3dWithStride : load_3d_op(dst), ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  CubeModes& modes = call.core().state<CubeModes>();
  if (set_feature_map) {
    call.require(cube_range::kMapHeight, params.l1H);
    call.require(cube_range::kMapWidth, params.l1W);
    const auto& pads = params.padList;
    modes.feature_maps[params.fMatrixCtrl ? 1 : 0] = {params.l1H, params.l1W, pads[0],
                                                      pads[1],    pads[2],    pads[3]};
  }
  if (pad_value != nullptr) modes.pad_bits = element_bits(pad_value, dtype);
  issue_load_3d(call, dst, src, params);
}

void abi::cube::load_3d(const TensorRef& dst, const TensorRef& src, DType dtype,
                        const AscendC::LoadData3DParamsV2Pro& params) {
  Call call(load_3d_op(dst), ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  const auto extent = [&](int i) -> uint32_t { return params.extConfig >> 16 * i & 0xFFFF; };
  const auto filter = [&](int i) -> uint32_t { return params.filterConfig >> 8 * i & 0xFF; };
  issue_load_3d(call, dst, src,
                {.channelSize = params.channelSize,
                 .kExtension = extent(0),
                 .mExtension = extent(1),
                 .kStartPt = extent(2),
                 .mStartPt = extent(3),
                 .strideW = filter(0),
                 .strideH = filter(1),
                 .filterW = filter(2),
                 .filterH = filter(3),
                 .dilationFilterW = filter(4),
                 .dilationFilterH = filter(5),
                 .enTranspose = params.enTranspose,
                 .filterSizeW = params.filterSizeW,
                 .filterSizeH = params.filterSizeH,
                 .fMatrixCtrl = params.fMatrixCtrl});
}

}  // namespace ascsim
