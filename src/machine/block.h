// One AI Core: a cube core, two vector cores and their memories. It runs one block at a time, and
// stays on one thread while it does.
#pragma once

#include <memory>
#include <vector>

#include "check/shadow.h"
#include "machine/chip_memory.h"
#include "machine/core.h"

namespace ascsim {

// The seats of the cores that a kernel starts in each block.
struct Seats {
  uint32_t first, end;

  uint32_t count() const { return end - first; }
  bool has_cube() const { return first == 0; }
  uint32_t vector_cores() const { return end - 1; }
};

Seats seats_of(KernelKind kind);

class Block {
 public:
  // Blocks are kept between launches, as their memories and stacks are slow to make.
  static std::unique_ptr<Block> acquire(Arch arch);
  static void recycle(std::unique_ptr<Block> block);

  explicit Block(Arch arch);
  ~Block();

  void start(Launch& launch, int64_t index);
  // Runs its cores until none can go on without something outside the block.
  Pause run();
  // One core has done what another may be waiting for.
  void wake_cores() { woken_ = true; }
  void fail() { failed_ = true; }

  bool failed() const { return failed_; }
  int64_t index() const { return index_; }
  std::span<Core* const> cores() const { return running_; }

  ChipMemory memory;
  BlockShadow shadow;
  // Since the scheduler last looked.
  bool wrote = false;
  uint64_t fruitless_reads = 0;

 private:
  Arch arch_;
  int64_t index_ = 0;
  bool woken_ = false;
  bool failed_ = false;
  std::array<std::unique_ptr<Core>, kCoresPerBlock> seats_;
  std::vector<Core*> running_;
};

}  // namespace ascsim
