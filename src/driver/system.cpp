#include "driver/system.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

namespace ascsim::driver {
namespace {

std::vector<char*> argv_of(const Words& words) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (const std::string& word : words) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  return argv;
}

[[noreturn]] void fail_with_errno(const char* action, const std::string& subject, int error) {
  throw Failure(fmt::format("cannot {} {}: {}", action, subject, std::strerror(error)));
}

}  // namespace

Words split(std::string_view text, std::string_view separators) {
  Words parts;
  for (size_t at = text.find_first_not_of(separators); at < text.size();) {
    const size_t end = text.find_first_of(separators, at);
    parts.emplace_back(text.substr(at, end - at));
    at = text.find_first_not_of(separators, end);
  }
  return parts;
}

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::optional<std::string> try_read(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  std::string contents;
  char chunk[1 << 15];
  ssize_t count = 0;
  while ((count = read(descriptor, chunk, sizeof chunk)) > 0) contents.append(chunk, count);
  const int error = errno;
  close(descriptor);
  errno = error;
  if (count < 0) return std::nullopt;
  return contents;
}

std::string read_file(const fs::path& file) {
  std::optional<std::string> contents = try_read(file);
  if (!contents) fail_with_errno("read", file, errno);
  return std::move(*contents);
}

void write_file(const fs::path& file, std::string_view contents) {
  std::FILE* stream = std::fopen(file.c_str(), "we");
  if (stream == nullptr) fail_with_errno("write", file, errno);
  const bool written =
      contents.empty() || std::fwrite(contents.data(), contents.size(), 1, stream) == 1;
  if (std::fclose(stream) != 0 || !written) fail_with_errno("write", file, errno);
}

std::string stamp_of(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return {};
  return fmt::format("{}:{}.{}:{}.{}", status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

fs::path temporary_root() {
  const std::string chosen = environment_value("TMPDIR");
  return !chosen.empty() && access(chosen.c_str(), W_OK) == 0 ? fs::absolute(chosen) : "/tmp";
}

ScratchFolder::ScratchFolder() : ScratchFolder(temporary_root()) {}

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::string pattern = parent / "ascsim-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) fail_with_errno("make a folder in", parent, errno);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path find_program(const std::string& name) {
  const auto is_program = [](const fs::path& file) {
    std::error_code ignored;
    return access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file, ignored);
  };
  if (name.find('/') != std::string::npos) return is_program(name) ? fs::absolute(name) : "";
  const std::string path = environment_value("PATH");
  for (const std::string& folder : split(path.empty() ? "/usr/bin:/bin" : path, ":")) {
    if (is_program(fs::path(folder) / name)) return fs::absolute(folder) / name;
  }
  return {};
}

void run_tool(const Words& command, const ToolOutput& output) {
  if (output.echo) {
    for (const std::string& word : command) fmt::print(stderr, " \"{}\"", word);
    fmt::print(stderr, "\n");
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!output.log.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, output.log.c_str(),
                                     O_WRONLY | O_CREAT | O_APPEND, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  }
  pid_t child = 0;
  const std::vector<char*> argv = argv_of(command);
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_with_errno("run", command[0], error);

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail_with_errno("wait for", command[0], errno);
  }
  if (WIFSIGNALED(status)) {
    throw Failure(fmt::format("{} ended with signal {}", command[0], WTERMSIG(status)));
  }
  if (WEXITSTATUS(status) != 0) throw Failure("");
}

void become(const std::string& program, const Words& arguments) {
  std::fflush(nullptr);
  execvp(program.c_str(), argv_of(arguments).data());
  fail_with_errno("run", program, errno);
}

}  // namespace ascsim::driver
