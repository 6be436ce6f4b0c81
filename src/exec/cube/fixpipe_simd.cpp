// Fixpipe: scales, converts and stores the sums in L0C, one line of 16 at a time.
#include <cmath>

#include "exec/copy/stream.h"
#include "exec/cube/fractals.h"
#include "exec/executor.h"
#include "numeric/convert.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/cube/fixpipe_simd.cpp"
#include <hwy/foreach_target.h>

#include "exec/simd_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {
namespace {

using Line = hn::CappedTag<float, kFractalLines>;

// The fields of the scales of 16 columns. Manual: the table of QUANT_PRE.
struct Scales {
  float factor[kFractalLines];
  int32_t offset[kFractalLines];
  int32_t lowest[kFractalLines];  // -128 for a signed byte, and 0 for an unsigned one
  uint8_t shift[kFractalLines];
  bool shifts;
};

Scales scales_of(const Instruction& instruction, const FixpipeArgs& args, size_t first_column) {
  Scales scales{};
  if (args.scaling == Scaling::kNone) return scales;
  for (size_t i = 0; i < kFractalLines && first_column + i < args.n; ++i) {
    const uint64_t bits = args.scaling == Scaling::kPerColumn
                              ? instruction.operands[2].data<uint64_t>()[first_column + i]
                              : instruction.scalar;
    scales.factor[i] = std::bit_cast<float>(static_cast<uint32_t>(bits) & 0xFFFFE000U);
    scales.offset[i] = (static_cast<int32_t>(bits >> 37 & 0x1FF) ^ 0x100) - 0x100;
    scales.lowest[i] = (bits >> 46 & 1) != 0 ? INT8_MIN : 0;
    if (args.scales_can_shift && instruction.dtype == DType::kInt32 && (bits >> 36 & 1) != 0) {
      scales.shift[i] = (bits >> 32 & 0xF) + 1;
      scales.shifts = true;
    }
  }
  return scales;
}

void store_bytes(hn::Vec<Line> value, const Scales& scales, size_t first, std::byte* to) {
  const Line d;
  const hn::RebindToSigned<Line> di;
  const auto nine_bits = hn::Min(saturated(d, value, 256.0F), hn::Set(d, 255.0F));
  const auto sum = hn::Add(hn::NearestInt(nine_bits), hn::LoadU(di, scales.offset + first));
  const auto lowest = hn::LoadU(di, scales.lowest + first);
  const auto byte = hn::Min(hn::Max(sum, lowest), hn::Add(lowest, hn::Set(di, UINT8_MAX)));
  const hn::Rebind<uint8_t, Line> d8;
  hn::StoreU(hn::DemoteTo(d8, hn::And(byte, hn::Set(di, UINT8_MAX))), d8,
             reinterpret_cast<uint8_t*>(to) + first);
}

// The stochastic rounding of the HYBRID modes is taken as that of the plain ones.
void store_small_floats(hn::Vec<Line> value, DType dtype, bool saturate, std::byte* to) {
  const Line d;
  float values[kFractalLines];
  hn::StoreU(value, d, values);
  for (size_t i = 0; i < hn::Lanes(d); ++i) {
    to[i] = static_cast<std::byte>(
        from_double(values[i], dtype,
                    dtype == DType::kHifloat8 ? Rounding::kNearestAway : Rounding::kNearestEven,
                    saturate ? Overflow::kSaturate : Overflow::kDefault));
  }
}

HWY_INLINE void convert_line(const Instruction& instruction, const FixpipeArgs& args,
                             const Scales& scales, const std::byte* from, std::byte* to) {
  const Line d;
  const hn::RebindToSigned<Line> di;
  const DType result = instruction.operands[0].dtype;
  const bool integers = instruction.dtype == DType::kInt32;
  const auto* sums = reinterpret_cast<const int32_t*>(from);
  int32_t shifted[kFractalLines];
  if (scales.shifts) {
    for (size_t i = 0; i < kFractalLines; ++i) {
      shifted[i] = scales.shift[i] == 0
                       ? sums[i]
                       : std::clamp(sums[i] >> scales.shift[i], INT16_MIN, INT16_MAX);
    }
    sums = shifted;
  }
  // The manual's own model of DEQF16 clamps, whatever the saturation mode.
  const bool saturate = instruction.saturate || integers;
  for (size_t i = 0; i < kFractalLines; i += hn::Lanes(d)) {
    const auto bits = hn::LoadU(di, sums + i);
    if (result == DType::kInt32) {
      hn::StoreU(args.relu ? hn::Max(bits, hn::Zero(di)) : bits, di,
                 reinterpret_cast<int32_t*>(to) + i);
      continue;
    }
    auto value = integers ? hn::ConvertTo(d, bits) : hn::BitCast(d, bits);
    if (args.relu) value = float_max(d, value, hn::Zero(d));
    if (args.scaling != Scaling::kNone) {
      value = with_canonical_nan(d, hn::Mul(value, hn::LoadU(d, scales.factor + i)));
    }
    if (result == DType::kFloat) {
      hn::StoreU(value, d, reinterpret_cast<float*>(to) + i);
    } else if (result == DType::kHalf) {
      store_lanes<HalfFormat>(d, saturate ? saturated(d, value, HalfFormat::kLargest) : value,
                              to + 2 * i);
    } else if (result == DType::kBfloat16) {
      store_lanes<Bfloat16Format>(
          d, saturate ? saturated(d, value, Bfloat16Format::kLargest) : value, to + 2 * i);
    } else if (is_floating(result)) {
      store_small_floats(value, result, saturate, to + i);
    } else {
      store_bytes(value, scales, i, to);
    }
  }
}

// Up to 16 columns of some rows of one matrix.
void drain_columns(const Instruction& instruction, const FixpipeArgs& args, const Scales& scales,
                   size_t first_column, size_t rows, const std::byte* from, std::byte* matrix) {
  const size_t element_bytes = bytes_of(instruction.operands[0].dtype);
  const size_t columns = std::min<size_t>(kFractalLines, args.n - first_column);
  const size_t piece_columns = std::min<size_t>(columns, args.dst_group_columns);
  const auto place_of = [&](size_t column) {
    return matrix + column / args.dst_group_columns * args.dst_group_stride_bytes +
           column % args.dst_group_columns * element_bytes;
  };
  std::byte* first = place_of(first_column);
  const bool direct = piece_columns == kFractalLines && instruction.atomic == Atomic::kNone;
  for (size_t row = 0; row < rows; ++row, from += args.src_row_stride_bytes) {
    const int64_t row_bytes = static_cast<int64_t>(row) * args.dst_row_stride_bytes;
    std::byte line[kSumLineBytes];
    convert_line(instruction, args, scales, from, direct ? first + row_bytes : line);
    for (size_t i = 0; !direct && i < columns; i += piece_columns) {
      store_to_gm(instruction, place_of(first_column + i) + row_bytes, line + i * element_bytes,
                  piece_columns * element_bytes);
    }
  }
}

void drain_sums(const Instruction& instruction) {
  const auto args = instruction.args<FixpipeArgs>();
  // The chip reads every scale before it stores, so the result may land on them.
  const bool per_column = args.scaling == Scaling::kPerColumn;
  Scales scales[ceil_divide(cube_range::kNSize.on_2201.max, kFractalLines)];
  for (size_t i = 0; i < (per_column ? ceil_divide(args.n, kFractalLines) : 1); ++i) {
    scales[i] = scales_of(instruction, args, i * kFractalLines);
  }
  // Few enough rows at a time that their lines in the destination stay in the cache.
  constexpr size_t kRows = 16;
  for (int64_t matrix = 0; matrix < args.matrices; ++matrix) {
    for (int64_t row = 0; row < args.m; row += kRows) {
      std::byte* to = instruction.operands[0].address + matrix * args.dst_matrix_stride_bytes +
                      row * args.dst_row_stride_bytes;
      const std::byte* from = instruction.operands[1].address +
                              matrix * args.src_matrix_stride_bytes +
                              row * args.src_row_stride_bytes;
      for (size_t group = 0; group * kFractalLines < args.n; ++group) {
        drain_columns(instruction, args, scales[per_column ? group : 0], group * kFractalLines,
                      std::min<size_t>(kRows, args.m - row),
                      from + group * args.src_group_stride_bytes, to);
      }
    }
  }
}

}  // namespace

Execute fixpipe_executor() { return drain_sums; }

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {
namespace {

HWY_EXPORT(fixpipe_executor);

const ExecutorFamily kFixpipeExecutors([](Executors& executors) {
  for (const Op op :
       {op::kFixpipeToGm, op::kFixpipeToL1, op::kFixpipe3510, op::kCopyL0CToGm, op::kCopyL0CToL1}) {
    executors.set(op, HWY_DYNAMIC_DISPATCH(fixpipe_executor)());
  }
});

}  // namespace
}  // namespace ascsim
#endif
