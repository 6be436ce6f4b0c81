// Every operation, in every real dtype of both chips, against its formula: with seeded masks,
// strides, tails and modes, on each SIMD target.
#include <random>

#include "api/arithmetic/operations.h"
#include "isa/arithmetic.h"
#include "support/tensors.h"

namespace ascsim::test::lanes {
namespace {

// UB holds dst and the two sources, one after the other.
constexpr uint32_t kRegionBytes = 4608;
constexpr uint32_t kImageBytes = 3 * kRegionBytes;
using Image = std::vector<std::byte>;

enum class Cover : uint8_t { kCount, kLeading, kBits, kCounter, kPresetBits };
constexpr uint32_t kCoverCount = 5;

struct Trial {
  const Operation* operation;
  Arithmetic what;
  Cover cover;
  bool saturate, flush, in_place, scalar_in_tensor;
  uint32_t count, repeats, per_repeat;
  uint64_t mask[2], scalar;
  VectorStrides strides[3];
  Image before, after;

  uint32_t region(size_t operand) const {
    return in_place && operand == 1 ? 0 : operand * kRegionBytes;
  }
};

class Generator {
 public:
  explicit Generator(Arch arch) : arch_(arch) {}

  Trial trial(const Operation& operation, DType source, DType result, Cover cover) {
    Trial trial{&operation, {operation.op, result, source}, cover};
    choose_modes(trial);
    choose_lanes(trial);
    trial.before = values(result);
    for (int i = 0; i < 2; ++i) {
      const Image more = values(source);
      trial.before.insert(trial.before.end(), more.begin(), more.end());
    }
    trial.scalar = shifts_by_scalar(operation.op)
                       ? below(bits_of(source) + (arch_ == Arch::k2201 ? 1 : 4))
                       : value(source);
    if (trial.scalar_in_tensor) store_bits(&trial.before[trial.region(2)], source, trial.scalar);
    return trial;
  }

 private:
  uint32_t below(uint32_t limit) { return random_() % limit; }

  void choose_modes(Trial& trial) {
    const bool flexible = trial.operation->form == Form::kFlexible;
    const bool configurable = arch_ == Arch::k3510 && has_precision_config(trial.what.op);
    trial.saturate = below(3) == 0;
    trial.in_place = trial.what.source == trial.what.result && below(4) == 0;
    trial.scalar_in_tensor = flexible && below(2) == 0;
    trial.what.scalar_first = flexible && below(2) == 0;
    if (configurable) trial.what.subnormals = static_cast<Subnormals>(below(3));
    trial.flush = configurable && trial.what.subnormals != Subnormals::kKeep;
  }

  void choose_lanes(Trial& trial) {
    const uint32_t widest_bytes =
        std::max(bytes_of(trial.what.source), bytes_of(trial.what.result));
    trial.per_repeat = kRepeatBytes / widest_bytes;
    trial.repeats = 1 + below(4);
    trial.count = 1 + below(trial.per_repeat * (trial.cover == Cover::kLeading ? 1 : 4));
    if (trial.cover == Cover::kCount) trial.count = 1 + below(below(4) == 0 ? 576 : 70);
    if (trial.cover == Cover::kLeading && below(3) == 0) trial.count = trial.per_repeat;
    trial.mask[0] = random_() | (below(2) == 0 ? 0x00FFFFFFFFFFFF00 : 0);
    trial.mask[1] = trial.per_repeat > 64 ? random_() : 0;
    const uint32_t dst_block = 1 + below(3);
    trial.strides[0] = {dst_block, 8 * dst_block + below(3)};
    for (const size_t i : {1, 2}) trial.strides[i] = {below(4), below(20)};
    if (below(3) == 0) std::ranges::fill(trial.strides, VectorStrides{1, 8});
    if (trial.in_place) trial.strides[1] = trial.strides[0];
  }

  uint64_t value(DType dtype) {
    const uint32_t kind = below(4);
    if (kind == 0) return random_();
    if (dtype < DType::kHalf || dtype > DType::kFloat) {
      const uint64_t near = kind == 1 ? uint64_t{1} << (bits_of(dtype) - 1) : 0;
      return near + below(kind == 3 ? 70 : 5) - 2;
    }
    if (kind > 1) return bits_of_real(dtype, (below(2000001) - 1e6) / 61803);
    const FloatLayout layout = layout_of(dtype);
    const uint64_t edges[] = {1, uint64_t{1} << layout.fraction_bits, layout.infinity_bits()};
    return (edges[below(3)] + below(3) - 1) | (below(2) * layout.sign_bit());
  }

