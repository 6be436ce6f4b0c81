#include "driver/build.h"

#include <fmt/core.h>

#include <algorithm>

#include "driver/cache.h"
#include "driver/compile.h"
#include "driver/depfile.h"
#include "driver/sources.h"

namespace ascsim::driver {
namespace {

bool is_source(const Input& input) { return input.language != Input::Language::kLinker; }

std::string with_extension(const std::string& file, const char* extension) {
  return fs::path(file).filename().replace_extension(extension);
}

void write_depfile(const CommandLine& line, const Input& source, const Words& files,
                   const std::string& default_file) {
  const DepfileRequest& request = line.depfile;
  const bool names_output = !line.output.empty() && line.goal != Goal::kText;
  const std::string target = names_output ? line.output : with_extension(source.word, ".o");
  write_file(request.file.empty() ? default_file : request.file,
             format_depfile(request.targets.empty() ? escaped_for_make(target) : request.targets,
                            files, request.phony_targets));
}

Words compile_with_depfile(const Toolchain& toolchain, const CommandLine& line, const Input& source,
                           const std::string& output) {
  Words files = compile(toolchain, line, source, output);
  if (line.depfile.wanted) {
    write_depfile(line, source, files,
                  line.output.empty() ? with_extension(source.word, ".d")
                                      : fs::path(line.output).replace_extension(".d").string());
  }
  return files;
}

// -E, -M, -S and -fsyntax-only.
void make_text(const Toolchain& toolchain, CommandLine line, const Input& source) {
  const std::string flag = line.text_flags[0];
  if (flag.starts_with("-M")) {
    line.text_flags = {"-E"};
    line.depfile.wanted = true;
    line.depfile.system_headers = flag == "-M";
    write_depfile(line, source, compile(toolchain, line, source, "/dev/null"),
                  line.output.empty() ? "/dev/stdout" : line.output);
    return;
  }
  const bool needs_name = flag == "-S" && line.output.empty();
  compile_with_depfile(toolchain, line, source,
                       needs_name ? with_extension(source.word, ".s") : line.output);
}

// The default linker can take longer than the compiler does.
Words quick_linker_flags(const CommandLine& line) {
  const auto chooses = [](const Input& input) { return input.word.starts_with("-fuse-ld="); };
  if (std::ranges::any_of(line.inputs, chooses) || line.has_code_flag("-fsanitize")) return {};
  if (!find_program("ld.gold").empty()) return {"-fuse-ld=gold"};
  return {};
}

void link_inputs(const Toolchain& toolchain, const CommandLine& line, const Words& inputs) {
  const std::string output = line.output.empty() ? "a.out" : line.output;
  Words command;
  if (line.goal == Goal::kStaticLibrary) {
    std::error_code ignored;
    fs::remove(output, ignored);
    command = {"ar", "rcs", output};
    std::ranges::copy_if(inputs, std::back_inserter(command),
                         [](const std::string& word) { return word.ends_with(".o"); });
    return run_tool(command, toolchain.output);
  }
  command = {toolchain.compiler, "-o", output};
  if (line.goal == Goal::kSharedLibrary) command.emplace_back("-shared");
  if (toolchain.is_clang) command.emplace_back("-Wno-unused-command-line-argument");
  for (const Words& words : {quick_linker_flags(line), line.code_flags, inputs}) {
    append(command, words);
  }
  const std::string libraries = toolchain.toolkit / "lib64";
  append(command,
         {"-L" + libraries, "-Xlinker", "-rpath", "-Xlinker", libraries, "-lascsim", "-pthread"});
  // libascsim.so, when it is itself built with a sanitizer, leaves the runtime to the program.
  command.emplace_back("-Wl,--allow-shlib-undefined");
  run_tool(command, toolchain.output);
}

// Every place where the linker might find an input, whether or not a file is there now.
Words files_for_linker(const Toolchain& toolchain, const CommandLine& line) {
  Words folders = split(environment_value("LIBRARY_PATH"), ":");
  Words files = {toolchain.toolkit / "lib64/libascsim.so", "/proc/self/exe"};
  for (const Input& input : line.inputs) {
    if (input.word.starts_with("-L")) folders.push_back(input.word.substr(2));
    if (input.word.starts_with("-Wl,")) append(files, split(input.word.substr(4), ",="));
    if (!input.word.starts_with('-')) files.push_back(input.word);
  }
  for (const Input& input : line.inputs) {
    if (!input.word.starts_with("-l")) continue;
    const std::string name = input.word.substr(2);
    for (const std::string& folder : folders) {
      append(files, name.starts_with(':') ? Words{fs::path(folder) / name.substr(1)}
                                          : Words{fmt::format("{}/lib{}.a", folder, name),
                                                  fmt::format("{}/lib{}.so", folder, name)});
    }
  }
  return files;
}

}  // namespace

Words build(const Toolchain& toolchain, const CommandLine& line) {
  const auto source_count = std::ranges::count_if(line.inputs, is_source);
  const bool links = line.goal < Goal::kObjects;
  if (links ? line.inputs.empty() : source_count == 0) throw Failure("no input files");
  if (!links && source_count > 1 && !line.output.empty()) {
    throw Failure("-o names one file, but each of several sources has an output of its own");
  }

  const ScratchFolder objects;
  Words files_read;
  Words linker_inputs;
  for (const Input& input : line.inputs) {
    if (!is_source(input)) {
      linker_inputs.push_back(input.word);
    } else if (line.goal == Goal::kText) {
      make_text(toolchain, line, input);
    } else {
      std::string object = with_extension(input.word, ".o");
      if (links) object = objects.path() / fmt::format("{}-{}", linker_inputs.size(), object);
      if (!links && !line.output.empty()) object = line.output;
      append(files_read, compile_with_depfile(toolchain, line, input, object));
      linker_inputs.push_back(object);
    }
  }
  if (links) link_inputs(toolchain, line, linker_inputs);
  return files_read;
}

fs::path cached_program(const Toolchain& toolchain, const Words& arguments) {
  CommandLine line = parse_command_line(arguments);
  if (line.goal != Goal::kProgram || !line.output.empty()) {
    throw Failure("`ascsim run` builds a program of its own; for other output use `ascsim cc`");
  }
  const std::optional<Cache> cache = Cache::open();
  if (!cache) throw Failure("found no folder to build in; name one in ASCSIM_CACHE");

  Words key = arguments;
  append(key, {toolchain.identity(), fs::current_path(), environment_value("LIBRARY_PATH")});
  Words other_files = files_for_linker(toolchain, line);
  for (const std::string& argument : arguments) {
    if (argument.starts_with('@')) other_files.push_back(argument.substr(1));
  }
  // A new header can hide one that was found further along the search path.
  for (const Input& input : line.inputs) {
    if (!is_source(input)) continue;
    for (const SourceFile& file :
         scan_sources(input.word, line, toolchain.include_folder()).files) {
      append(key, {file.path, std::to_string(std::hash<std::string>{}(file.text))});
    }
  }
  return cache->obtain(key, [&](const fs::path& folder) {
    line.output = folder / "program";
    append(other_files, build(toolchain, line));
    return other_files;
  }) / "program";
}

}  // namespace ascsim::driver
