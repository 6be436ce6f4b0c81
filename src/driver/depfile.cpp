#include "driver/depfile.h"

namespace ascsim::driver {

std::string escaped_for_make(std::string_view path) {
  std::string text;
  for (const char c : path) {
    if (c == ' ' || c == '#') text += '\\';
    if (c == '$') text += '$';
    text += c;
  }
  return text;
}

Words parse_depfile(std::string_view rule) {
  Words files(1);
  for (size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
    const std::string_view pair = rule.substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++at];
    } else if (pair == "\\\n" || rule[at] == ' ' || rule[at] == '\n') {
      files.emplace_back();
    } else {
      files.back() += rule[at];
    }
  }
  std::erase(files, "");
  return files;
}

std::string format_depfile(std::string_view targets, const Words& files, bool phony_targets) {
  std::string text = std::string(targets) + ":";
  for (const std::string& file : files) text += " \\\n  " + escaped_for_make(file);
  text += '\n';
  for (size_t i = 1; phony_targets && i < files.size(); ++i) {
    text += escaped_for_make(files[i]) + ":\n";
  }
  return text;
}

}  // namespace ascsim::driver
