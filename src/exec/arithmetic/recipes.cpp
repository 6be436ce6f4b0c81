// Each element-wise instruction as a short chain of kernels. The manual's edge-value tables show
// that a compound call rounds, and saturates, after each step, so a chain is exactly what it does.
#include <utility>

#include "exec/arithmetic/kernels.h"
#include "exec/executor.h"
#include "isa/arithmetic.h"
#include "isa/footprint.h"

namespace ascsim {

constinit ArithmeticKernels arithmetic_kernels;

namespace recipes {
namespace {

using enum Primitive;

// kSecond is the second source: a tensor or the scalar. kLast is the result of the stage before.
enum Input : uint8_t { kDst, kFirst, kSecond, kLast, kInputCount };

struct Stage {
  Primitive primitive = kNone;
  Input left = kFirst;
  Input right = kSecond;
};

struct Recipe {
  Op op{};
  std::array<Stage, 3> stages{};
};

constexpr Recipe single(Op op, Primitive primitive) { return {op, {{{primitive}}}}; }

constexpr Recipe kRecipes[] = {
    single(op::kExp, kExp),
    single(op::kLn, kLn),
    single(op::kAbs, kAbs),
    single(op::kComplexAbs, kAbs),
    single(op::kReciprocal, kReciprocal),
    single(op::kSqrt, kSqrt),
    single(op::kSqrtByInverse, kSqrtByInverse),
    single(op::kRsqrt, kRsqrt),
    single(op::kRsqrtByInverse, kRsqrtByInverse),
    single(op::kRelu, kRelu),
    single(op::kNeg, kNeg),
    single(op::kNot, kNot),
    single(op::kAdd, kAdd),
    single(op::kSub, kSub),
    single(op::kMul, kMul),
    single(op::kDiv, kDiv),
    single(op::kMax, kMax),
    single(op::kMin, kMin),
    single(op::kPrelu, kPrelu),
    single(op::kAnd, kAnd),
    single(op::kOr, kOr),
    single(op::kShiftLeftByLanes, kShiftLeft),
    single(op::kShiftRightByLanes, kShiftRight),
    single(op::kAdds, kAdd),
    single(op::kMuls, kMul),
    single(op::kMaxs, kMax),
    single(op::kMins, kMin),
    single(op::kLeakyRelu, kPrelu),
    single(op::kShiftLeft, kShiftAllLeft),
    single(op::kShiftRight, kShiftAllRight),
    single(op::kShiftRightRounded, kShiftRightRounded),
    single(op::kFlexibleAdds, kAdd),
    single(op::kFlexibleSubs, kSub),
    single(op::kFlexibleMuls, kMul),
    single(op::kFlexibleDivs, kDiv),
    single(op::kFlexibleMaxs, kMax),
    single(op::kFlexibleMins, kMin),
    single(op::kFlexibleAnds, kAnd),
    single(op::kFlexibleOrs, kOr),
    {op::kAddRelu, {{{kAdd}, {kRelu, kLast}}}},
    {op::kSubRelu, {{{kSub}, {kRelu, kLast}}}},
    {op::kAbsSub, {{{kSub}, {kAbs, kLast}}}},
    {op::kExpSub, {{{kSub}, {kExp, kLast}}}},
    {op::kAxpy, {{{kMul}, {kAdd, kLast, kDst}}}},
    {op::kMulAddDst, {{{kMul}, {kAdd, kLast, kDst}}}},
    {op::kFusedMulAdd, {{{kMul, kFirst, kDst}, {kAdd, kLast, kSecond}}}},
    {op::kMulAddRelu, {{{kMul, kFirst, kDst}, {kAdd, kLast, kSecond}, {kRelu, kLast}}}},
    single(op::kDuplicate, kFill),
    single(op::kDuplicateElement, kFill),
};

constexpr size_t position_of(Op op) {
  return static_cast<size_t>(op) - static_cast<size_t>(op::kExp);
}

static_assert(std::ranges::all_of(kRecipes,
                                  [](const Recipe& recipe) {
                                    return &recipe == &kRecipes[position_of(recipe.op)];
                                  }),
              "recipes are in the order of their ops");

// Where the sources of an instruction are.
struct Sources {
  explicit Sources(const Instruction& instruction) : scalar(instruction.scalar) {
    for (const Operand& operand : instruction.used_operands().subspan(1)) {
      if (operand.shape != Shape::kLanes) {
        std::memcpy(&scalar, operand.address, operand.run_bytes);
      } else {
        (first == nullptr ? first : second) = &operand;
      }
    }
  }

