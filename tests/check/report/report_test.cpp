#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "check/report_file.h"
#include "check/suppress.h"

namespace ascsim {
namespace {

using nlohmann::json;

// Users' scripts read these fields. Never edit this; a change needs a new version.
constexpr const char* kVersionOneReport = R"({
  "version": 1,
  "tool": {"name": "ascsim"},
  "errors": 1,
  "warnings": 0,
  "findings": [
    {
      "kind": "pipe-hazard",
      "severity": "error",
      "message": "Add reads too early",
      "file": "/project/add one.asc",
      "line": 31,
      "column": 5,
      "function": "Compute",
      "kernel": "add",
      "core": "block 0",
      "count": 48,
      "notes": [
        {"file": "/project/add one.asc", "line": 27, "column": 9, "function": "CopyIn", "message": "written here"}
      ],
      "callers": [{"file": "/project/add one.asc", "line": 50, "column": 3, "function": "add"}]
    }
  ]
})";

ReportEntry hazard() {
  const std::string file = "/project/add one.asc";
  const SourcePlace writer{file, 27, 9, "CopyIn"};
  return {.kind = Kind::kPipeHazard,
          .place = {file, 31, 5, "Compute"},
          .other_place = writer,
          .message = "Add reads too early",
          .notes = {{writer, "written here"}},
          .callers = {{file, 50, 3, "add"}},
          .kernel = "add",
          .core = "block 0",
          .count = 48};
}

class Report : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string path(const char* name) const { return folder_ / name; }
  std::string file_with(const char* name, const char* text) const {
    std::ofstream(path(name)) << text;
    return path(name);
  }
  json written(const char* name, const std::vector<ReportEntry>& entries, ReportWrite mode) const {
    write_report(path(name), entries, mode);
    return json::parse(std::ifstream(path(name)));
  }

 private:
  std::filesystem::path folder_ = testing::TempDir() + "ascsim-report-" + std::to_string(getpid());
};

TEST_F(Report, TextIsACompilersDiagnostic) {
  EXPECT_EQ(entry_as_text(hazard(), false),
            "/project/add one.asc:31:5: error: Add reads too early [pipe-hazard]\n"
            "/project/add one.asc:27:9: note: written here\n"
            "/project/add one.asc:31:5: note: in Compute, in kernel add, first on block 0; 48 "
            "times so far\n"
            "/project/add one.asc:50:3: note: called from add\n");
}

TEST_F(Report, KeepsEveryFieldOfVersionOne) {
  const json now = written("r.json", {hazard()}, ReportWrite::kReplace).flatten();
  const json stored = json::parse(kVersionOneReport).flatten();
  for (const auto& [field, value] : stored.items())
    EXPECT_EQ(now.value(field, json()), value) << field;
  EXPECT_TRUE(now.at("/findings/0/id").is_string());
  EXPECT_TRUE(now.at("/tool/version").is_string());
}

TEST_F(Report, AppendingMergesOneMistake) {
  ReportEntry mirrored = hazard();
  std::swap(mirrored.place, *mirrored.other_place);
  ReportEntry warning = hazard();
  warning.severity = Severity::kWarning;
  warning.message = "not UTF-8: \xff";

  written("r.json", {hazard()}, ReportWrite::kAppend);
  const json both = written("r.json", {mirrored, warning}, ReportWrite::kAppend);
  EXPECT_EQ(both["findings"][0]["count"], 96);
  EXPECT_EQ(both["errors"], 1);
  EXPECT_EQ(both["warnings"], 1);
  EXPECT_EQ(written("r.json", {}, ReportWrite::kReplace)["findings"], json::array());
}

TEST_F(Report, SarifFollowsTheExtension) {
  written("r.sarif", {hazard()}, ReportWrite::kReplace);
  const json sarif = written("r.sarif", {hazard()}, ReportWrite::kAppend);
  EXPECT_EQ(sarif["version"], "2.1.0");
  ASSERT_EQ(sarif["runs"][0]["results"].size(), 1U);
  const json& result = sarif["runs"][0]["results"][0];
  EXPECT_EQ(result["ruleId"], "pipe-hazard");
  EXPECT_EQ(result["occurrenceCount"], 96);
  EXPECT_EQ(result["locations"][0]["physicalLocation"],
            R"({"artifactLocation": {"uri": "file:///project/add%20one.asc"},
                "region": {"startLine": 31, "startColumn": 5}})"_json);
}

TEST_F(Report, AFailedWriteLeavesTheFileAlone) {
  const std::string notes = file_with("notes.json", "[1, 2");
  EXPECT_THROW(write_report(notes, {}, ReportWrite::kAppend), std::runtime_error);
  EXPECT_EQ(read_source_line(notes, 1), "[1, 2");
  EXPECT_THROW(write_report(path("missing/r.json"), {}, ReportWrite::kReplace), std::runtime_error);
}

TEST_F(Report, SuppressionsNameAKindAndEitherLine) {
  const std::pair<std::string, bool> cases[] = {
      {"pipe-hazard:add one.asc:31", true},
      {"overlap, pipe-hazard:./project/add one.asc:27", true},
      {"pipe-hazard", true},
      {"*:add one.asc", true},
      {file_with("list.txt", "# known\n\npipe-hazard:add one.asc:31  # why\r\n"), true},
      {"pipe-hazard:add one.asc:50", false},
      {"pipe-hazard:one.asc:31", false},
      {"overlap:add one.asc:31", false},
      {"", false},
  };
  for (const auto& [setting, suppressed] : cases) {
    ReportEntry entry = hazard();
    EXPECT_EQ(is_suppressed(entry, parse_suppressions(setting)), suppressed) << setting;
  }
  for (const char* bad : {"pipe_hazard:a.asc:3", "overlap:31", "overlap:a.asc:x", "overlap:a.asc:0",
                          "overlap:", "missing.txt"}) {
    EXPECT_THROW(parse_suppressions(bad), std::invalid_argument) << bad;
  }
}

TEST_F(Report, ACommentCoversItsLineOrTheNext) {
  const std::string source = file_with("k.asc",
                                       "Add();  // ascsim: ignore overlap, pipe-hazard: measured\n"
                                       "Add();\n"
                                       "  /* ascsim: ignore pipe-hazard */\n"
                                       "Add();\n"
                                       "Add();  // ascsim: ignore overlap (not a pipe-hazard)\n"
                                       "Add();  // ascsim: ignore hazard\n");
  for (const auto& [line, suppressed] :
       {std::pair(1, true), {2, false}, {4, true}, {5, false}, {6, false}}) {
    ReportEntry entry{.kind = Kind::kPipeHazard, .place = {source, line}};
    EXPECT_EQ(is_suppressed(entry, {}), suppressed) << line;
    EXPECT_EQ(entry.notes.size(), line == 6 ? 1U : 0U) << line;
  }
}

}  // namespace
}  // namespace ascsim
