// Build results kept between runs. An entry is a folder that appears whole, by a rename, with a
// list of the files that it was built from.
#pragma once

#include <functional>

#include "driver/system.h"

namespace ascsim::driver {

class Cache {
 public:
  // Fills an empty folder, and returns the files that it read.
  using Builder = std::function<Words(const fs::path& folder)>;

  Cache(fs::path root, uint64_t limit_bytes) : root_(std::move(root)), limit_bytes_(limit_bytes) {}
  // The first of ASCSIM_CACHE, XDG_CACHE_HOME, HOME and TMPDIR that can hold one.
  static std::optional<Cache> open();

  // The entry for `key`, which is built unless it is there and none of its files has changed.
  fs::path obtain(const Words& key, const Builder& build) const;
  static Words files_read_for(const fs::path& entry);

 private:
  void trim() const;

  fs::path root_;
  uint64_t limit_bytes_;
};

}  // namespace ascsim::driver
