#include "check/cube_spread.h"

#include "check/shadow.h"
#include "isa/cube.h"
#include "isa/footprint.h"

namespace ascsim {
namespace {

bool are_written(const std::byte* states, size_t count) {
  static constexpr std::byte kAllWritten[kSumLineBytes] = {};
  return std::memcmp(states, kAllWritten, count) == 0;
}

ByteState worst_of(const std::byte* states, size_t count) {
  return static_cast<ByteState>(*std::max_element(states, states + count));
}

// The state of each row of the left matrix, or column of the right one, over the k that is used.
// One that is wholly unwritten is padding, unless all are.
std::vector<ByteState> line_states(const Operand& matrix, uint32_t lines, uint64_t depth_bytes,
                                   uint64_t across_bytes, uint64_t along_bytes) {
  std::vector<ByteState> states(lines, kWritten);
  bool any_data = depth_bytes == 0;
  for (uint32_t line = 0; line < lines; ++line) {
    const std::byte* part =
        matrix.address + line / kFractalLines * across_bytes + line % kFractalLines * kBlockBytes;
    bool has_data = false;
    for (uint64_t at = 0; at < depth_bytes; at += kBlockBytes, part += along_bytes) {
      const size_t count = std::min<uint64_t>(kBlockBytes, depth_bytes - at);
      if (!are_written(part, count)) states[line] = std::max(states[line], worst_of(part, count));
      has_data = has_data || std::memchr(part, kWritten, count) != nullptr;
    }
    if (has_data && states[line] != kWritten) states[line] |= kMixedBit;
    any_data = any_data || has_data;
  }
  if (!any_data) {
    for (ByteState& state : states) state |= kMixedBit;
  }
  return states;
}

void spread_product(const Instruction& states) {
  const auto args = states.args<MmadArgs>();
  const Operand& sums = states.operands[0];
  const uint64_t depth_bytes = uint64_t{args.k} * bits_of(states.dtype) / 8;
  const uint32_t groups = ceil_divide(args.n, kFractalLines);
  const uint32_t padded_rows = ceil_divide(args.m, kFractalLines) * kFractalLines;
  const std::vector<ByteState> rows =
      line_states(states.operands[1], args.m, depth_bytes, args.left_row_stride_bytes,
                  args.left_column_stride_bytes);
  const std::vector<ByteState> columns = line_states(
      states.operands[2], args.n, depth_bytes / (args.sparse_indices != nullptr ? 2 : 1),
      kFractalBytes, uint64_t{groups} * kFractalBytes);

  if (args.start != MmadArgs::Start::kSums) std::memset(sums.address, kWritten, sums.run_bytes);
  for (size_t first = 0; first < args.n; first += kFractalLines) {
    const size_t count = std::min<size_t>(kFractalLines, args.n - first);
    const bool columns_written =
        are_written(reinterpret_cast<const std::byte*>(&columns[first]), count);
    for (size_t row = 0; row < args.m; ++row) {
      std::byte* line = sums.address + (first / kFractalLines * padded_rows + row) * kSumLineBytes;
      const std::byte* start = args.start == MmadArgs::Start::kBias
                                   ? states.operands[3].address + first * sizeof(float)
                                   : line;
      if (columns_written && rows[row] == kWritten && are_written(start, count * sizeof(float)))
        continue;
      for (size_t i = 0; i < count; ++i) {
        const ByteState product = std::max(rows[row], columns[first + i]);
        ByteState before = worst_of(start + i * sizeof(float), sizeof(float));
        if (before != kWritten && product == kWritten) before |= kMixedBit;
        std::memset(line + i * sizeof(float), std::max(product, before), sizeof(float));
      }
    }
  }
}

void spread_drain(const Instruction& states) {
  const auto args = states.args<FixpipeArgs>();
  const Operand& dst = states.operands[0];
  const size_t element_bytes = bytes_of(dst.dtype);
  for_each_run(states, dst,
               [](std::byte* run, uint64_t size_bytes) { std::memset(run, kWritten, size_bytes); });
  for (int64_t column = 0; column < args.n; ++column) {
    const ByteState scale =
        args.scaling == Scaling::kPerColumn
            ? worst_of(states.operands[2].address + column * sizeof(uint64_t), sizeof(uint64_t))
            : kWritten;
    const std::byte* from = states.operands[1].address +
                            column / kFractalLines * args.src_group_stride_bytes +
                            column % kFractalLines * sizeof(float);
    std::byte* to = dst.address + column / args.dst_group_columns * args.dst_group_stride_bytes +
                    column % args.dst_group_columns * element_bytes;
    for (int64_t matrix = 0; matrix < args.matrices; ++matrix) {
      for (int64_t row = 0; row < args.m; ++row) {
        auto state = static_cast<ByteState>(
            from[matrix * args.src_matrix_stride_bytes + row * args.src_row_stride_bytes]);
        if (state == kWritten && scale != kWritten) state = scale | kMixedBit;
        if (state == kWritten) continue;
        std::memset(to + matrix * args.dst_matrix_stride_bytes + row * args.dst_row_stride_bytes,
                    state, element_bytes);
      }
    }
  }
}

void spread_widened(const Instruction& states) {
  std::vector<std::byte> narrow;
  for_each_run(states, states.operands[1], [&](const std::byte* run, uint64_t size_bytes) {
    narrow.insert(narrow.end(), run, run + size_bytes);
  });
  size_t written_bytes = 0;
  for_each_run(states, states.operands[0], [&](std::byte* run, uint64_t size_bytes) {
    for (uint64_t i = 0; i < size_bytes; ++i) run[i] = narrow[written_bytes++ / 2];
  });
}

}  // namespace

bool spread_through_cube(const Instruction& states) {
  if (states.pipe == Pipe::kM) {
    spread_product(states);
  } else if (states.op == op::kWidenL1ToBias) {
    spread_widened(states);
  } else if (states.pipe == Pipe::kFix && states.operands[1].memory == Memory::kL0C) {
    spread_drain(states);
  } else {
    return false;
  }
  return true;
}

}  // namespace ascsim
