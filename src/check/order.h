// What each pipe of one core knows to have finished.
#pragma once

#include <deque>

#include "check/clock.h"

namespace ascsim {

// The epochs of `core` that `others` knows of, for a reader in block `block`.
const PipeEpochs& known_of(const OtherCores* others, uint32_t block, CoreId core);

// Adds what `from` knows to `into`. Both speak of the same block.
void join(OtherCores& into, const OtherCores& from);

class Order {
 public:
  void reset(CoreId core);

  CoreId core() const { return core_; }
  // Accesses are stamped with this.
  Epoch epoch(Pipe pipe) const { return epochs_[pipe]; }
  const Clock& clock(Pipe pipe) const { return clocks_[static_cast<size_t>(pipe)]; }

  // What a signal from `pipe` carries.
  void release(Pipe pipe, Clock& into) {
    into = clock(pipe);
    into.own.raise_to(pipe, epochs_[pipe]++);
  }
  void acquire(Pipe pipe, const Clock& from) {
    Clock& ours = clocks_[static_cast<size_t>(pipe)];
    ours.own.join(from.own);
    if (from.others != ours.others && from.others != nullptr) [[unlikely]]
      join_others(ours, *from.others);
  }
  // A flag that is set and waited for at once, or a barrier if the pipes are the same.
  void order(Pipe from, Pipe to) {
    if (from != to) acquire(to, clock(from));
    clocks_[static_cast<size_t>(to)].own[from] = epochs_[from]++;
  }
  void barrier_all();
  // What the scalar pipe knows holds for all that it issues from now on.
  void spread_scalar_clock();
  // Scalar stores to GM are stamped with this, as they count only once written back.
  Epoch write_back_epoch() const { return epochs_.of[kWriteBackLane]; }
  void write_back();

  // A signal to other cores. Only one that `leaves_block` can be understood outside it.
  OtherCores send(Pipe pipe, bool leaves_block);
  void receive(Pipe pipe, const OtherCores& message);
  // A vector core has just waited for its cube core, which is usually far the slower of the two.
  void note_pacing_wait() {
    paced_ = epochs_;
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) ++epochs_.of[pipe];
  }
  bool precedes_pacing_wait(Pipe pipe, Epoch epoch) const { return epoch <= paced_[pipe]; }

  // The values that this core's clocks point to, which must live as long as any copy of a pointer.
  std::deque<OtherCores> take_history() { return std::move(history_); }

 private:
  void join_others(Clock& clock, const OtherCores& from);

  CoreId core_ = 0;
  PipeEpochs epochs_;
  PipeEpochs paced_;
  std::array<Clock, kPipeCount> clocks_;
  std::deque<OtherCores> history_;
};

}  // namespace ascsim
