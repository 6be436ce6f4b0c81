// Always front to back. glibc's memcpy goes backwards when both addresses have nearly the same
// offset in a page, as tiles do, and the CPU then no longer fetches a tensor ahead of its use.
#include "exec/copy/transfer.h"

#include <cstring>

#include "exec/executor.h"
#include "exec/gm_forecast.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/copy/transfer_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kLineBytes = 64;
constexpr size_t kAheadBytes = 4096;

// Kernels mostly walk GM in order, so what follows is fetched while the tile is computed on.
template <bool kFromGm>
HWY_FLATTEN void transfer_lines(std::byte* to, const std::byte* from, size_t size_bytes) {
  const hn::CappedTag<uint8_t, kLineBytes> d;
  const auto start = reinterpret_cast<uintptr_t>(kFromGm ? from : to);
  uintptr_t following = start + size_bytes;
  if (size_bytes >= kAheadBytes) {
    GmForecast& forecast = kFromGm ? gm_forecasts.load : gm_forecasts.store;
    forecast.note(start);
    if (forecast.next != 0) following = forecast.next;
  }
  size_t done = 0;
  const auto move_lines = [&](size_t end, uintptr_t ahead) HWY_ATTR {
    for (; done + kLineBytes <= end; done += kLineBytes) {
      prefetch_line(ahead + done);
      if (hn::MaxLanes(d) < 32) {
        std::memcpy(to + done, from + done, kLineBytes);
        continue;
      }
      for (size_t i = 0; i < kLineBytes; i += hn::Lanes(d)) {
        hn::StoreU(hn::LoadU(d, reinterpret_cast<const uint8_t*>(from + done + i)), d,
                   reinterpret_cast<uint8_t*>(to + done + i));
      }
    }
  };
  if (size_bytes > kAheadBytes) move_lines(size_bytes - kAheadBytes, start + kAheadBytes);
  move_lines(size_bytes, following - size_bytes + kAheadBytes);
  if (done != size_bytes) std::memcpy(to + done, from + done, size_bytes - done);
}

void choose_transfers() {
  transfer_from_gm = transfer_lines<true>;
  transfer_to_gm = transfer_lines<false>;
}

}  // namespace
}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {

constinit Transfer transfer_from_gm = nullptr;
constinit Transfer transfer_to_gm = nullptr;

namespace {

HWY_EXPORT(choose_transfers);

const ExecutorFamily kTransfers([](Executors&) { HWY_DYNAMIC_DISPATCH(choose_transfers)(); });

}  // namespace
}  // namespace ascsim
#endif
