#include "isa/api_table.h"

#include <algorithm>
#include <cassert>
#include <mutex>
#include <string_view>

namespace ascsim {
namespace {

std::vector<const ApiGroup*>& registered_groups() {
  static std::vector<const ApiGroup*> groups;
  return groups;
}

void add_support(const Support& support, OpRules& rules) {
  rules.available = true;
  for (size_t i = 0; i < kDTypeCount; ++i) {
    const auto dtype = static_cast<DType>(i);
    if (!support.dtypes.empty() && !support.dtypes.contains(dtype)) continue;
    rules.dtypes |= {dtype};
    rules.result_dtypes[i] |= support.result_dtypes;
  }
}

std::vector<OpRules> merge_rows(Product product) {
  std::vector<OpRules> table(kOpLimit);
  for (const ApiGroup* group : registered_groups()) {
    for (const ApiRow& row : group->rows) {
      if (row.op == Op{}) continue;
      OpRules& rules = table.at(static_cast<size_t>(row.op));
      if (rules.row == nullptr) rules.row = &row;
      for (const Support& support : row.support) {
        if (row.implemented && support.products.contains(product)) add_support(support, rules);
      }
    }
  }
  return table;
}

}  // namespace

ApiGroup::ApiGroup(const char* title, std::span<const ApiRow> rows) : title(title), rows(rows) {
  registered_groups().push_back(this);
}

std::vector<const ApiGroup*> api_groups() {
  std::vector<const ApiGroup*> groups = registered_groups();
  std::ranges::stable_sort(groups, {},
                           [](const ApiGroup* g) { return std::string_view(g->title); });
  return groups;
}

std::span<const OpRules> op_rules(Product product) {
  // Never destroyed: streams may still be running kernels while the process exits.
  static auto& tables = *new std::array<std::vector<OpRules>, kProductCount>;
  static std::array<std::once_flag, kProductCount> merged;
  const auto index = static_cast<size_t>(product);
  std::call_once(merged[index], [&] { tables[index] = merge_rows(product); });
  return tables[index];
}

const ApiRow& row_of(Op op) {
  const ApiRow* row = op_rules(Product::kA2)[static_cast<size_t>(op)].row;
  assert(row != nullptr);
  return *row;
}

}  // namespace ascsim
