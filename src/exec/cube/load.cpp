// Fill, and the loads into L0A and L0B.
#include "exec/copy/stream.h"
#include "exec/cube/fractals.h"
#include "exec/executor.h"

namespace ascsim {
namespace {

void fill_runs(const Instruction& instruction) {
  for_each_run(instruction, instruction.operands[0], [&](std::byte* address, uint64_t size_bytes) {
    fill_elements(address, size_bytes, instruction.scalar, bytes_of(instruction.dtype));
  });
}

void load_squares(const Instruction& instruction) {
  const uint32_t fractals = fractals_per_square(instruction.dtype);
  ByteStream to(instruction.operands[0]);
  ByteStream from(instruction.operands[1]);
  for (uint64_t left = to.size_bytes() / kFractalBytes; left != 0; left -= fractals) {
    std::byte* results[kMaxSquareFractals];
    const std::byte* sources[kMaxSquareFractals];
    for (uint32_t i = 0; i < fractals; ++i) {
      results[i] = to.take(kFractalBytes);
      sources[i] = from.take(kFractalBytes);
    }
    transpose_square(instruction.dtype, results, sources);
  }
}

void load_sparse_weights(const Instruction& instruction) {
  move_stream(instruction);
  const Operand& indices = instruction.operands[2];
  std::memcpy(instruction.args<uint8_t*>(), indices.address, indices.run_bytes);
}

// The matrix that image to column makes, one fractal at a time.
class ColumnMatrix {
 public:
  explicit ColumnMatrix(const Instruction& instruction)
      : instruction_(instruction), args_(instruction.args<Load3dArgs>()) {}

  // Whatever lies outside the feature map or the window holds the pad value.
  void read(uint32_t row_group, uint32_t byte_group, std::byte* fractal) const {
    fill_elements(fractal, kFractalBytes, instruction_.scalar, bytes_of(instruction_.dtype));
    const auto [first_row, rows] = part_of(args_.rows, row_group, kFractalLines);
    const auto [first_byte, bytes] = part_of(args_.bytes, byte_group, kBlockBytes);
    const uint64_t taps = uint64_t{args_.height.taps} * args_.width.taps;
    const uint64_t plane = std::min<uint64_t>(first_byte / kBlockBytes / taps, args_.planes);
    const uint32_t pixel_bytes = plane < args_.planes ? kBlockBytes : args_.tail_bytes;
    if (pixel_bytes == 0) return;
    for (uint32_t at = 0; at < bytes; at += pixel_bytes) {
      const uint64_t tap = (first_byte + at - plane * taps * kBlockBytes) / pixel_bytes;
      if (tap < taps) read_tap(plane, tap, pixel_bytes, first_row, rows, fractal + at);
    }
  }

 private:
  // Where group number `group` of a window starts, and how much of it is inside the window.
  static std::pair<uint64_t, uint32_t> part_of(const Load3dArgs::Window& window, uint32_t group,
                                               uint32_t group_size) {
    const uint32_t groups = ceil_divide(window.count, group_size);
    if (group / groups >= window.repeats) return {0, 0};
    const uint32_t offset = group % groups * group_size;
    return {window.first + uint64_t{group / groups} * window.repeat_stride + offset,
            std::min(group_size, window.count - offset)};
  }

  void read_tap(uint64_t plane, uint64_t tap, uint32_t pixel_bytes, uint64_t first_row,
                uint32_t rows, std::byte* to) const {
    const Load3dArgs::Axis& height = args_.height;
    const Load3dArgs::Axis& width = args_.width;
    const int64_t top =
        static_cast<int64_t>(tap / width.taps) * height.dilation - height.pad_before;
    const int64_t left = static_cast<int64_t>(tap % width.taps) * width.dilation - width.pad_before;
    const int64_t origin_bytes =
        args_.origin_bytes + static_cast<int64_t>(plane) * height.size * width.size * kBlockBytes;
    auto output_h = static_cast<int64_t>(first_row / width.outputs);
    auto output_w = static_cast<int64_t>(first_row % width.outputs);
    for (uint32_t row = 0; row < rows && output_h < height.outputs; ++row, to += kBlockBytes) {
      const int64_t h = top + output_h * height.stride;
      const int64_t w = left + output_w * width.stride;
      if (++output_w == width.outputs) {
        output_w = 0;
        ++output_h;
      }
      if (h < 0 || h >= height.size || w < 0 || w >= width.size) continue;
      int64_t offset_bytes = origin_bytes + (h * width.size + w) * pixel_bytes;
      if (args_.boundary_bytes != 0) offset_bytes %= args_.boundary_bytes;
      const std::byte* pixel = instruction_.operands[1].address + offset_bytes;
      if (pixel_bytes == kBlockBytes) {
        std::memcpy(to, pixel, kBlockBytes);
      } else {
        std::memcpy(to, pixel, pixel_bytes);
      }
    }
  }

