#include "check/suppress.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace ascsim {
namespace {

constexpr std::string_view kBlanks = " \t\r";
constexpr int kKindCount = static_cast<int>(Kind::kTrap) + 1;

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::optional<Kind> kind_named(std::string_view name) {
  for (int kind = 0; kind < kKindCount; ++kind) {
    if (name == name_of(static_cast<Kind>(kind))) return static_cast<Kind>(kind);
  }
  return std::nullopt;
}

std::string unknown_kind_message(std::string_view name) {
  std::string text = fmt::format("'{}' is not a kind of finding; the kinds are", name);
  for (int kind = 0; kind < kKindCount; ++kind)
    text += fmt::format("{} {}", kind == 0 ? "" : ",", name_of(static_cast<Kind>(kind)));
  return text;
}

Suppression parse_suppression(std::string_view entry, const std::string& origin) {
  const auto refuse = [&](const std::string& why) {
    throw std::invalid_argument(fmt::format("{}: in '{}', {}", origin, entry, why));
  };
  const size_t colon = entry.find(':');
  const std::string_view kind = entry.substr(0, colon);
  Suppression suppression{kind_named(kind)};
  if (!suppression.kind && kind != "*") refuse(unknown_kind_message(kind));
  if (colon == std::string_view::npos) return suppression;

  const std::string_view place = entry.substr(colon + 1);
  const size_t line_colon = place.find(':');
  suppression.file = std::filesystem::path(place.substr(0, line_colon)).lexically_normal();
  if (suppression.file.find_first_not_of("0123456789") == std::string::npos)
    refuse("the file is missing; write KIND:FILE:LINE");
  while (suppression.file.starts_with("../")) suppression.file.erase(0, 3);
  if (line_colon == std::string_view::npos) return suppression;

  const std::string_view line = place.substr(line_colon + 1);
  const char* const end =
      std::from_chars(line.data(), line.data() + line.size(), suppression.line).ptr;
  if (end != line.data() + line.size() || suppression.line < 1)
    refuse(fmt::format("'{}' is not a line number; write KIND:FILE:LINE", line));
  return suppression;
}

void parse_suppression_list(std::string_view list, const std::string& origin,
                            std::vector<Suppression>& suppressions) {
  std::istringstream entries{std::string(list)};
  for (std::string entry; std::getline(entries, entry, ',');) {
    if (!without_blanks(entry).empty())
      suppressions.push_back(parse_suppression(without_blanks(entry), origin));
  }
}

bool suppression_covers(const Suppression& suppression, Kind kind, const SourcePlace& place) {
  const bool same_file = suppression.file.empty() || place.file == suppression.file ||
                         place.file.ends_with('/' + suppression.file);
  return suppression.kind.value_or(kind) == kind && same_file &&
         (suppression.line == 0 || suppression.line == place.line);
}

// The words after "ascsim: ignore", from the line itself or a comment alone on the line above.
std::string ignore_comment_at(const SourcePlace& place) {
  constexpr std::string_view kMark = "ascsim: ignore";
  for (const int line : {place.line, place.line - 1}) {
    const std::string text = read_source_line(place.file, line);
    const size_t mark = text.find(kMark);
    const bool applies = line == place.line || without_blanks(text).starts_with("//") ||
                         without_blanks(text).starts_with("/*");
    if (mark != std::string::npos && applies) return text.substr(mark + kMark.size()) + ' ';
  }
  return {};
}

bool comment_covers(ReportEntry& entry, const SourcePlace& place) {
  std::string comment = ignore_comment_at(place);
  if (comment.empty()) return false;
  std::ranges::replace_if(
      comment, [](char c) { return std::string_view(",;:.*").find(c) != std::string_view::npos; },
      ' ');
  // The kinds come first; whatever follows is the user's reason.
  std::istringstream words(comment);
  std::string word;
  bool names_a_kind = false;
  while (words >> word && kind_named(word)) {
    if (kind_named(word) == entry.kind) return true;
    names_a_kind = true;
  }
  if (!names_a_kind)
    entry.notes.push_back(
        {place, "this ignore comment has no effect: " + unknown_kind_message(word)});
  return false;
}

}  // namespace

std::vector<Suppression> parse_suppressions(const std::string& setting) {
  std::vector<Suppression> suppressions;
  const bool names_a_file = setting.find_first_of(":,") == std::string::npos &&
                            setting.find_first_of("./") != std::string::npos;
  std::error_code ignored;
  if (!names_a_file && !std::filesystem::is_regular_file(setting, ignored)) {
    parse_suppression_list(setting, "ASCSIM_SUPPRESS", suppressions);
    return suppressions;
  }
  std::ifstream file(setting);
  if (!file || std::filesystem::is_directory(setting, ignored)) {
    throw std::invalid_argument(fmt::format("ASCSIM_SUPPRESS: cannot read the file '{}'", setting));
  }
  std::string text;
  for (int line = 1; std::getline(file, text); ++line) {
    parse_suppression_list(text.substr(0, text.find('#')), fmt::format("{}:{}", setting, line),
                           suppressions);
  }
  return suppressions;
}

bool is_suppressed(ReportEntry& entry, std::span<const Suppression> suppressions) {
  const auto is_named = [&](const SourcePlace& place) {
    return std::ranges::any_of(suppressions,
                               [&](const Suppression& one) {
                                 return suppression_covers(one, entry.kind, place);
                               }) ||
           comment_covers(entry, place);
  };
  return is_named(entry.place) ||
         (entry.other_place && !entry.other_place->same_line(entry.place) &&
          is_named(*entry.other_place));
}

}  // namespace ascsim
