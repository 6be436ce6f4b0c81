#include "driver/cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

namespace ascsim::driver {
namespace {

constexpr uint64_t kDefaultCacheMiB = 1024;
// Another process may still be compiling against an entry that was used this recently.
constexpr std::chrono::minutes kEntryGrace{2};
constexpr std::chrono::hours kAbandonedAfter{6};
constexpr std::string_view kEntryPrefix = "entry-";

class FileLock {
 public:
  // The lock only saves work, so a file system that has none is no error.
  explicit FileLock(const fs::path& file)
      : descriptor_(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
    if (descriptor_ >= 0) flock(descriptor_, LOCK_EX);
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() {
    if (descriptor_ >= 0) close(descriptor_);
  }

 private:
  int descriptor_;
};

std::string joined_key(const Words& key) {
  std::string text;
  for (const std::string& part : key) text.append(part).push_back('\0');
  return text;
}

// The key is stored whole, so two keys with one hash cannot be confused.
bool is_current(const fs::path& entry, const std::string& key) {
  const std::optional<std::string> manifest = try_read(entry / "manifest");
  if (!manifest || try_read(entry / "key") != key) return false;
  return std::ranges::all_of(split(*manifest, "\n"), [](const std::string& row) {
    const size_t space = row.find(' ');
    return stamp_of(row.substr(space + 1)) == row.substr(0, space);
  });
}

// A file that changed during the build may have been read either way, so no stamp can match it.
std::string manifest_of(const Words& files, fs::file_time_type started) {
  std::string manifest;
  for (const std::string& file : files) {
    std::error_code ignored;
    const fs::file_time_type written = fs::last_write_time(file, ignored);
    const bool raced = written > started && written <= fs::file_time_type::clock::now();
    manifest +=
        fmt::format("{} {}\n", raced ? "changed" : stamp_of(file), fs::absolute(file).string());
  }
  return manifest;
}

uint64_t cache_limit_bytes() {
  const std::string text = environment_value("ASCSIM_CACHE_MB");
  uint32_t mib = kDefaultCacheMiB;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), mib);
  if (!text.empty() && (error != std::errc{} || end != text.data() + text.size())) {
    throw Failure(fmt::format("ASCSIM_CACHE_MB is '{}'; it takes a whole number", text));
  }
  return uint64_t{mib} << 20;
}

bool make_usable_folder(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  return fs::is_directory(folder, ignored) && access(folder.c_str(), W_OK | X_OK) == 0;
}

// Programs are run from the cache, so one in a shared place must be ours alone.
bool make_private_folder(const fs::path& folder) {
  mkdir(folder.c_str(), 0700);
  struct stat status {};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid() && (status.st_mode & 0777) == 0700;
}

}  // namespace

std::optional<Cache> Cache::open() {
  constexpr std::pair<const char*, const char*> kPlaces[] = {
      {"ASCSIM_CACHE", "."}, {"XDG_CACHE_HOME", "ascsim"}, {"HOME", ".cache/ascsim"}};
  for (const auto& [variable, below] : kPlaces) {
    const fs::path place = environment_value(variable);
    if (!place.empty() && make_usable_folder(place / below)) {
      return Cache(fs::canonical(place / below), cache_limit_bytes());
    }
  }
  const fs::path fallback = temporary_root() / fmt::format("ascsim-cache-{}", geteuid());
  if (make_private_folder(fallback)) return Cache(fallback, cache_limit_bytes());
  return std::nullopt;
}

fs::path Cache::obtain(const Words& key_parts, const Builder& build) const {
  const std::string key = joined_key(key_parts);
  fs::path entry = root_ / fmt::format("{}{:016x}", kEntryPrefix, std::hash<std::string>{}(key));
  std::error_code ignored;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
  if (is_current(entry, key)) return entry;

  const fs::path lock_file = entry.string() + ".lock";
  const FileLock lock(lock_file);
  if (is_current(entry, key)) return entry;

  fs::create_directories(root_ / "unfinished");
  const ScratchFolder fresh(root_ / "unfinished");
  write_file(fresh.path() / "key", key);
  const fs::file_time_type started = fs::last_write_time(fresh.path() / "key");
  write_file(fresh.path() / "manifest", manifest_of(build(fresh.path()), started));

  const ScratchFolder stale(root_ / "unfinished");
  fs::rename(entry, stale.path(), ignored);
  std::error_code error;
  fs::rename(fresh.path(), entry, error);
  if (error && !is_current(entry, key)) {
    throw Failure(fmt::format("cannot write {}: {}", entry.string(), error.message()));
  }
  fs::remove(lock_file, ignored);
  try {
    trim();
  } catch (const fs::filesystem_error&) {
    return entry;  // another process is trimming too
  }
  return entry;
}

Words Cache::files_read_for(const fs::path& entry) {
  Words files = split(read_file(entry / "manifest"), "\n");
  for (std::string& row : files) row.erase(0, row.find(' ') + 1);
  return files;
}

void Cache::trim() const {
  const auto now = fs::file_time_type::clock::now();
  for (const auto& item : fs::directory_iterator(root_ / "unfinished")) {
    if (now - item.last_write_time() > kAbandonedAfter) fs::remove_all(item);
  }
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (const auto& item : fs::directory_iterator(root_)) {
    if (!item.path().filename().string().starts_with(kEntryPrefix)) continue;
    if (item.is_directory()) {
      entries.emplace_back(item.last_write_time(), item.path());
    } else if (now - item.last_write_time() > kEntryGrace) {
      fs::remove(item);  // the lock of a build that failed
    }
  }
  std::ranges::sort(entries, std::greater{});
  uint64_t total_bytes = 0;
  for (const auto& [used, entry] : entries) {
    for (const auto& file : fs::directory_iterator(entry)) total_bytes += file.file_size();
    if (total_bytes <= limit_bytes_ || now - used < kEntryGrace) continue;
    const ScratchFolder evicted(root_ / "unfinished");
    fs::rename(entry, evicted.path());
  }
}

}  // namespace ascsim::driver
