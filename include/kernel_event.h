// Pipes, and the events between them.
#pragma once

#include "ascsim/abi/types.h"

// The values are those of ascsim::Pipe.
enum pipe_t : uint8_t {
  PIPE_S,
  PIPE_V,
  PIPE_M,
  PIPE_MTE1,
  PIPE_MTE2,
  PIPE_MTE3,
  PIPE_FIX,
  PIPE_ALL
};

enum event_t : int32_t {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7
};

namespace AscendC {

using TEventID = int8_t;
using ::event_t;
using ::pipe_t;

// Each is named for the pipe that sets it and the pipe that waits.
// clang-format off
#define ASCSIM_HARD_EVENTS(EVENT) \
  EVENT(MTE2, MTE1) EVENT(MTE1, MTE2) EVENT(MTE1, M) EVENT(M, MTE1) EVENT(MTE2, V) \
  EVENT(V, MTE2) EVENT(MTE3, V) EVENT(V, MTE3) EVENT(M, V) EVENT(V, M) \
  EVENT(V, V) EVENT(MTE3, MTE1) EVENT(MTE1, MTE3) EVENT(MTE1, V) EVENT(V, MTE1) \
  EVENT(MTE2, M) EVENT(M, MTE2) EVENT(M, FIX) EVENT(FIX, M) EVENT(MTE3, MTE2) \
  EVENT(MTE2, MTE3) EVENT(S, V) EVENT(V, S) EVENT(S, MTE2) EVENT(MTE2, S) \
  EVENT(S, MTE3) EVENT(MTE3, S) EVENT(MTE2, FIX) EVENT(FIX, MTE2) EVENT(FIX, S) \
  EVENT(S, FIX) EVENT(M, S) EVENT(S, M) EVENT(FIX, MTE3) EVENT(MTE3, FIX) \
  EVENT(MTE1, FIX) EVENT(FIX, MTE1) EVENT(FIX, FIX) EVENT(FIX, V) EVENT(V, FIX) \
  EVENT(MTE1, S) EVENT(S, MTE1)
// clang-format on

#define ASCSIM_EVENT_NAME(from, to) from##_##to,
enum class HardEvent : uint8_t { ASCSIM_HARD_EVENTS(ASCSIM_EVENT_NAME) MAX };
#undef ASCSIM_EVENT_NAME

}  // namespace AscendC

namespace ascsim {

struct PipePair {
  Pipe from, to;
};

#define ASCSIM_EVENT_PIPES(from, to) {Pipe{PIPE_##from}, Pipe{PIPE_##to}},
inline constexpr PipePair kEventPipes[] = {
    ASCSIM_HARD_EVENTS(ASCSIM_EVENT_PIPES){Pipe::kAll, Pipe::kAll}};
#undef ASCSIM_EVENT_PIPES
#undef ASCSIM_HARD_EVENTS

constexpr PipePair pipes_of(AscendC::HardEvent event) {
  return kEventPipes[static_cast<size_t>(event)];
}

}  // namespace ascsim
