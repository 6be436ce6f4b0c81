#include "support/simulate.h"

#include <hwy/targets.h>

#include "exec/executor.h"

namespace ascsim::test {
namespace {

std::string text_of(const Finding& finding) {
  std::string text = std::string(finding.severity == Severity::kError ? "error: " : "warning: ") +
                     finding.message + " [" + name_of(finding.kind) + "]\n";
  for (const Note& note : finding.notes) text += "  note: " + note.message + "\n";
  return text;
}

testing::AssertionResult verdict(bool holds, const LaunchResult& result) {
  testing::AssertionResult answer(holds);
  answer << "status " << static_cast<int>(result.status) << ", " << result.findings.size()
         << " findings\n";
  for (const Finding& finding : result.findings) answer << text_of(finding);
  return answer;
}

testing::AssertionResult has_only(const LaunchResult& result, Severity severity, Kind kind,
                                  std::string_view text) {
  int all = 0;
  int matching = 0;
  for (const Finding& finding : result.findings) {
    if (finding.severity != severity) continue;
    ++all;
    matching +=
        static_cast<int>(finding.kind == kind && text_of(finding).find(text) != std::string::npos);
  }
  return verdict(all == 1 && matching == 1, result);
}

}  // namespace

LaunchResult simulate(const Setup& setup, const std::function<void()>& kernel) {
  const auto entry = [](const void* body) { (*static_cast<const std::function<void()>*>(body))(); };
  std::function<void()> body = kernel;
  const KernelLaunch launch{.arch = setup.arch,
                            .kind = setup.kind,
                            .auto_sync = setup.auto_sync,
                            .name = "test",
                            .blocks = setup.blocks,
                            .cube_entry = entry,
                            .vector_entry = entry,
                            .arguments = &body};
  const RunOptions options{.check = setup.check,
                           .threads = setup.threads,
                           .schedule_seed = setup.schedule_seed,
                           .poll_limit = 1U << 16};
  return run_kernel(launch, default_chip(setup.arch), options);
}

testing::AssertionResult is_clean(const LaunchResult& result) {
  return verdict(result.status == LaunchResult::Status::kCompleted && result.findings.empty(),
                 result);
}

testing::AssertionResult has_no_error(const LaunchResult& result) {
  bool holds = result.status == LaunchResult::Status::kCompleted;
  for (const Finding& finding : result.findings) holds &= finding.severity != Severity::kError;
  return verdict(holds, result);
}

testing::AssertionResult has_error(const LaunchResult& result, Kind kind, std::string_view text) {
  return has_only(result, Severity::kError, kind, text);
}

testing::AssertionResult has_warning(const LaunchResult& result, Kind kind, std::string_view text) {
  if (!has_no_error(result)) return verdict(false, result);
  return has_only(result, Severity::kWarning, kind, text);
}

void for_each_simd_target(const std::function<void()>& body) {
  const auto choose = [](int64_t target) {
    hwy::SetSupportedTargetsForTest(target);
    reload_executors();
  };
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    choose(target);
    body();
  }
  choose(0);
}

}  // namespace ascsim::test