  // A window on one pool for each dtype, which is far quicker than new values for each trial.
  Image values(DType dtype) {
    Image& pool = pools_[static_cast<size_t>(dtype)];
    if (pool.empty()) {
      pool.resize(size_t{4} * kRegionBytes);
      for (size_t at = 0; at < pool.size(); at += bytes_of(dtype))
        store_bits(&pool[at], dtype, value(dtype));
    }
    const std::byte* first = &pool[below(3 * kRegionBytes / 8) * size_t{8}];
    return {first, first + kRegionBytes};
  }

  Arch arch_;
  std::mt19937_64 random_{2201};
  Image pools_[kDTypeCount];
};

uint64_t expected_bits(const Trial& trial, Arch arch, uint64_t a, uint64_t b, uint64_t d) {
  const auto [op, result, source, subnormals, scalar_first] = trial.what;
  if (scalar_first) std::swap(a, b);
  if (!is_floating(source) || trial.operation->real == nullptr) {
    const Lane<Integer> lane{integer_of(source, a), integer_of(source, b), integer_of(result, d),
                             result, trial.saturate && arch == Arch::k2201};
    const Integer exact = trial.operation->integer(lane);
    return static_cast<uint64_t>(lane.step(exact));
  }
  const double smallest_normal = std::ldexp(1, 1 - layout_of(result).bias);
  const auto flushed = [&](double x) {
    return trial.flush && std::fabs(x) < smallest_normal ? std::copysign(0, x) : x;
  };
  const Lane<double> lane{flushed(real_of(source, a)), flushed(real_of(source, b)),
                          real_of(result, d), result, trial.saturate};
  return bits_of_real(result, flushed(lane.step(trial.operation->real(lane))));
}

bool is_active(const Trial& trial, uint32_t repeat, uint32_t lane) {
  if (trial.cover == Cover::kCount || trial.cover == Cover::kCounter)
    return repeat * trial.per_repeat + lane < trial.count;
  if (repeat >= trial.repeats) return false;
  return trial.cover == Cover::kLeading ? lane < trial.count
                                        : (trial.mask[lane / 64] >> lane % 64 & 1) != 0;
}

Image expected_image(const Trial& trial, Arch arch) {
  Image image = trial.before;
  const DType source = trial.what.source, result = trial.what.result;
  const uint32_t repeats = std::max(trial.repeats, trial.count / trial.per_repeat + 1);
  for (uint32_t index = 0; index < repeats * trial.per_repeat; ++index) {
    const uint32_t repeat = index / trial.per_repeat, lane = index % trial.per_repeat;
    if (!is_active(trial, repeat, lane)) continue;
    const auto at = [&](size_t operand, DType dtype) {
      std::byte* start = &image[trial.region(operand)];
      if (trial.cover == Cover::kCount) return start + bytes_of(dtype, index);
      const uint64_t byte = bytes_of(dtype, lane);
      return start +
             32 * (repeat * trial.strides[operand].repeat +
                   byte / 32 * trial.strides[operand].block) +
             byte % 32;
    };
    const uint64_t b =
        trial.operation->form == Form::kBinary ? load_bits(at(2, source), source) : trial.scalar;
    store_bits(at(0, result), result,
               expected_bits(trial, arch, load_bits(at(1, source), source), b,
                             load_bits(at(0, result), result)));
  }
  return image;
}

VectorExtent prepare_mask(const Trial& trial) {
  const auto repeats = static_cast<int32_t>(trial.repeats);
  abi::set_mask_mode(trial.cover == Cover::kCounter ? abi::MaskMode::kCounter
                                                    : abi::MaskMode::kNormal);
  if (trial.cover == Cover::kCount) return by_count(trial.count);
  if (trial.cover == Cover::kBits)
    return by_bits(trial.mask, repeats, kRepeatBytes / trial.per_repeat);
  if (trial.cover != Cover::kPresetBits) return by_mask(trial.count, repeats);
  abi::set_mask_bits(trial.mask[0], trial.mask[1]);
  return by_mask<false>(0, repeats);
}

Image run(const Trial& trial) {
  const TensorRef all = local_with(trial.before, 0).ref_;
  const auto tensor = [&](size_t i) {
    return TensorRef{all.address + trial.region(i), kRegionBytes, 0, Memory::kUb};
  };
  const auto& [to, first, second] = trial.strides;
  const AscendC::UnaryRepeatParams two(to.block, first.block, to.repeat, first.repeat);
  const AscendC::BinaryRepeatParams three(to.block, first.block, second.block, to.repeat,
                                          first.repeat, second.repeat);
  const auto strides = [&](const auto& params) {
    return trial.cover == Cover::kCount ? nullptr : &params;
  };
  const VectorExtent extent = prepare_mask(trial);
  running_core->modes.saturate = trial.saturate;
  const Form form = trial.operation->form;
  if (form == Form::kUnary) {
    abi::compute_unary(trial.what, tensor(0), tensor(1), extent, strides(two));
  } else if (form == Form::kBinary) {
    abi::compute_binary(trial.what, tensor(0), tensor(1), tensor(2), extent, strides(three));
  } else if (form == Form::kFill) {
    abi::fill_lanes(trial.what, tensor(0), &trial.scalar, extent, strides(to));
  } else if (trial.scalar_in_tensor) {
    abi::compute_with_element(trial.what, tensor(0), tensor(1), tensor(2), extent, strides(two));
  } else {
    abi::compute_with_scalar(trial.what, tensor(0), tensor(1), &trial.scalar, extent, strides(two));
  }
  abi::set_mask_mode(abi::MaskMode::kNormal);
  return {all.address, all.address + kImageBytes};
}

// An operation with an error bound passes once within it, and must then give those bits each time.
testing::AssertionResult matches(Trial& trial, const Image& actual, bool first_target) {
  const DType dtype = trial.what.result;
  const bool inexact = first_target && (dtype == DType::kFloat || trial.what.op == op::kExpSub);
  const uint64_t ulps = inexact ? trial.operation->float_ulps : 0;
  if (std::memcmp(actual.data(), trial.after.data(), kImageBytes) == 0)
    return testing::AssertionSuccess();
  for (size_t at = 0; at < kImageBytes; at += bytes_of(dtype)) {
    const uint64_t got = load_bits(&actual[at], dtype), want = load_bits(&trial.after[at], dtype);
    if (std::max(got, want) - std::min(got, want) <= ulps) continue;
    return testing::AssertionFailure()
           << row_of(trial.what.op).name << " from " << name_of(trial.what.source) << " to "
           << name_of(dtype) << ", cover " << static_cast<int>(trial.cover) << ", saturate "
           << trial.saturate << ": byte " << at << " holds bits " << got << ", not " << want;
  }
  trial.after = actual;
  return testing::AssertionSuccess();
}

std::vector<Trial> trials_of(const Operation& operation, Arch arch, Generator& generator) {
  const OpRules& rules = op_rules(default_chip(arch).product)[static_cast<size_t>(operation.op)];
  std::vector<Trial> trials;
  for (size_t pair = 0; pair < kDTypeCount * kDTypeCount; ++pair) {
    const auto source = static_cast<DType>(pair / kDTypeCount),
               result = static_cast<DType>(pair % kDTypeCount);
    const bool legal = source == result ? rules.dtypes.contains(source)
                                        : rules.result_dtypes[pair / kDTypeCount].contains(result);
    const bool complex = source == DType::kComplex32 || source == DType::kComplex64;
    if (!legal || (complex && operation.real != nullptr)) continue;
    for (uint32_t i = 0; i < 4 * kCoverCount; ++i) {
      const auto cover = static_cast<Cover>(i % kCoverCount);
      const bool repeats = kRepeatFormDTypes.contains(source);
      trials.push_back(generator.trial(operation, source, result, repeats ? cover : Cover::kCount));
      trials.back().after = expected_image(trials.back(), arch);
    }
  }
  return trials;
}

TEST(ArithmeticLanes, AgreeWithTheFormulasAndLeaveOtherBytesAlone) {
  for (const Arch arch : {Arch::k2201, Arch::k3510}) {
    SCOPED_TRACE(architecture(arch).name);
    Generator generator(arch);
    size_t trial_count = 0;
    for (const Operation& operation : formulas::kOperations) {
      std::vector<Trial> trials = trials_of(operation, arch, generator);
      trial_count += trials.size();
      bool first_target = true;
      for_each_simd_target([&] {
        EXPECT_TRUE(is_clean(simulate({.arch = arch}, [&] {
          for (Trial& trial : trials) ASSERT_TRUE(matches(trial, run(trial), first_target));
        })));
        first_target = false;
      });
    }
    EXPECT_GT(trial_count, 500U);
  }
}

}  // namespace
}  // namespace ascsim::test::lanes
