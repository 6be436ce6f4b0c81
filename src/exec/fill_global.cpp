// Fill and InitOutput of global memory.
#include <algorithm>

#include "ascsim/abi/buffers.h"
#include "exec/executor.h"

namespace ascsim {
namespace {

// Doubles the filled part, so that the work is a few large copies.
void fill_global_memory(const Instruction& instruction) {
  const Operand& destination = instruction.operands[0];
  uint64_t filled_bytes = bytes_of(instruction.dtype);
  std::memcpy(destination.address, &instruction.scalar, filled_bytes);
  for (; filled_bytes < destination.run_bytes; filled_bytes *= 2) {
    std::memcpy(destination.address + filled_bytes, destination.address,
                std::min(filled_bytes, destination.run_bytes - filled_bytes));
  }
}

const ExecutorFamily kFillGlobalExecutors([](Executors& executors) {
  executors.set(op::kFillGlobal, fill_global_memory);
  executors.set(op::kInitOutput, fill_global_memory);
});

}  // namespace
}  // namespace ascsim