  const std::byte* scalar_bytes() const { return reinterpret_cast<const std::byte*>(&scalar); }

  const Operand* first = nullptr;
  const Operand* second = nullptr;
  uint64_t scalar;
};

// Runs any recipe in any mode, a chunk at a time, through buffers that stay in the nearest cache.
class Chain {
 public:
  Chain(const Instruction& instruction, const Recipe& recipe)
      : instruction_(instruction),
        recipe_(recipe),
        sources_(instruction),
        args_(instruction.args<ArithmeticArgs>()),
        dtype_(recipe.op == op::kExpSub ? DType::kFloat : instruction.dtype) {
    if (sources_.first == nullptr || sources_.second != nullptr) return;
    if (is_narrower(*sources_.first)) {
      auto* scalar = reinterpret_cast<std::byte*>(&sources_.scalar);
      kernel(kWiden, DType::kHalf)(scalar, scalar, nullptr, 1, false);
    }
    if (args_.scalar_first) {
      kernel(kFill, dtype_)(buffers_[kSecond], nullptr, sources_.scalar_bytes(), kChunkElements,
                            true);
    }
  }

  void run(const LaneSpan& span) {
    for (uint64_t done = 0; done < span.count; done += kChunkElements) {
      run_chunk(span, done, std::min(kChunkElements, span.count - done));
    }
  }

 private:
  static constexpr uint64_t kChunkElements = 512;

  static ArithmeticKernel kernel(Primitive primitive, DType dtype) {
    return arithmetic_kernels.find(primitive, dtype);
  }

  static void adjust(Primitive primitive, DType dtype, std::byte* values, size_t count) {
    if (const ArithmeticKernel found = kernel(primitive, dtype))
      found(values, values, nullptr, count, false);
  }

  bool is_narrower(const Operand& operand) const {
    return operand.dtype == DType::kHalf && dtype_ == DType::kFloat;
  }

  ArithmeticKernel kernel_of(Primitive primitive) const {
    const Primitive clamped = primitive == kAdd   ? kClampedAdd
                              : primitive == kSub ? kClampedSub
                              : primitive == kMul ? kClampedMul
                                                  : kNone;
    const ArithmeticKernel found = instruction_.saturate ? kernel(clamped, dtype_) : nullptr;
    return found != nullptr ? found : kernel(primitive, dtype_);
  }

  const std::byte* prepare(const Operand& source, Input input, const LaneSpan& span, uint64_t done,
                           size_t count) {
    const std::byte* values = lane_address(source, span) + bytes_of(source.dtype, done);
    const Primitive primitive = is_narrower(source)      ? kWiden
                                : args_.flush_subnormals ? kFlush
                                                         : kNone;
    const ArithmeticKernel found = kernel(primitive, source.dtype);
    if (found == nullptr) return values;
    found(buffers_[input], values, nullptr, count, false);
    return buffers_[input];
  }

  void run_chunk(const LaneSpan& span, uint64_t done, size_t count) {
    const Operand& result = instruction_.operands[0];
    std::byte* dst = lane_address(result, span) + bytes_of(result.dtype, done);
    const std::byte* inputs[kInputCount] = {dst, nullptr, sources_.scalar_bytes(), buffers_[kLast]};
    if (sources_.first != nullptr)
      inputs[kFirst] = prepare(*sources_.first, kFirst, span, done, count);
    if (sources_.second != nullptr)
      inputs[kSecond] = prepare(*sources_.second, kSecond, span, done, count);
    if (args_.scalar_first) inputs[kSecond] = std::exchange(inputs[kFirst], buffers_[kSecond]);
    const bool second_is_scalar = sources_.second == nullptr && !args_.scalar_first;

    const auto& stages = recipe_.stages;
    for (size_t i = 0; i < stages.size() && stages[i].primitive != kNone; ++i) {
      const auto [primitive, left, right] = stages[i];
      const bool is_final = i + 1 == stages.size() || stages[i + 1].primitive == kNone;
      std::byte* out = is_final && !is_narrower(result) ? dst : buffers_[kLast];
      kernel_of(primitive)(out, inputs[left], inputs[right], count,
                           right == kSecond && second_is_scalar);
      if (primitive == kFill || primitive == kNot) continue;  // these only move bits
      if (is_final && is_narrower(result))
        kernel(kNarrow, result.dtype)(dst, out, nullptr, count, false);
      const DType out_dtype = is_final ? result.dtype : dtype_;
      if (args_.flush_subnormals) adjust(kFlush, out_dtype, is_final ? dst : out, count);
      if (instruction_.saturate) adjust(kSaturate, out_dtype, is_final ? dst : out, count);
    }
  }

