// Turns return addresses into source lines. It reads only the files that the process has loaded.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "isa/instruction.h"

namespace ascsim {

struct SourcePlace {
  std::string file;  // absolute; with no debug information, "program+0x1234" and line 0
  int line = 0;
  int column = 0;
  std::string function = {};

  bool same_line(const SourcePlace& other) const {
    return line == other.line && file == other.file;
  }
};

class Symbolizer {
 public:
  Symbolizer();
  ~Symbolizer();

  // The user's own frames at `site`, innermost first: several if calls were inlined, and none if
  // it lies in ascsim or the standard library.
  std::vector<SourcePlace> user_frames(Site site);

 private:
  class Module;

  std::vector<SourcePlace> resolve(Site site);
  bool is_user_file(const std::string& path);

  uint64_t unloads_seen_ = 0;
  std::map<const void*, std::unique_ptr<Module>> modules_;
  std::map<Site, std::vector<SourcePlace>> known_sites_;
  std::map<std::string, bool> known_files_;
};

// Empty if the file cannot be read or is shorter.
std::string read_source_line(const std::string& path, int line);

// Relative to the working directory, if it lies below that.
std::string display_path(const std::string& path);

}  // namespace ascsim
