#include <cmath>
#include <numeric>

#include "harness.h"

namespace ascsim::test::reductions {
namespace {

using namespace AscendC;
using Form = Coverage::Form;
using Term = std::optional<uint64_t>;  // none for an inactive lane

struct Arithmetic {
  DType dtype;
  bool saturates;

  double value(uint64_t bits) const { return to_double(bits, dtype); }
  uint64_t round(double number) const {
    if (saturates && dtype == DType::kHalf) {
      number = std::isnan(number) ? 0 : std::clamp(number, -65504.0, 65504.0);
    }
    if (std::isnan(number)) return dtype == DType::kHalf ? 0x7FFF : 0x7FFFFFFF;
    return from_double(number, dtype);
  }
  uint64_t settle(uint64_t bits) const { return is_floating(dtype) ? round(value(bits)) : bits; }

  Term add(Term a, Term b) const {
    if (!a && !b) return {};
    if (!a || !b) return settle(a ? *a : *b);
    return is_floating(dtype) ? round(value(*a) + value(*b)) : *a + *b;
  }
  Term tree(std::vector<Term> terms) const {
    while (terms.size() > 1) {
      terms.resize(terms.size() + terms.size() % 2);
      for (size_t i = 0; i < terms.size(); i += 2) terms[i / 2] = add(terms[i], terms[i + 1]);
      terms.resize(terms.size() / 2);
    }
    return terms[0];
  }

  bool beats(uint64_t a, uint64_t b, Reduction reduction) const {
    const double x = value(a);
    const double y = value(b);
    if (std::isnan(x) || std::isnan(y)) return !std::isnan(y);
    const bool is_max = reduction == Reduction::kMax;
    if (x == y) return std::signbit(x) != std::signbit(y) && std::signbit(y) == is_max;
    return (x > y) == is_max;
  }
  size_t best(const std::vector<Term>& terms, Reduction reduction) const {
    size_t index = 0;
    for (size_t i = 1; i < terms.size(); ++i) {
      if (terms[i] && (!terms[index] || beats(*terms[i], *terms[index], reduction))) index = i;
    }
    return index;
  }
};

struct Source {
  Source(Draw& draw, DType dtype, Form form, bool has_block_stride)
      : arithmetic{dtype, draw.one_in(4)},
        lanes(Coverage::draw(draw, dtype, form, 40)),
        strides(lanes.draw_strides(draw, false)) {
    if (!has_block_stride) strides.block = 1;
    image.fill(draw, kSrc0, lanes.offset(strides, lanes.repeats - 1, 0) + 512, dtype,
               draw.one_in(3));
  }
  std::vector<Term> terms(uint32_t repeat, uint32_t first, uint32_t count) const {
    std::vector<Term> result(count);
    for (uint32_t i = 0; i < count; ++i) {
      if (!lanes.active(repeat, first + i)) continue;
      const uint64_t bits =
          image.get(kSrc0 + lanes.offset(strides, repeat, first + i), lanes.size_bytes);
      result[i] = arithmetic.dtype == DType::kInt16 ? static_cast<int16_t>(bits) : bits;
    }
    return result;
  }
  std::vector<Term> terms(uint32_t repeat) const { return terms(repeat, 0, lanes.per_repeat); }
  VectorExtent start() const {
    running_core->modes.saturate = arithmetic.saturates;
    return lanes.extent();
  }

