// The arguments of `bisheng`, sorted into what each step needs.
#pragma once

#include "ascsim/abi/launch.h"
#include "driver/system.h"

namespace ascsim::driver {

enum class Goal : uint8_t {
  kProgram,
  kSharedLibrary,
  kStaticLibrary,
  kObjects,
  kText,   // -E, -M, -S or -fsyntax-only: the flag is in `text_flags`
  kQuery,  // --version and the like, with no input
  kHelp,
};

struct Input {
  enum class Language : uint8_t { kAscendC, kCxx, kC, kLinker };

  std::string word;  // a file, or for the linker also an option whose place matters
  Language language = Language::kLinker;
};

struct KindOverride {
  std::string kernel;  // empty for every kernel that declares no kind
  KernelKind kind;
};

struct DepfileRequest {
  bool wanted = false;
  bool system_headers = true;
  bool phony_targets = false;
  std::string file;
  std::string targets;  // as they are written in the file
};

struct CommandLine {
  Goal goal = Goal::kProgram;
  std::vector<Input> inputs;
  std::string output;

  Words macros;            // each begins with -D or -U
  Words search_flags;      // -I and its kin, and -include
  Words quote_folders;     // -iquote
  Words include_folders;   // -I
  Words system_folders;    // -isystem and -idirafter
  Words forced_includes;   // -include
  Words diagnostic_flags;  // these cannot change the code
  Words code_flags;        // for both compiling and linking
  Words text_flags;
  DepfileRequest depfile;
  bool verbose = false;

  std::optional<Arch> arch;
  bool cpu_debug = false;             // --run-mode=cpu
  bool separate_compilation = false;  // -dc
  uint8_t kernel_options = 0;
  std::vector<KindOverride> kind_overrides;
  std::string launch_stub_folder;
  bool export_kernels = false;

  bool defines(std::string_view macro) const;
  bool has_code_flag(std::string_view prefix) const;
};

// Throws Failure for a vendor option that ascsim refuses.
CommandLine parse_command_line(const Words& arguments);

// "FOO" from "-DFOO(x)=1".
std::string_view macro_name(std::string_view flag);

}  // namespace ascsim::driver
