// A source file and the user's headers that it may include, found without running the preprocessor.
// Conditionals are ignored, so there may be more files here than the compiler reads.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "driver/command_line.h"
#include "driver/lexer.h"

namespace ascsim::driver {

struct SourceFile {
  struct Include {
    size_t first_token, end_token;  // the name with its quotes or brackets
    size_t file;
  };

  SourceFile(std::string path, std::string text)
      : path(std::move(path)), text(std::move(text)), tokens(this->text) {}

  std::string path;  // as the compiler would print it
  std::string text;
  Tokens tokens;
  std::vector<Include> includes;
  // It comes by -isystem, -include or #include_next, for which an edited copy cannot stand in.
  bool is_fixed = false;
};

struct Sources {
  std::deque<SourceFile> files;  // the first is the source itself
  // For each of ascsim's headers, the macros that the user sets before first including it.
  std::map<std::string, std::set<std::string_view>> toolkit_headers;
  // The macros that the user sets before including any header that is not their own.
  std::set<std::string_view> leading_macros;
  bool has_computed_include = false;
};

Sources scan_sources(const std::string& source, const CommandLine& line,
                     const fs::path& toolkit_include);

}  // namespace ascsim::driver
