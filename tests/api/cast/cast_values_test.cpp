// Every cast of the chips' tables against MPFR, on each SIMD target.
#include <fmt/core.h>

#include "api/cast/cases.h"
#include "api/cast/reference.h"
#include "support/tensors.h"

namespace ascsim::test {
namespace {

std::vector<uint8_t> cast_all(const CastCase& cast, const std::vector<uint8_t>& input) {
  constexpr size_t kTile = 8192;
  const size_t count = input.size() * 8 / width_bits(cast.from);
  std::vector<uint8_t> output(count * width_bits(cast.to) / 8);
  EXPECT_TRUE(is_clean(simulate({.arch = cast.arch, .check = false}, [&] {
    running_core->modes.saturate = cast.saturate;
    const AscendC::LocalTensor<uint64_t> src(AscendC::TPosition::VECCALC, 0, kTile);
    const AscendC::LocalTensor<uint64_t> dst(AscendC::TPosition::VECCALC, kTile * 8, kTile);
    for (size_t done = 0; done < count; done += kTile) {
      const size_t tile = std::min(kTile, count - done);
      std::memcpy(src.ref_.address, &input[done * width_bits(cast.from) / 8],
                  tile * width_bits(cast.from) / 8);
      abi::cast(op::kCast, {&dst.ref_, cast.to, kPacked}, {&src.ref_, cast.from, kPacked},
                cast.mode, by_count(tile));
      std::memcpy(&output[done * width_bits(cast.to) / 8], dst.ref_.address,
                  tile * width_bits(cast.to) / 8);
    }
  })));
  return output;
}

void expect_exact_on(const CastCase& cast, const std::vector<uint8_t>& input) {
  const size_t from_bits = width_bits(cast.from);
  const size_t to_bits = width_bits(cast.to);
  const size_t count = input.size() * 8 / from_bits;
  std::vector<uint8_t> checked;
  for_each_simd_target([&] {
    const std::vector<uint8_t> output = cast_all(cast, input);
    if (output == checked) return;
    for (size_t i = 0; i < count; ++i) {
      const uint64_t bits = element_at(input, i * from_bits, cast.from);
      const Exact got = value_of(element_at(output, i * to_bits, cast.to), cast.to);
      const Exact want = expected_cast(bits, cast.from, cast.to, cast.mode, cast.saturate);
      if (same_value(got, want)) continue;
      FAIL() << cast.name() << fmt::format(": {:#x} gave {}, not {}", bits, got, want);
    }
    checked = output;
  });
}

std::vector<uint8_t> every_pattern(DType dtype) {
  const size_t width = width_bits(dtype);
  std::vector<uint8_t> bytes((width << width) / 8);
  for (size_t i = 0; i < size_t{1} << width; ++i) set_element(bytes, i * width, dtype, i);
  return bytes;
}

TEST(CastValues, EveryInputOfSixteenBitsOrFewer) {
  for (const CastCase& cast : all_real_casts()) {
    if (width_bits(cast.from) <= 16) expect_exact_on(cast, every_pattern(cast.from));
  }
}

TEST(CastValues, AwkwardInputsOfWiderTypes) {
  std::mt19937_64 random(1);
  for (const CastCase& cast : all_real_casts()) {
    if (width_bits(cast.from) > 16)
      expect_exact_on(cast, awkward_patterns(cast.from, 4000, random));
  }
}

TEST(CastValues, SaturationClampsNarrowFloats) {
  std::mt19937_64 random(2);
  for (CastCase cast : all_real_casts()) {
    if (!is_floating(cast.to)) continue;
    cast.saturate = true;
    expect_exact_on(cast, awkward_patterns(cast.from, 1000, random));
  }
}

}  // namespace
}  // namespace ascsim::test
