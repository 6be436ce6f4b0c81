// Shorthand for writing small kernels in tests.
#pragma once

#include <numeric>

#include "kernel_operator.h"
#include "support/tensors.h"

namespace ascsim::test {

template <AscendC::HardEvent event>
ASCSIM_API void sync() {
  AscendC::SetFlag<event>(0);
  AscendC::WaitFlag<event>(0);
}

// Tile number `index` of UB, which nothing has written.
inline constexpr uint32_t kTile = 64;
inline AscendC::LocalTensor<float> tile(uint32_t index, uint32_t tiles = 1) {
  return {AscendC::TPosition::VECCALC, static_cast<uint32_t>(index * kTile * sizeof(float)),
          tiles * kTile};
}

// first, first + 1, ...
inline std::vector<float> counting(size_t count, float first = 1) {
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

// Stores one tile of `value`, and waits until it is in GM.
ASCSIM_API void store_tile(const AscendC::GlobalTensor<float>& to, float value) {
  AscendC::Duplicate(tile(0), value, kTile);
  sync<AscendC::HardEvent::V_MTE3>();
  AscendC::DataCopy(to, tile(0), kTile);
  AscendC::PipeBarrier<PIPE_ALL>();
}

ASCSIM_API float load_first(const AscendC::GlobalTensor<float>& from) {
  AscendC::DataCopy(tile(1), from, kTile);
  AscendC::PipeBarrier<PIPE_ALL>();
  return tile(1).GetValue(0);
}

}  // namespace ascsim::test
