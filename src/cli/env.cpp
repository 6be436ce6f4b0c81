// `ascsim env`.

#include <fmt/core.h>

#include "cli/command.h"
#include "driver/toolchain.h"

namespace ascsim::cli {
namespace {

std::string quoted_for_shell(std::string_view value) {
  std::string text = "'";
  for (const char c : value) text += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return text + "'";
}

int print_environment(const Arguments& /*arguments*/) {
  for (const auto& [name, value] : driver::toolkit_environment()) {
    fmt::print("export {}={}\n", name, quoted_for_shell(value));
  }
  return 0;
}

}  // namespace

const Command kEnvCommand = {
    .name = "env",
    .summary = "Print shell commands that put bisheng, npu-smi and the CMake packages in reach",
    .details = "Use it as:  eval \"$(ascsim env)\"",
    .run = print_environment};

}  // namespace ascsim::cli
