// The SIMD loops of Compare and Select. They work on whole repeats.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascsim {

// Repeats with no gap inside them. A step of 0 gives the same one each time.
struct Repeats {
  std::byte* first;
  int64_t step_bytes;
};

// Every comparison is one of these, perhaps with its sides swapped or its result inverted. Each is
// false for a NaN.
enum class Relation : uint8_t { kLess, kAtMost, kEqual, kLessOrGreater };
inline constexpr size_t kRelationCount = 4;

using CompareKernel = void (*)(Repeats left, Repeats right, uint32_t repeats, std::byte* bits);
using SelectKernel = void (*)(Repeats dst, Repeats bits, Repeats if_set, Repeats if_clear,
                              uint32_t repeats);

struct SelectKernels {
  CompareKernel halves[kRelationCount];
  CompareKernel floats[kRelationCount];
  CompareKernel ints[kRelationCount];
  SelectKernel select16;
  SelectKernel select32;
};

// Those of the SIMD target in use.
const SelectKernels& choose_select_kernels();

}  // namespace ascsim
