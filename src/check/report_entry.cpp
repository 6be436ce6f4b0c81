#include "check/report_entry.h"

#include <fmt/core.h>

namespace ascsim {
namespace {

constexpr const char* kBoldStyle = "1";
constexpr const char* kErrorStyle = "1;31";
constexpr const char* kWarningStyle = "1;35";
constexpr const char* kNoteStyle = "1;36";

std::string styled(std::string_view text, const char* style, bool colour) {
  return colour ? fmt::format("\033[{}m{}\033[0m", style, text) : std::string(text);
}

std::string place_as_text(const SourcePlace& place) {
  std::string text = place.file.empty() ? "ascsim" : display_path(place.file);
  if (place.line != 0) text += fmt::format(":{}", place.line);
  if (place.line != 0 && place.column != 0) text += fmt::format(":{}", place.column);
  return text + ':';
}

// "in Compute, kernel add, first on block 0; 48 times in all"
std::string context_as_text(const ReportEntry& entry) {
  std::string text;
  const auto add = [&text](const char* separator, const std::string& part) {
    text += text.empty() ? part : separator + part;
  };
  if (!entry.callers.empty() && !entry.place.function.empty())
    add("", "in " + entry.place.function);
  if (!entry.kernel.empty()) add(", ", "in kernel " + entry.kernel);
  if (!entry.core.empty()) add(", ", (entry.count > 1 ? "first on " : "on ") + entry.core);
  if (entry.count > 1) add("; ", fmt::format("{} times so far", entry.count));
  return text;
}

}  // namespace

const char* name_of(Severity severity) {
  return severity == Severity::kError ? "error" : "warning";
}

ReportEntry resolve_finding(const Finding& finding, Symbolizer& symbolizer) {
  std::vector<SourcePlace> stack = symbolizer.user_frames(finding.site);
  for (const Site caller : finding.callers) {
    for (SourcePlace& frame : symbolizer.user_frames(caller)) {
      // Start-up code has no lines, and neither helps anyone.
      if (frame.line != 0 || stack.empty()) stack.push_back(std::move(frame));
    }
  }
  // The driver turns a kernel's body into a lambda.
  if (!finding.kernel.empty() && !stack.empty() && stack.back().function == "operator()")
    stack.back().function = finding.kernel;
  ReportEntry entry{.kind = finding.kind,
                    .severity = finding.severity,
                    .message = finding.message,
                    .kernel = finding.kernel,
                    .core = finding.core,
                    .count = finding.count};
  if (!stack.empty()) {
    entry.place = stack.front();
    entry.callers.assign(stack.begin() + 1, stack.end());
  }
  const auto place_of = [&](Site site) {
    const std::vector<SourcePlace> frames = symbolizer.user_frames(site);
    return frames.empty() ? entry.place : frames.front();
  };
  if (finding.other_site != nullptr) entry.other_place = place_of(finding.other_site);
  for (const Note& note : finding.notes) entry.notes.push_back({place_of(note.site), note.message});
  return entry;
}

std::string fingerprint_of(const ReportEntry& entry) {
  const auto line_of = [](const SourcePlace& place) {
    return fmt::format("{}:{}", place.file, place.line);
  };
  // With no place at all, only the message tells two mistakes apart.
  std::string first = entry.place.file.empty() ? entry.message : line_of(entry.place);
  std::string second = entry.other_place ? line_of(*entry.other_place) : "";
  if (second < first) std::swap(first, second);
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const char byte :
       fmt::format("{} {} {} {}", name_of(entry.kind), name_of(entry.severity), first, second)) {
    hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
  }
  return fmt::format("{:016x}", hash);
}

std::string entry_as_text(const ReportEntry& entry, bool colour) {
  const char* style = entry.severity == Severity::kError ? kErrorStyle : kWarningStyle;
  std::string text =
      fmt::format("{} {} {} [{}]\n", styled(place_as_text(entry.place), kBoldStyle, colour),
                  styled(fmt::format("{}:", name_of(entry.severity)), style, colour), entry.message,
                  styled(name_of(entry.kind), style, colour));
  if (const std::string source = read_source_line(entry.place.file, entry.place.line);
      !source.empty()) {
    text += fmt::format("{:5} | {}\n", entry.place.line, source);
  }
  const auto add_note = [&](const SourcePlace& place, std::string_view message) {
    text += fmt::format("{} {} {}\n", styled(place_as_text(place), kBoldStyle, colour),
                        styled("note:", kNoteStyle, colour), message);
  };
  for (const PlacedNote& note : entry.notes) add_note(note.place, note.message);
  if (const std::string context = context_as_text(entry); !context.empty())
    add_note(entry.place, context);
  for (const SourcePlace& caller : entry.callers) {
    add_note(caller,
             caller.function.empty() ? "called from here" : "called from " + caller.function);
  }
  if (entry.place.line == 0 && !entry.place.file.empty())
    add_note(entry.place, "compile with -g to see source lines");
  return text;
}

}  // namespace ascsim
