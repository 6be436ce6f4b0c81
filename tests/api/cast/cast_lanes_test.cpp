// Seeded masks, strides and tails for every call that converts, on each SIMD target.
#include <algorithm>

#include "api/cast/cases.h"
#include "api/cast/reference.h"
#include "ascsim/number_types.h"
#include "support/tensors.h"

namespace ascsim::test {
namespace {

using AscendC::RoundMode;

// The manual's addressing: block b of repeat r is 32 * (r * repeat + b * block) bytes in.
size_t lane_bit_in(DType dtype, VectorStrides strides, size_t repeat, size_t lane) {
  const size_t bit = lane * width_bits(dtype);
  return 256 * (repeat * strides.repeat + bit / 256 * strides.block) + bit % 256;
}

struct MaskedCall {
  VectorExtent extent;
  bool counter_mode;
  VectorStrides dst, src, src1;
  size_t per_repeat;

  bool covers(size_t repeat, size_t lane) const {
    if (counter_mode || extent.form == VectorExtent::Form::kCount) {
      return repeat * per_repeat + lane < extent.low;
    }
    if (repeat >= static_cast<size_t>(extent.repeats)) return false;
    if (extent.form == VectorExtent::Form::kLeadingMask) return lane < extent.low;
    return ((lane < 64 ? extent.low : extent.high) >> lane % 64 & 1) != 0;
  }
};

constexpr size_t kMaxRepeats = 4;
constexpr size_t kMaskedBufferBytes = kMaxRepeats * 19 * 32;

// CastDequant puts the bytes from each block of int16_t in half a block.
bool fills_half_blocks(const CastCase& cast) {
  return cast.op == op::kCastDequant && cast.from == DType::kInt16;
}

bool takes_only_a_count(const CastCase& cast) {
  if (cast.op == op::kCast) return cast.from == DType::kDouble || cast.to == DType::kDouble;
  return cast.op == op::kTruncate || cast.op == op::kMulsCast || cast.from == DType::kInt64;
}

MaskedCall random_masked_call(const CastCase& cast, std::mt19937_64& random) {
  const auto below = [&](uint64_t limit) { return static_cast<uint32_t>(random() % limit); };
  const uint32_t from_bits = width_bits(cast.from);
  const uint32_t to_bits = fills_half_blocks(cast) ? 16 : width_bits(cast.to);
  const uint32_t per_repeat = 2048 / std::max(from_bits, to_bits);
  const bool in_pairs = std::min(from_bits, to_bits) == 4;
  const auto length = [&](uint32_t limit) { return below(limit + 1) & (in_pairs ? ~1U : ~0U); };
  const auto bits = [&] { return in_pairs ? (random() & 0x5555555555555555) * 3 : random(); };

  MaskedCall call{
      by_count(length(kMaxRepeats * per_repeat)), false,  {1, per_repeat * to_bits / 256},
      {1, per_repeat * from_bits / 256},          {1, 8}, per_repeat};
  const uint32_t form = below(4);
  if (form == 0 || takes_only_a_count(cast)) return call;
  if (below(3) != 0) {
    call.dst.block = 1 + below(2);
    call.dst.repeat = call.dst.repeat * call.dst.block + below(3);
    call.src = {below(3), below(12)};
    call.src1 = {below(3), below(12)};
  }
  const auto repeats = static_cast<int32_t>(below(kMaxRepeats + 1));
  call.counter_mode = form == 1;
  if (form == 1) call.extent.form = VectorExtent::Form::kLeadingMask;
  if (form == 2) call.extent = by_mask(length(per_repeat), repeats);
  if (form == 3) call.extent = {bits(), bits(), repeats, VectorExtent::Form::kBitMask};
  return call;
}

constexpr float kFactor = -0.375F;
constexpr int16_t kDeqOffset = 7;

void make_call(const CastCase& cast, const CastOperand& dst, const CastOperand& src,
               const CastOperand& src1, const VectorExtent& extent) {
  if (cast.op == op::kCast || cast.op == op::kTruncate) {
    return abi::cast(cast.op, dst, src, cast.mode, extent);
  }
  if (cast.op == op::kMulsCast) return abi::scale_and_cast(dst, src, kFactor, nullptr, extent);
  abi::set_deq_half_scale(half(kFactor).bits);
  if (cast.op != op::kCastDequant) return abi::combine_and_cast(cast.op, dst, src, src1, extent);
  if (fills_half_blocks(cast)) abi::set_deq_scale(kFactor, kDeqOffset, cast.to == DType::kInt8);
  abi::cast_dequant(dst, src, false, true, extent);
}

// A sum, difference or product in the source type.
Exact combined(const CastCase& cast, uint64_t left_bits, uint64_t right_bits) {
  const auto combine = [&](auto left, auto right) {
    if (cast.op == op::kMulCast) return left * right;
    return cast.op == op::kSubReluCast ? left - right : left + right;
  };
  if (cast.from == DType::kInt64) return static_cast<int64_t>(combine(left_bits, right_bits));
  if (cast.from == DType::kInt32) return static_cast<int32_t>(combine(left_bits, right_bits));
  return rounded_to(combine(value_of(left_bits, cast.from), value_of(right_bits, cast.from)),
                    cast.from, RoundMode::CAST_RINT);
}

Exact expected_lane(const CastCase& cast, uint64_t left, uint64_t right) {
  if (cast.op == op::kCast) return expected_cast(left, cast.from, cast.to, cast.mode);
  const auto result = [&](Exact value) { return rounded_to(value, cast.to, cast.mode); };
  const auto scaled = [](Exact value) { return static_cast<float>(value) * kFactor; };
  const auto relu = [](Exact value) { return value > 0 ? value : 0; };
  const Exact value = value_of(left, cast.from);
  if (cast.op == op::kTruncate) return rounded_to_whole(value, cast.mode);
  if (fills_half_blocks(cast)) return result(value * kFactor + kDeqOffset);
  if (cast.op == op::kCastDequant || cast.op == op::kMulsCast) return result(scaled(value));
  const Exact both = combined(cast, left, right);
  if (cast.op == op::kAddDeqRelu) return relu(result(scaled(both)));
  return result(cast.op == op::kMulCast ? both : relu(both));
}

void expect_only_covered_lanes(const CastCase& cast, const MaskedCall& call,
                               const std::vector<uint8_t>& input,
                               const std::vector<uint8_t>& input1) {
  std::vector<uint8_t> expected(kMaskedBufferBytes, 0xA5);
  std::vector<uint8_t> output;
  ASSERT_TRUE(is_clean(simulate({.arch = cast.arch}, [&] {
    const auto src = local_with(input, 0);
    const auto src1 = local_with(input1, kMaskedBufferBytes);
    const auto dst = local_with(expected, 2 * kMaskedBufferBytes);
    running_core->modes.counter_mask = call.counter_mode;
    make_call(cast, {&dst.ref_, cast.to, call.dst}, {&src.ref_, cast.from, call.src},
              {&src1.ref_, cast.from, call.src1}, call.extent);
    running_core->modes = {};
    output = values_of(dst);
  })));
  for (size_t repeat = 0; repeat < kMaxRepeats; ++repeat) {
    for (size_t lane = 0; lane < call.per_repeat; ++lane) {
      if (!call.covers(repeat, lane)) continue;
      const size_t at =
          lane_bit_in(cast.to, call.dst, repeat,
                      fills_half_blocks(cast) ? lane / 16 * 32 + 16 + lane % 16 : lane);
      const uint64_t got = element_at(output, at, cast.to);
      const Exact want = expected_lane(
          cast, element_at(input, lane_bit_in(cast.from, call.src, repeat, lane), cast.from),
          element_at(input1, lane_bit_in(cast.from, call.src1, repeat, lane), cast.from));
      ASSERT_TRUE(same_value(value_of(got, cast.to), want))
          << "repeat " << repeat << ", lane " << lane << " should be " << want;
      set_element(expected, at, cast.to, got);
    }
  }
  ASSERT_TRUE(output == expected) << "a byte outside the active lanes changed";
}

void try_random_calls(const std::vector<CastCase>& casts, int trials) {
  std::mt19937_64 random(3);
  for_each_simd_target([&] {
    for (const CastCase& cast : casts) {
      SCOPED_TRACE(cast.name());
      const size_t count = kMaskedBufferBytes * 8 / width_bits(cast.from);
      const auto input = awkward_patterns(cast.from, count, random);
      const auto input1 = awkward_patterns(cast.from, count, random);
      for (int trial = 0; trial < trials; ++trial) {
        expect_only_covered_lanes(cast, random_masked_call(cast, random), input, input1);
      }
    }
  });
}

TEST(CastLanes, CastCoversExactlyItsLanes) { try_random_calls(all_real_casts(), 3); }

TEST(CastLanes, CompoundCallsCoverExactlyTheirLanes) {
  using enum DType;
  std::vector<CastCase> casts;
  const auto add = [&](Op op, DType from, DType to, RoundMode mode = RoundMode::CAST_RINT) {
    const bool newer = op == op::kTruncate || op == op::kMulsCast || from == kInt64;
    casts.push_back({newer ? Arch::k3510 : Arch::k2201, from, to, mode, op});
  };
  for (const Op op : {op::kAddReluCast, op::kSubReluCast, op::kMulCast}) {
    add(op, kHalf, kInt8);
    add(op, kInt64, kInt32);
    add(op, kInt64, kFloat);
    if (op == op::kMulCast) continue;
    add(op, kInt16, kInt8);
    add(op, kFloat, kHalf);
  }
  add(op::kMulCast, kHalf, kUint8);
  add(op::kMulsCast, kFloat, kHalf, RoundMode::CAST_ROUND);
  add(op::kAddDeqRelu, kInt32, kHalf);
  add(op::kCastDequant, kInt32, kHalf);
  add(op::kCastDequant, kInt16, kInt8);
  add(op::kCastDequant, kInt16, kUint8);
  for (const DType dtype : {kHalf, kBfloat16, kFloat}) {
    for (const RoundMode mode : {RoundMode::CAST_RINT, RoundMode::CAST_FLOOR, RoundMode::CAST_CEIL,
                                 RoundMode::CAST_ROUND, RoundMode::CAST_TRUNC}) {
      add(op::kTruncate, dtype, dtype, mode);
    }
  }
  try_random_calls(casts, 12);
}

}  // namespace
}  // namespace ascsim::test
