// Sizes and names of element types, and sets of them.
#pragma once

#include <initializer_list>
#include <string>

#include "ascsim/abi/types.h"

namespace ascsim {

inline constexpr size_t kDTypeCount = static_cast<size_t>(DType::kFloat4x2E1M2) + 1;

// An opaque element counts as a byte. Inside bits_of, g++ would rebuild this table at each call.
inline constexpr uint8_t kDTypeBits[kDTypeCount] = {8,  1,  8,  4,  8,  8,  16, 16, 32, 32, 64, 64,
                                                    16, 16, 32, 64, 32, 64, 8,  8,  8,  8,  8,  8};

constexpr uint32_t bits_of(DType dtype) { return kDTypeBits[static_cast<size_t>(dtype)]; }

constexpr uint64_t bytes_of(DType dtype, uint64_t count_elements = 1) {
  return (count_elements * bits_of(dtype) + 7) / 8;
}

constexpr bool is_floating(DType dtype) { return dtype >= DType::kHalf; }

// As a kernel spells it: "half", "int32_t".
const char* name_of(DType dtype);

// A set of the values of a small enum.
template <typename Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) bits_ |= bit(member);
  }
  constexpr bool contains(Enum member) const { return (bits_ & bit(member)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr EnumSet operator|(EnumSet other) const { return other |= *this; }
  constexpr EnumSet& operator|=(EnumSet other) {
    bits_ |= other.bits_;
    return *this;
  }
  constexpr bool operator==(const EnumSet&) const = default;

 private:
  static constexpr uint32_t bit(Enum member) { return 1U << static_cast<uint32_t>(member); }
  uint32_t bits_ = 0;
};

using DTypeSet = EnumSet<DType>;

// "int16_t, half, float"
std::string names_of(DTypeSet dtypes);

}  // namespace ascsim
