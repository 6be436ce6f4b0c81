// The instructions that convert. Common casts go to cast_simd.cpp; the rest take one lane at a
// time.
#include <cmath>
#include <functional>

#include "exec/cast_run.h"
#include "exec/executor.h"
#include "isa/footprint.h"

namespace ascsim {
namespace {

constexpr size_t kCastBatch = 256;

SimdCastFinder find_simd_cast = nullptr;

uint64_t load_cast_element(const std::byte* run, size_t index, DType dtype) {
  if (is_nibble(dtype)) return (static_cast<uint64_t>(run[index / 2]) >> (index % 2 * 4)) & 0xF;
  uint64_t bits = 0;
  std::memcpy(&bits, run + bytes_of(dtype, index), bytes_of(dtype));
  return bits;
}

// Nibbles come in order and in pairs, so the first of a byte may overwrite all of it.
void store_cast_element(std::byte* run, size_t index, DType dtype, uint64_t bits) {
  if (!is_nibble(dtype)) {
    std::memcpy(run + bytes_of(dtype, index), &bits, bytes_of(dtype));
  } else if (index % 2 == 0) {
    run[index / 2] = static_cast<std::byte>(bits);
  } else {
    run[index / 2] |= static_cast<std::byte>(bits << 4);
  }
}

uint64_t cast_element(const CastArgs& args, uint64_t bits) {
  if (args.from == args.to) bits = round_to_whole(bits, args.from, args.rounding);
  const bool is_kept_nan = args.keeps_nan && std::isnan(to_double(bits, args.from));
  return convert_bits(bits, args.from, args.to, args.rounding,
                      is_kept_nan ? Overflow::kDefault : args.overflow);
}

// Float to float and int32_t to half, which have rules of their own, always have a SIMD form.
void cast_elements(CastArgs args, std::byte* dst, const std::byte* src, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    store_cast_element(dst, i, args.to, cast_element(args, load_cast_element(src, i, args.from)));
  }
}

// Most integers fit a float exactly, whatever the mode.
template <typename From>
void cast_integers_to_float(CastArgs args, std::byte* dst, const std::byte* src, size_t count) {
  constexpr From kExactLimit = 1 << 24;
  for (size_t i = 0; i < count; ++i) {
    const From value = reinterpret_cast<const From*>(src)[i];
    reinterpret_cast<uint32_t*>(dst)[i] = value >= -kExactLimit && value <= kExactLimit
                                              ? std::bit_cast<uint32_t>(static_cast<float>(value))
                                              : cast_element(args, value);
  }
}

// Quantized weights take the next two, which go through int8_t to use its SIMD forms.
void cast_int4_to_half(CastArgs args, std::byte* dst, const std::byte* src, size_t count) {
  args.from = DType::kInt8;
  const CastRun run = find_simd_cast(args);
  for (size_t done = 0; done < count; done += kCastBatch) {
    int8_t wide[kCastBatch];
    const size_t batch = std::min(kCastBatch, count - done);
    for (size_t i = 0; i < batch; i += 2) {
      const auto pair = static_cast<uint8_t>(src[(done + i) / 2]);
      wide[i] = int4b_t::from_bits(pair);
      wide[i + 1] = int4b_t::from_bits(pair >> 4);
    }
    run(args, dst + done * sizeof(half), reinterpret_cast<const std::byte*>(wide), batch);
  }
}

void cast_half_to_int4(CastArgs args, std::byte* dst, const std::byte* src, size_t count) {
  args.to = DType::kInt8;
  const CastRun run = find_simd_cast(args);
  const auto nibble = [](int value) { return std::min(std::max(value, -8), 7) & 0xF; };
  for (size_t done = 0; done < count; done += kCastBatch) {
    int8_t wide[kCastBatch];
    const size_t batch = std::min(kCastBatch, count - done);
    run(args, reinterpret_cast<std::byte*>(wide), src + done * sizeof(half), batch);
    for (size_t i = 0; i < batch; i += 2) {
      dst[(done + i) / 2] = static_cast<std::byte>(nibble(wide[i]) | nibble(wide[i + 1]) << 4);
    }
  }
}

CastRun cast_run_for(const CastArgs& args) {
  using enum DType;
  if (const CastRun simd = find_simd_cast(args)) return simd;
  if (args.overflow == Overflow::kWrap) return cast_elements;
  if (args.from == kInt32 && args.to == kFloat) return cast_integers_to_float<int32_t>;
  if (args.from == kInt64 && args.to == kFloat) return cast_integers_to_float<int64_t>;
  if (args.from == kInt4 && args.to == kHalf) return cast_int4_to_half;
  if (args.from == kHalf && args.to == kInt4) return cast_half_to_int4;
  return cast_elements;
}

void execute_cast(const Instruction& instruction) {
  const auto args = instruction.args<CastArgs>();
  const CastRun run = cast_run_for(args);
  for_each_lane_span(instruction, [&](const LaneSpan& span) {
    run(args, lane_address(instruction.operands[0], span),
        lane_address(instruction.operands[1], span), span.count);
  });
}

// Casts a computed T to each active lane of dst. value_of(span) gives the function that computes it
// from the first source's element and its index in the span.
template <typename T, typename ValueOf>
void cast_computed(const Instruction& instruction, ValueOf&& value_of) {
  const auto args = instruction.args<CastArgs>();
  const CastRun run = cast_run_for(args);
  for_each_lane_span(instruction, [&](const LaneSpan& span) {
    std::byte* dst = lane_address(instruction.operands[0], span);
    const auto* src0 = reinterpret_cast<const T*>(lane_address(instruction.operands[1], span));
    const auto value_at = value_of(span);
    for (size_t done = 0; done < span.count; done += kCastBatch) {
      T values[kCastBatch];
      const size_t count = std::min<size_t>(kCastBatch, span.count - done);
      for (size_t i = 0; i < count; ++i) values[i] = value_at(src0[done + i], done + i);
      run(args, dst + bytes_of(args.to, done), reinterpret_cast<const std::byte*>(values), count);
    }
  });
}

// The sum, difference or product in the source type. int16_t saturates (manual: the table of edge
// values for AddReluCast); that wider integers wrap, as they do in Add, is our choice.
template <typename T, typename Combine>
T combine_for_cast(T left, T right) {
  if constexpr (std::is_same_v<T, int16_t>) {
    return std::clamp<int>(Combine{}(left, right), INT16_MIN, INT16_MAX);
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(Combine{}(static_cast<uint64_t>(left), static_cast<uint64_t>(right)));
  } else {
    return Combine{}(left, right);
  }
}

// With `kRelu`, NaN gives 0, as in the manual's tables.
template <typename T, typename Combine, bool kRelu>
void execute_combine_and_cast(const Instruction& instruction) {
  cast_computed<T>(instruction, [&](const LaneSpan& span) {
    const auto* src1 = reinterpret_cast<const T*>(lane_address(instruction.operands[2], span));
    return [src1](T left, size_t i) {
      const T value = combine_for_cast<T, Combine>(left, src1[i]);
      return !kRelu || value > 0 ? value : T{0};
    };
  });
}

// Relu comes after the scale, which may be negative.
void execute_add_deq_relu(const Instruction& instruction) {
  execute_combine_and_cast<int32_t, std::plus<>, false>(instruction);
  for_each_lane_span(instruction, [&](const LaneSpan& span) {
    auto* dst = reinterpret_cast<half*>(lane_address(instruction.operands[0], span));
    for (size_t i = 0; i < span.count; ++i) {
      if (dst[i] <= 0) dst[i] = 0;
    }
  });
}

void execute_muls_cast(const Instruction& instruction) {
  const float factor = instruction.operand_count > 2 ? *instruction.operands[2].data<float>()
                                                     : instruction.scalar_as<float>();
  cast_computed<float>(instruction, [factor](const LaneSpan&) {
    return [factor](float value, size_t) { return value * factor; };
  });
}

// A repeat of this instruction is one block, so a lane's number picks its entry of the table.
void execute_requantize(const Instruction& instruction) {
  const bool by_table = instruction.operand_count > 2;
  for_each_lane_span(instruction, [&](const LaneSpan& span) {
    std::byte* dst = lane_address(instruction.operands[0], span);
    int16_t src[kDeqTableEntries];
    std::memcpy(src, lane_address(instruction.operands[1], span), span.count * sizeof(int16_t));
    for (size_t i = 0; i < span.count; ++i) {
      const Requantization setting =
          by_table ? instruction.operands[2].data<Requantization>()[span.first + i]
                   : Requantization{instruction.scalar};
      const double value = src[i] * static_cast<double>(setting.scale()) + setting.offset();
      dst[i] = static_cast<std::byte>(
          from_double(value, setting.is_signed() ? DType::kInt8 : DType::kUint8));
    }
  });
}

template <typename Combine>
void add_relu_casts(Executors& table, Op op) {
  table.set(op, DType::kInt16, execute_combine_and_cast<int16_t, Combine, true>);
  table.set(op, DType::kInt64, execute_combine_and_cast<int64_t, Combine, true>);
  table.set(op, DType::kHalf, execute_combine_and_cast<half, Combine, true>);
  table.set(op, DType::kFloat, execute_combine_and_cast<float, Combine, true>);
}

void add_cast_executors(Executors& table) {
  find_simd_cast = simd_cast_finder();
  table.set(op::kCast, execute_cast);
  table.set(op::kTruncate, execute_cast);
  table.set(op::kCastDequant, DType::kInt32, execute_cast);
  table.set(op::kCastDequant, DType::kInt16, execute_requantize);
  table.set(op::kAddDeqRelu, execute_add_deq_relu);
  add_relu_casts<std::plus<>>(table, op::kAddReluCast);
  add_relu_casts<std::minus<>>(table, op::kSubReluCast);
  table.set(op::kMulCast, DType::kHalf, execute_combine_and_cast<half, std::multiplies<>, false>);
  table.set(op::kMulCast, DType::kInt64,
            execute_combine_and_cast<int64_t, std::multiplies<>, false>);
  table.set(op::kMulsCast, execute_muls_cast);
}

const ExecutorFamily kCastExecutors(add_cast_executors);

}  // namespace
}  // namespace ascsim
