#include "check/report.h"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>
#include <mutex>

#include "check/report_file.h"
#include "check/suppress.h"

namespace ascsim {
namespace {

struct Mistake {
  ReportEntry entry;  // its count is of the times not yet in the report file
  bool suppressed;
};

struct Ledger {
  std::mutex mutex;
  ReportSettings settings;
  std::vector<Suppression> suppressions;
  std::function<void(const Finding&)> sink;
  Symbolizer symbolizer;
  std::vector<Mistake> mistakes;
  std::map<std::string, size_t> by_fingerprint;
};

Ledger& ledger() {
  static Ledger& instance = *new Ledger;  // outlives every destructor of the program
  return instance;
}

void print_to_stderr(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

bool wants_colour() {
  const char* terminal = std::getenv("TERM");
  const char* refused = std::getenv("NO_COLOR");
  return isatty(STDERR_FILENO) != 0 && (refused == nullptr || *refused == '\0') &&
         terminal != nullptr && std::string_view(terminal) != "dumb";
}

void save_report(Ledger& state) {
  std::vector<ReportEntry> unsaved;
  for (const Mistake& mistake : state.mistakes) {
    if (!mistake.suppressed && mistake.entry.count != 0) unsaved.push_back(mistake.entry);
  }
  try {
    write_report(state.settings.path, unsaved, ReportWrite::kAppend);
    for (Mistake& mistake : state.mistakes) mistake.entry.count = 0;
  } catch (const std::runtime_error& error) {
    print_to_stderr(fmt::format("ascsim: {}\n", error.what()));
  }
}

// True if it was printed.
bool enter_finding(Ledger& state, const Finding& finding) {
  ReportEntry entry = resolve_finding(finding, state.symbolizer);
  const auto [known, is_new] =
      state.by_fingerprint.try_emplace(fingerprint_of(entry), state.mistakes.size());
  if (!is_new) {
    state.mistakes[known->second].entry.count += entry.count;
    return false;
  }
  const bool suppressed = is_suppressed(entry, state.suppressions);
  state.mistakes.push_back({std::move(entry), suppressed});
  return !suppressed;
}

std::string counted(size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void end_reporting(int /*status*/, void* /*unused*/) {
  Ledger& state = ledger();
  if (state.settings.before_exit != nullptr) state.settings.before_exit();
  const std::lock_guard lock(state.mutex);
  size_t errors = 0;
  size_t warnings = 0;
  size_t suppressed = 0;
  bool fails = false;
  for (const auto& [entry, is_hidden] : state.mistakes) {
    const bool is_error = entry.severity == Severity::kError;
    ++(is_hidden ? suppressed : is_error ? errors : warnings);
    fails |= !is_hidden && is_error && entry.kind != Kind::kTrap;
  }
  if (state.settings.path.empty() && errors + warnings == 0) return;
  std::cout.flush();
  std::fflush(stdout);
  if (!state.settings.path.empty()) save_report(state);
  if (errors + warnings == 0) return;
  print_to_stderr(fmt::format("ascsim: {} and {}{}\n", counted(errors, "error"),
                              counted(warnings, "warning"),
                              suppressed == 0 ? "" : fmt::format(", {} suppressed", suppressed)));
  if (!fails) return;
  std::fflush(nullptr);
  std::_Exit(kFindingExitStatus);
}

// A handler that is added while libraries are being finalised runs after all of them, and so after
// everything that the program does on its way out.
__attribute__((destructor)) void schedule_end_of_reporting() {
  if (on_exit(end_reporting, nullptr) != 0) end_reporting(0, nullptr);
}

// A child answers only for its own findings.
void restart_reporting_after_fork() {
  Ledger& state = ledger();
  std::construct_at(&state.mutex);
  state.mistakes.clear();
  state.by_fingerprint.clear();
}

}  // namespace

void start_reporting(const ReportSettings& settings) {
  Ledger& state = ledger();
  const std::lock_guard lock(state.mutex);
  state.settings = settings;
  pthread_atfork(nullptr, nullptr, restart_reporting_after_fork);
  try {
    state.suppressions = parse_suppressions(settings.suppressions);
    if (settings.path.empty() || is_report_stream(settings.path)) return;
    state.settings.path = std::filesystem::absolute(settings.path);
    // Written now and at each new finding, so that a crash leaves a true report.
    write_report(settings.path, {}, settings.append ? ReportWrite::kAppend : ReportWrite::kReplace);
  } catch (const std::exception& error) {
    print_to_stderr(fmt::format("ascsim: {}\n", error.what()));
    std::fflush(nullptr);
    std::_Exit(2);
  }
}

void publish(std::span<const Finding> findings) {
  if (findings.empty()) return;
  Ledger& state = ledger();
  const std::lock_guard lock(state.mutex);
  if (state.sink) {
    for (const Finding& finding : findings) state.sink(finding);
    return;
  }
  // Printing waits for the whole batch, whose later findings may add to a count.
  std::vector<size_t> fresh;
  for (const Finding& finding : findings) {
    if (enter_finding(state, finding)) fresh.push_back(state.mistakes.size() - 1);
  }
  if (fresh.empty()) return;
  std::fflush(stdout);
  for (const size_t index : fresh)
    print_to_stderr(entry_as_text(state.mistakes[index].entry, wants_colour()));
  if (!state.settings.path.empty() && !is_report_stream(state.settings.path)) save_report(state);
}

void publish_from_host(const Finding& finding) {
  publish({&finding, 1});
  ascsim_on_finding(name_of(finding.kind), finding.message.c_str());
}

void set_finding_sink(std::function<void(const Finding&)> sink) {
  const std::lock_guard lock(ledger().mutex);
  ledger().sink = std::move(sink);
}

}  // namespace ascsim
