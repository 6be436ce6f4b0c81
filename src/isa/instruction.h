// The one value that an API call produces, and that the checker and the executor both read.
#pragma once

#include <cassert>
#include <cstring>
#include <span>
#include <type_traits>

#include "isa/api_table.h"

namespace ascsim {

// A return address in the user's code.
using Site = const void*;

enum class Access : uint8_t { kRead = 1, kWrite = 2, kUpdate = 3 };

constexpr bool reads(Access access) { return access != Access::kWrite; }
constexpr bool writes(Access access) { return access != Access::kRead; }

enum class Role : uint8_t {
  kData,
  kIndex,    // offsets that decide what is read or written; unwritten ones are an error
  kControl,  // a mask that picks among data; it keeps its real value when a kMove runs on states
  kScratch,  // holds arbitrary bytes afterwards
};

// Which bytes an operand covers.
enum class Shape : uint8_t {
  kStrided,  // `run_bytes` at every combination of `steps`
  kLanes,    // the instruction's active lanes; steps[0] and steps[1] stride blocks and repeats
  kIndexed,  // `run_bytes` at each uint32 byte offset that operand number `source` holds
  kListed,   // kStrided, from each of the 16 uint16 block offsets at byte `source` of the args
};

struct Step {
  uint64_t count;
  int64_t stride_bytes;
};

inline constexpr size_t kMaxSteps = 4;
inline constexpr size_t kListedCount = 16;

struct Operand {
  const char* name;  // the vendor's parameter: "dst", "src0"
  std::byte* address;
  uint64_t tensor_bytes;  // to the end of the user's tensor, or kUnbounded
  uint64_t run_bytes;
  uint32_t lease;
  uint16_t alignment;
  Memory memory;
  DType dtype;
  Access access;
  Role role;
  Shape shape;
  uint8_t rank;           // how many steps are in use
  uint8_t source;         // see Shape
  Step steps[kMaxSteps];  // innermost first

  Operand& run(uint64_t bytes) {
    run_bytes = bytes;
    return *this;
  }
  // Repeats everything so far. Back-to-back runs become one run, unless `keep` asks for the step.
  Operand& times(uint64_t count, int64_t stride_bytes, bool keep = false) {
    if (!keep && count == 1) return *this;
    if (!keep && rank == 0 && stride_bytes == static_cast<int64_t>(run_bytes))
      return run(run_bytes * count);
    assert(rank < kMaxSteps);
    steps[rank++] = {count, stride_bytes};
    return *this;
  }
  Operand& aligned(uint16_t bytes) {
    alignment = bytes;
    return *this;
  }
  Operand& as(Role new_role) {
    role = new_role;
    return *this;
  }
  // True if the footprint is just `run_bytes` from `address`.
  bool is_one_run() const { return rank == 0; }

  template <typename T>
  T* data() const {
    return reinterpret_cast<T*>(address);
  }
};

// The lanes that a vector instruction computes.
struct Lanes {
  uint64_t count;    // if not 0, the first `count` lanes across all repeats; else `mask` in each
  uint64_t mask[2];  // no bit is set past `per_repeat`
  uint32_t repeats;
  uint16_t per_repeat;
  bool dense;  // `count` is set, and every kLanes operand is one run

  bool empty() const { return count == 0 && (repeats == 0 || (mask[0] | mask[1]) == 0); }
};

enum class Atomic : uint8_t { kNone, kAdd, kMax, kMin };

// Results that an instruction leaves outside any buffer: byte offsets in Memory::kRegister.
enum class Register : uint16_t {
  kCompareMask = 0,
  kReduction = 64,
  kSortedCounts = 128,
  kKeptCount = 192
};

inline constexpr size_t kMaxOperands = 6;
inline constexpr size_t kArgsBytes = 96;

// Self-contained: it carries the modes in force at its issue, as it may run later. Fields past
// those that its op uses are left unset, since building one is the cost of every API call.
struct Instruction {
  Site site;
  const char* api;  // the call that the user made, which may be a high-level one
  const ApiRow* row;
  Op op;
  Pipe pipe;
  DType dtype;    // the type that it computes in
  Atomic atomic;  // how it combines with GM, in `atomic_dtype`
  DType atomic_dtype;
  bool saturate;          // 16-bit floats saturate instead of overflowing
  bool scalar_is_filler;  // `scalar` stands for arbitrary bytes, which count as unwritten
  uint8_t operand_count;
  uint64_t scalar;  // the bits of a scalar operand or pad value
  Lanes lanes;
  Operand operands[kMaxOperands];             // destinations first
  alignas(8) std::byte raw_args[kArgsBytes];  // whatever else the op needs

  std::span<const Operand> used_operands() const { return {operands, operand_count}; }

  template <typename T>
  T scalar_as() const {
    static_assert(sizeof(T) <= sizeof scalar);
    T value;
    std::memcpy(static_cast<void*>(&value), &scalar, sizeof(T));
    return value;
  }
  template <typename Args>
  void set_args(const Args& args) {
    static_assert(sizeof(Args) <= kArgsBytes && std::is_trivially_copyable_v<Args>);
    std::memcpy(raw_args, &args, sizeof(Args));
  }
  template <typename Args>
  Args args() const {
    Args args;
    std::memcpy(static_cast<void*>(&args), raw_args, sizeof(Args));
    return args;
  }
};

}  // namespace ascsim
