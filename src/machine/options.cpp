#include "machine/options.h"

#include <fmt/core.h>
#include <sched.h>

#include <charconv>
#include <cstdlib>
#include <stdexcept>

namespace ascsim {
namespace {

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::optional<uint64_t> number_setting(const char* name, uint64_t min, uint64_t max) {
  const std::string_view text = setting(name);
  if (text.empty()) return std::nullopt;
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || value < min || value > max) {
    throw std::invalid_argument(
        fmt::format("{} is '{}'; it takes a whole number from {} to {}", name, text, min, max));
  }
  return value;
}

// True if the variable is `other`, false if it is `usual` or unset.
bool is_other_choice(const char* name, std::string_view usual, std::string_view other) {
  const std::string_view text = setting(name);
  if (text.empty() || text == usual || text == other) return text == other;
  throw std::invalid_argument(
      fmt::format("{} is '{}'; it takes {} or {}", name, text, usual, other));
}

uint32_t usable_cpus() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

}  // namespace

RunOptions options_from_environment() {
  RunOptions options;
  options.check = !is_other_choice("ASCSIM_CHECK", "on", "off");
  if (const std::string_view soc = setting("ASCSIM_SOC"); !soc.empty()) {
    if (const std::string why = why_not_runnable(soc); !why.empty()) {
      throw std::invalid_argument("ASCSIM_SOC: " + why);
    }
    options.chip = find_chip(soc);
  }
  options.threads = number_setting("ASCSIM_THREADS", 1, 1024).value_or(usable_cpus());
  options.schedule_seed = number_setting("ASCSIM_SCHEDULE", 0, UINT64_MAX);
  options.poison_global_memory = is_other_choice("ASCSIM_FILL", "zero", "poison");
  options.poll_limit =
      number_setting("ASCSIM_POLL_LIMIT", 1024, UINT64_MAX).value_or(options.poll_limit);
  options.report_path = setting("ASCSIM_REPORT");
  options.suppressions = setting("ASCSIM_SUPPRESS");
  return options;
}

const RunOptions& process_options() {
  // Never destroyed: the report is written while the process exits.
  static const RunOptions& options = *new RunOptions([] {
    try {
      return options_from_environment();
    } catch (const std::invalid_argument& error) {
      fmt::print(stderr, "ascsim: {}\n", error.what());
      std::fflush(nullptr);
      std::_Exit(2);
    }
  }());
  return options;
}

}  // namespace ascsim
