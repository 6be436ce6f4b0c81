// Files, folders and child processes.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::driver {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// A mistake to tell the user of. The message is empty if a tool has already printed its own.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

// Leaves out empty parts.
Words split(std::string_view text, std::string_view separators);
std::string environment_value(const char* name);

std::optional<std::string> try_read(const fs::path& file);
std::string read_file(const fs::path& file);
void write_file(const fs::path& file, std::string_view contents);
// Changes whenever the file does. Empty if there is no such file.
std::string stamp_of(const fs::path& file);

// A new private folder, removed with its contents unless it has been moved away.
class ScratchFolder {
 public:
  ScratchFolder();  // under TMPDIR
  explicit ScratchFolder(const fs::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

fs::path temporary_root();

// Searches PATH unless the name has a slash. Empty if there is no such program.
fs::path find_program(const std::string& name);

struct ToolOutput {
  fs::path log;       // if given, it collects what tools print
  bool echo = false;  // print each command first
};

// Throws Failure unless the program ends with status 0.
void run_tool(const Words& command, const ToolOutput& output);
// Replaces this process, or throws Failure.
[[noreturn]] void become(const std::string& program, const Words& arguments);

}  // namespace ascsim::driver
