#include "machine/launch_dump.h"

#include <fmt/core.h>

#include <atomic>
#include <filesystem>

#include "machine/global_memory.h"
#include "machine/launch.h"
#include "tensor/file.h"

namespace ascsim {
namespace {

struct OpenDumps {
  std::mutex mutex;
  std::map<const Launch*, LaunchDump*> by_launch;
  // Numbers follow the order of allocation, which unlike addresses is the same in every run.
  std::map<const std::byte*, std::string> buffer_names;
  uint64_t device_buffers = 0;
  uint64_t host_buffers = 0;
};

// Empty if nothing is to be saved.
std::string_view dump_root() {
  static const char* const root = std::getenv("ASCSIM_DUMP");
  return root == nullptr ? "" : root;
}

// Never destroyed, as a stream may still run while the process exits.
OpenDumps& open_dumps() {
  static auto* const dumps = new OpenDumps;
  return *dumps;
}

void warn_of_dump(std::string_view why) {
  static std::atomic_flag warned;
  if (!warned.test_and_set()) fmt::print(stderr, "ascsim: warning: ASCSIM_DUMP: {}\n", why);
}

// A dump that fails must not change how the program runs.
void save_or_warn(const std::string& path, const tensor::TensorView& tensor) {
  try {
    tensor::write_tensor(path, tensor);
  } catch (const tensor::BadInput& error) {
    warn_of_dump(error.what());
  }
}

std::string kernel_file_name(std::string_view kernel) {
  constexpr size_t kLongestName = 100;
  std::string name(kernel.substr(0, kLongestName));
  for (char& letter : name) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '_';
  }
  return name;
}

struct BufferUse {
  bool read = false;
  bool written = false;
};

// By the start of each buffer.
std::map<const std::byte*, BufferUse> buffer_uses(std::span<const GlobalFootprint> touched) {
  std::map<const std::byte*, BufferUse> uses;
  for (const GlobalFootprint& footprint : touched) {
    const auto buffer = global_memory().find(reinterpret_cast<const void*>(footprint.range.begin));
    if (buffer == nullptr) continue;
    uses[buffer->address].read |= reads(footprint.access);
    uses[buffer->address].written |= writes(footprint.access);
  }
  return uses;
}

}  // namespace

void LaunchDump::name_buffer(const std::byte* address, bool on_device) {
  if (dump_root().empty()) return;
  OpenDumps& dumps = open_dumps();
  const std::lock_guard lock(dumps.mutex);
  dumps.buffer_names[address] = on_device ? fmt::format("buffer{}", dumps.device_buffers++)
                                          : fmt::format("host{}", dumps.host_buffers++);
}

void LaunchDump::forget_buffer(const std::byte* address) {
  if (dump_root().empty()) return;
  const std::lock_guard lock(open_dumps().mutex);
  open_dumps().buffer_names.erase(address);
}

std::unique_ptr<LaunchDump> LaunchDump::open(const Launch& launch) {
  const std::string_view root = dump_root();
  if (root.empty()) return nullptr;
  static std::atomic<uint64_t> launches = 0;
  std::string folder =
      fmt::format("{}/{:04}_{}", root, launches++, kernel_file_name(launch.kernel.name));
  // A folder that cannot be made is reported when the first file fails.
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  return std::make_unique<LaunchDump>(launch, std::move(folder));
}

LaunchDump* LaunchDump::of(const Launch& launch) {
  if (dump_root().empty()) return nullptr;
  const std::lock_guard lock(open_dumps().mutex);
  const auto found = open_dumps().by_launch.find(&launch);
  return found == open_dumps().by_launch.end() ? nullptr : found->second;
}

LaunchDump::LaunchDump(const Launch& launch, std::string folder)
    : launch_(launch), folder_(std::move(folder)) {
  const std::lock_guard lock(open_dumps().mutex);
  open_dumps().by_launch[&launch] = this;
}

LaunchDump::~LaunchDump() {
  const std::lock_guard lock(open_dumps().mutex);
  open_dumps().by_launch.erase(&launch_);
}

void LaunchDump::save_tensor(const CoreIdentity& core, uint32_t desc, DType dtype,
                             const tensor::Shape& shape, const std::byte* raw) {
  std::string name = fmt::format("desc{}_{}{}", desc,
                                 core.kind == CoreKind::kCube ? "cube" : "vector", core.index);
  {
    const std::lock_guard lock(mutex_);
    name += fmt::format("_call{}", calls_[name]++);
  }
  const std::span bytes(raw, bytes_of(dtype, tensor::count_of(shape)));
  const std::string path = fmt::format("{}/{}.npy", folder_, name);
  if (dtype == DType::kInt4)
    return save_or_warn(path, tensor::from_raw(bytes, dtype, shape).view());
  // A kernel counts a pair of fp4 values as one element.
  if (dtype < DType::kBool || tensor::is_four_bit(dtype)) {
    return save_or_warn(path, {DType::kUint8, {bytes.size()}, bytes});
  }
  save_or_warn(path, {dtype, shape, bytes});
}

void LaunchDump::save_buffers(std::span<const GlobalFootprint> touched) const {
  const auto uses = buffer_uses(touched);
  // While this is held, no buffer can be freed.
  const std::lock_guard lock(open_dumps().mutex);
  for (const auto& [address, name] : open_dumps().buffer_names) {
    const auto buffer = global_memory().find(address);
    if (buffer == nullptr) continue;
    const char* role = "";
    if (const auto use = uses.find(address); use != uses.end()) {
      role = !use->second.written ? "_in" : use->second.read ? "_inout" : "_out";
    } else if (launch_.options.check || buffer->origin != Allocation::Origin::kDevice) {
      continue;
    }
    save_or_warn(fmt::format("{}/{}{}.npy", folder_, name, role),
                 {DType::kUint8, {buffer->size_bytes}, {address, buffer->size_bytes}});
  }
}

}  // namespace ascsim
