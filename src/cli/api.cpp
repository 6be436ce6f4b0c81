// `ascsim api`.

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "cli/command.h"
#include "driver/system.h"
#include "isa/api_table.h"

namespace ascsim::cli {
namespace {

constexpr Option kApiOptions[] = {
    {"filter", "TEXT", "List only the APIs or groups with this in their name"},
    {"--soc", "CHIP", "A chip, family or architecture; Ascend910B1 by default", "ASCSIM_SOC"},
    {"--json", nullptr, "Print JSON"},
};

struct ListedApi {
  const char* group;
  const ApiRow* row;
  std::vector<Support> support;  // on the chosen product
};

bool contains_ignoring_case(std::string_view text, std::string_view part) {
  const auto same = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  return part.empty() ||
         std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

const Chip& chip_to_list() {
  const std::string name = driver::environment_value("ASCSIM_SOC");
  const Chip* chip = name.empty() ? &default_chip(Arch::k2201) : find_chip(name);
  if (chip != nullptr) return *chip;
  std::string known;
  for (const Chip& other : all_chips()) known += fmt::format(" {}", other.name);
  throw driver::Failure(fmt::format("unknown chip '{}'; the chips are{}", name, known));
}

std::vector<ListedApi> select_apis(Product product, std::string_view filter) {
  std::vector<ListedApi> apis;
  for (const ApiGroup* group : api_groups()) {
    for (const ApiRow& row : group->rows) {
      if (!contains_ignoring_case(row.name, filter) &&
          !contains_ignoring_case(group->title, filter)) {
        continue;
      }
      ListedApi api{group->title, &row, {}};
      std::ranges::copy_if(row.support, std::back_inserter(api.support),
                           [=](const Support& s) { return s.products.contains(product); });
      // Someone who asks for an API by name is told that the product lacks it.
      if (!api.support.empty() || !filter.empty()) apis.push_back(std::move(api));
    }
  }
  return apis;
}

std::string describe_dtypes(const ListedApi& api) {
  if (api.support.empty()) return "(not on this product)";
  std::string text = api.row->implemented ? "" : "(not implemented in ascsim) ";
  const char* separator = "";
  for (const Support& support : api.support) {
    if (support.dtypes.empty()) continue;
    text += std::exchange(separator, "; ") + names_of(support.dtypes);
    if (!support.result_dtypes.empty()) text += " -> " + names_of(support.result_dtypes);
  }
  return text;
}

void print_api_table(const Chip& chip, const std::vector<ListedApi>& apis) {
  fmt::print("{} ({}){}\n", name_of(chip.product), chip.name,
             chip.arch ? "" : ", which ascsim lists but does not run");
  std::string_view heading;
  size_t supported = 0;
  size_t implemented = 0;
  for (const ListedApi& api : apis) {
    if (std::exchange(heading, api.group) != api.group) fmt::print("\n{}\n", heading);
    std::string name = api.row->name;
    if (*api.row->variant != '\0') name += fmt::format(" ({})", api.row->variant);
    const std::string dtypes = describe_dtypes(api);
    fmt::print("  {}\n", dtypes.empty() ? name : fmt::format("{:40} {}", name, dtypes));
    supported += api.support.empty() ? 0 : 1;
    implemented += !api.support.empty() && api.row->implemented ? 1 : 0;
  }
  fmt::print("\n{} on this product, {} of them implemented\n", supported, implemented);
}

void print_api_json(const Chip& chip, const std::vector<ListedApi>& apis) {
  using Json = nlohmann::ordered_json;
  Json rows = Json::array();
  for (const ListedApi& api : apis) {
    Json forms = Json::array();
    for (const Support& support : api.support) {
      forms.push_back({{"dtypes", driver::split(names_of(support.dtypes), ", ")},
                       {"result_dtypes", driver::split(names_of(support.result_dtypes), ", ")}});
    }
    rows.push_back({{"group", api.group},
                    {"name", api.row->name},
                    {"variant", api.row->variant},
                    {"supported", !api.support.empty()},
                    {"implemented", api.row->implemented},
                    {"forms", forms}});
  }
  const Json document = {{"product", name_of(chip.product)},
                         {"chip", chip.name},
                         {"runnable", chip.arch.has_value()},
                         {"apis", rows}};
  fmt::print("{}\n", document.dump(2));
}

int list_apis(const Arguments& arguments) {
  const Chip& chip = chip_to_list();
  const std::vector<ListedApi> apis = select_apis(chip.product, arguments.value("filter"));
  (arguments.has("--json") ? print_api_json : print_api_table)(chip, apis);
  return 0;
}

}  // namespace

const Command kApiCommand = {
    .name = "api",
    .summary = "List the APIs and dtypes of a chip",
    .details =
        "The products are Ascend950, A3, A2, Ascend310B, Ascend310P, Ascend310P-VectorCore and\n"
        "Ascend910. A row with no dtypes takes any type, or has no type parameter.",
    .options = kApiOptions,
    .run = list_apis};

}  // namespace ascsim::cli
