#include "exec/by_size.h"
#include "isa/rearrange.h"

namespace ascsim {
namespace transposing {
namespace {

// One repeat of TransDataTo5HD: 16 rows become columns, which are cut into 16 pieces as long as a
// row. All is read before anything is written, so it works in place.
template <typename Bits>
void transpose_rows(std::byte* const* to, const std::byte* const* from) {
  constexpr size_t kColumns = std::min<size_t>(kBlockBytes / sizeof(Bits), kListedCount);
  Bits columns[kColumns * kListedCount];
  for (size_t row = 0; row < kListedCount; ++row) {
    const auto* elements = reinterpret_cast<const Bits*>(from[row]);
#pragma GCC unroll 16
    for (size_t column = 0; column < kColumns; ++column)
      columns[column * kListedCount + row] = elements[column];
  }
  for (size_t piece = 0; piece < kListedCount; ++piece)
    std::memcpy(to[piece], columns + piece * kColumns, kColumns * sizeof(Bits));
}

void transpose_square(const Instruction& instruction) {
  std::byte* rows[2][kListedCount];
  for (const size_t which : {0, 1}) {
    for (size_t i = 0; i < kListedCount; ++i)
      rows[which][i] = instruction.operands[which].address + i * kBlockBytes;
  }
  transpose_rows<uint16_t>(rows[0], rows[1]);
}

template <typename Bits>
void transpose_listed(const Instruction& instruction) {
  const auto args = instruction.args<ListedArgs>();
  for (uint64_t repeat = 0; repeat < instruction.operands[0].steps[0].count; ++repeat) {
    std::byte* rows[2][kListedCount];
    for (const size_t which : {0, 1}) {
      const Operand& operand = instruction.operands[which];
      std::byte* start = operand.address + repeat * operand.steps[0].stride_bytes;
      for (size_t i = 0; i < kListedCount; ++i)
        rows[which][i] = start + size_t{args.offsets_blocks[which][i]} * kBlockBytes;
    }
    transpose_rows<Bits>(rows[0], rows[1]);
  }
}

void read_lists(Instruction& instruction) {
  for (const size_t which : {0, 1}) {
    const Operand& list = instruction.operands[2 + which];
    std::byte* addresses[kListedCount];
    for (size_t i = 0; i < kListedCount; ++i)
      addresses[i] = ub_address_of(list.data<const uint64_t>()[i], list.address);
    list_addresses(instruction, which, addresses);
  }
}

template <typename Bits>
void transpose_matrices(const Instruction& instruction) {
  const auto [batches, rows, columns] = instruction.args<TransposeArgs>();
  auto* to = instruction.operands[0].data<Bits>();
  const auto* from = instruction.operands[1].data<const Bits>();
  for (uint32_t batch = 0; batch < batches; ++batch, from += size_t{rows} * columns) {
    for (size_t column = 0; column < columns; ++column) {
      for (size_t row = 0; row < rows; ++row) *to++ = from[row * columns + column];
    }
  }
}

const ExecutorFamily kFamily([](Executors& table) {
  table.set(op::kTranspose, transpose_square);
  table.set(op::kTransposeSquare, transpose_square);
  set_by_size(table, op::kTransposeChannels,
              []<typename Bits>(Bits) { return transpose_matrices<Bits>; });
  for (const Op op : {op::kTransposeListed, op::kTransposeListedInUb})
    set_by_size(table, op, []<typename Bits>(Bits) { return transpose_listed<Bits>; });
  table.set_resolve(op::kTransposeListedInUb, read_lists);
});

}  // namespace
}  // namespace transposing
}  // namespace ascsim
