// In a mixed kernel the cube core does what its vector cores ask, in the order in which they ask.
#pragma once

#include <functional>

#include "machine/core.h"

namespace ascsim::matmul {

enum class Request : uint8_t {
  kWork,
  kHoldingWork,  // leaves sums in L0C, so the other vector core waits for the next request
  kJointWork,    // both vector cores ask, and it is done once
  kFarewell,
};

// Numbers a vector core's requests from 1.
using Ticket = uint64_t;

// The work comes after this core's earlier copies to GM and L1.
Ticket post(Request kind, std::function<void()> work);
// Holds the scalar pipe until the cube core has finished that request.
void await_reply(Ticket ticket);
// Lets the other vector core use L0C again.
void release_sums();

// With enableMixDualMaster both kinds of core run the kernel's code, and meet in each IterateAll.
// The cube core does the work.
Ticket meet(const std::function<void()>& work);

}  // namespace ascsim::matmul
