// One bit for each byte of a device allocation: has anything written it?
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

namespace ascsim {

// Cores on different threads may mark neighbouring bytes at once.
class WrittenBits {
 public:
  explicit WrittenBits(uint64_t size_bytes);

  bool all_written(uint64_t offset, uint64_t size_bytes) const {
    return complete_.load(std::memory_order_relaxed) || scan(offset, size_bytes);
  }
  bool is_written(uint64_t offset) const { return all_written(offset, 1); }
  void mark_written(uint64_t offset, uint64_t size_bytes) {
    if (!complete_.load(std::memory_order_relaxed)) set(offset, size_bytes);
  }
  void mark_unwritten(uint64_t offset, uint64_t size_bytes);
  // Makes later questions cheap if every byte is written. Call it between launches.
  void summarise();

 private:
  struct Free {
    void operator()(uint64_t* words) const;
  };
  bool scan(uint64_t offset, uint64_t size_bytes) const;
  void set(uint64_t offset, uint64_t size_bytes);

  uint64_t size_bytes_;
  uint64_t known_prefix_bytes_ = 0;
  std::unique_ptr<uint64_t[], Free> words_;
  std::atomic<bool> complete_ = false;
};

}  // namespace ascsim
