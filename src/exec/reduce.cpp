// Reductions. The source is taken a chunk of whole repeats at a time, with a value that changes
// nothing in each inactive lane, so that the SIMD loops know nothing of masks or strides.
#include "isa/reduce.h"

#include <cmath>

#include "ascsim/number_types.h"
#include "exec/executor.h"
#include "exec/reduce_kernels.h"
#include "exec/repeat_buffer.h"

namespace ascsim {
namespace reduce {
namespace {

constexpr uint32_t kChunkRepeats = 32;
constexpr size_t kChunkWords = kChunkRepeats * kRepeatBytes / sizeof(uint16_t);

constinit const ReduceKernels* kernels = nullptr;

Keying keying_of(DType dtype, Reduction reduction) {
  const uint32_t shift = 32 - bits_of(dtype);
  const uint32_t all = UINT32_MAX << shift;
  const uint32_t reverse = reduction == Reduction::kMin ? all : 0;
  if (!is_floating(dtype)) {
    const bool is_unsigned = dtype == DType::kUint16 || dtype == DType::kUint32;
    return {0, is_unsigned ? reverse ^ 0x80000000U : reverse, 0, INT32_MAX, shift};
  }
  const uint32_t infinity = dtype == DType::kHalf ? 0x7C000000U : 0x7F800000U;
  const uint32_t magnitude = all & 0x7FFFFFFFU;
  const uint32_t nans = magnitude - infinity;
  return {magnitude, reverse, nans, static_cast<int32_t>(infinity - nans), shift};
}

uint16_t saturated_half(uint32_t bits) {
  const uint32_t magnitude = bits & 0x7FFFU;
  if (magnitude > 0x7C00U) return 0;
  return magnitude == 0x7C00U ? bits - 1 : bits;
}

void store_bits(std::byte* to, uint32_t bits, uint32_t size_bytes) {
  if (size_bytes == sizeof(uint16_t)) {
    std::memcpy(to, &bits, sizeof(uint16_t));
  } else {
    std::memcpy(to, &bits, sizeof(uint32_t));
  }
}

struct Chunk {
  const std::byte* data;
  uint32_t first_repeat;
  uint32_t repeats;
};

// One instruction on a type of 16 or 32 bits.
class Reducer {
 public:
  explicit Reducer(const Instruction& instruction)
      : args(instruction.args<ReduceArgs>()),
        lanes(instruction.lanes),
        size_bytes(bits_of(instruction.dtype) / 8),
        saturates(instruction.saturate && instruction.dtype == DType::kHalf),
        src_(instruction.operands[1]),
        dtype_(instruction.dtype),
        keying_(keying_of(dtype_, args.reduction)),
        on_keys_(kernels->keys[size_bytes == 2 ? 1 : 0]),
        join_(choose_join()) {}

  template <typename Visit>
  void for_each_chunk(uint32_t most_repeats, Visit&& visit) {
    // An even number, as a fold reads two repeats of floats at once.
    const bool packed = src_.is_one_run();
    const uint32_t in_place = packed ? (lanes.count * size_bytes / kRepeatBytes) & ~1U : 0;
    for (uint32_t first = 0; first < lanes.repeats;) {
      const bool direct = first < in_place;
      const uint32_t repeats = std::min(most_repeats, (direct ? in_place : lanes.repeats) - first);
      visit(direct ? Chunk{src_.address + size_t{first} * kRepeatBytes, first, repeats}
                   : stage(first, repeats));
      first += repeats;
    }
  }

  Chunk stage(uint32_t first_repeat, uint32_t repeats) {
    uint64_t neutral = is_floating(dtype_) ? 1U << (8 * size_bytes - 1) : 0;  // -0 keeps any sum
    if (join_ == Join::kBestKey) neutral = keying_.bits_of_key(INT32_MIN);
    neutral *= size_bytes == 2 ? 0x0001000100010001U : 0x0000000100000001U;
    for (uint32_t i = 0; i < repeats; ++i) {
      fill_repeat(staged_[i], neutral);
      load_repeat(lanes, src_, first_repeat + i, staged_[i]);
    }
    return {reinterpret_cast<const std::byte*>(staged_), first_repeat, repeats};
  }

  const uint32_t* words_of(const Chunk& chunk) {
    const size_t count = size_t{chunk.repeats} * lanes.per_repeat;
    if (join_ == Join::kBestKey) {
      on_keys_.make(chunk.data, count, keying_, words);
    } else if (dtype_ == DType::kHalf) {
      kernels->widen_halves(chunk.data, count, words);
    } else if (dtype_ == DType::kInt16) {
      std::copy_n(reinterpret_cast<const int16_t*>(chunk.data), count, words);
    } else if (dtype_ == DType::kUint16) {
      std::copy_n(reinterpret_cast<const uint16_t*>(chunk.data), count, words);
    } else {
      return reinterpret_cast<const uint32_t*>(chunk.data);
    }
    return words;
  }

