// Mmad. Every input type is widened to float and summed in the order of k with fused multiply-adds,
// so the result is the same on every CPU. The manual states neither order nor inner precision.
#include <bit>
#include <cmath>

#include "exec/cube/fractals.h"
#include "exec/executor.h"
#include "numeric/convert.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/cube/mmad_simd.cpp"
#include <hwy/foreach_target.h>

#include "exec/cube/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {
namespace {

using Floats = hn::CappedTag<float, kFractalLines>;

// k advances in slices. One slice of the products of bytes is exact in float, and one slice of a
// panel of the right matrix stays in the first-level cache.
constexpr size_t kSliceDepth = 128;
constexpr size_t kPanelColumns = 32;
constexpr size_t kBandRows = 256;
// The odd multiple of a cache line keeps the rows of a tile out of each other's sets.
constexpr size_t kBandPitch = kSliceDepth + 16;
// Two vectors of sums for each row must fit in registers.
constexpr size_t kTileRows = HWY_TARGET <= HWY_AVX3 ? 8 : 4;

struct Slice {
  uint32_t first, depth;
};

template <class D>
HWY_INLINE hn::Vec<D> fused(D d, hn::Vec<D> a, hn::Vec<D> b, hn::Vec<D> sum) {
#if HWY_NATIVE_FMA
  (void)d;
  return hn::MulAdd(a, b, sum);
#else
  float lanes[3][hn::MaxLanes(d)];
  hn::StoreU(a, d, lanes[0]);
  hn::StoreU(b, d, lanes[1]);
  hn::StoreU(sum, d, lanes[2]);
  for (size_t i = 0; i < hn::Lanes(d); ++i)
    lanes[2][i] = std::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
  return hn::LoadU(d, lanes[2]);
#endif
}

// Element `index` of a line, for the types that have no vector path.
float element_of(DType dtype, const std::byte* line, size_t index) {
  if (dtype == DType::kFloat) return reinterpret_cast<const float*>(line)[index];
  if (dtype == DType::kInt4) return int4b_t(static_cast<int>(line[index / 2] >> index % 2 * 4));
  return abi::decode_small_float(dtype, static_cast<uint8_t>(line[index]));
}

template <class Format>
HWY_INLINE void widen_words(const void* from, float* to) {
  const Floats d;
  for (size_t i = 0; i < kFractalLines; i += hn::Lanes(d)) {
    hn::StoreU(load_lanes<Format>(d, static_cast<const uint16_t*>(from) + i), d, to + i);
  }
}

// Widens each line of a fractal to a row of floats.
void widen_lines(DType dtype, const std::byte* from, size_t lines, float* to, size_t pitch) {
  const Floats d;
  const hn::RebindToSigned<Floats> di;
  const hn::Rebind<int8_t, Floats> d8;
  const auto each_line = [&](auto widen) HWY_ATTR {
    for (size_t i = 0; i < lines; ++i) widen(from + i * kBlockBytes, to + i * pitch);
  };
  switch (dtype) {
    case DType::kHalf:
      return each_line([](const std::byte* line, float* row)
                           HWY_ATTR { widen_words<HalfFormat>(line, row); });
    case DType::kBfloat16:
      return each_line([](const std::byte* line, float* row)
                           HWY_ATTR { widen_words<Bfloat16Format>(line, row); });
    case DType::kFloat:
      return each_line([](const std::byte* line, float* row)
                           HWY_ATTR { std::memcpy(row, line, kBlockBytes); });
    case DType::kInt8:
      return each_line([&](const std::byte* line, float* row) HWY_ATTR {
        for (size_t i = 0; i < kBlockBytes; i += hn::Lanes(d)) {
          const auto bytes = hn::LoadU(d8, reinterpret_cast<const int8_t*>(line) + i);
          hn::StoreU(hn::ConvertTo(d, hn::PromoteTo(di, bytes)), d, row + i);
        }
      });
    default:
      return each_line([&](const std::byte* line, float* row) HWY_ATTR {
        for (size_t i = 0; i < c0_of(dtype); ++i) row[i] = element_of(dtype, line, i);
      });
  }
}

// Widens each line of a fractal to a column of a panel.
void widen_columns(DType dtype, const std::byte* from, float* to) {
  if (cube_bits_of(dtype) > 16 || (is_floating(dtype) && cube_bits_of(dtype) < 16)) {
    for (size_t k = 0; k < c0_of(dtype); ++k) {
      for (size_t column = 0; column < kFractalLines; ++column) {
        to[k * kPanelColumns + column] = element_of(dtype, from + column * kBlockBytes, k);
      }
    }
    return;
  }
  HWY_ALIGN uint16_t words[kFractalLines * kFractalLines];
  transpose_words(words, reinterpret_cast<const uint16_t*>(from));
  if (is_floating(dtype)) {
    return widen_lines(dtype, reinterpret_cast<const std::byte*>(words), kFractalLines, to,
                       kPanelColumns);
  }
  const Floats d;
  const hn::RebindToSigned<Floats> di;
  const int bits = static_cast<int>(bits_of(dtype));
  for (size_t line = 0; line < kFractalLines; ++line) {
    for (int low_bit = 0; low_bit < 16; low_bit += bits, to += kPanelColumns) {
      for (size_t i = 0; i < kFractalLines; i += hn::Lanes(d)) {
        const auto word =
            hn::PromoteTo(di, hn::LoadU(Bits16<Floats>(), words + line * kFractalLines + i));
        const auto value =
            hn::ShiftRightSame(hn::ShiftLeftSame(word, 32 - bits - low_bit), 32 - bits);
        hn::StoreU(hn::ConvertTo(d, value), d, to + i);
      }
    }
  }
}

// Manual: each pair of weights stands for four rows. The first index picks one of rows 0 to 2, and
// the second one of rows 1 to 3.
void expand_sparse_columns(const std::byte* weights, const uint8_t* indices, float* to) {
  for (size_t k = 0; k < 2 * kBlockBytes; ++k)
    std::fill_n(to + k * kPanelColumns, kFractalLines, 0.0F);
  for (size_t at = 0; at < kFractalBytes; ++at) {
    const size_t k = at % kBlockBytes;
    const size_t index = indices[at / kWeightsPerIndexByte] >> at % kWeightsPerIndexByte * 2 & 3U;
    const size_t row = k / 2 * 4 + std::min<size_t>(k % 2 + index, 3);
    to[row * kPanelColumns + at / kBlockBytes] += static_cast<int8_t>(weights[at]);
  }
}

void round_to_hf32(const MmadArgs& args, float* values, size_t count) {
  const uint32_t dropped_bits = 23 - args.hf32_mantissa_bits;
  const uint32_t below_half = (1U << (dropped_bits - 1)) - 1;
  for (size_t i = 0; i < count; ++i) {
    if (!std::isfinite(values[i])) continue;
    const auto bits = std::bit_cast<uint32_t>(values[i]);
    const uint32_t tie = args.hf32_ties_to_zero ? 0 : bits >> dropped_bits & 1;
    values[i] = std::bit_cast<float>((bits + below_half + tie) >> dropped_bits << dropped_bits);
  }
}

// The rows from `first_row` on. Those that only pad a fractal are zero.
void pack_band(const Operand& left, const MmadArgs& args, size_t first_row, size_t rows,
               Slice slice, float* band) {
  const uint32_t c0 = c0_of(left.dtype);
  for (size_t row = 0; row < rows; row += kFractalLines) {
    const size_t lines = std::min<size_t>(kFractalLines, args.m - first_row - row);
    const std::byte* fractals =
        left.address + (first_row + row) / kFractalLines * args.left_row_stride_bytes;
    float* to = band + row * kBandPitch;
    for (size_t k = 0; k < slice.depth; k += c0) {
      widen_lines(left.dtype, fractals + (slice.first + k) / c0 * args.left_column_stride_bytes,
                  lines, to + k, kBandPitch);
    }
    std::fill_n(to + lines * kBandPitch, (kFractalLines - lines) * kBandPitch, 0.0F);
    for (size_t i = 0; args.hf32_mantissa_bits != 0 && i < lines; ++i) {
      round_to_hf32(args, to + i * kBandPitch, slice.depth);
    }
  }
}

// The columns from `first_column` on. Those that only pad a fractal are zero.
void pack_panel(const Operand& right, const MmadArgs& args, size_t first_column, size_t columns,
                Slice slice, float* panel) {
  const bool sparse = args.sparse_indices != nullptr;
  const uint32_t fractal_depth = c0_of(right.dtype) * (sparse ? 2 : 1);
  const size_t fractals_across = ceil_divide(args.n, kFractalLines);
  for (size_t k = 0; k < slice.depth; k += fractal_depth) {
    for (size_t column = 0; column < columns; column += kFractalLines) {
      const size_t offset_bytes = ((slice.first + k) / fractal_depth * fractals_across +
                                   (first_column + column) / kFractalLines) *
                                  kFractalBytes;
      float* to = panel + k * kPanelColumns + column;
      if (sparse) {
        expand_sparse_columns(right.address + offset_bytes,
                              args.sparse_indices + offset_bytes / kWeightsPerIndexByte, to);
      } else {
        widen_columns(right.dtype, right.address + offset_bytes, to);
      }
    }
  }
  const size_t real_columns = std::min(columns, args.n - first_column);
  if (real_columns == columns && args.hf32_mantissa_bits == 0) return;
  for (float* row = panel; row != panel + slice.depth * kPanelColumns; row += kPanelColumns) {
    std::fill(row + real_columns, row + columns, 0.0F);
    if (args.hf32_mantissa_bits != 0) round_to_hf32(args, row, real_columns);
  }
}

// Manual: integer sums saturate.
HWY_INLINE void add_to_integers(hn::Vec<Floats> addend, float* sums) {
  const hn::RebindToSigned<Floats> di;
  auto* integers = reinterpret_cast<int32_t*>(sums);
  const auto a = hn::LoadU(di, integers);
  const auto b = hn::ConvertTo(di, addend);
  const auto room_above = hn::Sub(hn::Set(di, INT32_MAX), hn::Max(b, hn::Zero(di)));
  const auto room_below = hn::Sub(hn::Set(di, INT32_MIN), hn::Min(b, hn::Zero(di)));
  hn::StoreU(hn::Add(hn::Max(hn::Min(a, room_above), room_below), b), di, integers);
}

// kTileRows rows of kVectors vectors. `sums[v]` is where vector v of the first row is in L0C.
template <size_t kVectors>
HWY_NOINLINE void multiply_tile(const float* HWY_RESTRICT band, const float* HWY_RESTRICT panel,
                                size_t depth, float* const* sums, bool integers) {
  const Floats d;
  hn::Vec<Floats> tile[kTileRows * kVectors];
#pragma GCC unroll 16
  for (size_t i = 0; i < kTileRows * kVectors; ++i) {
    tile[i] =
        integers ? hn::Zero(d) : hn::LoadU(d, sums[i % kVectors] + i / kVectors * kFractalLines);
  }
#pragma GCC unroll 2
  for (size_t k = 0; k < depth; ++k) {
#pragma GCC unroll 16
    for (size_t i = 0; i < kTileRows * kVectors; ++i) {
      tile[i] =
          fused(d, hn::Set(d, band[i / kVectors * kBandPitch + k]),
                hn::Load(d, panel + k * kPanelColumns + i % kVectors * hn::Lanes(d)), tile[i]);
    }
  }
#pragma GCC unroll 16
  for (size_t i = 0; i < kTileRows * kVectors; ++i) {
    float* to = sums[i % kVectors] + i / kVectors * kFractalLines;
    if (integers) {
      add_to_integers(tile[i], to);
    } else {
      hn::StoreU(with_canonical_nan(d, tile[i]), d, to);
    }
  }
}

// `sums` is the first row and column in L0C, whose columns of fractals are `column_stride` apart.
void multiply_panel(const float* band, size_t rows, const float* panel, size_t columns,
                    size_t depth, float* sums, size_t column_stride, bool integers) {
  const size_t lanes = hn::Lanes(Floats());
  for (size_t column = 0; column < columns; column += 2 * lanes) {
    const bool both = column + lanes < columns;
    for (size_t row = 0; row < rows; row += kTileRows) {
      const auto sums_at = [&](size_t at) {
        return sums + at / kFractalLines * column_stride + row * kFractalLines + at % kFractalLines;
      };
      float* const targets[] = {sums_at(column), both ? sums_at(column + lanes) : nullptr};
      (both ? multiply_tile<2> : multiply_tile<1>)(band + row * kBandPitch, panel + column, depth,
                                                   targets, integers);
    }
  }
}

void start_sums(const Instruction& instruction, const MmadArgs& args, size_t padded_rows) {
  const Operand& dst = instruction.operands[0];
  if (args.start == MmadArgs::Start::kSums) return;
  std::memset(dst.address, 0, dst.run_bytes);
  if (args.start == MmadArgs::Start::kZero) return;
  const Operand& bias = instruction.operands[3];
  for (size_t at = 0; at < bias.run_bytes; at += kSumLineBytes) {
    for (size_t row = 0; row < padded_rows; ++row) {
      std::memcpy(dst.address + at * padded_rows + row * kSumLineBytes, bias.address + at,
                  std::min<size_t>(kSumLineBytes, bias.run_bytes - at));
    }
  }
}

void multiply_matrices(const Instruction& instruction) {
  const auto args = instruction.args<MmadArgs>();
  const Operand& dst = instruction.operands[0];
  const bool integers = dst.dtype == DType::kInt32;
  const size_t padded_rows = size_t{ceil_divide(args.m, kFractalLines)} * kFractalLines;
  const size_t padded_columns = size_t{ceil_divide(args.n, kFractalLines)} * kFractalLines;
  start_sums(instruction, args, padded_rows);

  alignas(64) float band[kBandRows * kBandPitch];
  alignas(64) float panel[kSliceDepth * kPanelColumns];
  for (uint32_t k = 0; k < args.k; k += kSliceDepth) {
    const Slice slice{k, std::min<uint32_t>(kSliceDepth, args.k - k)};
    for (size_t row = 0; row < args.m; row += kBandRows) {
      const size_t rows = std::min<size_t>(kBandRows, args.m - row);
      pack_band(instruction.operands[1], args, row, rows, slice, band);
      for (size_t column = 0; column < padded_columns; column += kPanelColumns) {
        const size_t columns = std::min(kPanelColumns, padded_columns - column);
        pack_panel(instruction.operands[2], args, column, columns, slice, panel);
        multiply_panel(band, rows, panel, columns, slice.depth,
                       dst.data<float>() + column * padded_rows + row * kFractalLines,
                       padded_rows * kFractalLines, integers);
      }
    }
  }
  if (integers || !instruction.saturate) return;
  const Floats d;
  for (size_t i = 0; i < padded_rows * padded_columns; i += hn::Lanes(d)) {
    float* sums = dst.data<float>() + i;
    hn::StoreU(saturated(d, hn::LoadU(d, sums), std::numeric_limits<float>::max()), d, sums);
  }
}

}  // namespace

Execute mmad_executor() { return multiply_matrices; }

void transpose_fractal_of_words(std::byte* to, const std::byte* from) {
  transpose_words(reinterpret_cast<uint16_t*>(to), reinterpret_cast<const uint16_t*>(from));
}

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {
namespace {

HWY_EXPORT(mmad_executor);
HWY_EXPORT(transpose_fractal_of_words);

const ExecutorFamily kMmadExecutors([](Executors& executors) {
  for (const Op op : {op::kMmad, op::kMmadSparse}) {
    executors.set(op, HWY_DYNAMIC_DISPATCH(mmad_executor)());
  }
});

}  // namespace

void transpose_word_fractal(std::byte* to, const std::byte* from) {
  HWY_DYNAMIC_DISPATCH(transpose_fractal_of_words)(to, from);
}

}  // namespace ascsim
#endif
