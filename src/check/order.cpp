#include "check/order.h"

#include <algorithm>

namespace ascsim {
namespace {

constexpr PipeEpochs kNothingKnown;

const PipeEpochs& find_core(const DistantCores* cores, CoreId core) {
  if (cores == nullptr) return kNothingKnown;
  const auto found = std::ranges::lower_bound(*cores, core, {}, &DistantCores::value_type::first);
  return found != cores->end() && found->first == core ? found->second : kNothingKnown;
}

// Returns one of the two if it already knows all that the other does.
std::shared_ptr<const DistantCores> joined(const std::shared_ptr<const DistantCores>& a,
                                           const std::shared_ptr<const DistantCores>& b) {
  if (b == nullptr || a == b) return a;
  if (a == nullptr) return b;
  DistantCores all;
  all.reserve(std::max(a->size(), b->size()));
  auto next = b->begin();
  for (const auto& [core, epochs] : *a) {
    for (; next != b->end() && next->first < core; ++next) all.push_back(*next);
    all.emplace_back(core, epochs);
    if (next != b->end() && next->first == core) all.back().second.join(next++->second);
  }
  all.insert(all.end(), next, b->end());
  if (all == *a) return a;
  return all == *b ? b : std::make_shared<const DistantCores>(std::move(all));
}

bool same_knowledge(const OtherCores& a, const OtherCores& b) {
  return a.distant == b.distant && a.in_block == b.in_block;
}

}  // namespace

const PipeEpochs& known_of(const OtherCores* others, uint32_t block, CoreId core) {
  if (others == nullptr) return kNothingKnown;
  if (core / kCoresPerBlock == block) return others->in_block[core % kCoresPerBlock];
  return find_core(others->distant.get(), core);
}

void join(OtherCores& into, const OtherCores& from) {
  for (size_t seat = 0; seat < kCoresPerBlock; ++seat)
    into.in_block[seat].join(from.in_block[seat]);
  into.distant = joined(into.distant, from.distant);
}

void Order::reset(CoreId core) {
  core_ = core;
  epochs_.of.fill(1);
  paced_ = {};
  clocks_.fill({});
  history_.clear();
}

void Order::barrier_all() {
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) order(static_cast<Pipe>(pipe), Pipe::kS);
  clocks_.fill(Clock(clock(Pipe::kS)));
}

void Order::spread_scalar_clock() {
  for (size_t pipe = 1; pipe < kPipeCount; ++pipe)
    acquire(static_cast<Pipe>(pipe), clock(Pipe::kS));
}

void Order::write_back() {
  order(Pipe::kS, Pipe::kS);
  clocks_[static_cast<size_t>(Pipe::kS)].own.of[kWriteBackLane] = epochs_.of[kWriteBackLane]++;
}

void Order::join_others(Clock& clock, const OtherCores& from) {
  if (clock.others == nullptr) {
    clock.others = &from;
    return;
  }
  OtherCores all = *clock.others;
  join(all, from);
  if (same_knowledge(all, *clock.others)) return;
  clock.others = same_knowledge(all, from) ? &from : &history_.emplace_back(std::move(all));
}

OtherCores Order::send(Pipe pipe, bool leaves_block) {
  Clock signal;
  release(pipe, signal);
  // The scalar pipe issued the signal, so its loads are over; its stores count once written back.
  if (pipe != Pipe::kS) signal.own[Pipe::kS] = epochs_[Pipe::kS]++;
  OtherCores message = signal.others != nullptr ? *signal.others : OtherCores{};
  message.in_block[core_ % kCoresPerBlock].join(signal.own);
  if (!leaves_block) return message;
  DistantCores block;
  for (uint32_t seat = 0; seat < kCoresPerBlock; ++seat) {
    if (message.in_block[seat] == kNothingKnown) continue;
    block.emplace_back(core_ - core_ % kCoresPerBlock + seat, message.in_block[seat]);
  }
  return {.distant =
              joined(message.distant, std::make_shared<const DistantCores>(std::move(block)))};
}

void Order::receive(Pipe pipe, const OtherCores& message) {
  Clock& ours = clocks_[static_cast<size_t>(pipe)];
  OtherCores all = ours.others != nullptr ? *ours.others : OtherCores{};
  const DistantCores* known_before = all.distant.get();
  join(all, message);
  const uint32_t own_seat = core_ % kCoresPerBlock;
  for (uint32_t seat = 0; seat < kCoresPerBlock && all.distant.get() != known_before; ++seat) {
    all.in_block[seat].join(find_core(all.distant.get(), core_ - own_seat + seat));
  }
  ours.own.join(all.in_block[own_seat]);
  if (ours.others == nullptr || !same_knowledge(all, *ours.others)) {
    ours.others = &history_.emplace_back(std::move(all));
  }
}

}  // namespace ascsim
