// Vector clocks. Each pipe counts epochs: it starts a new one whenever it signals. A clock says,
// for every pipe of every core, up to which epoch its work is known to have finished.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "isa/chip.h"

namespace ascsim {

// A cube core and two vector cores.
inline constexpr uint32_t kCoresPerBlock = 3;

// Numbers the cores of a launch: block * kCoresPerBlock + seat, where the cube core has seat 0.
using CoreId = uint32_t;
using Epoch = int32_t;

// Beside the pipes, a clock follows the write-backs of the scalar data cache.
inline constexpr size_t kWriteBackLane = kPipeCount;

struct PipeEpochs {
  alignas(16) std::array<Epoch, kPipeCount + 1> of{};

  Epoch operator[](Pipe pipe) const { return of[static_cast<size_t>(pipe)]; }
  Epoch& operator[](Pipe pipe) { return of[static_cast<size_t>(pipe)]; }
  void join(const PipeEpochs& other) {
    for (size_t i = 0; i < of.size(); i += 4)
      four(i) = four(i) > other.four(i) ? four(i) : other.four(i);
  }
  // A whole-vector store, as the join that follows would stall on a narrow one.
  void raise_to(Pipe pipe, Epoch epoch) {
    const auto lane = static_cast<Epoch>(pipe);
    four(0) = Four{0, 1, 2, 3} == lane ? Four{} + epoch : four(0);
    four(4) = Four{4, 5, 6, 7} == lane ? Four{} + epoch : four(4);
  }
  bool operator==(const PipeEpochs&) const = default;

 private:
  using Four = Epoch __attribute__((vector_size(16), may_alias));
  Four& four(size_t first) { return *reinterpret_cast<Four*>(&of[first]); }
  const Four& four(size_t first) const { return *reinterpret_cast<const Four*>(&of[first]); }
};

// What is known of the cores of other blocks, sorted by core.
using DistantCores = std::vector<std::pair<CoreId, PipeEpochs>>;

// What is known of other cores. It changes only at a cross-core wait, so clocks share one by
// pointer and never modify it.
struct OtherCores {
  std::array<PipeEpochs, kCoresPerBlock> in_block{};
  std::shared_ptr<const DistantCores> distant;
};

struct Clock {
  PipeEpochs own;
  const OtherCores* others = nullptr;
};

}  // namespace ascsim