  const Instruction& instruction_;
  Load3dArgs args_;
};

void load_columns(const Instruction& instruction) {
  const auto args = instruction.args<Load3dArgs>();
  const ColumnMatrix matrix(instruction);
  alignas(kBlockBytes) std::byte scratch[kMaxSquareFractals + 1][kFractalBytes];
  const auto result_at = [&](uint64_t row, uint64_t column) {
    if (row >= args.row_fractals || column >= args.column_fractals)
      return &scratch[kMaxSquareFractals][0];
    return instruction.operands[0].address +
           (row * args.row_stride + column * args.column_stride) * kFractalBytes;
  };
  const uint32_t fractals = args.transposed ? fractals_per_square(instruction.dtype) : 1;
  const bool side_by_side = bits_of(instruction.dtype) == 32;
  for (uint32_t row = 0; row < args.row_fractals; row += side_by_side ? 1 : fractals) {
    for (uint32_t column = 0; column < args.column_fractals;
         column += side_by_side ? fractals : 1) {
      if (!args.transposed) {
        matrix.read(row, column, result_at(row, column));
        continue;
      }
      std::byte* results[kMaxSquareFractals];
      const std::byte* sources[kMaxSquareFractals];
      for (uint32_t i = 0; i < fractals; ++i) {
        if (side_by_side) {
          matrix.read(column / fractals, row * fractals + i, scratch[i]);
        } else {
          matrix.read(column * fractals + i, row / fractals, scratch[i]);
        }
        results[i] = side_by_side ? result_at(row, column + i) : result_at(row + i, column);
        sources[i] = scratch[i];
      }
      transpose_square(instruction.dtype, results, sources);
    }
  }
}

const ExecutorFamily kCubeLoadExecutors([](Executors& executors) {
  for (const Op op : {op::kFillL1, op::kFillL0}) executors.set(op, fill_runs);
  for (const Op op :
       {op::kLoad2dGmToL1, op::kLoad2dGmToL0, op::kLoad2d, op::kLoad2dV2GmToL1, op::kLoad2dV2}) {
    executors.set(op, move_stream);
  }
  for (const Op op : {op::kLoad2dTransposed, op::kLoad2dV2Transposed, op::kLoadTransposedToL0A,
                      op::kLoadTransposedToL0B, op::kLoadTransposedV2}) {
    executors.set(op, load_squares);
  }
  for (const Op op : {op::kLoad3dToL0A, op::kLoad3dToL0B, op::kLoad3dWithStride}) {
    executors.set(op, load_columns);
  }
  executors.set(op::kLoadSparse, load_sparse_weights);
});

}  // namespace

void transpose_square(DType dtype, std::byte* const* to, const std::byte* const* from) {
  const uint32_t bits = cube_bits_of(dtype);
  if (bits == 16) return transpose_word_fractal(to[0], from[0]);
  if (bits == 32) {
    const auto at = [](auto fractals, size_t row, size_t column) {
      return fractals[column / 8] + row * kBlockBytes + column % 8 * sizeof(uint32_t);
    };
    for (size_t row = 0; row < kFractalLines; ++row) {
      for (size_t column = 0; column < kFractalLines; ++column) {
        std::memcpy(at(to, row, column), at(from, column, row), sizeof(uint32_t));
      }
    }
    return;
  }
  const auto line = [](auto fractals, size_t row) {
    return fractals[row / kFractalLines] + row % kFractalLines * kBlockBytes;
  };
  const size_t rows = c0_of(dtype);
  for (size_t row = 0; row < rows; ++row) {
    std::byte* result = line(to, row);
    for (size_t i = 0; i < kBlockBytes; ++i) {
      const auto nibble = [&](size_t of) {
        return line(from, of)[row / 2] >> row % 2 * 4 & std::byte{0xF};
      };
      result[i] = bits == 8 ? line(from, i)[row] : nibble(2 * i) | nibble(2 * i + 1) << 4;
    }
  }
}

}  // namespace ascsim
