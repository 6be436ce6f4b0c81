// The chips, as data.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "isa/dtype.h"

namespace ascsim {

// The columns of the manual's support tables.
enum class Product : uint8_t { k950, kA3, kA2, k310B, k310P, k310PVector, k910 };
inline constexpr size_t kProductCount = static_cast<size_t>(Product::k910) + 1;
using ProductSet = EnumSet<Product>;

inline constexpr size_t kArchCount = 2;
inline constexpr size_t kMemoryCount = static_cast<size_t>(Memory::kRegister) + 1;
inline constexpr size_t kPipeCount = static_cast<size_t>(Pipe::kAll);
inline constexpr uint32_t kBlockBytes = 32;
inline constexpr uint32_t kRepeatBytes = 256;

// Fresh on-chip memory, and whatever else the hardware leaves arbitrary, holds this byte. It makes
// a NaN in every float type.
inline constexpr std::byte kPoison{0xFF};

struct Architecture {
  const char* name;                     // as in --npu-arch
  uint32_t memory_bytes[kMemoryCount];  // physical sizes; 0 for GM
  uint32_t system_ub_bytes;             // kept from every kernel
  uint32_t api_ub_bytes;                // scratch of some APIs
  uint32_t vf_stack_ub_bytes;
  uint32_t system_l1_bytes;
  bool orders_vector_pipe;              // V after V needs no barrier
  bool cross_core_wait_names_its_pipe;  // else the wait holds the scalar pipe
};

struct Chip {
  const char* name;  // as aclrtGetSocName gives it
  Product product;
  std::optional<Arch> arch;  // none for the products that we list but do not run
  uint32_t cube_cores;
  uint32_t vector_cores;
};

const Architecture& architecture(Arch arch);
std::span<const Chip> all_chips();
const Chip& default_chip(Arch arch);
// Takes a chip ("Ascend910B1"), a family ("ascend910b") or an architecture ("dav-2201"), in any
// letter case. Null if there is none such.
const Chip* find_chip(std::string_view name);
// Why `name` cannot be run, with the names that can; empty if it can.
std::string why_not_runnable(std::string_view name);

const char* name_of(Product product);
const char* name_of(Memory memory);
const char* name_of(Pipe pipe);

// Where an operand in this memory may start, unless its API says otherwise.
inline constexpr uint16_t kAlignmentBytes[kMemoryCount] = {1, 32, 32, 512, 512, 64, 64, 64, 1};

constexpr uint16_t alignment_of(Memory memory) {
  return kAlignmentBytes[static_cast<size_t>(memory)];
}

}  // namespace ascsim
