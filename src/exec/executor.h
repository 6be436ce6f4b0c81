// What each instruction computes. Every operand is in bounds by the time an executor sees it.
#pragma once

#include <array>

#include "isa/instruction.h"

namespace ascsim {

using Execute = void (*)(const Instruction&);
// Sets the footprints that depend on data, just before the instruction is checked and run. Operands
// that it does not change are in bounds; the others are given at their largest, and may not be.
using Resolve = void (*)(Instruction&);

class Executors {
 public:
  void set(Op op, DType dtype, Execute execute) {
    execute_[index(op)][static_cast<size_t>(dtype)] = execute;
  }
  // For every dtype.
  void set(Op op, Execute execute) { execute_[index(op)].fill(execute); }
  void set_resolve(Op op, Resolve resolve) { resolve_[index(op)] = resolve; }

  // Null if ascsim lacks this combination.
  Execute find(Op op, DType dtype) const { return execute_[index(op)][static_cast<size_t>(dtype)]; }
  Resolve find_resolve(Op op) const { return resolve_[index(op)]; }

 private:
  static size_t index(Op op) { return static_cast<size_t>(op); }

  std::array<std::array<Execute, kDTypeCount>, kOpLimit> execute_{};
  std::array<Resolve, kOpLimit> resolve_{};
};

// Defining one at namespace scope adds a file's executors. A SIMD file makes its
// HWY_DYNAMIC_DISPATCH inside `add`, so the target is chosen once and not for each instruction.
struct ExecutorFamily {
  explicit ExecutorFamily(void (*add)(Executors&));
};

const Executors& executors();

// Asks every family again, after a test has changed Highway's choice of target.
void reload_executors();

}  // namespace ascsim
