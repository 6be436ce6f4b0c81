#include "machine/block.h"

#include <mutex>

#include "machine/launch.h"

namespace ascsim {
namespace {

struct IdleBlocks {
  std::mutex mutex;
  std::vector<std::unique_ptr<Block>> by_arch[kArchCount];
};

IdleBlocks& idle_blocks() {
  static auto& idle = *new IdleBlocks;  // kernels may still run while the process exits
  return idle;
}

}  // namespace

Seats seats_of(KernelKind kind) {
  switch (kind) {
    case KernelKind::kCube:
    case KernelKind::kMixCube:
      return {0, 1};
    case KernelKind::kMix1To1:
      return {0, 2};
    case KernelKind::kMix1To2:
      return {0, 3};
    default:
      return {1, 2};
  }
}

std::unique_ptr<Block> Block::acquire(Arch arch) {
  IdleBlocks& idle = idle_blocks();
  const std::lock_guard lock(idle.mutex);
  auto& blocks = idle.by_arch[static_cast<size_t>(arch)];
  if (blocks.empty()) return std::make_unique<Block>(arch);
  std::unique_ptr<Block> block = std::move(blocks.back());
  blocks.pop_back();
  return block;
}

void Block::recycle(std::unique_ptr<Block> block) {
  IdleBlocks& idle = idle_blocks();
  const std::lock_guard lock(idle.mutex);
  idle.by_arch[static_cast<size_t>(block->arch_)].push_back(std::move(block));
}

Block::Block(Arch arch) : memory(arch), shadow(arch), arch_(arch) {}

Block::~Block() = default;

void Block::start(Launch& launch, int64_t index) {
  index_ = index;
  failed_ = wrote = false;
  fruitless_reads = 0;
  memory.poison();
  if (launch.options.check) shadow.reset();
  running_.clear();
  const Seats seats = seats_of(launch.kernel.kind);
  for (uint32_t seat = seats.first; seat < seats.end; ++seat) {
    if (seats_[seat] == nullptr) seats_[seat] = std::make_unique<Core>(*this, seat);
    seats_[seat]->start(launch, index);
    running_.push_back(seats_[seat].get());
  }
}

Pause Block::run() {
  Pause pause = Pause::kFinished;
  do {
    woken_ = false;
    pause = Pause::kFinished;
    for (Core* core : running_) {
      pause = std::max(pause, core->resume());
      if (failed_) return Pause::kFinished;
    }
  } while (woken_ && pause != Pause::kFinished);
  return pause;
}

}  // namespace ascsim
