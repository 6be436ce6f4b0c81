// Where this thread's next tiles in GM probably are. A chip copies while it computes; slow
// instructions get some of that by prefetching these. No result depends on a forecast.
#pragma once

#include <cstdint>

namespace ascsim {

struct GmForecast {
  uintptr_t last = 0;
  uintptr_t step = 0;
  uintptr_t next = 0;  // 0 unless the last two steps were the same

  void note(uintptr_t address) {
    next = address - last == step ? address + step : 0;
    step = address - last;
    last = address;
  }
};

struct GmForecasts {
  GmForecast load, store;
};

inline constinit thread_local GmForecasts gm_forecasts __attribute__((tls_model("initial-exec")));

// Into the second-level cache. It never faults, wherever it points.
[[gnu::always_inline]] inline void prefetch_line(uintptr_t address) {
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
}

}  // namespace ascsim
