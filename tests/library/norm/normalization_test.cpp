#include "harness.h"

namespace ascsim::test::norm {
namespace {

constexpr float kEpsilon = 0.125F;

// Normalises `x` within the sets that `set_of` numbers, then scales and shifts by `factor_of`.
struct Normalized {
  using Index = std::function<size_t(size_t)>;
  Normalized(const Values& x, size_t sets, const Index& set_of, const Values& gamma,
             const Values& beta, const Index& factor_of)
      : mean(sets), variance(sets) {
    const double share = static_cast<double>(sets) / static_cast<double>(x.size());
    for (size_t i = 0; i < x.size(); ++i) mean[set_of(i)] += x[i] * share;
    for (size_t i = 0; i < x.size(); ++i)
      variance[set_of(i)] += std::pow(x[i] - mean[set_of(i)], 2) * share;
    for (const double value : variance) rstd.push_back(1 / std::sqrt(value + kEpsilon));
    for (size_t i = 0; i < x.size(); ++i) {
      plain.push_back((x[i] - mean[set_of(i)]) * rstd[set_of(i)]);
      y.push_back(plain[i] * gamma[factor_of(i)] + beta[factor_of(i)]);
    }
  }
  Values mean, variance, rstd, plain, y;
};

struct RowInputs {
  explicit RowInputs(const Form& shape)
      : form(shape),
        x(draw(size_t{form.rows} * form.columns, 1)),
        other(draw(x.size(), 2)),
        gamma(draw(form.columns, 3)),
        beta(draw(form.columns, 4)) {}
  Normalized normalized(const Values& values) const {
    return {values, form.rows, [&](size_t i) { return i / form.columns; },
            gamma,  beta,      [&](size_t i) { return i % form.columns; }};
  }
  AscendC::TensorShape both() const { return shape_of({1, form.rows, form.stride, form.columns}); }
  AscendC::TensorShape stored() const { return shape_of({1, form.rows, form.stride}); }
  AscendC::TensorShape original() const { return shape_of({1, form.rows, form.columns}); }