  // Leaves in `words` one result for each group of `group_lanes`.
  void fold(const uint32_t* in, uint32_t repeats, uint32_t group_lanes) {
    const auto join = static_cast<size_t>(join_);
    for (size_t count = size_t{repeats} * lanes.per_repeat; group_lanes > 1; in = words) {
      const bool eights = group_lanes >= 8;
      (eights ? kernels->fold_eights : kernels->fold_pairs)[join](in, count, words);
      count >>= eights ? 3 : 1;
      group_lanes >>= eights ? 3 : 1;
    }
  }

  uint32_t add(uint32_t left, uint32_t right) const {
    if (join_ == Join::kAddInts) return left + right;
    const float sum = std::bit_cast<float>(left) + std::bit_cast<float>(right);
    if (join_ == Join::kAddFloats) return std::bit_cast<uint32_t>(sum);
    const uint16_t bits = half_bits_of(sum);
    return std::bit_cast<uint32_t>(float_of_half_bits(saturates ? saturated_half(bits) : bits));
  }

  // The result that a word stands for.
  uint32_t bits_of_word(uint32_t word) const {
    if (join_ == Join::kAddInts) return word;
    const uint32_t nan = 0x7FFFFFFFU >> keying_.shift;  // as canonical_nan in simd_lanes-inl.h
    if (join_ != Join::kBestKey) {
      const auto sum = std::bit_cast<float>(word);
      if (std::isnan(sum)) return nan;
      return dtype_ == DType::kHalf ? half_bits_of(sum) : word;
    }
    const auto key = static_cast<int32_t>(word);
    const uint32_t bits = key > keying_.best_number ? nan : keying_.bits_of_key(key);
    return saturates ? saturated_half(bits) : bits;
  }

  // Writes the first `count` results of a fold, of a floating type.
  void store_results(uint32_t count, std::byte* to) const {
    if (join_ != Join::kBestKey)
      return kernels->store_sums[size_bytes == 2 ? 1 : 0](words, count, to);
    on_keys_.store(words, count, keying_, to);
    for (uint32_t i = 0; saturates && i < count; ++i)
      store_bits(to + i * size_bytes, bits_of_word(words[i]), size_bytes);
  }

  int32_t best_key(const Chunk& chunk) {
    const size_t count = size_t{chunk.repeats} * lanes.per_repeat;
    if (dtype_ != DType::kUint16 && dtype_ != DType::kUint32)
      return on_keys_.best(chunk.data, count, keying_);
    const auto* keys = reinterpret_cast<const int32_t*>(words_of(chunk));
    return *std::max_element(keys, keys + count);
  }
  // Saturation applies to each repeat's result before repeats are compared. All NaNs rank alike.
  int32_t rank_of(int32_t key) const {
    if (saturates) return keying_.key_of(bits_of_word(key));
    return key > keying_.best_number ? INT32_MAX : key;
  }
  // The first active lane that holds the best key, or that holds any NaN if the best is one.
  uint32_t lane_of(const std::byte* data, int32_t best) const {
    if (best != INT32_MIN)
      return on_keys_.find(data, keying_,
                           best > keying_.best_number ? keying_.best_number + 1 : best);
    if (lanes.count != 0) return 0;
    return lanes.mask[0] != 0 ? std::countr_zero(lanes.mask[0])
                              : 64 + std::countr_zero(lanes.mask[1]);
  }

  const ReduceArgs args;
  const Lanes& lanes;
  const uint32_t size_bytes;
  const bool saturates;
  alignas(64) uint32_t words[kChunkWords];

 private:
  Join choose_join() const {
    if (args.reduction != Reduction::kSum) return Join::kBestKey;
    if (dtype_ == DType::kHalf) return saturates ? Join::kAddHalvesSaturating : Join::kAddHalves;
    return dtype_ == DType::kFloat ? Join::kAddFloats : Join::kAddInts;
  }

