// The arithmetic instructions that are not chains of kernels: their lanes depend on position, or
// they have two results.
#include <vector>

#include "ascsim/number_types.h"
#include "exec/arithmetic/kernels.h"
#include "exec/executor.h"
#include "isa/arithmetic.h"
#include "isa/footprint.h"

namespace ascsim {
namespace {

// Inactive lanes count too, and a half is rounded once: both are our choice.
template <typename T>
void create_vector_index(const Instruction& instruction) {
  using Sum = std::conditional_t<std::is_integral_v<T>, uint64_t, double>;
  const auto first = static_cast<Sum>(+instruction.scalar_as<T>());
  for_each_lane_span(instruction, [&](const LaneSpan& span) {
    auto* dst = reinterpret_cast<T*>(lane_address(instruction.operands[0], span));
    const uint64_t start = uint64_t{span.repeat} * instruction.lanes.per_repeat + span.first;
    for (uint64_t i = 0; i < span.count; ++i)
      dst[i] = static_cast<T>(first + static_cast<Sum>(start + i));
  });
}

template <typename T, typename Wide>
void multiply_to_two_halves(const Instruction& instruction) {
  const Operand* operands = instruction.operands;
  for (uint64_t i = 0; i < instruction.lanes.count; ++i) {
    const Wide product = Wide{operands[2].data<T>()[i]} * operands[3].data<T>()[i];
    operands[0].data<T>()[i] = static_cast<T>(product);
    operands[1].data<T>()[i] = static_cast<T>(product >> 32);
  }
}

// One repeat of results: the sum, left to right, of the weighted blocks of vertical step `repeat`.
void sum_weighted_blocks(const Instruction& instruction, uint32_t repeat, std::byte* sum) {
  constexpr size_t kBlocks = kRepeatBytes / kBlockBytes;
  constexpr size_t kLanes = kRepeatBytes / sizeof(half);
  const auto args = instruction.args<BilinearArgs>();
  const auto run = [&](Primitive primitive, std::byte* dst, const std::byte* left,
                       const std::byte* right, size_t count) {
    arithmetic_kernels.find(primitive, DType::kHalf)(dst, left, right, count,
                                                     primitive == Primitive::kMul);
    if (instruction.saturate)
      arithmetic_kernels.find(Primitive::kSaturate, DType::kHalf)(dst, dst, nullptr, count, false);
  };
  alignas(kBlockBytes) std::byte products[kRepeatBytes];
  for (size_t horizontal = 0; horizontal < args.horizontal_repeats; ++horizontal) {
    const size_t step = size_t{repeat} * args.horizontal_repeats + horizontal;
    for (size_t block = 0; block < kBlocks; ++block) {
      const size_t index = step * kBlocks + block;
      const uint32_t offset_bytes = instruction.operands[args.offsets].data<uint32_t>()[index];
      const size_t weight = args.weight_per_block ? index : step;
      std::byte* product = (horizontal == 0 ? sum : products) + block * kBlockBytes;
      std::memcpy(product, instruction.operands[args.blocks].address + offset_bytes, kBlockBytes);
      run(Primitive::kMul, product, product,
          instruction.operands[args.weights].address + weight * sizeof(half), kLanes / kBlocks);
    }
    if (horizontal != 0) run(Primitive::kAdd, sum, sum, products, kLanes);
  }
}

// Nothing is stored until all is read, as dst may cover offsets whose bounds have been checked.
void interpolate_blocks(const Instruction& instruction) {
  std::vector<std::byte> sums(size_t{instruction.lanes.repeats} * kRepeatBytes);
  for (uint32_t repeat = 0; repeat < instruction.lanes.repeats; ++repeat) {
    sum_weighted_blocks(instruction, repeat, &sums[size_t{repeat} * kRepeatBytes]);
  }
  for_each_lane_span(instruction, [&](const LaneSpan& span) {
    std::memcpy(lane_address(instruction.operands[0], span),
                &sums[size_t{span.repeat} * kRepeatBytes + span.first * sizeof(half)],
                span.count * sizeof(half));
  });
}

const ExecutorFamily kIrregularArithmeticFamily([](Executors& executors) {
  executors.set(op::kCreateVecIndex, DType::kInt8, create_vector_index<int8_t>);
  executors.set(op::kCreateVecIndex, DType::kInt16, create_vector_index<int16_t>);
  executors.set(op::kCreateVecIndex, DType::kInt32, create_vector_index<int32_t>);
  executors.set(op::kCreateVecIndex, DType::kInt64, create_vector_index<int64_t>);
  executors.set(op::kCreateVecIndex, DType::kHalf, create_vector_index<half>);
  executors.set(op::kCreateVecIndex, DType::kFloat, create_vector_index<float>);
  executors.set(op::kMull, DType::kInt32, multiply_to_two_halves<int32_t, int64_t>);
  executors.set(op::kMull, DType::kUint32, multiply_to_two_halves<uint32_t, uint64_t>);
  executors.set(op::kBilinearInterpolation, DType::kHalf, interpolate_blocks);
});

}  // namespace
}  // namespace ascsim
