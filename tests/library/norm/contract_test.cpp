#include "harness.h"

namespace ascsim::test::norm {
namespace {

// Buffers with room for any call below. The calls are the exported ones where a table of template
// arguments would only cost compile time.
struct Bench {
  Bench() {
    for (auto* tensor : {&a, &b, &c, &d, &e, &f, &g}) {
      *tensor = ub.fresh<float>(4096);
      AscendC::Duplicate(*tensor, 1.0F, 4096);
    }
    tmp = g.ReinterpretCast<uint8_t>();
  }
  FlashTensors flash() const {
    return {&a.ref_, &b.ref_, &c.ref_, &a.ref_, &d.ref_, &b.ref_, &c.ref_};
  }
  NormTensors norm() const { return {&a.ref_, &b.ref_, &c.ref_, &d.ref_, &e.ref_, &f.ref_}; }
  WelfordTensors welford() const { return {&a.ref_, &b.ref_, &c.ref_, &d.ref_, nullptr}; }

  void flash_v2(bool nz, AscendC::SoftmaxMode mode, const TensorRef* piece_max) const {
    abi::softmax_flash(op::kSoftmaxFlashV2,
                       {DType::kFloat,
                        DType::kFloat,
                        false,
                        nz,
                        {true, 0, 0, mode},
                        {8, 16, 8, 16},
                        0,
                        0,
                        0,
                        nullptr},
                       flash(), piece_max, true);
  }
  void flash_v3(const AscendC::SoftMaxParams& params, DType dtype = DType::kHalf,
                DType statistics = DType::kFloat) const {
    abi::softmax_flash_shifted({dtype,
                                statistics,
                                false,
                                false,
                                {},
                                {params.srcM, params.srcK, params.oriSrcM, params.oriSrcK},
                                0,
                                0,
                                0,
                                nullptr},
                               flash(), e.ref_, e.ref_, params, true);
  }
  void layer_norm_rstd(const AscendC::LayerNormConfig& config, const AscendC::LayerNormPara& para,
                       DType dtype = DType::kFloat, DType gamma = DType::kFloat) const {
    abi::layer_norm_rstd({dtype, false, false, 1, 0, nullptr}, norm(), gamma, config, para);
  }
  void normalize(const AscendC::NormalizeConfig& config, uint32_t rstd_offset = 0) const {
    abi::normalize({DType::kFloat, false, false, 1, 0, nullptr}, norm(), g[rstd_offset].ref_,
                   DType::kFloat, config, {1, 8, 8});
  }
  void update(const AscendC::WelfordUpdateParam& para, DType statistics = DType::kFloat) const {
    abi::welford_update(welford(), statistics, e.ref_, DType::kFloat, true, {}, para);
  }
  void finalize(const AscendC::WelfordFinalizePara& para, bool corrected = false) const {
    abi::welford_finalize(welford(), nullptr, {corrected}, para);
  }

