// LocalMemAllocator, with the tensors that it hands out.
#pragma once

#include "../kernel_tensor.h"
#include "ascsim/abi/buffers.h"

namespace ascsim {

constexpr AscendC::TPosition default_position(AscendC::Hardware hardware) {
  using P = AscendC::TPosition;
  constexpr P kPositions[] = {P::GM,  P::VECCALC, P::A1,        P::A2, P::B2,
                              P::CO1, P::C2,      P::C2PIPE2GM, P::GM};
  return kPositions[static_cast<size_t>(hardware)];
}

}  // namespace ascsim

namespace AscendC {

template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
  static constexpr TPosition kPosition = ascsim::default_position(hard);
  static_assert(kPosition != TPosition::GM, "a LocalMemAllocator needs an on-chip memory");

 public:
  ASCSIM_API uint32_t GetCurAddr() const { return next_bytes_; }

  template <TPosition pos, class DataType>
  ASCSIM_API LocalTensor<DataType> Alloc(uint32_t tileSize) {
    static_assert(ascsim::memory_of(pos) == ascsim::memory_of(kPosition),
                  "this position is not in the allocator's memory");
    LocalTensor<DataType> tensor;
    ascsim::abi::allocate_tensor(tensor, pos, next_bytes_,
                                 (tileSize * ascsim::kBitsOf<DataType> + 7) / 8);
    return tensor;
  }
  template <class DataType>
  ASCSIM_API LocalTensor<DataType> Alloc(uint32_t tileSize) {
    return Alloc<kPosition, DataType>(tileSize);
  }
  template <TPosition pos, class DataType, uint32_t tileSize>
  ASCSIM_API LocalTensor<DataType> Alloc() {
    return Alloc<pos, DataType>(tileSize);
  }
  template <class DataType, uint32_t tileSize>
  ASCSIM_API LocalTensor<DataType> Alloc() {
    return Alloc<kPosition, DataType>(tileSize);
  }
  template <class Trait>
  ASCSIM_API LocalTensor<Trait> Alloc() {
    return Alloc<Trait::tPos, Trait>(Trait::element_count());
  }

 private:
  uint32_t next_bytes_ = 0;
};

}  // namespace AscendC
