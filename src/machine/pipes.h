// The pipes of one core. Work runs at once unless a wait holds its pipe; then it queues.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <string>

#include "check/clock.h"
#include "isa/instruction.h"

namespace ascsim {

// A one-bit flag between two pipes: a hardware event, or the hidden one of a queue's buffer.
struct Flag {
  Clock clock;  // what the last signal knew
  Site raised_at = nullptr;
  uint32_t queued_waits = 0, queued_sets = 0;
  uint32_t surplus =
      0;  // sets that were reported as doubled, kept so that one mistake is one finding
  bool raised = false;
};

class Pipes {
 public:
  struct Work {
    std::function<bool()> attempt;          // false if it must go on waiting
    std::function<std::string()> describe;  // of the wait, for a deadlock
    Site site;
    bool needs_other_core = false;
    const Flag* awaited = nullptr;
  };

  bool holds(Pipe pipe) const { return (held_ & bit(pipe)) != 0; }
  bool any_held() const { return held_ != 0; }
  void enqueue(Pipe pipe, Work work) {
    queues_[static_cast<size_t>(pipe)].push_back(std::move(work));
    held_ |= bit(pipe);
  }
  // A chip's queues are short. Ours are long, and finite so that a stuck pipe cannot fill memory.
  bool is_full(Pipe pipe) const { return queues_[static_cast<size_t>(pipe)].size() >= 4096; }
  // What a held pipe waits for.
  const Work& front(Pipe pipe) const { return queues_[static_cast<size_t>(pipe)].front(); }

  // Runs all the queued work that can run. True if there was any.
  bool advance();
  void clear();

 private:
  static uint32_t bit(Pipe pipe) { return 1U << static_cast<uint32_t>(pipe); }

  uint32_t held_ = 0;
  bool advancing_ = false;
  std::array<std::deque<Work>, kPipeCount> queues_;
};

}  // namespace ascsim