  const Operand& src_;
  const DType dtype_;
  const Keying keying_;
  const ReduceKernels::OnKeys& on_keys_;
  const Join join_;
  alignas(64) uint64_t staged_[kChunkRepeats][kRepeatBytes / sizeof(uint64_t)];
};

uint32_t sum_in_sequence(Reducer& reducer, DType dtype) {
  float total = -0.0F;
  reducer.for_each_chunk(kChunkRepeats, [&](const Chunk& chunk) {
    reducer.fold(reducer.words_of(chunk), chunk.repeats, reducer.lanes.per_repeat);
    float sum = total;
    if (dtype == DType::kFloat) {
      for (uint32_t i = 0; i < chunk.repeats; ++i) sum += std::bit_cast<float>(reducer.words[i]);
    } else {
      for (uint32_t i = 0; i < chunk.repeats; ++i)
        sum = std::bit_cast<float>(reducer.add(std::bit_cast<uint32_t>(sum), reducer.words[i]));
    }
    total = sum;
  });
  return std::bit_cast<uint32_t>(total);
}

uint32_t sum_as_tree(Reducer& reducer) {
  uint32_t subtrees[32] = {};  // one for each set bit in the number of repeats so far
  size_t depth = 0;
  reducer.for_each_chunk(kChunkRepeats, [&](const Chunk& chunk) {
    reducer.fold(reducer.words_of(chunk), chunk.repeats, reducer.lanes.per_repeat);
    for (uint32_t i = 0; i < chunk.repeats; ++i) {
      uint32_t sum = reducer.words[i];
      for (uint32_t carries = chunk.first_repeat + i; carries % 2 != 0; carries /= 2)
        sum = reducer.add(subtrees[--depth], sum);
      subtrees[depth++] = sum;
    }
  });
  for (; depth > 1; --depth)
    subtrees[depth - 2] = reducer.add(subtrees[depth - 2], subtrees[depth - 1]);
  return subtrees[0];
}

// The manual does not say in which order the repeats are added; we take them first to last.
uint32_t sum_elements_first(Reducer& reducer) {
  const Lanes& lanes = reducer.lanes;
  assert(lanes.repeats <= kChunkRepeats);
  const uint32_t* in = reducer.words_of(reducer.stage(0, lanes.repeats));
  for (uint32_t lane = 0; lane < lanes.per_repeat; ++lane) {
    uint32_t sum = in[lane];
    for (uint32_t repeat = 1; repeat < lanes.repeats; ++repeat)
      sum = reducer.add(sum, in[repeat * lanes.per_repeat + lane]);
    reducer.words[lane] = sum;
  }
  reducer.fold(reducer.words, 1, lanes.per_repeat);
  return reducer.words[0];
}

void sum_all(const Instruction& instruction) {
  Reducer reducer(instruction);
  const SumOrder order = reducer.args.order;
  const uint32_t bits = reducer.bits_of_word(
      order == SumOrder::kInSequence ? sum_in_sequence(reducer, instruction.dtype)
      : order == SumOrder::kTree     ? sum_as_tree(reducer)
                                     : sum_elements_first(reducer));
  store_bits(instruction.operands[0].address, bits, reducer.size_bytes);
  if (reducer.args.sets_register)
    store_bits(instruction.operands[2].address, bits, reducer.size_bytes);
}

struct Extreme {
  int64_t rank = INT64_MIN;
  uint32_t bits = 0;
  uint32_t index = 0;

