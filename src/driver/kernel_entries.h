// Finds the __global__ functions that a source defines.
#pragma once

#include "driver/lexer.h"

namespace ascsim::driver {

struct KernelParameter {
  enum class Form : uint8_t { kPointer, kScalar, kStruct };

  std::string type;
  std::string name;  // empty if it has none
  Form form = Form::kStruct;
  bool is_pack = false;
};

struct KernelEntry {
  std::string name;
  std::string kind;  // a constant expression for KernelRecord::kind
  std::vector<KernelParameter> parameters;
  size_t open_brace = 0;
  size_t close_brace = 0;
  bool is_template = false;
  // No macro can be hiding its name or its parameters.
  bool is_plain = false;
};

struct KernelEntries {
  std::vector<KernelEntry> definitions;
  // False if macros or conditionals split a kernel's head or braces, so that some may be missing.
  bool complete = true;
};

KernelEntries find_kernel_entries(const Tokens& tokens);

}  // namespace ascsim::driver
