#include <gtest/gtest.h>

#include "driver/cache.h"
#include "driver/depfile.h"
#include "driver/kernel_kinds.h"
#include "driver/sources.h"

namespace ascsim::driver {
namespace {

CommandLine parse_words(std::string_view text) { return parse_command_line(split(text, " ")); }

std::string refusal_of(std::string_view text) {
  try {
    parse_words(text);
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "accepted";
}

TEST(CommandLine, SortsAVendorCommand) {
  const CommandLine line = parse_words(
      "a.asc b.cpp -x asc c.cpp d.o -l m -D A=1 -Iinc -mllvm -cce-aicore-stack-size=0x8000 -O3 "
      "-Wall "
      "-Xhost-start -Xhost-end --npu-arch=dav-3510 --npu-soc=Ascend910B1 --cce-auto-sync=off -lib");
  using enum Input::Language;
  std::vector<Input::Language> languages;
  for (const Input& input : line.inputs) languages.push_back(input.language);
  EXPECT_EQ(languages, (std::vector{kAscendC, kCxx, kAscendC, kLinker, kLinker}));
  EXPECT_EQ(line.goal, Goal::kStaticLibrary);
  EXPECT_EQ(line.arch, Arch::k3510);
  EXPECT_EQ(line.macros, Words{"-DA=1"});
  EXPECT_EQ(line.code_flags, Words{"-O3"});
  EXPECT_EQ(line.kernel_options, kernel_option::kNoAutoSync);
}

TEST(CommandLine, RefusesByName) {
  constexpr std::pair<const char*, const char*> kCases[] = {
      {"--npu-arch=dav-2002", "does not run dav-2002"},
      {"--npu-soc=Ascend1", "unknown chip 'Ascend1'"},
      {"--enable-simt", "SIMT"},
      {"k.aicpu", "AI CPU"},
      {"--cce-invented", "--cce-invented"},
      {"--cce-auto-sync=maybe", "on or off"},
      {"--ascsim-kernel-type=k=both", "'both'"},
      {"a.asc -o", "-o needs a value"},
  };
  for (const auto& [arguments, text] : kCases) {
    EXPECT_NE(refusal_of(arguments).find(text), std::string::npos) << refusal_of(arguments);
  }
}

TEST(Depfile, KeepsOddNames) {
  const Words files = {"my kernel.asc", "a#b.h", "$c.h"};
  EXPECT_EQ(parse_depfile("o: my\\ kernel.asc \\\n a\\#b.h $$c.h\n"), files);
  EXPECT_EQ(parse_depfile(format_depfile("o", files, false)), files);
}

TEST(KernelKind, FollowsTheOverrideThenTheQualifierThenTheMarkThenTheCalls) {
  using enum KernelKind;
  const KernelMark marked{0, KernelMark::Says::kDefaultKind, kMix1To1};
  struct Case {
    uint8_t declared;
    KernelEvidence evidence;
    std::vector<KindOverride> overrides;
    KernelKind expected;
  };
  constexpr uint8_t kNone = KernelRecord::kUndeclared;
  const Case cases[] = {
      {kNone, {}, {}, kVector},
      {kNone, {.has_cube_work = true}, {}, kCube},
      {kNone, {.has_cube_work = true, .has_vector_work = true}, {}, kMix1To2},
      {kNone, {}, {{"", kMixCube}}, kMixCube},
      {kNone, {.marks = {marked}}, {{"", kMixCube}}, kMix1To1},
      {1, {.marks = {marked}}, {{"ad", kVector}}, kCube},
      {1, {.marks = {marked}}, {{"add", kMixVector}}, kMixVector},
  };
  for (const Case& c : cases) {
    KernelRecord record{.kind = c.declared};
    decide_kind("_ZZ3addE13ascsim_record", c.evidence, c.overrides, record);
    EXPECT_EQ(KernelKind{record.kind}, c.expected) << "case " << &c - cases;
  }
}

TEST(Sources, FollowIncludesOnceAndNoteEarlierMacros) {
  const ScratchFolder folder;
  const fs::path& root = folder.path();
  fs::create_directory(root / "ours");
  fs::create_directory(root / "user");
  write_file(root / "ours/kernel_operator.h", "");
  write_file(root / "user/a.h", "#define EARLY\n#include \"a.h\"\n#include \"kernel_operator.h\"");
  write_file(root / "k.asc", "#include <a.h>\n#define LATE\n#include \"user/a.h\"\n#include <map>");
  CommandLine line;
  line.include_folders = {root / "ours", root / "user"};
  const Sources sources = scan_sources(root / "k.asc", line, root / "ours");
  EXPECT_EQ(sources.files.size(), 2);
  EXPECT_EQ(sources.toolkit_headers.at("kernel_operator.h"), std::set<std::string_view>{"EARLY"});
}

TEST(Cache, RebuildsOnlyForANewKeyOrAChangedFile) {
  const ScratchFolder folder;
  const Cache cache(folder.path(), 1 << 20);
  const fs::path header = folder.path() / "a header.h";
  write_file(header, "1");
  int builds = 0;
  const auto obtain = [&](const char* key) {
    return read_file(cache.obtain({key}, [&](const fs::path& entry) {
      ++builds;
      write_file(entry / "result", read_file(header));
      return Words{header};
    }) / "result");
  };
  EXPECT_EQ(obtain("a") + obtain("a"), "11");
  EXPECT_EQ(builds, 1);
  obtain("b");
  EXPECT_EQ(builds, 2);
  write_file(header, "22");
  EXPECT_EQ(obtain("a"), "22");
}

TEST(Cache, KeepsNothingOfAFailedBuild) {
  const ScratchFolder folder;
  const Cache cache(folder.path(), 1 << 20);
  const auto fail = [](const fs::path& entry) -> Words {
    write_file(entry / "half", "");
    throw Failure("");
  };
  EXPECT_THROW(cache.obtain({"a"}, fail), Failure);
  EXPECT_TRUE(fs::is_empty(folder.path() / "unfinished"));
  EXPECT_FALSE(fs::exists(cache.obtain({"a"}, [](const fs::path&) { return Words{}; }) / "half"));
}

TEST(Cache, EvictsTheLeastRecentlyUsedAndNothingElse) {
  const ScratchFolder folder;
  const Cache cache(folder.path(), 2500);
  write_file(folder.path() / "not ours", "");
  const auto add = [&](const char* key, int age_hours) {
    fs::path entry = cache.obtain({key}, [](const fs::path& fresh) {
      write_file(fresh / "result", std::string(1000, 'x'));
      return Words{};
    });
    fs::last_write_time(entry, fs::file_time_type::clock::now() - std::chrono::hours(age_hours));
    return entry;
  };
  const fs::path recent = add("recent", 1);
  const fs::path old = add("old", 2);
  add("new", 0);
  EXPECT_FALSE(fs::exists(old));
  EXPECT_TRUE(fs::exists(recent));
  EXPECT_TRUE(fs::exists(folder.path() / "not ours"));
}

}  // namespace
}  // namespace ascsim::driver
