// Each rule has a kernel that breaks it when `bug` is set, and is otherwise clean.
#pragma once

#include <fmt/core.h>

#include "support/kernel.h"

namespace ascsim::test {

using namespace AscendC;
using Event = HardEvent;

struct Gm {
  GlobalTensor<float> in;   // counts up from 1
  GlobalTensor<float> out;  // unwritten
};

struct Rule {
  const char* why;
  Kind kind;
  const char* text;
  void (*kernel)(bool bug, const Gm& gm);
  Setup setup = {};
  Severity severity = Severity::kError;
};

inline constexpr uint32_t kGmCount = 16 * kTile;

inline LaunchResult run_rule(const Rule& rule, bool bug, const Setup& setup) {
  const DeviceArray<float> in(counting(kGmCount));
  const DeviceArray<float> out(kGmCount);
  return simulate(setup, [&] { rule.kernel(bug, {global_of(in), global_of(out)}); });
}

inline void expect_rules(std::span<const Rule> rules) {
  for (const Rule& rule : rules) {
    // Neither threads nor the order of the cores may change a verdict.
    std::vector<Setup> setups(
        rule.setup.blocks > 1 || rule.setup.kind != KernelKind::kVector ? 5 : 1, rule.setup);
    for (size_t i = 1; i < setups.size(); ++i) {
      if (i == 1) setups[i].threads = 2;
      if (i > 1) setups[i].schedule_seed = i;
    }
    for (const Setup& setup : setups) {
      SCOPED_TRACE(fmt::format("{}; {} threads, seed {}", rule.why, setup.threads,
                               setup.schedule_seed.value_or(0)));
      EXPECT_TRUE(is_clean(run_rule(rule, false, setup)));
      const LaunchResult result = run_rule(rule, true, setup);
      EXPECT_TRUE(rule.severity == Severity::kError ? has_error(result, rule.kind, rule.text)
                                                    : has_warning(result, rule.kind, rule.text));
    }
  }
}

ASCSIM_API void clean_line(const GlobalTensor<float>& at) {
  DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(at);
}

inline const Setup kManual{.auto_sync = false};
inline const Setup kFourBlocks{.blocks = 4};
inline const Setup kTwoBlocks{.blocks = 2};
inline const Setup kMixed{.kind = KernelKind::kMix1To2};

}  // namespace ascsim::test
