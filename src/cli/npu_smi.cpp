// `npu-smi info`, in the layouts that build scripts search for the chip's name.

#include <fmt/core.h>

#include <algorithm>

#include "cli/command.h"
#include "driver/system.h"
#include "machine/options.h"
#include "runtime/runtime.h"

namespace ascsim::cli {
namespace {

using DeviceIds = std::vector<int>;

std::string_view without_brand(std::string_view name) {
  return name.substr(std::string_view("Ascend").size());
}

void print_field(const char* name, std::string_view value) {
  fmt::print("\t{:<31}: {}\n", name, value);
}

void print_device_table(const Chip& chip, const DeviceIds& ids) {
  constexpr const char* kRow = "| {:<6}{:<20}| {:<14}| {:<50}|\n";
  const auto rule = [](char c) {
    fmt::print("+{}+{}+{}+\n", std::string(27, c), std::string(15, c), std::string(51, c));
  };
  rule('-');
  fmt::print("| {:<94}|\n", "npu-smi (ascsim " ASCSIM_VERSION ", simulated devices)");
  rule('-');
  fmt::print(kRow, "NPU", "Name", "Health", "Power(W)    Temp(C)           Hugepages-Usage");
  fmt::print(kRow, "Chip", "", "Bus-Id", "AICore(%)   Memory-Usage(MB)  HBM-Usage(MB)");
  for (const int id : ids) {
    rule('=');
    fmt::print(kRow, id, without_brand(chip.name), "OK", "0.0         0                 0 / 0");
    fmt::print(kRow, 0, "", "0000:00:00.0", "0           0 / 0             0 / 65536");
  }
  rule('=');
}

// The manual: the chip's full name is "Chip Name", with "_" and "NPU Name" where there is one.
void print_board(const Chip& chip, int id) {
  const std::string_view name = chip.name;
  const size_t underscore = name.find('_');
  print_field("NPU ID", std::to_string(id));
  if (underscore != std::string_view::npos) print_field("NPU Name", name.substr(underscore + 1));
  print_field("Chip ID", "0");
  print_field("Chip Type", "Ascend");
  print_field("Chip Name", underscore == std::string_view::npos ? without_brand(name)
                                                                : name.substr(0, underscore));
  print_field("Chip Version", "V1");
}

int run_npu_smi(const Arguments& arguments) {
  const driver::Words& words = arguments.others;
  const auto after = [&](std::string_view option) {
    const auto found = std::ranges::find(words, option);
    return words.end() - found >= 2 ? found[1] : "";
  };
  const Chip* chosen = options_from_environment().chip;
  const Chip& chip = chosen != nullptr ? *chosen : default_chip(Arch::k2201);
  const DeviceIds ids = runtime::visible_devices(std::getenv("ASCEND_RT_VISIBLE_DEVICES"));

  if (words == driver::Words{"info"}) {
    print_device_table(chip, ids);
  } else if (words == driver::Words{"info", "-l"}) {
    print_field("Total Count", std::to_string(ids.size()));
    for (const int id : ids) {
      fmt::print("\n");
      print_field("NPU ID", std::to_string(id));
      print_field("Chip Count", "1");
    }
  } else if (words == driver::Words{"info", "-m"}) {
    constexpr const char* kRow = "\t{:<31}{:<31}{:<31}{}\n";
    fmt::print(kRow, "NPU ID", "Chip ID", "Chip Logic ID", "Chip Name");
    for (const int id : ids) {
      fmt::print(kRow, id, 0, id, fmt::format("Ascend {}", without_brand(chip.name)));
    }
  } else if (after("-t") == "board" && words[0] == "info") {
    const std::string wanted = after("-i");
    const auto id = std::ranges::find_if(
        ids, [&](int other) { return wanted.empty() || std::to_string(other) == wanted; });
    if (id == ids.end()) {
      throw driver::Failure(fmt::format("there is no NPU {}; see `npu-smi info -l`", wanted));
    }
    print_board(chip, *id);
  } else {
    throw driver::Failure("npu-smi takes: info, info -l, info -m, info -t board [-i ID]");
  }
  return 0;
}

}  // namespace

const Command kNpuSmiCommand = {.name = "npu-smi",
                                .summary = "Describe the simulated devices",
                                .others = Others::kUnparsed,
                                .run = run_npu_smi};

}  // namespace ascsim::cli
