#include "check/symbolize.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <filesystem>
#include <fstream>
#include <optional>

namespace ascsim {
namespace {

link_map* module_holding(const void* address) {
  Dl_info info;
  link_map* map = nullptr;
  return dladdr1(address, &info, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP) != 0 ? map
                                                                                       : nullptr;
}

std::filesystem::path path_of_module(link_map* map) {
  std::filesystem::path name = map->l_name;
  if (name.empty()) return "/proc/self/exe";
  // The program may have changed its working directory since it loaded the library.
  char origin[PATH_MAX];
  if (name.is_absolute() || !name.has_parent_path() || dlinfo(map, RTLD_DI_ORIGIN, origin) != 0)
    return name;
  return origin / name.filename();
}

uint64_t count_of_unloads() {
  uint64_t unloads = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t, void* out) {
        *static_cast<uint64_t*>(out) = info->dlpi_subs;
        return 1;
      },
      &unloads);
  return unloads;
}

bool is_system_path(std::string_view path) {
  constexpr std::string_view kPrefixes[] = {"/usr/include/", "/usr/lib/", "/usr/lib64/", "/lib/",
                                            "/lib64/"};
  return path.find("/include/c++/") != std::string_view::npos ||
         std::ranges::any_of(kPrefixes,
                             [path](std::string_view prefix) { return path.starts_with(prefix); });
}

std::string text_attribute(Dwarf_Die* die, unsigned name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
  return text == nullptr ? "" : text;
}

int number_attribute(Dwarf_Die* die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(die, name, &attribute), &value);
  return static_cast<int>(value);
}

// Appends the functions around `address`, outermost first. libdw's own search misses lambdas and
// local classes, whose code lies outside that of the function that declares them.
bool find_functions(Dwarf_Die* parent, Dwarf_Addr address, std::vector<Dwarf_Die>& functions) {
  Dwarf_Die die;
  for (int end = dwarf_child(parent, &die); end == 0; end = dwarf_siblingof(&die, &die)) {
    const int tag = dwarf_tag(&die);
    if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
        dwarf_haspc(&die, address) > 0) {
      functions.push_back(die);
      find_functions(&die, address, functions);
      return true;
    }
    if (tag != DW_TAG_inlined_subroutine && find_functions(&die, address, functions)) return true;
  }
  return false;
}

std::vector<SourcePlace> frames_in_unit(Dwarf_Die* unit, Dwarf_Addr address) {
  const std::filesystem::path directory = text_attribute(unit, DW_AT_comp_dir);
  const auto absolute = [&](const char* file) {
    return file == nullptr ? "" : (directory / file).lexically_normal().string();
  };
  Dwarf_Line* const row = dwarf_getsrc_die(unit, address);
  Dwarf_Files* files = nullptr;
  if (row == nullptr || dwarf_getsrcfiles(unit, &files, nullptr) != 0) return {};
  std::vector<SourcePlace> frames{{absolute(dwarf_linesrc(row, nullptr, nullptr))}};
  dwarf_lineno(row, &frames[0].line);
  dwarf_linecol(row, &frames[0].column);

  std::vector<Dwarf_Die> functions;
  find_functions(unit, address, functions);
  for (auto function = functions.rbegin(); function != functions.rend(); ++function) {
    frames.back().function = text_attribute(&*function, DW_AT_name);
    if (dwarf_tag(&*function) != DW_TAG_inlined_subroutine) break;
    frames.push_back({absolute(dwarf_filesrc(files, number_attribute(&*function, DW_AT_call_file),
                                             nullptr, nullptr)),
                      number_attribute(&*function, DW_AT_call_line),
                      number_attribute(&*function, DW_AT_call_column)});
  }
  return frames;
}

}  // namespace

class Symbolizer::Module {
 public:
  explicit Module(const std::filesystem::path& path)
      : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)),
        dwarf_(file_ < 0 ? nullptr : dwarf_begin(file_, DWARF_C_READ)) {}
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module() {
    dwarf_end(dwarf_);
    if (file_ >= 0) close(file_);
  }

  // Asks each unit in turn, since clang writes no address index.
  std::vector<SourcePlace> frames_at(Dwarf_Addr address) const {
    Dwarf_CU* unit = nullptr;
    Dwarf_Die die;
    while (dwarf_get_units(dwarf_, unit, &unit, nullptr, nullptr, &die, nullptr) == 0) {
      if (dwarf_haspc(&die, address) > 0) return frames_in_unit(&die, address);
    }
    return {};
  }

 private:
  int file_;
  Dwarf* dwarf_;
};

Symbolizer::Symbolizer() = default;
Symbolizer::~Symbolizer() = default;

std::vector<SourcePlace> Symbolizer::user_frames(Site site) {
  // After a dlclose, other code may stand at the same addresses.
  if (const uint64_t unloads = count_of_unloads(); unloads != unloads_seen_) {
    unloads_seen_ = unloads;
    known_sites_.clear();
    modules_.clear();
  }
  const auto [known, is_new] = known_sites_.try_emplace(site);
  if (is_new && site != nullptr) known->second = resolve(site);
  return known->second;
}

std::vector<SourcePlace> Symbolizer::resolve(Site site) {
  // The return address may already belong to the next line.
  const char* const call = static_cast<const char*>(site) - 1;
  link_map* const map = module_holding(call);
  if (map == nullptr) return {};
  const std::filesystem::path path = path_of_module(map);
  const bool is_ascsim =
      *map->l_name != '\0' && map == module_holding(reinterpret_cast<const void*>(&module_holding));
  if (is_ascsim || is_system_path(path.native())) return {};

  std::unique_ptr<Module>& module = modules_[map];
  if (!module) module = std::make_unique<Module>(path);
  const Dwarf_Addr address = reinterpret_cast<uintptr_t>(call) - map->l_addr;
  std::vector<SourcePlace> frames = module->frames_at(address);
  if (frames.empty()) {
    std::error_code ignored;
    return {{fmt::format("{}+{:#x}", std::filesystem::weakly_canonical(path, ignored).string(),
                         address)}};
  }
  std::erase_if(frames, [this](const SourcePlace& frame) { return !is_user_file(frame.file); });
  return frames;
}

// Our headers are known by their neighbours, since a program may be built against any copy.
bool Symbolizer::is_user_file(const std::string& path) {
  const auto [known, is_new] = known_files_.try_emplace(path, false);
  if (!is_new || path.empty() || is_system_path(path)) return known->second;
  if (path.find("/lib/ascsim/include/") != std::string::npos) return false;
  std::error_code ignored;
  for (std::filesystem::path folder = path; folder.has_relative_path();) {
    folder = folder.parent_path();
    if (exists(folder / "ascsim/abi/types.h", ignored)) return false;
  }
  return known->second = true;
}

std::string read_source_line(const std::string& path, int line) {
  std::error_code ignored;
  if (line < 1 || !std::filesystem::is_regular_file(path, ignored)) return {};
  std::ifstream file(path);
  std::string text;
  for (int number = 0; number < line; ++number) {
    if (!std::getline(file, text)) return {};
  }
  if (text.ends_with('\r')) text.pop_back();
  return text;
}

std::string display_path(const std::string& path) {
  std::error_code ignored;
  const std::string prefix = std::filesystem::current_path(ignored).string() + '/';
  return prefix.size() > 1 && path.starts_with(prefix) ? path.substr(prefix.size()) : path;
}

}  // namespace ascsim
