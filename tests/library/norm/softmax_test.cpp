#include "harness.h"

namespace ascsim::test::norm {
namespace {

using AscendC::SoftMaxShapeInfo;

constexpr double kMinusInfinity = -std::numeric_limits<double>::infinity();
constexpr AscendC::SoftmaxConfig kPackedConfig{false, 0, 0,
                                               AscendC::SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
const SoftMaxTiling kZeroed;

SoftMaxShapeInfo info_of(const Form& form) {
  return {form.rows, form.stride, form.rows, form.columns};
}

// The first row is far from 0, and the last has a masked element.
Values logits(const Form& form) {
  Values x = draw(size_t{form.rows} * form.columns, 1);
  for (size_t i = 0; i < form.columns; ++i) x[i] = i % 3 == 0 ? 60000 : -60000;
  if (form.columns > 1) x.back() = kMinusInfinity;
  return x;
}

// The formulas of the manual's SoftmaxFlashV2. With no earlier piece, they begin those of SoftMax.
struct Piece {
  Piece(const Values& x, const Form& form, const Values& in_max = {}, const Values& in_sum = {}) {
    for (size_t row = 0; row < form.rows; ++row) {
      const auto first = x.begin() + row * form.columns;
      own_max.push_back(*std::max_element(first, first + form.columns));
      max.push_back(in_max.empty() ? own_max[row] : std::max(own_max[row], in_max[row]));
      decay.push_back(in_max.empty() ? 0 : std::exp(in_max[row] - max[row]));
      const double carried = in_max.empty() ? 0 : decay[row] * in_sum[row];
      sum.push_back(carried);
      for (size_t i = 0; i < form.columns; ++i)
        sum[row] += exp.emplace_back(std::exp(first[i] - max[row]));
      for (size_t i = 0; i < form.columns; ++i)
        softmax.push_back(exp[row * form.columns + i] / sum[row]);
      carried_share.push_back(carried / sum[row]);
    }
  }
  Values own_max, max, sum, decay, carried_share, exp, softmax;
};

template <typename T, typename Stat, bool kNz>
void check_softmax() {
  for (Form form : kForms) {
    form.nz = kNz;
    const Values x = logits(form);
    const Piece want(x, form);
    run([&](Ub& ub) {
      const auto src = ub.with<T>(x, form), dst = ub.fresh<T>(form.count());
      const auto sum = ub.fresh<Stat>(form.rows * 16), max = ub.fresh<Stat>(form.rows * 16);
      const auto tmp = ub.fresh<uint8_t>(
          AscendC::GetSoftMaxMinTmpSize(shape_of({form.rows, form.stride}), sizeof(Stat), false));
      AscendC::SoftMax<T, false, false, kNz>(dst, sum, max, src, tmp, kZeroed, info_of(form));
      EXPECT_TRUE(holds(dst, want.softmax, form));
      EXPECT_TRUE(holds_blocks(sum, want.sum));
      EXPECT_TRUE(holds_blocks(max, want.max));
      AscendC::SimpleSoftMax<T, false, false, kNz>(src, sum, max, src, kZeroed, info_of(form));
      EXPECT_TRUE(holds(src, want.softmax, form));
    });
  }
}

TEST(SoftMax, MatchesTheFormula) {
  check_softmax<float, float, false>();
  check_softmax<half, half, false>();
  check_softmax<float, float, true>();
  check_softmax<half, float, true>();
}

TEST(SoftMax, FindsItsShapeWhereverItIsGiven) {
  static constexpr AscendC::SoftmaxConfig kConstant{true, 3, 13};
  const Form form{3, 13, 16}, whole{3, 16, 16};
  const Values x = draw(39, 2), all = draw(48, 3);
  run([&](Ub& ub) {
    auto src = ub.with<float>(x, form);
    const auto dst = ub.fresh<float>(48);
    AscendC::SoftMax<float, false, false, kConstant>(dst, src, kZeroed);
    EXPECT_TRUE(holds(dst, Piece(x, form).softmax, form));

    optiling::SoftMaxTiling tiling;
    AscendC::SoftMaxTilingFunc(shape_of({1, 3, 16}), sizeof(float), 1024, tiling);
    AscendC::SoftMax(dst, ub.with<float>(all), tiling);
    EXPECT_TRUE(holds(dst, Piece(all, whole).softmax, whole));

    const uint32_t stored[] = {3, 16}, original[] = {3, 13};
    src.SetShapeInfo({2, stored, 2, original, AscendC::DataFormat::ND});
    AscendC::SoftMax(src, src, tiling);
    EXPECT_TRUE(holds(src, Piece(x, form).softmax, form));
  });
}

TEST(SoftMax, LeavesUnwrittenRowsToTheirUser) {
  run([](Ub& ub) {
    const auto src = ub.with<float>(Values(8, 1), {2, 8, 8});
    AscendC::SoftMax(src, src, kZeroed, {2, 8, 2, 8});
    EXPECT_TRUE(holds(src, Values(8, 0.125)));
  });
}

TEST(SoftMax, TilesAsTheManualLaysOut) {
  static_assert(sizeof(SoftMaxTiling) == 16 * sizeof(uint32_t));
  constexpr SoftMaxTiling kTiling = AscendC::SoftMaxFlashV2TilingFunc({24, 64, 24, 64}, 4, 4, 2560);
  static_assert(kTiling.splitM * kTiling.rangeM + kTiling.tailM == 24);
  EXPECT_TRUE(AscendC::IsBasicBlockInSoftMax(kTiling, sizeof(float)));
  EXPECT_FALSE(AscendC::IsBasicBlockInSoftMax(kTiling, sizeof(half)));
}

template <typename T>
void check_log_and_adjust(bool nz) {
  const Form form{19, 75, 80, nz};
  Values x = draw(size_t{19} * 75, 4);
  x[2 * 75] = 8;
  Values want = Piece(x, form).softmax;
  for (double& value : want) value = std::log10(value);
  const uint32_t eight = from_double(8, kDTypeOf<T>);
  run([&](Ub& ub) {
    const auto dst = ub.fresh<T>(form.count()), sum = ub.fresh<T>(19 * 16),
               max = ub.fresh<T>(19 * 16);
    const auto tmp =
        ub.fresh<uint8_t>(AscendC::GetLogSoftMaxMinTmpSize(shape_of({19, 80}), sizeof(T), false));
    const auto src = ub.with<T>(x, form);
    nz ? AscendC::LogSoftMax<T, false, true>(dst, sum, max, src, tmp, {}, info_of(form))
       : AscendC::LogSoftMax(dst, sum, max, src, tmp, {}, info_of(form));
    EXPECT_FALSE(AscendC::AdjustSoftMaxRes(dst, max, eight + 1, T(0), info_of(form)));
    EXPECT_TRUE(holds(dst, want, form));
    Values adjusted = want;
    std::fill_n(adjusted.begin() + 2 * 75, 75, 0);
    const bool found =
        nz ? AscendC::AdjustSoftMaxRes<T, T, true>(dst, max, eight, T(0), info_of(form))
           : AscendC::AdjustSoftMaxRes<T, T, false, 1>(dst, ub.with<T>(Piece(x, form).max), eight,
                                                       T(0), info_of(form));
    EXPECT_TRUE(found);
    EXPECT_TRUE(holds(dst, adjusted, form));
  });
}

TEST(LogSoftMax, IsToBaseTenAndCanBeAdjusted) {
  for (const bool nz : {false, true}) {
    check_log_and_adjust<float>(nz);
    check_log_and_adjust<half>(nz);
  }
}

template <typename T, typename Stat, bool kNz>
void check_flash() {
  for (Form form : kForms) {
    form.nz = kNz;
    const Values x = logits(form), in_sum(form.rows, 2.5);
    Values in_max = draw(form.rows, 5, 2);
    in_max.back() = kMinusInfinity;
    const Piece first(x, form), later(x, form, in_max, in_sum);
    run([&](Ub& ub) {
      const auto src = ub.with<T>(x, form), dst = ub.fresh<T>(form.count()),
                 decay = ub.fresh<T>(form.rows * 16);
      const auto tmp = ub.fresh<uint8_t>(AscendC::GetSoftMaxFlashV2MinTmpSize(
          shape_of({form.rows, form.stride}), sizeof(T), sizeof(Stat), true));
      auto sum = ub.blocks<Stat>(in_sum), max = ub.blocks<Stat>(in_max);
      AscendC::SoftmaxFlashV2<T, true, false, false, kNz>(dst, sum, max, src, decay, sum, max, tmp,
                                                          kZeroed, info_of(form));
      EXPECT_TRUE(holds(dst, later.exp, form));
      EXPECT_TRUE(holds_blocks(sum, later.sum));
      EXPECT_TRUE(holds_blocks(max, later.max));
      EXPECT_TRUE(holds_blocks(decay, later.decay));
      AscendC::SoftmaxFlashV2<T, false, false, false, kNz>(dst, sum, max, src, decay, sum, max,
                                                           kZeroed, info_of(form));
      EXPECT_TRUE(holds(dst, first.exp, form));
      EXPECT_TRUE(holds_blocks(sum, first.sum));
      if (kNz) return;
      AscendC::SoftmaxFlash<T>(dst, sum, max, src, decay, sum, max, kZeroed, false, info_of(form));
      EXPECT_TRUE(holds(dst, first.softmax, form));
      AscendC::SoftmaxFlash<T>(src, sum, max, src, decay, ub.blocks<Stat>(in_sum),
                               ub.blocks<Stat>(in_max), tmp, kZeroed, true, info_of(form));
      EXPECT_TRUE(holds(src, later.softmax, form));
      EXPECT_TRUE(holds_blocks(sum, later.sum));
      EXPECT_TRUE(holds_blocks(decay, later.carried_share));
    });
  }
}

TEST(SoftmaxFlash, CarriesTheEarlierPieces) {
  check_flash<float, float, false>();
  check_flash<half, half, false>();
  check_flash<half, float, false>();
  check_flash<float, float, true>();
}

template <typename T>
void check_packed_flash() {
  const Form form = kForms[1];
  const Values x = logits(form), in_max = draw(19, 6, 2), in_sum(19, 3);
  const Piece want(x, form, in_max, in_sum);
  run([&](Ub& ub) {
    const auto src = ub.with<T>(x, form), sum = ub.with<T>(in_sum), max = ub.with<T>(in_max);
    const auto own_max = ub.fresh<T>(19), decay = ub.fresh<T>(19);
    AscendC::SoftmaxFlashV2<T, true, false, false, false, kPackedConfig>(
        src, own_max, sum, max, src, decay, sum, max, kZeroed, info_of(form));
    EXPECT_TRUE(holds(src, want.exp, form));
    EXPECT_TRUE(holds(own_max, want.own_max));
    EXPECT_TRUE(holds(sum, want.sum));
    EXPECT_TRUE(holds(decay, want.decay));
  });
}

TEST(SoftmaxFlash, PacksItsStatisticsOnRequest) {
  check_packed_flash<float>();
  check_packed_flash<half>();
}

template <bool kUpdate>
void check_shifted_flash() {
  constexpr double kGain = 15, kOld = 0.5;
  const Form form{8, 640, 640};
  const Values x = draw(form.count(), 7);
  Values shifted, means, in_max;
  for (size_t row = 0; row < 8; ++row) {
    double local[8] = {}, global = 0;
    for (size_t i = 0; i < 640; ++i) {
      local[i < 512 ? i / 64 : i % 64 / 8] += x[row * 640 + i] / 80;
      global += x[row * 640 + i] / 640;
    }
    means.push_back(kUpdate ? (global + 2 * kOld) / 3 : global);
    for (size_t i = 0; i < 640; ++i)
      shifted.push_back(x[row * 640 + i] + (local[i / 80] - means[row]) * kGain);
    if (kUpdate) in_max.push_back(9 + (kOld - means[row]) * kGain);
  }
  const Piece want(shifted, form, in_max, Values(8, 2));
  run([&](Ub& ub) {
    const auto src = ub.with<half>(x), decay = ub.fresh<half>(8 * 16);
    const auto mean = ub.blocks<float>(Values(8, kOld)), sum = ub.blocks<float>(Values(8, 2)),
               max = ub.blocks<float>(Values(8, 9));
    uint32_t most = 0, least = 0;
    AscendC::GetSoftMaxFlashV3MaxMinTmpSize(shape_of({8, 640}), 2, 4, most, least, kUpdate);
    AscendC::SoftmaxFlashV3<half, float, kUpdate>(src, mean, sum, max, src, decay, mean, sum, max,
                                                  ub.fresh<uint8_t>(least), kZeroed,
                                                  {8, 640, 8, 640, 3, 8, 0.9375F});
    EXPECT_TRUE(holds(src, want.exp));
    EXPECT_TRUE(holds_blocks(mean, means));
    EXPECT_TRUE(holds_blocks(max, want.max));
    EXPECT_TRUE(holds_blocks(sum, want.sum));
    EXPECT_TRUE(!kUpdate || holds_blocks(decay, want.decay));
  });
}

TEST(SoftmaxFlashV3, ShiftsEachEighthByItsMean) {
  check_shifted_flash<false>();
  check_shifted_flash<true>();
}

template <typename T, bool kNz>
void check_softmax_grad() {
  for (Form form : kForms) {
    form.nz = kNz;
    const size_t count = size_t{form.rows} * form.columns;
    const Values grad = draw(count, 8), y = draw(count, 9, 0.25);
    Values sums(form.rows), want;
    for (size_t i = 0; i < count; ++i) sums[i / form.columns] += grad[i] * y[i];
    for (size_t i = 0; i < count; ++i) want.push_back((grad[i] - sums[i / form.columns]) * y[i]);
    run([&](Ub& ub) {
      const auto dy = ub.with<T>(grad, form), src = ub.with<T>(y, form),
                 front = ub.fresh<T>(form.rows * 16);
      const auto tmp = ub.fresh<uint8_t>(AscendC::GetSoftMaxGradMinTmpSize(
          shape_of({form.rows, form.stride}), sizeof(T), false, false));
      AscendC::SoftmaxGradFront<T, false, kNz>(front, dy, src, kZeroed, info_of(form));
      EXPECT_TRUE(holds_blocks(front, sums));
      AscendC::SoftmaxGrad<T, false, kNz>(src, dy, src, tmp, kZeroed, false, info_of(form));
      EXPECT_TRUE(holds(src, want, form));
    });
  }
}

TEST(SoftmaxGrad, MatchesTheFormula) {
  check_softmax_grad<float, false>();
  check_softmax_grad<half, false>();
  check_softmax_grad<float, true>();
  check_softmax_grad<half, true>();
}

}  // namespace
}  // namespace ascsim::test::norm