  Arithmetic arithmetic;
  Coverage lanes;
  VectorStrides strides;
  Image image = Image::noise();
};

uint64_t expected_sum(const Source& source, Arch arch) {
  const Coverage& lanes = source.lanes;
  const Arithmetic& arithmetic = source.arithmetic;
  std::vector<Term> sums(lanes.repeats);
  std::vector<Term> columns = source.terms(0);
  Term running;
  for (uint32_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    const std::vector<Term> terms = source.terms(repeat);
    sums[repeat] = arithmetic.tree(terms);
    running = arithmetic.add(running, sums[repeat]);
    for (size_t i = 0; repeat != 0 && repeat < 4 && i < terms.size(); ++i)
      columns[i] = arithmetic.add(columns[i], terms[i]);
  }
  if (arch == Arch::k2201 && lanes.form == Form::kCount) return running.value_or(0);
  if (arch == Arch::k3510 && lanes.counted() && lanes.repeats <= 4)
    return arithmetic.tree(columns).value_or(0);
  return arithmetic.tree(sums).value_or(0);
}

Form any_form(Draw& draw) {
  return draw.among({Form::kCount, Form::kCounterMode, Form::kLeading, Form::kBits});
}

DType reduced_dtype(Draw& draw, Arch arch, std::initializer_list<DType> integers) {
  return arch == Arch::k3510 && draw.one_in(2) ? draw.among(integers)
                                               : draw.among({DType::kHalf, DType::kFloat});
}

void on_each_target(uint32_t cases, const std::function<void(Draw&, Arch)>& body) {
  for_each_simd_target([&] {
    for_each_seed(cases, [&](Draw& draw) { body(draw, draw.among({Arch::k2201, Arch::k3510})); });
  });
}

TEST(ReduceSum, AddsInTheOrderOfEachChip) {
  on_each_target(60, [](Draw& draw, Arch arch) {
    const DType dtype = reduced_dtype(draw, arch, {DType::kInt32, DType::kUint32, DType::kInt64});
    const Source source(draw, dtype, bits_of(dtype) == 64 ? Form::kCount : any_form(draw), false);
    const uint32_t at = kDst + draw.from(0, 7) * source.lanes.size_bytes;
    Image after = source.image;
    after.set(at, source.lanes.size_bytes, expected_sum(source, arch));
    const Op op = source.lanes.form == Form::kCount ? op::kReduceSum : op::kReduceSumByMask;
    EXPECT_TRUE(turns(arch, source.image, after, [&] {
      abi::reduce_all(op, dtype, ub_at(at), ub_at(kSrc0), ub_at(kExtra), source.start(),
                      source.strides.repeat, false);
    }));
  });
}

TEST(ReduceMaxAndMin, GiveTheFirstBestElement) {
  on_each_target(60, [](Draw& draw, Arch arch) {
    const DType dtype = reduced_dtype(draw, arch,
                                      {DType::kInt16, DType::kUint16, DType::kInt32, DType::kUint32,
                                       DType::kInt64, DType::kUint64});
    const Source source(draw, dtype, bits_of(dtype) == 64 ? Form::kCount : any_form(draw), false);
    const Reduction reduction = draw.among({Reduction::kMax, Reduction::kMin});
    const bool with_index = !draw.one_in(3);
    const uint32_t size = source.lanes.size_bytes;
    std::vector<Term> bests;
    std::vector<uint32_t> places;
    for (uint32_t repeat = 0; repeat < source.lanes.repeats; ++repeat) {
      const std::vector<Term> terms = source.terms(repeat);
      const size_t lane = source.arithmetic.best(terms, reduction);
      bests.emplace_back(source.arithmetic.settle(terms[lane].value_or(0)));
      places.push_back(source.lanes.offset(source.strides, repeat, lane) / size);
    }
    const size_t winner = source.arithmetic.best(bests, reduction);
    Image after = source.image;
    after.set(kDst, size, bests[winner].value_or(0));
    if (with_index) after.set(kDst + size, size, places[winner]);
    constexpr Op kOps[2][2] = {{op::kReduceMinByMask, op::kReduceMin},
                               {op::kReduceMaxByMask, op::kReduceMax}};
    const Op op = kOps[reduction == Reduction::kMax][source.lanes.form == Form::kCount];
    EXPECT_TRUE(turns(arch, source.image, after, [&] {
      abi::reduce_all(op, dtype, ub_at(kDst), ub_at(kSrc0), ub_at(kExtra), source.start(),
                      source.strides.repeat, with_index);
    }));
  });
}

testing::AssertionResult reduces_groups(Arch arch, const Source& source, const Image& after,
                                        GroupReduction how) {
  how.src_dtype = source.arithmetic.dtype;
  how.src_block_stride = source.strides.block;
  how.src_repeat_stride = source.strides.repeat;
  return turns(arch, source.image, after,
               [&] { abi::reduce_groups(how, ub_at(kDst), ub_at(kSrc0), source.start()); });
}

TEST(ReduceRepeat, WritesEachLayout) {
  on_each_target(80, [](Draw& draw, Arch arch) {
    const DType dtype =
        reduced_dtype(draw, arch, {DType::kInt16, DType::kUint16, DType::kInt32, DType::kUint32});
    const Source source(draw, dtype, draw.among({Form::kCounterMode, Form::kLeading, Form::kBits}),
                        true);
    GroupReduction how{"ReduceRepeat", op::kReduceRepeats, static_cast<Reduction>(draw.from(0, 2)),
                       static_cast<ExtremeLayout>(draw.from(0, 3)), dtype};
    how.dst_repeat_stride = draw.from(0, 3);
    const bool sums = how.reduction == Reduction::kSum;
    if (sums && dtype == DType::kInt16) how.dst_dtype = DType::kInt32;
    if (sums && dtype == DType::kUint16) how.dst_dtype = DType::kUint32;
    const uint32_t size = bytes_of(how.dst_dtype);
    Image after = source.image;
    for (uint32_t repeat = 0; repeat < source.lanes.repeats; ++repeat) {
      const std::vector<Term> terms = source.terms(repeat);
      const size_t lane = source.arithmetic.best(terms, how.reduction);
      const uint64_t value = source.arithmetic.settle(
          (sums ? source.arithmetic.tree(terms) : terms[lane]).value_or(0));
      const uint32_t unit = repeat * how.dst_repeat_stride;
      if (sums || how.layout == ExtremeLayout::kValue) {
        after.set(unit * size, size, value);
      } else if (how.layout == ExtremeLayout::kIndex) {
        after.set(unit * 4, 4, lane);
      } else {
        const uint32_t value_at = how.layout == ExtremeLayout::kValueIndex ? 0 : 1;
        after.set((2 * unit + value_at) * size, size, value);
        after.set((2 * unit + 1 - value_at) * size, size, lane);
      }
    }
    EXPECT_TRUE(reduces_groups(arch, source, after, how));
  });
}

TEST(ReduceDataBlockAndPairElem, SkipOrFillMaskedGroups) {
  on_each_target(80, [](Draw& draw, Arch arch) {
    const DType dtype = draw.among({DType::kHalf, DType::kFloat});
    const Source source(draw, dtype, draw.among({Form::kCounterMode, Form::kLeading, Form::kBits}),
                        true);
    const bool pairs = draw.one_in(3);
    GroupReduction how{"ReduceDataBlock", pairs ? op::kReducePairs : op::kReduceBlocks,
                       static_cast<Reduction>(pairs ? 0 : draw.from(0, 2)), ExtremeLayout::kValue,
                       dtype};
    how.dst_repeat_stride = draw.from(0, 3);
    const uint32_t size = source.lanes.size_bytes;
    const uint32_t width = pairs ? 2 : 32 / size;
    const uint32_t groups = source.lanes.per_repeat / width;
    constexpr double kFillers[] = {0, -INFINITY, INFINITY};
    Image after = source.image;
    for (uint32_t i = 0; i < source.lanes.repeats * groups; ++i) {
      const std::vector<Term> terms = source.terms(i / groups, i % groups * width, width);
      Term result = how.reduction == Reduction::kSum
                        ? source.arithmetic.tree(terms)
                        : terms[source.arithmetic.best(terms, how.reduction)];
      if (!result && arch == Arch::k3510 && !source.lanes.counted())
        result = from_double(kFillers[static_cast<size_t>(how.reduction)], dtype);
      if (result)
        after.set((i / groups * how.dst_repeat_stride * groups + i % groups) * size, size,
                  source.arithmetic.settle(*result));
    }
    EXPECT_TRUE(reduces_groups(arch, source, after, how));
  });
}

// The appendix's tables for 256 halves that are ones but for the first three.
TEST(Reductions, MatchTheManualsEdgeValues) {
  struct Case {
    float first[3];
    bool saturates;
    float sum, max, min;
  };
  constexpr float kInf = INFINITY;
  constexpr Case kCases[] = {
      {{kInf, -kInf, NAN}, true, 252, 1, 0},    {{kInf, -kInf, 1}, true, 254, 65504, -65504},
      {{-kInf, 1, 1}, true, -65248, 1, -65504}, {{NAN, 1, 1}, true, 254, 1, 0},
      {{kInf, 1, 1}, false, kInf, kInf, 1},     {{-kInf, 1, 1}, false, -kInf, 1, -kInf},
  };
  for (const Case& c : kCases) {
    std::vector<half> values(256, 1.0F);
    std::copy_n(c.first, 3, values.begin());
    EXPECT_TRUE(is_clean(simulate([&] {
      running_core->modes.saturate = c.saturates;
      const auto src = local_with(values, kSrc0);
      const auto dst = tensor_at<half>(kDst);
      const auto work = tensor_at<half>(kExtra);
      ReduceSum(dst, src, work, 256);
      ReduceMax(dst[1], src, work, 128, 2, 8);
      ReduceMin(dst[2], src, work, 256);
      EXPECT_EQ(dst.GetValue(0).ToFloat(), c.sum);
      EXPECT_EQ(dst.GetValue(1).ToFloat(), c.max);
      EXPECT_EQ(dst.GetValue(2).ToFloat(), c.min);
    })));
  }
}

TEST(Reductions, KeepTheirOlderNamesAndRegisters) {
  std::vector<float> values(128);
  std::iota(values.begin(), values.end(), 0.0F);
  values[70] = 500;
  EXPECT_TRUE(is_clean(simulate([&] {
    const auto src = local_with(values, kSrc0);
    const auto dst = tensor_at<float>(kDst);
    const uint64_t low_block[] = {0xFF};
    PairReduceSum(dst, src, 1, 4, 1, 1, 8);
    EXPECT_EQ(dst.GetValue(1), 5);
    BlockReduceSum<float>(dst, src, 2, low_block, 1, 1, 8);
    EXPECT_EQ(dst.GetValue(0), 28);
    BlockReduceMax(dst, src, 2, 64, 1, 1, 8);
    EXPECT_EQ(dst.GetValue(8), 500);
    BlockReduceMin(dst, src, 2, 64, 1, 1, 8);
    EXPECT_EQ(dst.GetValue(9), 72);
    RepeatReduceSum(dst, src, 2, 3, 0, 1, 2, 8);
    EXPECT_EQ(dst.GetValue(2), 64 + 65 + 66);
    SetVectorMask<float>(5);
    WholeReduceSum<float, false>(dst, src, MASK_PLACEHOLDER, 1, 1, 1, 8);
    EXPECT_EQ(dst.GetValue(0), 10);
    WholeReduceMin(dst, src, 64, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
    EXPECT_EQ(dst.GetValue(1), 64);
    WholeReduceMax(dst, src, 64, 2, 1, 1, 8);
    ReduceSum(src, src, src, 10);
    float value = 0;
    float index = 0;
    GetReduceMaxMinCount(value, index);
    EXPECT_EQ(value, 500);
    EXPECT_EQ(std::bit_cast<uint32_t>(index), 70U);
    EXPECT_EQ(GetAccVal<float>(), 45);
    EXPECT_EQ(src.GetValue(0), 45);
  })));
}

// The manual's worked examples. A work tensor that ends where UB does shows any excess.
TEST(ReduceMax, NeedsTheWorkTensorThatTheManualGives) {
  struct Case {
    int32_t repeats;
    bool with_index;
    uint32_t bytes;
  };
  constexpr Case kCases[] = {
      {65, true, 352}, {255, true, 1088}, {511, true, 2112}, {4, true, 64}, {511, false, 2048}};
  for (const Case& c : kCases) {
    const auto run = [&](uint32_t room_bytes) {
      return simulate({.check = false}, [&] {
        const uint32_t end =
            architecture(Arch::k2201).memory_bytes[static_cast<size_t>(Memory::kUb)];
        ReduceMax(tensor_at<half>(kDst), tensor_at<half>(kSrc0), tensor_at<half>(end - room_bytes),
                  128, c.repeats, 0, c.with_index);
      });
    };
    EXPECT_TRUE(is_clean(run(c.bytes))) << c.repeats;
    EXPECT_TRUE(has_error(run(c.bytes - 32), Kind::kOutOfBounds, "sharedTmpBuffer")) << c.repeats;
  }
}

TEST(Reductions, RefuseWhatTheManualForbids) {
  static constexpr auto floats = tensor_at<float>;
  static constexpr auto ints = tensor_at<int32_t>;
  expect_refusals({
      {"does not take int32_t", Kind::kBadParameter,
       [] { ReduceSum(ints(kDst), ints(kSrc0), ints(kExtra), 8); }},
      {"count = -1", Kind::kBadParameter,
       [] { ReduceMin(floats(kDst), floats(kSrc0), floats(kExtra), -1); }},
      {"multiple of 8", Kind::kMisaligned,
       [] { ReduceMax(floats(4), floats(kSrc0), floats(kExtra), 8, true); }},
      {"WholeReduceSum was given repeatTime = 256", Kind::kBadParameter,
       [] { WholeReduceSum(floats(kDst), floats(kSrc0), 64, 256, 1, 1, 0); }},
      {"srcRepStride = -8", Kind::kBadParameter,
       [] { ReduceDataBlock<ReduceType::MAX>(floats(kDst), floats(kSrc0), 64, 1, 1, 1, -8); }},
      {"only ReduceType::SUM", Kind::kBadParameter,
       [] { ReducePairElem<ReduceType::MIN>(floats(kDst), floats(kSrc0), 64, 1, 1, 1, 8); }},
      {"needs a dst of float", Kind::kBadParameter,
       [] { ReduceRepeat<ReduceType::SUM>(ints(kDst), floats(kSrc0), 64, 1, 1, 1, 8); }},
      {"reads in repeat 1 what repeat 0 wrote", Kind::kOverlap,
       [] { BlockReduceSum(floats(256), floats(0), 2, 64, 1, 1, 8); }},
      {"does not exist", Kind::kBadParameter,
       [] {
         float value = 0;
         GetReduceRepeatMaxMinSpr(value, value);
       },
       Arch::k3510},
  });
}

}  // namespace
}  // namespace ascsim::test::reductions
