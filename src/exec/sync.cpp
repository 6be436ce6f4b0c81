// The calls that sync through a workspace leave arbitrary bytes in their UB tensor.
#include "ascsim/abi/sync.h"

#include "exec/executor.h"

namespace ascsim {
namespace {

void clobber_sync_workspace(const Instruction& instruction) {
  std::memset(instruction.operands[0].address, static_cast<int>(kPoison),
              instruction.operands[0].run_bytes);
}

const ExecutorFamily kSyncExecutors([](Executors& table) {
  for (const Op op : {op::kSoftSyncAll, op::kIbSet, op::kIbWait, op::kInitBlockOrder,
                      op::kWaitPreBlock, op::kNotifyNextBlock}) {
    table.set(op, clobber_sync_workspace);
  }
});

}  // namespace
}  // namespace ascsim
