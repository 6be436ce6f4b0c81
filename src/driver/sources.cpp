#include "driver/sources.h"

#include <utility>

namespace ascsim::driver {
namespace {

class IncludeScanner {
 public:
  IncludeScanner(const CommandLine& line, const fs::path& toolkit_include)
      : toolkit_include_(toolkit_include) {
    add_folders(line.quote_folders, false);
    first_bracket_folder_ = folders_.size();
    add_folders(line.include_folders, false);
    add_folders(split(environment_value("CPATH"), ":"), false);
    add_folders(line.system_folders, true);
    add_folders(split(environment_value("CPLUS_INCLUDE_PATH"), ":"), true);
  }

  Sources scan(const std::string& source, const Words& forced_includes) {
    const size_t main = add_file(source, false);
    for (const std::string& name : forced_includes) follow(name, true, "", true);
    scan_directives(main);
    if (!left_user_code_) sources_.leading_macros.clear();
    return std::move(sources_);
  }

 private:
  struct Folder {
    fs::path path;
    bool is_system;
  };

  void add_folders(const Words& folders, bool is_system) {
    for (const std::string& folder : folders) folders_.push_back({folder, is_system});
  }

  size_t add_file(const std::string& path, bool is_fixed) {
    std::string text = read_file(path);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    sources_.files.emplace_back(path, std::move(text)).is_fixed = is_fixed;
    return known_[fs::weakly_canonical(path)] = sources_.files.size() - 1;
  }

  // The index of the user's file that an #include names, or kNone.
  size_t follow(const std::string& name, bool is_quoted, const fs::path& beside, bool is_fixed) {
    std::error_code ignored;
    fs::path path = beside / name;
    bool found = is_quoted && fs::is_regular_file(path, ignored);
    for (size_t i = is_quoted ? 0 : first_bracket_folder_; !found && i < folders_.size(); ++i) {
      path = folders_[i].path / name;
      found = fs::is_regular_file(path, ignored);
      is_fixed |= found && folders_[i].is_system;
    }
    const fs::path ours = toolkit_include_ / fs::path(name).relative_path();
    if (!found || fs::equivalent(path, ours, ignored)) {
      if (!std::exchange(left_user_code_, true)) sources_.leading_macros = macros_;
      if (fs::exists(ours, ignored)) sources_.toolkit_headers.emplace(name, macros_);
      return Tokens::kNone;
    }
    if (const auto known = known_.find(fs::weakly_canonical(path)); known != known_.end()) {
      sources_.files[known->second].is_fixed |= is_fixed;
      return known->second;
    }
    const size_t index = add_file(path, is_fixed);
    scan_directives(index);
    return index;
  }

  void scan_directives(size_t index) {
    SourceFile& file = sources_.files[index];
    const Tokens& tokens = file.tokens;
    for (size_t at = 0; at < tokens.size(); ++at) {
      const std::string_view directive = tokens.directive_at(at);
      if (directive == "define" || directive == "undef") macros_.insert(tokens[at + 2].text);
      if (!directive.starts_with("include")) continue;

      const size_t first = at + 2;
      const size_t end = tokens.end_of_directive(at);
      const std::string spelled = tokens.spelling(first, end);
      const bool is_quoted = spelled.starts_with('"');
      if (directive != "include" || spelled.size() < 3 || (!is_quoted && spelled[0] != '<')) {
        sources_.has_computed_include |= !file.is_fixed;
        continue;
      }
      const size_t included = follow(spelled.substr(1, spelled.size() - 2), is_quoted,
                                     fs::path(file.path).parent_path(), file.is_fixed);
      if (included != Tokens::kNone) file.includes.push_back({first, end, included});
    }
  }

  const fs::path& toolkit_include_;
  std::vector<Folder> folders_;
  size_t first_bracket_folder_ = 0;
  std::map<std::string, size_t> known_;
  std::set<std::string_view> macros_;
  bool left_user_code_ = false;
  Sources sources_;
};

}  // namespace

Sources scan_sources(const std::string& source, const CommandLine& line,
                     const fs::path& toolkit_include) {
  return IncludeScanner(line, toolkit_include).scan(source, line.forced_includes);
}

}  // namespace ascsim::driver
