// While a cube core serves Matmul calls, it also loads L1 for its vector cores (manual:
// REGIST_MATMUL_OBJ).
#pragma once

#include <functional>

#include "api/call.h"

namespace ascsim {

struct CubeRelay {
  void (*post)(Site site, std::function<void()> load) = nullptr;
};

// For a copy that this core has passed over. `copy` makes the same call on the cube core, with the
// destination that it is given.
template <typename Copy>
void relay_to_cube(const Call& call, TensorRef dst, Copy copy) {
  const auto post = call.core().state<CubeRelay>().post;
  if (post == nullptr || dst.memory != Memory::kL1 || call.instruction.pipe != Pipe::kMte2) return;
  dst.lease = 0;  // which means something only on this core
  post(call.site(), [dst, copy] { copy(dst); });
}

}  // namespace ascsim