  Form form;
  Values x, other, gamma, beta;
};

template <typename T>
void check_bsh_norms(const RowInputs& in) {
  const Form& form = in.form;
  const Normalized want = in.normalized(in.x);
  Values residual, squares(form.rows), rms;
  for (size_t i = 0; i < in.x.size(); ++i) {
    residual.push_back(-1.5 * in.x[i] + in.other[i]);
    squares[i / form.columns] += in.x[i] * in.x[i] / form.columns;
  }
  for (size_t i = 0; i < in.x.size(); ++i)
    rms.push_back(in.x[i] / std::sqrt(squares[i / form.columns] + kEpsilon) *
                  in.gamma[i % form.columns]);
  const Normalized deep = in.normalized(residual);
  run([&](Ub& ub) {
    const auto x = ub.with<T>(in.x, form), gamma = ub.with<T>(in.gamma), beta = ub.with<T>(in.beta);
    const auto y = ub.fresh<T>(form.count()), mean = ub.fresh<T>(form.rows),
               variance = ub.fresh<T>(form.rows);
    uint32_t most = 0, least = 0;
    RmsNormTiling rms_tiling;
    EXPECT_TRUE(AscendC::GetRmsNormMaxMinTmpSize(in.stored(), sizeof(T), most, least));
    EXPECT_FALSE(AscendC::GetRmsNormTilingInfo(in.stored(), in.original(), least - 1, sizeof(T),
                                               rms_tiling));
    EXPECT_TRUE(
        AscendC::GetRmsNormTilingInfo(in.stored(), in.original(), least, sizeof(T), rms_tiling));
    AscendC::RmsNorm(y, x, gamma, ub.fresh<uint8_t>(least), T(kEpsilon), rms_tiling);
    EXPECT_TRUE(holds(y, rms, form));

    DeepNormTiling deep_tiling;
    EXPECT_TRUE(
        AscendC::GetDeepNormMaxMinTmpSize(in.stored(), sizeof(T), false, false, most, least));
    EXPECT_TRUE(AscendC::GetDeepNormTilingInfo(in.stored(), in.original(), least, sizeof(T), false,
                                               false, deep_tiling));
    AscendC::DeepNorm(y, mean, variance, x, ub.with<T>(in.other, form), beta, gamma,
                      ub.fresh<uint8_t>(least), T(-1.5F), T(kEpsilon), deep_tiling);
    EXPECT_TRUE(holds(y, deep.y, form));
    EXPECT_TRUE(holds(variance, deep.variance));

    LayerNormTiling tiling;
    AscendC::GetLayerNormMaxMinTmpSize(in.both(), sizeof(T), false, most, least);
    AscendC::GetLayerNormNDTilingInfo(in.both(), least, sizeof(T), false, tiling);
    AscendC::LayerNorm(x, mean, variance, x, gamma, beta, ub.fresh<uint8_t>(least), T(kEpsilon),
                       tiling);
    EXPECT_TRUE(holds(x, want.y, form));
    EXPECT_TRUE(holds(mean, want.mean));
    EXPECT_TRUE(holds(variance, want.variance));
  });
}

TEST(Norms, LayerDeepAndRmsMatchTheirFormulas) {
  for (const Form& form : kForms) {
    RowInputs in(form);
    check_bsh_norms<half>(in);
    check_bsh_norms<float>(in);
    // The squares are finite in float, but their sum is not.
    if (form.columns != 320) continue;
    in.x = draw(in.x.size(), 1, 0x1p60);
    check_bsh_norms<float>(in);
  }
}

template <typename U, typename T>
void check_ar_norms(Arch arch, const RowInputs& in) {
  static constexpr AscendC::NormalizeConfig kBare{AscendC::ReducePattern::AR, -1, true, true,
                                                  false};
  const Form& form = in.form;
  const Normalized want = in.normalized(in.x);
  run_on(arch, [&](Ub& ub) {
    const auto x = ub.with<T>(in.x, form), y = ub.fresh<T>(form.count());
    const auto gamma = ub.with<U>(in.gamma), beta = ub.with<U>(in.beta);
    const auto mean = ub.fresh<float>(form.rows), rstd = ub.fresh<float>(form.rows),
               variance = ub.with<float>(want.variance);
    const auto shape = shape_of({form.rows, form.columns});
    uint32_t most = 0, least = 0;
    AscendC::GetLayerNormMaxMinTmpSize(shape, sizeof(T), false, true, false, most, least);
    AscendC::LayerNorm<U, T>(y, mean, rstd, x, gamma, beta, kEpsilon, ub.fresh<uint8_t>(least),
                             {form.rows, form.columns, form.stride}, {});
    EXPECT_TRUE(holds(y, want.y, form));
    EXPECT_TRUE(holds(rstd, want.rstd));
    AscendC::Normalize<U, T, false, kBare>(y, rstd, mean, variance, x, {}, {}, kEpsilon,
                                           {form.rows, form.columns, form.stride});
    EXPECT_TRUE(holds(y, want.plain, form));
    AscendC::GetNormalizeMaxMinTmpSize(shape, sizeof(U), sizeof(T), false, true, false, most,
                                       least);
    const auto new_rstd = ub.fresh<float>(form.rows);
    AscendC::Normalize<U, T>(y, new_rstd, mean, variance, x, gamma, beta, ub.fresh<uint8_t>(least),
                             kEpsilon, {form.rows, form.columns, form.stride});
    EXPECT_TRUE(holds(y, want.y, form));
    EXPECT_TRUE(holds(new_rstd, want.rstd));
  });
}

TEST(Norms, TheRstdFormsTakeMixedTypes) {
  for (const Form& form : kForms) {
    const RowInputs in(form);
    check_ar_norms<float, float>(Arch::k2201, in);
    check_ar_norms<float, half>(Arch::k2201, in);
    check_ar_norms<half, half>(Arch::k3510, in);
    check_ar_norms<bfloat16_t, bfloat16_t>(Arch::k3510, in);
  }
}

TEST(Norms, Dav3510GivesTheVarianceAndTakesLoneStatistics) {
  static constexpr AscendC::LayerNormConfig kVariance{true, true, false, false};
  static constexpr AscendC::NormalizeConfig kLone{AscendC::ReducePattern::AR, 1, true, true, false};
  const RowInputs in({2, 8, 8});
  const Normalized want = in.normalized(in.x);
  run_on(Arch::k3510, [&](Ub& ub) {
    const auto x = ub.with<float>(in.x), y = ub.fresh<float>(16), mean = ub.fresh<float>(2),
               variance = ub.fresh<float>(2), rstd = ub.with<float>({7, 7, 7});
    AscendC::LayerNorm<float, float, false, kVariance>(y, mean, variance, x, {}, {}, kEpsilon,
                                                       {2, 8, 8}, {});
    EXPECT_TRUE(holds(variance, want.variance));
    AscendC::Normalize<float, float, false, kLone>(y, rstd[1], mean[1], variance[1], x[8], {}, {},
                                                   kEpsilon, {1, 8, 8});
    EXPECT_TRUE(holds(y, Values(want.plain.begin() + 8, want.plain.end())));
    EXPECT_TRUE(holds(rstd, {7, want.rstd[1], 7}));
  });
}

// The manual's formulas, term by term, with statistics that need not be the input's own.
template <typename T>
void check_layer_norm_grad(const RowInputs& in) {
  const Form& form = in.form;
  const Values means = draw(form.rows, 5, 0.25), variances(form.rows, 3.875);
  const double h = form.columns, rstd = 0.5;
  Values dx, normalized, gamma_grad(form.columns), beta_grad(form.columns);
  for (size_t row = 0; row < form.rows; ++row) {
    const auto g = [&](size_t i) { return in.other[row * form.columns + i] * in.gamma[i]; };
    const auto centred = [&](size_t i) { return in.x[row * form.columns + i] - means[row]; };
    double of_variance = 0, of_mean = 0;
    for (size_t i = 0; i < form.columns; ++i)
      of_variance += -0.5 * g(i) * centred(i) * std::pow(rstd, 3);
    for (size_t i = 0; i < form.columns; ++i)
      of_mean += -g(i) * rstd + of_variance / h * -2 * centred(i);
    for (size_t i = 0; i < form.columns; ++i) {
      dx.push_back(g(i) * rstd + of_variance * 2 / h * centred(i) + of_mean / h);
      gamma_grad[i] +=
          normalized.emplace_back(centred(i) * rstd) * in.other[row * form.columns + i];
      beta_grad[i] += in.other[row * form.columns + i];
    }
  }
  run([&](Ub& ub) {
    const auto x = ub.with<T>(in.x, form), dy = ub.with<T>(in.other, form),
               result = ub.fresh<T>(form.count());
    const auto out_gamma = ub.fresh<T>(form.stride), out_beta = ub.fresh<T>(form.stride);
    uint32_t most = 0, least = 0;
    LayerNormGradTiling tiling;
    AscendC::GetLayerNormGradMaxMinTmpSize(in.both(), sizeof(T), false, most, least);
    AscendC::GetLayerNormGradNDTilingInfo(in.both(), least, sizeof(T), false, tiling);
    AscendC::LayerNormGrad(x, result, dy, x, ub.with<T>(variances), ub.with<T>(means),
                           ub.with<T>(in.gamma), ub.fresh<uint8_t>(least), T(kEpsilon), tiling);
    EXPECT_TRUE(holds(x, dx, form));
    EXPECT_TRUE(holds(result, normalized, form));
    LayerNormGradBetaTiling beta_tiling;
    AscendC::GetLayerNormGradBetaMaxMinTmpSize(in.both(), sizeof(T), false, most, least);
    AscendC::GetLayerNormGradBetaNDTilingInfo(in.both(), least, sizeof(T), false, beta_tiling);
    AscendC::LayerNormGradBeta(out_gamma, out_beta, result, dy, ub.fresh<uint8_t>(least),
                               beta_tiling);
    EXPECT_TRUE(holds(out_gamma, gamma_grad, {1, form.columns, form.stride}));
    EXPECT_TRUE(holds(out_beta, beta_grad, {1, form.columns, form.stride}));
  });
}

TEST(LayerNormGrad, MatchesTheFormula) {
  for (const Form& form : kForms) {
    check_layer_norm_grad<float>(RowInputs(form));
    check_layer_norm_grad<half>(RowInputs(form));
  }
}

template <typename T>
void check_batch_and_group_norms() {
  const Values gamma = draw(20, 6), beta = draw(20, 7), batch = draw(size_t{19} * 272, 8),
               images = draw(size_t{2} * 20 * 15, 9);
  const Normalized by_batch(
      batch, 272, [](size_t i) { return i % 272; }, gamma, beta, [](size_t i) { return i / 272; });
  const Normalized by_group(
      images, 20, [](size_t i) { return i / 30; }, gamma, beta,
      [](size_t i) { return i / 15 % 20; });
  run([&](Ub& ub) {
    const auto mean = ub.fresh<T>(272), variance = ub.fresh<T>(272), factors = ub.with<T>(gamma),
               shifts = ub.with<T>(beta);
    uint32_t most = 0, least = 0;
    const auto x = ub.with<T>(batch);
    const auto shape = shape_of({19, 17, 16});
    BatchNormTiling tiling;
    EXPECT_TRUE(AscendC::GetBatchNormMaxMinTmpSize(shape, shape, sizeof(T), false, most, least));
    EXPECT_TRUE(AscendC::GetBatchNormNDTilingInfo(shape, shape, least, sizeof(T), false, tiling));
    AscendC::BatchNorm(x, mean, variance, x, factors, shifts, ub.fresh<uint8_t>(least), T(kEpsilon),
                       tiling);
    EXPECT_TRUE(holds(x, by_batch.y));
    EXPECT_TRUE(holds(mean, by_batch.mean));
    EXPECT_TRUE(holds(variance, by_batch.variance));

    const Form channels{40, 15, 16};
    const auto y = ub.fresh<T>(channels.count());
    GroupNormTiling group_tiling;
    AscendC::GetGroupNormMaxMinTmpSize(shape_of({2, 20, 3, 5}), sizeof(T), false, 10, most, least);
    AscendC::GetGroupNormNDTilingInfo(shape_of({2, 20, 3, 5}), least, sizeof(T), false, 10,
                                      group_tiling);
    AscendC::GroupNorm(y, mean, variance, ub.with<T>(images, channels), factors, shifts,
                       ub.fresh<uint8_t>(least), T(kEpsilon), group_tiling);
    EXPECT_TRUE(holds(y, by_group.y, channels));
    EXPECT_TRUE(holds(mean, by_group.mean));
    EXPECT_TRUE(holds(variance, by_group.variance));
  });
}

TEST(Norms, BatchAndGroupMatchTheirFormulas) {
  check_batch_and_group_norms<float>();
  check_batch_and_group_norms<half>();
}

// Inside the template, this crashes g++ 12.
constexpr AscendC::WelfordFinalizeConfig kCorrected{true};

// Pieces of 272 columns, the last of which has `last`, must give the whole row's statistics.
template <typename T>
void check_welford(Arch arch, uint32_t last) {
  static constexpr AscendC::WelfordUpdateConfig kKeepsTheRest{true};
  const uint32_t total = 2 * 272 + last;
  const Values x = draw(total, 10);
  const auto first = [](size_t) -> size_t { return 0; };
  const Normalized want(x, 1, first, {1}, {0}, first);
  run_on(arch, [&](Ub& ub) {
    const auto samples = ub.with<T>(x);
    auto mean = ub.with<float>(Values(272)), squares = ub.with<float>(Values(272));
    uint32_t most = 0, least = 0;
    AscendC::GetWelfordUpdateMaxMinTmpSize(shape_of({1, 272}), sizeof(T), 4, false, true, most,
                                           least);
    for (uint32_t i = 0; i < 3; ++i) {
      const auto new_mean = i == 1 ? mean : ub.fresh<float>(272),
                 new_squares = i == 1 ? squares : ub.fresh<float>(272);
      AscendC::WelfordUpdate<T, float, false, kKeepsTheRest>(
          new_mean, new_squares, mean, squares, samples[i * 272], ub.fresh<uint8_t>(least),
          {1, 272, i == 2 ? last : 272, 1.0F / static_cast<float>(i + 1)});
      mean = new_mean;
      squares = new_squares;
    }
    const auto size = static_cast<float>(total);
    const AscendC::WelfordFinalizePara para{3,          272,        3,        last,          2,
                                            272 - last, 1.0F / 272, 1 / size, 1 / (size - 1)};
    Values counts(272, 2);
    std::fill_n(counts.begin(), last, 3);
    AscendC::GetWelfordFinalizeMaxMinTmpSize(shape_of({272}), 4, false, most, least);
    for (const bool counted : {false, true}) {
      const auto out_mean = ub.fresh<float>(8), variance = ub.fresh<float>(8);
      counted ? AscendC::WelfordFinalize(out_mean, variance, mean, squares,
                                         ub.with<int32_t>(counts), para)
              : AscendC::WelfordFinalize(out_mean, variance, mean, squares,
                                         ub.fresh<uint8_t>(least), para);
      EXPECT_TRUE(holds(out_mean, want.mean));
      EXPECT_TRUE(holds(variance, want.variance));
      if (arch != Arch::k3510) continue;
      AscendC::WelfordFinalize<false, kCorrected>(out_mean, variance, mean, squares, para);
      EXPECT_TRUE(holds(variance, {want.variance[0] * total / (total - 1)}));
    }
  });
}

TEST(Welford, GivesTheWholeRowsStatistics) {
  for (const uint32_t last : {272, 35}) {
    check_welford<float>(Arch::k2201, last);
    check_welford<half>(Arch::k2201, last);
    check_welford<bfloat16_t>(Arch::k3510, last);
  }
}

}  // namespace
}  // namespace ascsim::test::norm
