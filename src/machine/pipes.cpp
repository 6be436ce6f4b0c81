#include "machine/pipes.h"

namespace ascsim {

bool Pipes::advance() {
  if (advancing_) return false;
  advancing_ = true;
  bool any = false;
  for (bool moved = true; moved && held_ != 0; any |= moved) {
    moved = false;
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
      std::deque<Work>& queue = queues_[pipe];
      for (; !queue.empty() && queue.front().attempt(); moved = true) queue.pop_front();
      if (queue.empty()) held_ &= ~bit(static_cast<Pipe>(pipe));
    }
  }
  advancing_ = false;
  return any;
}

void Pipes::clear() {
  for (size_t pipe = 0; held_ != 0 && pipe < kPipeCount; ++pipe) queues_[pipe].clear();
  held_ = 0;
  advancing_ = false;
}

}  // namespace ascsim
