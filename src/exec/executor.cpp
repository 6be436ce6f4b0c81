#include "exec/executor.h"

#include <vector>

namespace ascsim {
namespace {

std::vector<void (*)(Executors&)>& executor_families() {
  static std::vector<void (*)(Executors&)> families;
  return families;
}

constinit Executors executor_table;

}  // namespace

ExecutorFamily::ExecutorFamily(void (*add)(Executors&)) { executor_families().push_back(add); }

void reload_executors() {
  for (const auto add : executor_families()) add(executor_table);
}

const Executors& executors() {
  [[maybe_unused]] static const bool loaded = (reload_executors(), true);
  return executor_table;
}

}  // namespace ascsim
