#include "check/published_stores.h"

#include <bit>

#include "check/order.h"

namespace ascsim {

PublishedStores::Line& PublishedStores::slot(uintptr_t line) {
  if (lines_ == nullptr) lines_ = std::make_unique<std::array<Line, kSlots>>();
  return (*lines_)[line / kCacheLineBytes % kSlots];
}

void PublishedStores::store(uintptr_t begin, uintptr_t end, CoreId writer, Pipe pipe, Epoch epoch,
                            const OtherCores* message) {
  const std::lock_guard lock(mutex_);
  if (begin < begin_) begin_ = line_of(begin);
  if (end > end_) end_ = line_of(end + kCacheLineBytes - 1);
  for (uintptr_t address = line_of(begin); address < end; address += kCacheLineBytes) {
    Line& line = slot(address);
    if (line.address != address) line = {.address = address};
    if (!line.in_cache || line.writer != writer) line.stored = 0;
    for (uint64_t fresh = bytes_in_line(address, begin, end) & ~line.stored; fresh != 0;
         fresh &= fresh - 1) {
      const int byte = std::countr_zero(fresh);
      line.before[byte] = reinterpret_cast<const std::byte*>(address)[byte];
    }
    line.stored |= bytes_in_line(address, begin, end);
    line.ever_stored |= line.stored;
    line.writer = writer;
    line.pipe = pipe;
    line.epoch = epoch;
    line.in_cache = message == nullptr;
    if (message != nullptr) join(line.message, *message);
  }
}

void PublishedStores::write_back(uintptr_t address, CoreId writer, const OtherCores* message) {
  const std::lock_guard lock(mutex_);
  Line& line = slot(address);
  if (line.address != address) return;
  if (line.writer == writer) line.in_cache = false;
  if (message != nullptr) join(line.message, *message);
}

std::optional<PublishedStores::Line> PublishedStores::find(uintptr_t address) {
  const std::lock_guard lock(mutex_);
  if (lines_ == nullptr || slot(address).address != address) return std::nullopt;
  return slot(address);
}

}  // namespace ascsim
