#include "harness.h"

#include <cmath>

namespace ascsim::test {

Image Image::noise() {
  static const Image kNoise = [] {
    Image image{std::vector<uint8_t>(kImageBytes)};
    Draw draw(1);
    for (uint32_t at = 0; at < kImageBytes; at += 8) image.set(at, 8, draw.bits());
    return image;
  }();
  return kNoise;
}

uint64_t Image::get(uint64_t at, uint32_t size_bytes) const {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes.at(at), size_bytes);
  return bits;
}

void Image::set(uint64_t at, uint32_t size_bytes, uint64_t bits) {
  std::memcpy(&bytes.at(at), &bits, size_bytes);
}

void Image::fill(Draw& draw, uint32_t at, uint32_t size_bytes, DType dtype, bool edge_values) {
  const uint32_t size = bytes_of(dtype);
  std::vector<uint64_t> pool(draw.among({2, 40}));
  const double scale = draw.among({0x1p-20, 1.0, 40.0});
  const double offset = draw.among({-1000.0, -500.0, 0.0});
  for (uint64_t& bits : pool)
    bits = is_floating(dtype) ? from_double((draw.from(0, 999999) / 1000.0 + offset) * scale, dtype)
                              : draw.bits();
  for (uint32_t i = 0; i < size_bytes; i += size)
    set(at + i, size, pool[draw.bits() % pool.size()]);
  if (!edge_values || !is_floating(dtype)) return;
  for (uint32_t left = draw.from(1, 6); left != 0; --left) {
    const uint64_t magnitude = from_double(draw.among<double>({0.0, INFINITY, NAN}), dtype);
    const uint64_t sign = uint64_t{draw.from(0, 1)} << (8 * size - 1);
    set(at + draw.from(0, size_bytes / size - 1) * size, size, magnitude | sign);
  }
}

Coverage Coverage::draw(Draw& draw, DType dtype, Form form, uint32_t most_repeats) {
  const auto size_bytes = static_cast<uint32_t>(bytes_of(dtype));
  Coverage lanes{form, size_bytes, kRepeatBytes / size_bytes,
                 draw.from(1, draw.among({4U, most_repeats}))};
  lanes.count = draw.one_in(3) ? lanes.per_repeat : draw.from(1, lanes.per_repeat);
  if (lanes.counted()) lanes.count += (lanes.repeats - 1) * lanes.per_repeat;
  for (uint64_t& word : lanes.mask)
    word = draw.bits() & draw.among({UINT64_MAX, 0xFF00FFFF0000FF00U});
  lanes.mask[0] |= 1U << 9;
  return lanes;
}

bool Coverage::active(uint32_t repeat, uint32_t lane) const {
  if (form == Form::kBits) return (mask[lane / 64] >> lane % 64 & 1) != 0;
  return (counted() ? repeat * per_repeat + lane : lane) < count;
}

VectorExtent Coverage::extent() const {
  if (form == Form::kCount) return by_count(count);
  if (form == Form::kBits) return by_bits(mask, repeats, size_bytes);
  if (form == Form::kCounterMode) AscendC::SetMaskCount();
  return by_mask(count, counted() ? 1 : repeats);
}

uint32_t Coverage::offset(VectorStrides strides, uint32_t repeat, uint32_t lane) const {
  const uint32_t byte = lane * size_bytes;
  return (repeat * strides.repeat + byte / 32 * strides.block) * 32 + byte % 32;
}

VectorStrides Coverage::draw_strides(Draw& draw, bool is_written) const {
  if (form == Form::kCount || draw.one_in(2)) return {1, 8};
  if (!is_written) return {draw.from(0, 2), draw.from(0, 10)};
  const uint32_t block = draw.from(1, 2);
  return {block, 8 * block + draw.from(0, 2)};
}

TensorRef ub_at(uint32_t at) {
  return {abi::memory_base(Memory::kUb) + at, kImageBytes - at, 0, Memory::kUb};
}

testing::AssertionResult turns(Arch arch, const Image& before, const Image& after,
                               const std::function<void()>& kernel) {
  std::vector<uint8_t> got;
  const LaunchResult result = simulate({.arch = arch}, [&] {
    const auto all = local_with(before.bytes, 0);
    kernel();
    AscendC::SetMaskNorm();
    got = values_of(all);
  });
  if (testing::AssertionResult clean = is_clean(result); !clean) return clean;
  if (got == after.bytes) return testing::AssertionSuccess();
  const auto [actual, expected] = std::ranges::mismatch(got, after.bytes);
  return testing::AssertionFailure()
         << "byte " << actual - got.begin() << " is " << +*actual << ", not " << +*expected;
}

void for_each_seed(uint32_t cases, const std::function<void(Draw&)>& body) {
  for (uint32_t seed = 0; seed < cases && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Draw draw(seed);
    body(draw);
  }
}

void expect_refusals(std::initializer_list<Refusal> refusals) {
  for (const Refusal& refusal : refusals) {
    const LaunchResult result = simulate({.arch = refusal.arch}, [&] {
      local_with(std::vector<uint8_t>(kImageBytes), 0);
      refusal.kernel();
    });
    EXPECT_TRUE(has_error(result, refusal.kind, refusal.text)) << refusal.text;
  }
}

}  // namespace ascsim::test
