// The casts to test, and inputs for them.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "ascsim/abi/cast.h"

namespace ascsim::test {

struct CastCase {
  Arch arch;
  DType from, to;
  AscendC::RoundMode mode = AscendC::RoundMode::CAST_RINT;
  Op op = op::kCast;
  bool saturate = false;

  std::string name() const;
};

// Each pair and mode once, on the first chip that has it.
std::vector<CastCase> all_real_casts();

// Random patterns that end in a run of zeros or ones, and so sit on or beside ties and limits.
std::vector<uint8_t> awkward_patterns(DType dtype, size_t count, std::mt19937_64& random);

}  // namespace ascsim::test
