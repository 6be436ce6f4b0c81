#include "driver/prelude.h"

#include <fmt/core.h>

#include <algorithm>

#include "driver/cache.h"
#include "driver/depfile.h"

namespace ascsim::driver {
namespace {

using MacroSet = std::set<std::string, std::less<>>;

bool steers_standard_headers(std::string_view macro) {
  return macro == "NDEBUG" || macro.ends_with("_SOURCE") || macro.ends_with("_BITS") ||
         macro.starts_with("_GLIBCXX") || macro.starts_with("_LIBCPP") ||
         macro.starts_with("__STDC_");
}

// The program means to set up the standard library itself, so none of it may come first.
bool sets_up_standard_headers(const Sources& sources) {
  return std::ranges::any_of(sources.leading_macros, [](std::string_view macro) {
    return steers_standard_headers(macro) && (macro.starts_with('_') || macro == "NDEBUG");
  });
}

// The macros that the conditionals of one of our headers test, with those of what it includes.
void add_tested_macros(const fs::path& include_folder, const fs::path& header,
                       std::set<fs::path>& seen, MacroSet& macros) {
  if (!seen.insert(header.lexically_normal()).second) return;
  for (const std::string& row : split(try_read(header).value_or(""), "\n")) {
    if (!row.starts_with("#i") && !row.starts_with("#elif") &&
        row.find("defined") == std::string::npos) {
      continue;
    }
    const Tokens tokens(row);
    if (tokens[1] == "include" && tokens[2].text.starts_with('"')) {
      const std::string_view name = tokens[2].text.substr(1, tokens[2].text.size() - 2);
      const fs::path beside = header.parent_path() / name;
      add_tested_macros(include_folder, fs::exists(beside) ? beside : include_folder / name, seen,
                        macros);
    } else if (tokens[1] != "include") {
      for (size_t at = 0; at < tokens.size(); ++at) macros.emplace(tokens[at].text);
    }
  }
}

struct PreludeContents {
  std::string text;
  MacroSet tested;
};

PreludeContents choose_contents(const Toolchain& toolchain, const Sources& sources) {
  const fs::path folder = toolchain.include_folder();
  PreludeContents contents{"#include <ascsim/prelude.h>\n"};
  std::set<fs::path> seen;
  add_tested_macros(folder, folder / "ascsim/prelude.h", seen, contents.tested);
  for (const char* header : {"acl/acl.h", "kernel_operator.h"}) {
    const auto use = sources.toolkit_headers.find(header);
    if (use == sources.toolkit_headers.end()) continue;
    MacroSet tested;
    std::set<fs::path> seen_too = seen;
    add_tested_macros(folder, folder / header, seen_too, tested);
    if (std::ranges::any_of(use->second, [&](auto macro) { return tested.contains(macro); }))
      continue;
    contents.text += fmt::format("#include <{}>\n", header);
    contents.tested.merge(tested);
  }
  return contents;
}

std::string as_directive(const std::string& flag) {
  if (flag.starts_with("-U")) return fmt::format("#undef {}\n", flag.substr(2));
  const size_t equals = flag.find('=');
  return fmt::format("#undef {}\n#define {} {}\n", macro_name(flag), flag.substr(2, equals - 2),
                     equals == std::string::npos ? "1" : flag.substr(equals + 1));
}

Words precompile(const Toolchain& toolchain, Words command, const std::string& text,
                 const fs::path& folder) {
  // clang looks for the header that it precompiled, and the cache is about to move this folder.
  fs::path header = folder / "prelude.h";
  write_file(header, text);
  if (toolchain.is_clang) {
    for (const std::string& row : split(text, "\n")) {
      append(command, {"-include", row.substr(row.find('<') + 1, row.size() - row.find('<') - 2)});
    }
    header = toolchain.include_folder() / "ascsim/precompiled.h";
    append(command, {"-fpch-instantiate-templates"});
  }
  const fs::path depfile = folder / "prelude.d";
  append(command, {"-w", "-x", "c++-header", header, "-o", folder / "prelude.h.gch", "-MD", "-MT",
                   "prelude", "-MF", depfile});
  run_tool(command, toolchain.output);
  Words files = parse_depfile(read_file(depfile));
  std::erase(files, (folder / "prelude.h").string());
  return files;
}

}  // namespace

Prelude plain_prelude(const Toolchain& toolchain, const CommandLine& line, const Sources& sources) {
  Prelude prelude{line.macros};
  const char* header = sets_up_standard_headers(sources) ? "ascsim/launch.h" : "ascsim/prelude.h";
  append(prelude.flags, {"-include", toolchain.include_folder() / header});
  return prelude;
}

Prelude precompiled_prelude(const Toolchain& toolchain, const CommandLine& line,
                            const Sources& sources, const fs::path& scratch) {
  const std::optional<Cache> cache = Cache::open();
  if (!cache || sets_up_standard_headers(sources)) return plain_prelude(toolchain, line, sources);

  // Other macros are defined after the header, which every value of theirs can then share.
  const PreludeContents contents = choose_contents(toolchain, sources);
  Prelude prelude;
  std::string later_macros;
  for (const std::string& flag : line.macros) {
    const std::string_view name = macro_name(flag);
    if (name.starts_with('_') || name == "NDEBUG" || contents.tested.contains(name)) {
      prelude.flags.push_back(flag);
    } else {
      later_macros += as_directive(flag);
    }
  }

  Words command = {toolchain.compiler, "-isystem", toolchain.include_folder()};
  append(command, ascend_code_flags(toolchain, line));
  append(command, prelude.flags);
  Words key = command;
  append(key, {toolchain.identity(), contents.text});
  prelude.cache_entry = cache->obtain(key, [&](const fs::path& folder) {
    return precompile(toolchain, command, contents.text, folder);
  });
  prelude.files_read = Cache::files_read_for(prelude.cache_entry);
  append(prelude.flags, toolchain.is_clang
                            ? Words{"-include-pch", prelude.cache_entry / "prelude.h.gch"}
                            : Words{"-include", prelude.cache_entry / "prelude.h"});
  if (!later_macros.empty()) {
    write_file(scratch / "macros.h", "#line 1 \"<command line>\"\n" + later_macros);
    append(prelude.flags, {"-include", scratch / "macros.h"});
  }
  return prelude;
}

}  // namespace ascsim::driver
