// aclrtc. It runs the same driver as `bisheng -shared`.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "acl/acl_rt_compile.h"
#include "driver/build.h"
#include "driver/lexer.h"
#include "driver/object_file.h"

namespace ascsim::runtime {
namespace {

struct RtcProgram {
  std::string name;
  std::string source;
  std::map<std::string, std::string> headers;        // by the name in #include
  std::map<std::string, std::string> lowered_names;  // by expression
  std::string binary;
  std::string log;
};

struct RtcPrograms {
  std::mutex mutex;
  std::map<const void*, std::shared_ptr<RtcProgram>> by_handle;
};

RtcPrograms& rtc_programs() {
  static RtcPrograms& programs = *new RtcPrograms;
  return programs;
}

template <typename Body>
aclError with_program(aclrtcProg handle, const void* other_argument, const Body& body) {
  std::unique_lock lock(rtc_programs().mutex);
  const auto found = rtc_programs().by_handle.find(handle);
  if (found == rtc_programs().by_handle.end()) return ACL_ERROR_RTC_INVALID_PROG;
  const std::shared_ptr<RtcProgram> program = found->second;
  lock.unlock();
  return other_argument == nullptr ? ACL_ERROR_RTC_INVALID_INPUT : body(*program);
}

// Headers are written to a scratch folder, which their names must not leave.
bool is_usable_header_name(const char* name) {
  if (name == nullptr) return false;
  const driver::fs::path path = driver::fs::path(name).lexically_normal();
  return path.has_filename() && path.is_relative() && *path.begin() != "..";
}

std::string named_text(const std::string& name, const std::string& text) {
  return fmt::format("#line 1 {}\n{}\n", driver::quoted_literal(name), text);
}

driver::fs::path write_rtc_sources(const RtcProgram& program, const driver::fs::path& folder) {
  for (const auto& [name, text] : program.headers) {
    const driver::fs::path file = (folder / name).lexically_normal();
    driver::fs::create_directories(file.parent_path());
    driver::write_file(file, named_text(name, text));
  }
  std::string text = named_text(program.name, program.source);
  size_t index = 0;
  for (const auto& [expression, lowered] : program.lowered_names) {
    text +=
        named_text("aclrtcAddNameExpr",
                   fmt::format("auto* ascsim_named_{0} = +({1}); static const bool ascsim_done_{0} "
                               "= ::ascsim::export_kernel({2}, ascsim_named_{0});",
                               index++, expression, driver::quoted_literal(expression)));
  }
  driver::write_file(folder / "ascsim-program.asc", text);
  return folder / "ascsim-program.asc";
}

// A kernel with no exported symbol keeps its expression for a name.
void read_lowered_names(const driver::fs::path& file, RtcProgram& program) {
  driver::ObjectFile object(file);
  size_t index = 0;
  for (auto& [expression, lowered] : program.lowered_names) {
    lowered = expression;
    const auto pointer =
        std::ranges::find(object.symbols(), fmt::format("ascsim_named_{}", index++),
                          &driver::ObjectFile::Symbol::name);
    if (pointer == object.symbols().end()) continue;
    const auto& kernel = object.symbols().at(ELF64_R_SYM(object.pointer_in(*pointer, 0).r_info));
    if (kernel.binding != STB_LOCAL) lowered = kernel.name;
  }
}

// `stage_error` is the code for a failure at the point reached.
void build_rtc_program(RtcProgram& program, driver::Words options, const driver::fs::path& folder,
                       aclError& stage_error) {
  const driver::fs::path sources = folder / "sources";
  driver::fs::create_directory(sources);
  driver::append(options, {"-I", sources, "-fvisibility=default", "-c", "-o", folder / "program.o",
                           write_rtc_sources(program, sources)});
  driver::Toolchain toolchain = driver::find_toolchain();
  toolchain.output.log = folder / "log";

  stage_error = ACL_ERROR_RTC_INVALID_OPTION;
  driver::CommandLine line = driver::parse_command_line(options);
  line.export_kernels = true;
  stage_error = ACL_ERROR_RTC_COMPILATION;
  driver::build(toolchain, line);
  read_lowered_names(line.output, program);

  stage_error = ACL_ERROR_RTC_LINKING;
  // Two binaries, or a binary and the program, may each have a kernel of one name.
  line.inputs = {{line.output}, {"-Wl,-Bsymbolic"}};
  line.goal = driver::Goal::kSharedLibrary;
  line.output = folder / "program.so";
  driver::build(toolchain, line);
  program.binary = driver::read_file(line.output);
}

aclError compile_rtc_program(RtcProgram& program, const driver::Words& options) {
  program.binary.clear();
  program.log.clear();
  aclError stage_error = ACL_ERROR_RTC_FAILURE;
  std::optional<driver::ScratchFolder> scratch;
  try {
    build_rtc_program(program, options, scratch.emplace().path(), stage_error);
    stage_error = ACL_SUCCESS;
  } catch (const std::exception& error) {
    if (*error.what() != '\0') program.log = fmt::format("ascsim: error: {}\n", error.what());
  }
  if (scratch) program.log.insert(0, driver::try_read(scratch->path() / "log").value_or(""));
  return stage_error;
}

}  // namespace

ASCSIM_ACL_API aclError aclrtcCreateProg(aclrtcProg* prog, const char* src, const char* name,
                                         int numHeaders, const char** headers,
                                         const char** includeNames) {
  if (prog == nullptr) return ACL_ERROR_RTC_INVALID_PROG;
  if (src == nullptr || numHeaders < 0) return ACL_ERROR_RTC_INVALID_INPUT;
  const auto program = std::make_shared<RtcProgram>(
      RtcProgram{name == nullptr || *name == '\0' ? "default_program" : name, src});
  for (int i = 0; i < numHeaders; ++i) {
    if (headers == nullptr || includeNames == nullptr || headers[i] == nullptr ||
        !is_usable_header_name(includeNames[i])) {
      return ACL_ERROR_RTC_INVALID_INPUT;
    }
    program->headers[includeNames[i]] = headers[i];
  }
  const std::lock_guard lock(rtc_programs().mutex);
  *prog = program.get();
  rtc_programs().by_handle[*prog] = program;
  return ACL_SUCCESS;
}

ASCSIM_ACL_API aclError aclrtcDestroyProg(aclrtcProg* prog) {
  const std::lock_guard lock(rtc_programs().mutex);
  if (prog == nullptr || rtc_programs().by_handle.erase(*prog) == 0) {
    return ACL_ERROR_RTC_INVALID_PROG;
  }
  *prog = nullptr;
  return ACL_SUCCESS;
}

ASCSIM_ACL_API aclError aclrtcAddNameExpr(aclrtcProg prog, const char* nameExpression) {
  return with_program(prog, nameExpression, [&](RtcProgram& program) -> aclError {
    if (!program.binary.empty()) return ACL_ERROR_RTC_NO_NAME_EXPR_AFTER_COMPILATION;
    if (*nameExpression == '\0') return ACL_ERROR_RTC_NAME_EXPR_NOT_VALID;
    program.lowered_names.emplace(nameExpression, "");
    return ACL_SUCCESS;
  });
}

ASCSIM_ACL_API aclError aclrtcCompileProg(aclrtcProg prog, int numOptions, const char** options) {
  return with_program(prog, prog, [&](RtcProgram& program) -> aclError {
    if (numOptions < 0) return ACL_ERROR_RTC_INVALID_INPUT;
    driver::Words words;
    for (int i = 0; i < numOptions; ++i) {
      if (options == nullptr || options[i] == nullptr) return ACL_ERROR_RTC_INVALID_INPUT;
      words.emplace_back(options[i]);
    }
    return compile_rtc_program(program, words);
  });
}

ASCSIM_ACL_API aclError aclrtcGetLoweredName(aclrtcProg prog, const char* nameExpression,
                                             const char** loweredName) {
  return with_program(prog, nameExpression, [&](RtcProgram& program) -> aclError {
    if (loweredName == nullptr) return ACL_ERROR_RTC_INVALID_INPUT;
    if (program.binary.empty()) return ACL_ERROR_RTC_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    const auto found = program.lowered_names.find(nameExpression);
    if (found == program.lowered_names.end()) return ACL_ERROR_RTC_NAME_EXPR_NOT_VALID;
    *loweredName = found->second.c_str();
    return ACL_SUCCESS;
  });
}

ASCSIM_ACL_API aclError aclrtcGetBinDataSize(aclrtcProg prog, size_t* binDataSizeRet) {
  return with_program(prog, binDataSizeRet, [&](RtcProgram& program) -> aclError {
    *binDataSizeRet = program.binary.size();
    return program.binary.empty() ? ACL_ERROR_RTC_COMPILATION : ACL_SUCCESS;
  });
}

ASCSIM_ACL_API aclError aclrtcGetBinData(aclrtcProg prog, char* binData) {
  return with_program(prog, binData, [&](RtcProgram& program) -> aclError {
    std::ranges::copy(program.binary, binData);
    return program.binary.empty() ? ACL_ERROR_RTC_COMPILATION : ACL_SUCCESS;
  });
}

ASCSIM_ACL_API aclError aclrtcGetCompileLogSize(aclrtcProg prog, size_t* logSizeRet) {
  return with_program(prog, logSizeRet, [&](RtcProgram& program) -> aclError {
    *logSizeRet = program.log.size() + 1;
    return ACL_SUCCESS;
  });
}

ASCSIM_ACL_API aclError aclrtcGetCompileLog(aclrtcProg prog, char* log) {
  return with_program(prog, log, [&](RtcProgram& program) -> aclError {
    std::memcpy(log, program.log.c_str(), program.log.size() + 1);
    return ACL_SUCCESS;
  });
}

}  // namespace ascsim::runtime
