#include "api/cast/cases.h"

#include <fmt/core.h>

#include "api/cast/reference.h"
#include "isa/cast.h"

namespace ascsim::test {

std::string CastCase::name() const {
  return fmt::format("{} from {} to {}, mode {}{}", row_of(op).name, name_of(from), name_of(to),
                     static_cast<int>(mode), saturate ? ", saturating" : "");
}

std::vector<CastCase> all_real_casts() {
  std::vector<CastCase> cases;
  for (size_t pair = 0; pair < kDTypeCount * kDTypeCount; ++pair) {
    const auto from = static_cast<DType>(pair / kDTypeCount);
    const auto to = static_cast<DType>(pair % kDTypeCount);
    if (from == DType::kComplex32 || from == DType::kComplex64) continue;
    for (int number = 0; number < static_cast<int>(AscendC::RoundMode::CAST_HYBRID); ++number) {
      const auto mode = static_cast<AscendC::RoundMode>(number);
      for (const Arch arch : {Arch::k2201, Arch::k3510}) {
        if (!cast_modes(arch, from, to).contains(mode)) continue;
        cases.push_back({arch, from, to, mode});
        break;
      }
    }
  }
  return cases;
}

std::vector<uint8_t> awkward_patterns(DType dtype, size_t count, std::mt19937_64& random) {
  const int width = width_bits(dtype);
  std::vector<uint8_t> bytes(count * width / 8);
  for (size_t i = 0; i < count; ++i) {
    uint64_t bits = random();
    if (!is_floating(dtype)) bits = static_cast<int64_t>(bits) >> (64 - width + random() % width);
    if (dtype == DType::kFloat && i % 4 != 0)
      bits = (bits & 0x807FFFFF) | (98 + random() % 66) << 23;
    if (dtype == DType::kDouble && i % 4 != 0) {
      bits = (bits & 0x800FFFFFFFFFFFFF) | (870 + random() % 285) << 52;
    }
    const uint64_t run = (uint64_t{1} << random() % width) - 1;
    set_element(bytes, i * width, dtype, (bits & ~run) + random() % 3 - 1);
  }
  return bytes;
}

}  // namespace ascsim::test
