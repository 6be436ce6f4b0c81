// Copies that put their bytes in another order: ND or DN to NZ, and NDDMA.
#include "exec/copy/stream.h"
#include "exec/executor.h"
#include "isa/copy.h"

namespace ascsim {
namespace {

// Rows are far apart, so the CPU does not fetch them ahead by itself, and the columns of fractals
// often share a cache set. Moving a few rows at a time deals with both.
void rows_to_nz(const ToNzArgs args, std::byte* to, const std::byte* from, int64_t pitch_bytes) {
  constexpr int64_t kBandRows = 4;
  constexpr int64_t kAheadRows = 16;
  constexpr uint32_t kCacheLineBytes = 64;
  const uint32_t whole_bytes = args.row_bytes / kBlockBytes * kBlockBytes;
  const uint32_t rest_bytes = args.row_bytes - whole_bytes;
  for (int64_t first = 0; first < args.rows; first += kBandRows) {
    const int64_t end = std::min<int64_t>(first + kBandRows, args.rows);
    const int64_t end_ahead = std::min<int64_t>(end + kAheadRows, args.rows);
    for (int64_t row = first == 0 ? end : first + kAheadRows; row < end_ahead; ++row) {
      for (uint32_t at = 0; at < args.row_bytes; at += kCacheLineBytes) {
        __builtin_prefetch(from + row * pitch_bytes + at, 0, 2);
      }
    }
    std::byte* column = to;
    for (uint32_t at = 0; at < whole_bytes; at += kBlockBytes, column += args.c0_stride_bytes) {
      for (int64_t row = first; row < end; ++row) {
        std::memcpy(column + row * args.row_stride_bytes, from + row * pitch_bytes + at,
                    kBlockBytes);
      }
    }
    for (int64_t row = first; rest_bytes != 0 && row < end; ++row) {
      std::memset(column + row * args.row_stride_bytes, 0, args.c0_bytes);
      std::memcpy(column + row * args.row_stride_bytes, from + row * pitch_bytes + whole_bytes,
                  rest_bytes);
    }
  }
}

void columns_to_nz(const ToNzArgs& args, std::byte* to, const std::byte* from, int64_t pitch_bytes,
                   uint32_t element_bytes) {
  for (uint32_t at = 0; at < args.row_bytes || at % args.c0_bytes != 0; at += element_bytes) {
    std::byte* column = to + at / args.c0_bytes * args.c0_stride_bytes + at % args.c0_bytes;
    for (int64_t row = 0; row < args.rows; ++row) {
      std::byte* element = column + row * args.row_stride_bytes;
      if (at < args.row_bytes) {
        std::memcpy(element, from + at / element_bytes * pitch_bytes + row * element_bytes,
                    element_bytes);
      } else {
        std::memset(element, 0, element_bytes);
      }
    }
  }
}

void move_to_nz(const Instruction& instruction) {
  const auto args = instruction.args<ToNzArgs>();
  const Operand& src = instruction.operands[1];
  const int64_t pitch_bytes = src.steps[0].stride_bytes;
  const Step matrices = src.steps[1];
  for (int64_t matrix = 0; matrix < static_cast<int64_t>(matrices.count); ++matrix) {
    std::byte* to = instruction.operands[0].address + matrix * args.matrix_stride_bytes;
    const std::byte* from = src.address + matrix * matrices.stride_bytes;
    if (args.transposed) {
      columns_to_nz(args, to, from, pitch_bytes, bytes_of(instruction.dtype));
    } else {
      rows_to_nz(args, to, from, pitch_bytes);
    }
    if (args.tail_bytes != 0)
      std::memset(to + args.rows * args.row_stride_bytes, 0, args.tail_bytes);
  }
}

// A null `from` stands for a part that is all padding.
void move_box(const Instruction& instruction, const NdDmaArgs& args, size_t axis, std::byte* to,
              const std::byte* from) {
  const uint64_t element_bytes = bytes_of(instruction.dtype);
  const int64_t size = args.sizes[axis];
  const uint64_t dst_stride_bytes = args.dst_strides[axis] * element_bytes;
  const uint64_t src_stride_bytes = args.src_strides[axis] * element_bytes;
  const int64_t first = -int64_t{args.left_pads[axis]};
  for (int64_t i = first; i < size + args.right_pads[axis]; ++i) {
    const int64_t nearest = std::clamp<int64_t>(i, 0, size - 1);
    const bool real = from != nullptr && (i == nearest || args.pad_with_nearest);
    const std::byte* source = real ? from + nearest * src_stride_bytes : nullptr;
    std::byte* target = to + (i - first) * dst_stride_bytes;
    if (axis != 0) {
      move_box(instruction, args, axis - 1, target, source);
    } else if (!real) {
      std::memcpy(target, &instruction.scalar, element_bytes);
    } else if (i == 0 && args.dst_strides[0] == 1 && args.src_strides[0] == 1) {
      std::memcpy(target, source, size * element_bytes);
      i = size - 1;
    } else {
      std::memcpy(target, source, element_bytes);
    }
  }
}

void move_nddma(const Instruction& instruction) {
  move_box(instruction, instruction.args<NdDmaArgs>(), NdDmaArgs::kRank - 1,
           instruction.operands[0].address, instruction.operands[1].address);
}

const ExecutorFamily kReshapeExecutors([](Executors& executors) {
  for (const Op op : {op::kNd2NzGmToUb, op::kNd2NzGmToL1, op::kNd2NzUbToL1, op::kPadUbToL1,
                      op::kSmallC0GmToUb, op::kSmallC0GmToL1, op::kDn2NzGmToL1}) {
    executors.set(op, move_to_nz);
  }
  executors.set(op::kNdDma, move_nddma);
});

}  // namespace
}  // namespace ascsim
