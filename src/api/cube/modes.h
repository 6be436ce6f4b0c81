// The registers that the cube unit's instructions follow.
#pragma once

#include <bitset>

#include "api/copy/move.h"
#include "isa/cube.h"

namespace ascsim {

struct FeatureMap {
  uint32_t height = 0, width = 0;
  uint8_t left = 0, right = 0, top = 0, bottom = 0;
};

struct CubeModes {
  FeatureMap feature_maps[2];  // by FmatrixMode
  uint64_t pad_bits = 0;
  AscendC::LoadDataRepeatParam repeat;
  uint32_t boundary_bytes = 0;

  bool hf32 = false, hf32_ties_to_zero = false;
  std::vector<uint8_t> sparse_indices;

  std::optional<uint64_t> scale;
  TensorRef column_scales{};
  AscendC::Nz2NdParams matrices;
  // As they will be once everything issued so far has run.
  std::bitset<abi::kMemoryAlignment / kUnitFlagBytes> unit_flags;
};

inline uint64_t offset_in_memory(const std::byte* address) {
  return reinterpret_cast<uintptr_t>(address) % abi::kMemoryAlignment;
}

// The part of the sparse index buffer that serves the weights at `l0b`.
uint8_t* sparse_indices_for(Core& core, const std::byte* l0b);

// Applies unitFlag to the instruction that `call` is about to issue, whose operand in L0C is
// `sums`.
void follow_unit_flag(const Call& call, const Operand& sums, uint8_t unit_flag);

// The same place in the UB of one of the block's vector cores.
TensorRef in_vector_core(const Call& call, TensorRef tensor, uint32_t sub_block);

}  // namespace ascsim
