// What a cast should give, from the manual's formulas and MPFR. It shares no code with the library.
#pragma once

#include <vector>

#include "ascsim/abi/cast.h"

namespace ascsim::test {

// Holds every value of every format exactly.
using Exact = long double;

// Of one value; an fp4 type has 4.
int width_bits(DType dtype);
uint64_t element_at(const std::vector<uint8_t>& bytes, size_t offset_bits, DType dtype);
void set_element(std::vector<uint8_t>& bytes, size_t offset_bits, DType dtype, uint64_t bits);

Exact value_of(uint64_t bits, DType dtype);
Exact rounded_to_whole(Exact value, AscendC::RoundMode mode);
Exact rounded_to(Exact value, DType dtype, AscendC::RoundMode mode, bool saturate = false);
Exact expected_cast(uint64_t bits, DType from, DType to, AscendC::RoundMode mode,
                    bool saturate = false);

// Tells -0 from +0, and takes all NaNs as one.
bool same_value(Exact left, Exact right);

}  // namespace ascsim::test
