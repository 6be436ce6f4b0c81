// The arithmetic of atomic updates. The machine keeps two of them from running at once.
#include "ascsim/abi/atomic.h"

#include <cmath>

#include "ascsim/number_types.h"
#include "exec/copy/stream.h"
#include "exec/executor.h"
#include "isa/copy.h"

namespace ascsim {
namespace {

// The manual does not give the edge cases, so we follow the vector unit: integers wrap, a NaN wins,
// and +0 is above -0.
template <Atomic kKind, typename T>
T atomic_result(T held, T given) {
  if constexpr (std::is_integral_v<T>) {
    if (kKind == Atomic::kAdd) return static_cast<T>(static_cast<uint64_t>(held) + given);
    return kKind == Atomic::kMax ? std::max(held, given) : std::min(held, given);
  } else {
    const float a = held;
    const float b = given;
    if (kKind == Atomic::kAdd) return a + b;
    if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? held : given;
    const bool below = a < b || (a == b && std::signbit(a));
    return below == (kKind == Atomic::kMax) ? given : held;
  }
}

template <Atomic kKind, typename T>
void update_elements(std::byte* to, const std::byte* from, uint64_t size_bytes) {
  for (uint64_t at = 0; at + sizeof(T) <= size_bytes; at += sizeof(T)) {
    T held;
    T given;
    std::memcpy(&held, to + at, sizeof(T));
    std::memcpy(&given, from + at, sizeof(T));
    held = atomic_result<kKind>(held, given);
    std::memcpy(to + at, &held, sizeof(T));
  }
}

template <typename T>
void update_as(Atomic kind, std::byte* to, const std::byte* from, uint64_t size_bytes) {
  if (kind == Atomic::kAdd) return update_elements<Atomic::kAdd, T>(to, from, size_bytes);
  if (kind == Atomic::kMax) return update_elements<Atomic::kMax, T>(to, from, size_bytes);
  update_elements<Atomic::kMin, T>(to, from, size_bytes);
}

void run_scalar_atomic(const Instruction& instruction) {
  const auto [expected, previous] = instruction.args<ScalarAtomicArgs>();
  const Operand& target = instruction.operands[0];
  std::memcpy(previous, target.address, target.run_bytes);
  const auto* value = reinterpret_cast<const std::byte*>(&instruction.scalar);
  if (instruction.op != op::kAtomicExch && instruction.op != op::kAtomicCas) {
    return store_to_gm(instruction, target.address, value, target.run_bytes);
  }
  if (instruction.op == op::kAtomicExch ||
      std::memcmp(previous, &expected, target.run_bytes) == 0) {
    std::memcpy(target.address, value, target.run_bytes);
  }
}

const ExecutorFamily kScalarAtomicExecutors([](Executors& executors) {
  for (const Op op :
       {op::kAtomicAdd, op::kAtomicMax, op::kAtomicMin, op::kAtomicExch, op::kAtomicCas}) {
    executors.set(op, run_scalar_atomic);
  }
});

}  // namespace

void store_to_gm(const Instruction& instruction, std::byte* to, const std::byte* from,
                 uint64_t size_bytes) {
  const Atomic kind = instruction.atomic;
  if (kind == Atomic::kNone) {
    std::memcpy(to, from, size_bytes);
    return;
  }
  switch (instruction.atomic_dtype) {
    case DType::kInt8:
      return update_as<int8_t>(kind, to, from, size_bytes);
    case DType::kInt16:
      return update_as<int16_t>(kind, to, from, size_bytes);
    case DType::kInt32:
      return update_as<int32_t>(kind, to, from, size_bytes);
    case DType::kUint32:
      return update_as<uint32_t>(kind, to, from, size_bytes);
    case DType::kInt64:
      return update_as<int64_t>(kind, to, from, size_bytes);
    case DType::kUint64:
      return update_as<uint64_t>(kind, to, from, size_bytes);
    case DType::kHalf:
      return update_as<half>(kind, to, from, size_bytes);
    case DType::kBfloat16:
      return update_as<bfloat16_t>(kind, to, from, size_bytes);
    default:
      return update_as<float>(kind, to, from, size_bytes);
  }
}

}  // namespace ascsim