  const Instruction& instruction_;
  const Recipe& recipe_;
  Sources sources_;
  ArithmeticArgs args_;
  DType dtype_;  // of every stage
  alignas(64) std::byte buffers_[kInputCount][kChunkElements * sizeof(uint64_t)];
};

[[gnu::noinline]] void execute_chain(const Instruction& instruction) {
  Chain chain(instruction, kRecipes[position_of(instruction.op)]);
  for_each_lane_span(instruction, [&](const LaneSpan& span) { chain.run(span); });
}

// Where the lanes of `span` are, side by side: in the operand, or else copied to `buffer`.
const std::byte* packed_lanes(const Operand& source, const LaneSpan& span, std::byte* buffer) {
  if (source.steps[0].stride_bytes == kBlockBytes) return lane_address(source, span);
  const uint32_t element_bytes = bytes_of(source.dtype);
  const uint32_t per_block = kBlockBytes >> std::countr_zero(element_bytes);
  std::byte* to = buffer;
  for (uint32_t lane = span.first, end = span.first + span.count; lane < end;) {
    const uint32_t count = std::min(end, (lane | (per_block - 1)) + 1) - lane;
    const std::byte* from = lane_address(source, {span.repeat, lane, count});
    count == per_block ? std::memcpy(to, from, kBlockBytes)
                       : std::memcpy(to, from, size_t{count} * element_bytes);
    to += size_t{count} * element_bytes;
    lane += count;
  }
  return buffer;
}

// Kernels broadcast with a block stride of 0 so often that it pays to run once for each repeat,
// rather than for each block.
[[gnu::noinline]] void run_with_strides(const Instruction& instruction, ArithmeticKernel kernel) {
  const Sources sources(instruction);
  const Operand& dst = instruction.operands[0];
  alignas(64) std::byte buffers[2][kRepeatBytes];
  const auto run = [&](const LaneSpan& span) {
    const auto input = [&](const Operand* source, std::byte* buffer) {
      return source != nullptr ? packed_lanes(*source, span, buffer) : sources.scalar_bytes();
    };
    kernel(lane_address(dst, span), input(sources.first, buffers[0]),
           input(sources.second, buffers[1]), span.count, sources.second == nullptr);
  };
  if (instruction.lanes.dense || dst.steps[0].stride_bytes != kBlockBytes) {
    return for_each_lane_span(instruction, run);
  }
  for (uint32_t repeat = 0; repeat < instruction.lanes.repeats; ++repeat) {
    for_each_active_run(instruction.lanes, repeat, [&](uint32_t first, uint32_t count) {
      run({repeat, first, count});
    });
  }
}

// The usual instruction is one kernel, straight from the sources to dst.
void execute_single(const Instruction& instruction) {
  const auto args = instruction.args<ArithmeticArgs>();
  if (instruction.saturate || args.flush_subnormals || args.scalar_first)
    return execute_chain(instruction);
  const ArithmeticKernel kernel = arithmetic_kernels.find(
      kRecipes[position_of(instruction.op)].stages[0].primitive, instruction.dtype);
  const Operand* operands = instruction.operands;
  const Operand& last = operands[instruction.operand_count - 1];
  if (!instruction.lanes.dense || last.shape != Shape::kLanes)
    return run_with_strides(instruction, kernel);
  if (instruction.operand_count == 3) {
    return kernel(operands[0].address, operands[1].address, last.address, instruction.lanes.count,
                  false);
  }
  kernel(operands[0].address, last.address, reinterpret_cast<const std::byte*>(&instruction.scalar),
         instruction.lanes.count, true);
}

void add_recipes(Executors& executors) {
  add_plain_kernels(arithmetic_kernels);
  add_simd_kernels(arithmetic_kernels);
  for (const Recipe& recipe : kRecipes) {
    for (size_t i = 0; i < kDTypeCount; ++i) {
      const auto dtype = static_cast<DType>(i);
      const bool complete = std::ranges::all_of(recipe.stages, [&](const Stage& stage) {
        return stage.primitive == kNone ||
               arithmetic_kernels.find(stage.primitive, dtype) != nullptr;
      });
      if (complete)
        executors.set(recipe.op, dtype,
                      recipe.stages[1].primitive == kNone ? execute_single : execute_chain);
    }
  }
}

const ExecutorFamily kFamily(add_recipes);

}  // namespace
}  // namespace recipes
}  // namespace ascsim