  void store(std::byte* to, ExtremeLayout layout, uint32_t size_bytes) const {
    if (layout == ExtremeLayout::kIndex) return store_bits(to, index, sizeof index);
    const bool index_first = layout == ExtremeLayout::kIndexValue;
    store_bits(to, index_first ? index : bits, size_bytes);
    if (layout != ExtremeLayout::kValue)
      store_bits(to + size_bytes, index_first ? bits : index, size_bytes);
  }
};

// The manual does not say what the index means when repeats have gaps. Ours is the offset in src.
void extreme_of_all(const Instruction& instruction) {
  Reducer reducer(instruction);
  const uint32_t per_repeat = reducer.lanes.per_repeat;
  const ExtremeLayout layout = reducer.args.layout;
  Extreme best;
  reducer.for_each_chunk(reducer.saturates ? 1 : kChunkRepeats, [&](const Chunk& chunk) {
    const int32_t key = reducer.best_key(chunk);
    if (reducer.rank_of(key) <= best.rank) return;
    best = {reducer.rank_of(key), reducer.bits_of_word(key), 0};
    if (layout == ExtremeLayout::kValue) return;
    const uint32_t lane = reducer.lane_of(chunk.data, key);
    best.index = lane_offset_bits(instruction.operands[1], chunk.first_repeat + lane / per_repeat,
                                  lane % per_repeat) /
                 bits_of(instruction.dtype);
  });
  best.store(instruction.operands[0].address, layout, reducer.size_bytes);
  if (reducer.args.sets_register)
    best.store(instruction.operands[2].address, ExtremeLayout::kValueIndex, reducer.size_bytes);
}

void reduce_repeats(const Instruction& instruction) {
  Reducer reducer(instruction);
  const ReduceArgs& args = reducer.args;
  const Operand& dst = instruction.operands[0];
  const uint32_t result_bytes = bytes_of(dst.dtype);
  Extreme best;
  reducer.for_each_chunk(kChunkRepeats, [&](const Chunk& chunk) {
    reducer.fold(reducer.words_of(chunk), chunk.repeats, reducer.lanes.per_repeat);
    for (uint32_t i = 0; i < chunk.repeats; ++i) {
      const uint32_t repeat = chunk.first_repeat + i;
      const auto key = static_cast<int32_t>(reducer.words[i]);
      Extreme own{.bits = reducer.bits_of_word(reducer.words[i])};
      const bool leads = args.sets_register && reducer.rank_of(key) > best.rank;
      if (leads || args.layout != ExtremeLayout::kValue)
        own.index = reducer.lane_of(chunk.data + i * kRepeatBytes, key);
      if (leads)
        best = {reducer.rank_of(key), own.bits, repeat * reducer.lanes.per_repeat + own.index};
      own.store(dst.address + size_t{repeat} * args.dst_repeat_bytes, args.layout, result_bytes);
    }
  });
  if (args.sets_register)
    best.store(instruction.operands[2].address, ExtremeLayout::kValueIndex, result_bytes);
}

// Pairs and blocks.
void reduce_groups(const Instruction& instruction) {
  Reducer reducer(instruction);
  const ReduceArgs& args = reducer.args;
  const uint32_t size_bytes = reducer.size_bytes;
  const uint32_t group_lanes = instruction.op == op::kReducePairs ? 2 : kBlockBytes / size_bytes;
  const int group_shift = std::countr_zero(group_lanes);
  const uint32_t run_bytes = kRepeatBytes >> group_shift;
  const bool sums = args.reduction == Reduction::kSum;
  alignas(64) std::byte results[kChunkRepeats * kRepeatBytes / 2];
  reducer.for_each_chunk(kChunkRepeats, [&](const Chunk& chunk) {
    reducer.fold(reducer.words_of(chunk), chunk.repeats, group_lanes);
    const uint32_t lane_count = chunk.repeats * reducer.lanes.per_repeat;
    reducer.store_results(lane_count >> group_shift, results);
    const uint64_t lane_end = uint64_t{chunk.first_repeat} * reducer.lanes.per_repeat + lane_count;
    if (args.dst_repeat_bytes == run_bytes && lane_end <= reducer.lanes.count) {
      std::memcpy(instruction.operands[0].address + size_t{chunk.first_repeat} * run_bytes, results,
                  size_t{chunk.repeats} * run_bytes);
      return;
    }
    for (uint32_t i = 0; i < chunk.repeats; ++i) {
      const uint32_t repeat = chunk.first_repeat + i;
      std::byte* to = instruction.operands[0].address + size_t{repeat} * args.dst_repeat_bytes;
      const std::byte* from = results + i * run_bytes;
      if (args.fills_masked_groups && sums) std::memset(to, 0, run_bytes);
      if (args.fills_masked_groups && !sums) std::memcpy(to, from, run_bytes);
      for_each_active_run(reducer.lanes, repeat, [&](uint32_t first, uint32_t lanes) {
        const uint32_t begin = (first >> group_shift) * size_bytes;
        const uint32_t end = (((first + lanes - 1) >> group_shift) + 1) * size_bytes;
        std::memcpy(to + begin, from + begin, end - begin);
      });
    }
  });
}

// 64-bit types come only with a count, and their sums wrap, so no order can be seen.
template <typename T>
void reduce_all_wide(const Instruction& instruction) {
  const auto args = instruction.args<ReduceArgs>();
  const std::span src(instruction.operands[1].data<const T>(), instruction.lanes.count);
  uint64_t result[2] = {};
  if (args.reduction == Reduction::kSum) {
    for (const T value : src) result[0] += value;
  } else {
    const auto best = args.reduction == Reduction::kMax ? std::ranges::max_element(src)
                                                        : std::ranges::min_element(src);
    result[0] = *best;
    result[1] = best - src.begin();
  }
  std::memcpy(instruction.operands[0].address, result, instruction.operands[0].run_bytes);
  if (args.sets_register) std::memcpy(instruction.operands[2].address, result, sizeof(T));
}

const ExecutorFamily kFamily([](Executors& table) {
  kernels = &choose_reduce_kernels();
  for (const Op sum : {op::kReduceSum, op::kReduceSumByMask}) table.set(sum, sum_all);
  for (const Op extreme :
       {op::kReduceMax, op::kReduceMin, op::kReduceMaxByMask, op::kReduceMinByMask}) {
    table.set(extreme, extreme_of_all);
  }
  for (const Op counted : {op::kReduceSum, op::kReduceMax, op::kReduceMin}) {
    table.set(counted, DType::kInt64, reduce_all_wide<int64_t>);
    table.set(counted, DType::kUint64, reduce_all_wide<uint64_t>);
  }
  table.set(op::kReducePairs, reduce_groups);
  table.set(op::kReduceBlocks, reduce_groups);
  table.set(op::kReduceRepeats, reduce_repeats);
});

}  // namespace
}  // namespace reduce
}  // namespace ascsim
