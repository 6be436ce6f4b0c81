#include "isa/chip.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace ascsim {
namespace {

constexpr uint32_t kKiB = 1024;

// Manual: the pages on architecture versions 2201 and 3510.
constexpr Architecture kArchitectures[kArchCount] = {
    {.name = "dav-2201",
     .memory_bytes = {0, 192 * kKiB, 512 * kKiB, 64 * kKiB, 64 * kKiB, 128 * kKiB, kKiB, 2 * kKiB,
                      kKiB},
     .system_ub_bytes = 256,
     .api_ub_bytes = 8 * kKiB,
     .vf_stack_ub_bytes = 0,
     .system_l1_bytes = 256,
     .orders_vector_pipe = false,
     .cross_core_wait_names_its_pipe = false},
    {.name = "dav-3510",
     .memory_bytes = {0, 256 * kKiB, 512 * kKiB, 64 * kKiB, 64 * kKiB, 256 * kKiB, 4 * kKiB,
                      4 * kKiB, kKiB},
     .system_ub_bytes = 0,
     .api_ub_bytes = 2 * kKiB,
     .vf_stack_ub_bytes = 6 * kKiB,
     .system_l1_bytes = 0,
     .orders_vector_pipe = true,
     .cross_core_wait_names_its_pipe = true},
};

// The first chip of a family, and of an architecture, is its default. The manual gives no core
// counts; these are the ones in the vendor's public AscendNPU-IR target list.
constexpr Chip kChips[] = {
    {"Ascend910B1", Product::kA2, Arch::k2201, 24, 48},
    {"Ascend910B2", Product::kA2, Arch::k2201, 24, 48},
    {"Ascend910B2C", Product::kA2, Arch::k2201, 24, 48},
    {"Ascend910B3", Product::kA2, Arch::k2201, 20, 40},
    {"Ascend910B4", Product::kA2, Arch::k2201, 20, 40},
    {"Ascend910B4-1", Product::kA2, Arch::k2201, 20, 40},
    {"Ascend910_9391", Product::kA3, Arch::k2201, 24, 48},
    {"Ascend910_9392", Product::kA3, Arch::k2201, 24, 48},
    {"Ascend910_9381", Product::kA3, Arch::k2201, 24, 48},
    {"Ascend910_9382", Product::kA3, Arch::k2201, 24, 48},
    {"Ascend910_9372", Product::kA3, Arch::k2201, 20, 40},
    {"Ascend910_9362", Product::kA3, Arch::k2201, 20, 40},
    {"Ascend950PR_9589", Product::k950, Arch::k3510, 32, 64},
    {"Ascend950PR_9579", Product::k950, Arch::k3510, 28, 56},
    {"Ascend950PR_9599", Product::k950, Arch::k3510, 36, 72},
    {"Ascend310B1", Product::k310B, std::nullopt, 0, 0},
    {"Ascend310B4", Product::k310B, std::nullopt, 0, 0},
    {"Ascend310P1", Product::k310P, std::nullopt, 0, 0},
    {"Ascend310P3", Product::k310P, std::nullopt, 0, 0},
    {"Ascend310P-VectorCore", Product::k310PVector, std::nullopt, 0, 0},
    {"Ascend910A", Product::k910, std::nullopt, 0, 0},
};

constexpr std::pair<const char*, const char*> kChipAliases[] = {
    {"dav-2201", "Ascend910B1"},         {"dav-c220", "Ascend910B1"},
    {"dav-c220-vec", "Ascend910B1"},     {"dav-c220-cube", "Ascend910B1"},
    {"Ascend910B", "Ascend910B1"},       {"A2", "Ascend910B1"},
    {"Ascend910_93", "Ascend910_9391"},  {"A3", "Ascend910_9391"},
    {"dav-3510", "Ascend950PR_9589"},    {"Ascend950", "Ascend950PR_9589"},
    {"Ascend950PR", "Ascend950PR_9589"}, {"Ascend950DT", "Ascend950PR_9589"},
    {"dav-3002", "Ascend310B1"},         {"Ascend310B", "Ascend310B1"},
    {"dav-2002", "Ascend310P1"},         {"Ascend310P", "Ascend310P1"},
    {"dav-1001", "Ascend910A"},          {"Ascend910", "Ascend910A"},
};

// The vendor's "Ascend" prefix is optional, as it is in npu-smi's output.
bool same_chip_name(std::string_view ours, std::string_view given) {
  const auto equal = [given](std::string_view name) {
    return std::ranges::equal(name, given, [](unsigned char a, unsigned char b) {
      return std::tolower(a) == std::tolower(b);
    });
  };
  constexpr std::string_view kPrefix = "Ascend";
  return equal(ours) || (ours.starts_with(kPrefix) && equal(ours.substr(kPrefix.size())));
}

}  // namespace

const Architecture& architecture(Arch arch) { return kArchitectures[static_cast<size_t>(arch)]; }

std::span<const Chip> all_chips() { return kChips; }

const Chip& default_chip(Arch arch) {
  return *std::ranges::find(kChips, std::optional(arch), &Chip::arch);
}

const Chip* find_chip(std::string_view name) {
  for (const Chip& chip : kChips) {
    if (same_chip_name(chip.name, name)) return &chip;
  }
  for (const auto& [alias, chip] : kChipAliases) {
    if (same_chip_name(alias, name)) return find_chip(chip);
  }
  return nullptr;
}

std::string why_not_runnable(std::string_view name) {
  const Chip* chip = find_chip(name);
  if (chip != nullptr && chip->arch) return {};
  std::string runnable = "dav-2201, dav-3510";
  for (const Chip& other : kChips) {
    if (other.arch) runnable += fmt::format(", {}", other.name);
  }
  if (chip == nullptr) return fmt::format("unknown chip '{}'; ascsim runs {}", name, runnable);
  return fmt::format("ascsim does not run {} ({}); it runs {}", name, name_of(chip->product),
                     runnable);
}

const char* name_of(Product product) {
  constexpr const char* kNames[kProductCount] = {"Ascend 950PR/950DT",
                                                 "Atlas A3",
                                                 "Atlas A2",
                                                 "Atlas 200I/500 A2",
                                                 "Atlas inference AI Core",
                                                 "Atlas inference Vector Core",
                                                 "Atlas training"};
  return kNames[static_cast<size_t>(product)];
}

const char* name_of(Memory memory) {
  constexpr const char* kNames[kMemoryCount] = {
      "GM", "UB", "L1", "L0A", "L0B", "L0C", "bias table", "fixpipe buffer", "register"};
  return kNames[static_cast<size_t>(memory)];
}

const char* name_of(Pipe pipe) {
  constexpr const char* kNames[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL"};
  return kNames[static_cast<size_t>(pipe)];
}

}  // namespace ascsim
