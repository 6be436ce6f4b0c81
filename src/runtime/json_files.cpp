#include "runtime/json_files.h"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "runtime/host_call.h"

namespace ascsim::runtime {

std::optional<int32_t> read_default_device(const char* path) {
  const std::ifstream file(path);
  if (!file) HostCall::fail(ACL_ERROR_INVALID_FILE, fmt::format("cannot read {}", path));
  std::ostringstream text;
  text << file.rdbuf();
  if (text.view().find_first_not_of(" \t\r\n") == std::string_view::npos) return std::nullopt;
  try {
    const nlohmann::json configuration = nlohmann::json::parse(text.str());
    if (!configuration.contains("defaultDevice")) return std::nullopt;
    return std::stoi(configuration["defaultDevice"].at("default_device").get<std::string>());
  } catch (const std::exception& error) {
    HostCall::fail(ACL_ERROR_PARSE_FILE, fmt::format("{}: {}", path, error.what()));
  }
}

void write_model_trace(const Model& model, const char* path) {
  nlohmann::json events = nlohmann::json::array();
  for (const auto& [lane, task] : model.steps) {
    const size_t id = events.size();
    nlohmann::json& event = events.emplace_back();
    event["name"] = task.kernel.empty() ? task.api : task.kernel;
    event["ph"] = "X";
    event["pid"] = model.id;
    event["tid"] = event["args"]["Stream Id"] = model.captured_streams[lane]->id;
    event["ts"] = event["args"]["Task Id"] = id;
    event["dur"] = 1;
    event["args"]["Model Id"] = model.id;
    event["args"]["Task Type"] = task.kernel.empty() ? task.api : "kernel";
  }
  std::ofstream file(path);
  file << events.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n'
       << std::flush;
  if (!file) HostCall::fail(ACL_ERROR_RT_FILE_OPEN, fmt::format("cannot write {}", path));
}

}  // namespace ascsim::runtime
