// printf, time stamps, assertions and the host's log.
#include <fmt/core.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "api/buffers/state.h"
#include "api/debug/format.h"
#include "ascsim/abi/system.h"

// The C library declares this only without NDEBUG.
extern "C" [[noreturn]] void c_library_assert_fail(const char*, const char*, unsigned,
                                                   const char*) noexcept __asm__("__assert_fail");

namespace ascsim {
namespace {

struct PrintState {
  bool inside_line = false;
};

[[noreturn]] void end_on_assertion(const Assertion& assertion, const std::string& detail,
                                   Site site) {
  if (running_core == nullptr) {
    std::fputs(detail.c_str(), stderr);
    c_library_assert_fail(assertion.condition, assertion.file, assertion.line, assertion.function);
  }
  Core& core = *running_core;
  const std::string_view text(detail.data(), detail.find_last_not_of('\n') + 1);
  core.print(text.empty() ? fmt::format("[ASSERT] {}:{}: : Assertion `{}' failed.\n",
                                        assertion.file, assertion.line, assertion.condition)
                          : fmt::format("[ASSERT] {}:{}: Assertion `{}' {}\n", assertion.file,
                                        assertion.line, assertion.condition, text));
  core.fail({.kind = Kind::kTrap,
             .site = core.user_site(site),
             .message = fmt::format("assertion `{}' failed{}{}", assertion.condition,
                                    text.empty() ? "" : ": ", text)});
}

}  // namespace

namespace abi {

int print(const PrintArguments& text) {
  const BufferCall call("printf", ASCSIM_CALL_SITE);
  const Formatted formatted = format_arguments(text);
  if (!formatted.problem.empty()) {
    call.report(Kind::kBadParameter, Severity::kWarning,
                [&](Finding& finding) { finding.message = formatted.problem; });
  }
  if (formatted.text.empty()) return 0;
  // The manual shows only whole lines. We do not label a call that continues one.
  if (!std::exchange(call.core.state<PrintState>().inside_line, formatted.text.back() != '\n')) {
    const CoreIdentity& core = call.core.identity();
    call.core.print(fmt::format("[{} Block {}/{}] ", core.kind == CoreKind::kCube ? "AIC" : "AIV",
                                core.index, core.block_count * core.sub_block_count));
  }
  call.core.print(formatted.text);
  return static_cast<int>(formatted.text.size());
}

void print_time_stamp(uint32_t tag) {
  current_core("PrintTimeStamp", ASCSIM_CALL_SITE)
      .print(fmt::format("descId is {}, rsv is 0, timeStamp is {}, pcPtr is 0, entry is 0.\n", tag,
                         system_cycle()));
}

void trap() { BufferCall("Trap", ASCSIM_CALL_SITE).fail(Kind::kTrap, "was called"); }

void fail_assertion(const Assertion& assertion, const PrintArguments& text) {
  end_on_assertion(assertion, format_arguments(text).text, ASCSIM_CALL_SITE);
}

void host_log(int level, const char* file, int line, const char* function, const char* format,
              ...) {
  constexpr const char* kLevels[] = {"DEBUG", "INFO", "WARNING", "ERROR"};
  const char* setting = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
  const int lowest = setting != nullptr && *setting >= '0' && *setting <= '4' ? *setting - '0' : 3;
  if (level < lowest || level > 3) return;
  std::array<char, 1024> text{};
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  const std::string_view message(text.data());
  fmt::print(stderr, "[{}] ASCENDCKERNEL [{}:{}][{}] {}{}", kLevels[level], file, line, function,
             message, message.ends_with('\n') ? "" : "\n");
}

}  // namespace abi
}  // namespace ascsim

void ascsim_assert_fail(const char* condition, const char* file, unsigned line,
                        const char* function) noexcept {
  ascsim::end_on_assertion({condition, file, line, function}, "", ASCSIM_CALL_SITE);
}