  Ub ub;
  LocalTensor<float> a, b, c, d, e, f, g;
  LocalTensor<uint8_t> tmp;
  SoftMaxTiling none;
};

struct BadCall {
  Kind kind;
  const char* text;
  void (*call)(Bench&);
  Severity severity = Severity::kError;
};

constexpr auto kPackedMode = AscendC::SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;
constexpr AscendC::SoftmaxConfig kOtherShape{true, 8, 64};
constexpr AscendC::SoftmaxConfig kOtherMode{true, 0, 0, kPackedMode};
constexpr AscendC::SoftMaxShapeInfo kEightRows{8, 16, 8, 16};
constexpr Kind kBad = Kind::kBadParameter;

const BadCall kBadCalls[] = {
    {kBad, "SoftMax was given no shape", [](Bench& t) { SoftMax(t.a, t.b, t.none); }},
    {kBad, "srcK = 12",
     [](Bench& t) {
       SoftMax(t.a, t.b, t.none, {2, 12, 2, 12});
     }},
    {kBad, "oriSrcK = 17",
     [](Bench& t) {
       SoftMax(t.a, t.b, t.none, {2, 16, 2, 17});
     }},
    {kBad, "oriSrcM = 3",
     [](Bench& t) {
       SoftMax(t.a, t.b, t.none, {2, 16, 3, 16});
     }},
    {kBad, "multiple of 16",
     [](Bench& t) {
       AscendC::SoftMax<float, false, false, true>(t.a, t.c, t.d, t.b, t.none, {2, 8, 2, 8});
     }},
    {kBad, "does not take int32_t",
     [](Bench& t) {
       SoftMax(t.a.ReinterpretCast<int32_t>(), t.b.ReinterpretCast<int32_t>(), t.none, kEightRows);
     }},
    {kBad, "isBasicBlock",
     [](Bench& t) { AscendC::SoftMax<float, false, true>(t.a, t.b, t.none, kEightRows); }},
    {kBad, "make them agree",
     [](Bench& t) {
       AscendC::SoftMax<float, false, false, kOtherShape>(t.a, t.b, t.none, kEightRows);
     },
     Severity::kWarning},
    {kBad, "ignores the mode",
     [](Bench& t) {
       AscendC::SoftMax<float, false, false, kOtherMode>(t.a, t.b, t.none, kEightRows);
     },
     Severity::kWarning},
    {Kind::kMisaligned, "srcTensor", [](Bench& t) { SoftMax(t.a, t.b[1], t.none, kEightRows); }},
    {Kind::kOutOfBounds, "dstTensor",
     [](Bench& t) {
       SoftMax(t.a, t.b, t.none, {UINT32_MAX, 1U << 31, 1, 8});
     }},
    {Kind::kOutOfBounds, "sumTensor",
     [](Bench& t) {
       SoftMax(t.a, t.c[4088], t.d, t.b, t.none, {2, 8, 2, 8});
     }},
    {Kind::kOverlap, "partly overlaps", [](Bench& t) { SoftMax(t.a[8], t.a, t.none, kEightRows); }},
    {Kind::kOverlap, "sumTensor to overlap maxTensor",
     [](Bench& t) { SoftMax(t.a, t.c, t.c, t.b, t.none, kEightRows); }},
    {Kind::kOverlap, "sharedTmpBuffer",
     [](Bench& t) { SoftMax(t.a, t.g, t.tmp, t.none, kEightRows); }},
    {Kind::kBufferOverflow, "temporary space",
     [](Bench& t) { SoftMax(t.a, t.b, t.ub.fresh<uint8_t>(32), t.none, kEightRows); }},
    {Kind::kBufferOverflow, "has 256",
     [](Bench& t) {
       SoftMax(t.a, t.b, t.ub.fresh<uint8_t>(256), t.none, {1, 64, 1, 64});
     }},
    {Kind::kUninitialized, "sharedTmpBuffer",
     [](Bench& t) {
       SoftMax(t.a, t.b, t.tmp, t.none, kEightRows);
       t.g.GetValue(32);
     }},
    {Kind::kOverlap, "LogSoftMax",
     [](Bench& t) { LogSoftMax(t.a, t.b, t.c, t.a, t.tmp, {}, kEightRows); }},
    {kBad, "stepSizeMode",
     [](Bench& t) {
       AscendC::AdjustSoftMaxRes<float, float, true, 1>(t.a, t.b, 0, 0, kEightRows);
     }},
    {kBad, "outReduceMax", [](Bench& t) { t.flash_v2(false, {}, &t.e.ref_); }},
    {kBad, "isDataFormatNZ", [](Bench& t) { t.flash_v2(true, kPackedMode, nullptr); }},
    {kBad, "srcK = 448",
     [](Bench& t) {
       t.flash_v3({8, 448, 8, 448});
     }},
    {kBad, "srcK = 528",
     [](Bench& t) {
       t.flash_v3({8, 528, 8, 528});
     }},
    {kBad, "srcM = 4",
     [](Bench& t) {
       t.flash_v3({4, 512, 4, 512});
     }},
    {kBad, "oriSrcK = 500",
     [](Bench& t) {
       t.flash_v3({8, 512, 8, 500});
     }},
    {kBad, "oriSrcM = 7",
     [](Bench& t) {
       t.flash_v3({8, 512, 7, 512});
     }},
    {kBad, "loopCnt = 0",
     [](Bench& t) {
       t.flash_v3({8, 512, 8, 512, 0});
     }},
    {kBad, "splitMeanCnt = 4",
     [](Bench& t) {
       t.flash_v3({8, 512, 8, 512, 1, 4});
     }},
    {kBad, "does not take float",
     [](Bench& t) {
       t.flash_v3({8, 512, 8, 512}, DType::kFloat);
     }},
    {kBad, "U = half",
     [](Bench& t) {
       t.flash_v3({8, 512, 8, 512}, DType::kHalf, DType::kHalf);
     }},
    {Kind::kOverlap, "gradTensor",
     [](Bench& t) { SoftmaxGrad(t.a[8], t.a, t.b, t.none, false, kEightRows); }},

    {kBad, "no shape", [](Bench& t) { RmsNorm(t.a, t.b, t.c, 1.0F, {}); }},
    {kBad, "hLength = 12",
     [](Bench& t) {
       RmsNorm(t.a, t.b, t.c, 1.0F, {1, 2, 12, 12});
     }},
    {kBad, "isBasicBlock",
     [](Bench& t) {
       AscendC::RmsNorm<float, true>(t.a, t.b, t.c, 1.0F, {1, 2, 64, 64});
     }},
    {Kind::kOverlap, "gammaLocal",
     [](Bench& t) {
       RmsNorm(t.a, t.b, t.a, 1.0F, {1, 2, 8, 8});
     }},
    {Kind::kOverlap, "outputMean",
     [](Bench& t) {
       LayerNorm(t.a, t.d, t.c, t.d, t.e, t.f, 1.0F, {1, 2, 8, 8});
     }},
    {Kind::kUninitialized, "inputX",
     [](Bench& t) {
       AscendC::LayerNorm<float, true>(t.a, t.b, t.c, t.d, t.e, t.f, 1.0F, {1, 2, 8, 8});
       t.d.GetValue(0);
     }},
    {kBad, "only for float",
     [](Bench& t) {
       abi::layer_norm({DType::kHalf, true, false, 1, 0, nullptr}, t.norm(), {1, 2, 16, 16});
     }},
    {Kind::kOverlap, "output to overlap inputX",
     [](Bench& t) {
       LayerNorm(t.a, t.b, t.c, t.a, t.e, t.f, 1.0F, {2, 8, 8}, {});
     }},
    {kBad, "isOnlyOutput",
     [](Bench& t) {
       t.layer_norm_rstd({false, false, true}, {2, 8, 8});
     }},
    {kBad, "does not exist on dav-2201",
     [](Bench& t) {
       t.layer_norm_rstd({false, false, false, false}, {2, 8, 8});
     }},
    {kBad, "rLength = 9",
     [](Bench& t) {
       t.layer_norm_rstd({}, {2, 9, 8});
     }},
    {kBad, "gamma of half",
     [](Bench& t) {
       t.layer_norm_rstd({}, {2, 8, 8}, DType::kFloat, DType::kHalf);
     }},
    {kBad, "does not take bfloat16_t",
     [](Bench& t) {
       t.layer_norm_rstd({}, {2, 16, 16}, DType::kBfloat16);
     }},
    {kBad, "ReducePattern::AR", [](Bench& t) { t.normalize({AscendC::ReducePattern::RA}); }},
    {kBad, "aLength = 2",
     [](Bench& t) {
       t.normalize({AscendC::ReducePattern::AR, 2});
     }},
    {Kind::kMisaligned, "outputRstd",
     [](Bench& t) {
       t.normalize({AscendC::ReducePattern::AR, 1}, 1);
     }},
    {kBad, "2040",
     [](Bench& t) {
       DeepNorm(t.a, t.b, t.c, t.d, t.e, t.f, t.g, 1.0F, 1.0F, {1, 1, 2048, 2048});
     }},
    {Kind::kOverlap, "srcLocal",
     [](Bench& t) {
       DeepNorm(t.a, t.b, t.c, t.a, t.e, t.f, t.g, 1.0F, 1.0F, {1, 1, 8, 8});
     }},
    {kBad, "S * H = 12",
     [](Bench& t) {
       BatchNorm(t.a, t.b, t.c, t.d, t.e, t.f, 1.0F, {4, 12});
     }},
    {kBad, "C = 5",
     [](Bench& t) {
       GroupNorm(t.a, t.b, t.c, t.d, t.e, t.f, 1.0F, {1, 5, 8, 2});
     }},
    {kBad, "groupNum = 0",
     [](Bench& t) {
       GroupNorm(t.a, t.b, t.c, t.d, t.e, t.f, 1.0F, {1, 4, 8, 0});
     }},
    {kBad, "DataFormat::ND",
     [](Bench& t) {
       LayerNormGrad(t.a, t.b, t.c, t.d, t.e, t.f, t.g, 1.0F, {0, 1, 1, 8, 8},
                     {AscendC::DataFormat::NZ});
     }},
    {Kind::kUninitialized, "inputDy",
     [](Bench& t) {
       AscendC::LayerNormGradBeta<float, true>(t.a, t.b, t.c, t.d, {0, 1, 1, 8, 8});
       t.d.GetValue(0);
     }},

    {kBad, "rnLength = 2",
     [](Bench& t) {
       t.update({2, 8, 8, 1});
     }},
    {kBad, "abLength = 12",
     [](Bench& t) {
       t.update({1, 12, 8, 1});
     }},
    {kBad, "abComputeLength = 0",
     [](Bench& t) {
       t.update({1, 8, 0, 1});
     }},
    {kBad, "U = half",
     [](Bench& t) {
       t.update({1, 8, 8, 1}, DType::kHalf);
     }},
    {Kind::kUninitialized, "inputX",
     [](Bench& t) {
       t.update({1, 8, 8, 1});
       t.e.GetValue(0);
     }},
    {Kind::kOverlap, "inputX",
     [](Bench& t) {
       WelfordUpdate(t.a, t.b, t.c, t.d, t.a, {1, 8, 8, 1});
     }},
    {kBad, "abLength = 12",
     [](Bench& t) {
       t.finalize({1, 12, 1, 12});
     }},
    {kBad, "headCountLength + tailCountLength = 7",
     [](Bench& t) {
       t.finalize({1, 8, 1, 7});
     }},
    {kBad, "tailCount is 0",
     [](Bench& t) {
       t.finalize({1, 8, 1, 4, 0, 4});
     }},
    {kBad, "does not exist on dav-2201",
     [](Bench& t) {
       t.finalize({1, 8, 1, 8}, true);
     }},
    {Kind::kOverlap, "inputMean",
     [](Bench& t) {
       WelfordFinalize(t.a, t.b, t.a, t.d, {1, 8, 1, 8});
     }},
};

TEST(NormContracts, NameWhatIsWrong) {
  for (const BadCall& bad : kBadCalls) {
    const LaunchResult result = simulate([&] {
      Bench bench;
      bad.call(bench);
    });
    EXPECT_TRUE(bad.severity == Severity::kError ? has_error(result, bad.kind, bad.text)
                                                 : has_warning(result, bad.kind, bad.text))
        << bad.text;
  }
}

TEST(NormContracts, NeedNoBarriersFromTheKernelAndResetTheMask) {
  EXPECT_TRUE(is_clean(simulate({.auto_sync = false}, [] {
    Ub ub;
    const auto x = ub.fresh<float>(48), sum = ub.fresh<float>(24), max = ub.fresh<float>(24);
    AscendC::Duplicate(x, 1.0F, 48);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::SetMaskCount();
    AscendC::SoftMax(x, sum, max, x, SoftMaxTiling{}, {3, 16, 3, 13});
    EXPECT_TRUE(AscendC::AdjustSoftMaxRes(x, max, 0x3F800000, 0.0F, {3, 16, 3, 13}));
    EXPECT_FALSE(running_core->modes.counter_mask);
    EXPECT_EQ(running_core->modes.mask[0], UINT64_MAX);
  })));
}

}  // namespace
}  // namespace ascsim::test::norm
