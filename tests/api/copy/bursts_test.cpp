// DataCopy by count and by bursts, DataCopyPad, loop mode and Copy.
#include "harness.h"

namespace ascsim::test {
namespace {

using AscendC::DataCopyExtParams;
using AscendC::PaddingMode;
using enum AscendC::TPosition;
using LocalHalves = AscendC::LocalTensor<half>;
using GlobalHalves = AscendC::GlobalTensor<half>;

TEST(DataCopy, MovesBurstsOnEveryPath) {
  struct Path {
    test::Setup setup;
    AscendC::TPosition to, from;
  };
  const Path kPaths[] = {{{}, VECIN, GM},
                         {{}, GM, VECOUT},
                         {{}, VECOUT, VECIN},
                         {kOn950, VECIN, GM},
                         {kOn950, GM, VECOUT},
                         {{.kind = KernelKind::kCube}, A1, GM},
                         {{.kind = KernelKind::kCube}, GM, A1}};
  Dice dice(7);
  for (const Path& path : kPaths) {
    for (int round = 0; round < 12; ++round) {
      const AscendC::DataCopyParams p(dice(0, 9), dice(1, 9), dice(0, 2), dice(0, 2));
      const auto copy = [&](const TensorRef& dst, const TensorRef& src) {
        abi::copy_bursts(dst, src, DType::kFloat, DType::kFloat, p);
      };
      const auto reference = [&](Bytes& dst, const Bytes& src) {
        for (size_t i = 0; i < p.blockCount; ++i) {
          copy_bytes(dst, i * (p.blockLen + p.dstGap) * 32, src, i * (p.blockLen + p.srcGap) * 32,
                     p.blockLen * 32);
        }
      };
      EXPECT_TRUE(matches_reference({path.setup, path.to, path.from, copy, reference}));
    }
  }
}

TEST(DataCopy, RoundsACountDownAndSaysSo) {
  Bytes dst(64, 0);
  const CopyCase copy{{}, GM, VECOUT, [](const TensorRef& to, const TensorRef& from) {
                        DataCopy(as_tensor<GlobalHalves>(to), as_tensor<LocalHalves>(from), 24);
                      }};
  EXPECT_TRUE(has_error(run_copy(copy, dst, Bytes(64, 1)), Kind::kMisaligned, "only 32 bytes"));
  EXPECT_EQ(std::ranges::count(dst, 1), 32);
}

TEST(DataCopy, RefusesWhatTheChipLacks) {
  const auto copy = [](const TensorRef& dst, const TensorRef& src) {
    abi::copy_count(dst, src, DType::kHalf, 16);
  };
  const test::Setup cube_950{.arch = Arch::k3510, .kind = KernelKind::kCube};
  EXPECT_TRUE(has_error(run_copy({cube_950, GM, A1, copy}), Kind::kBadParameter,
                        "(L1 to GM) does not exist on dav-3510"));
  EXPECT_TRUE(
      has_error(run_copy({cube_950, A2, A1, copy}), Kind::kBadParameter, "no path from L1 to L0A"));
  const auto compact = [](const TensorRef& dst, const TensorRef& src) {
    AscendC::DataCopyPad<half, PaddingMode::Compact>(as_tensor<GlobalHalves>(dst),
                                                     as_tensor<LocalHalves>(src),
                                                     DataCopyExtParams{1, 2, 0, 0, 0});
  };
  EXPECT_TRUE(has_error(run_copy({{}, GM, VECOUT, compact}), Kind::kBadParameter, "Compact"));
}

TEST(DataCopyPad, LoadsBurstsBetweenTheirPadding) {
  Dice dice(11);
  for (int round = 0; round < 60; ++round) {
    const bool compact = round % 3 == 0;
    const uint32_t length = 2 * dice(1, 70);
    const int64_t gap = round % 5 == 0 ? -int64_t{length} : dice(0, 9);
    const DataCopyExtParams p(dice(1, 6), length, gap, dice(0, 2), 0);
    const uint16_t value = 0xA1B2;
    const abi::CopyPadding pad{&value, static_cast<uint8_t>(dice(0, 16)),
                               static_cast<uint8_t>(dice(0, 16))};
    const auto copy = [&](const TensorRef& dst, const TensorRef& src) {
      abi::copy_padded(dst, src, DType::kHalf, p, pad,
                       compact ? PaddingMode::Compact : PaddingMode::Normal);
    };
    const auto reference = [&](Bytes& dst, const Bytes& src) {
      size_t at = 0;
      const auto fill = [&](size_t count) {
        for (; count != 0; --count, ++at) dst[at] = at % 2 == 0 ? 0xB2 : 0xA1;
      };
      for (size_t i = 0; i < p.blockCount; ++i) {
        if (!compact) fill(2 * pad.left_elements);
        copy_bytes(dst, at, src, i * (length + gap), length);
        at += length;
        if (compact) continue;
        fill(2 * pad.right_elements);
        fill(-at % 32);
        at += 32 * p.dstStride;
      }
      fill(-at % 32);
    };
    EXPECT_TRUE(matches_reference({kOn950, VECIN, GM, copy, reference})) << round;
  }
}

TEST(DataCopyPad, CompletesABurstWithItsFirstElementOrTheSetValue) {
  for (const uint8_t right : {0, 12}) {
    const auto copy = [&](const TensorRef& dst, const TensorRef& src) {
      AscendC::SetPadValue(half::from_bits(0x0707));
      DataCopyPad(as_tensor<LocalHalves>(dst), as_tensor<GlobalHalves>(src), {1, 40, 0, 0, 0},
                  {false, 0, right, 0});
    };
    const auto reference = [&](Bytes& dst, const Bytes& src) {
      for (size_t i = 0; i < 64; ++i) dst[i] = i >= 40 && right != 0 ? 7 : src[i < 40 ? i : i % 2];
    };
    EXPECT_TRUE(matches_reference({{}, VECIN, GM, copy, reference})) << +right;
  }
}

TEST(DataCopyPad, StoresExactlyTheBytesAskedFor) {
  Dice dice(13);
  for (int round = 0; round < 40; ++round) {
    const bool compact = round % 2 == 0;
    const DataCopyExtParams p(dice(1, 6), dice(1, 100), dice(0, 2), dice(0, 5), 0);
    const auto copy = [&](const TensorRef& dst, const TensorRef& src) {
      abi::copy_padded(dst, src, DType::kUint8, p, {},
                       compact ? PaddingMode::Compact : PaddingMode::Normal);
    };
    const auto reference = [&](Bytes& dst, const Bytes& src) {
      const size_t pitch = compact ? p.blockLen : ((p.blockLen + 31) / 32 + p.srcStride) * 32;
      for (size_t i = 0; i < p.blockCount; ++i) {
        copy_bytes(dst, i * (p.blockLen + p.dstStride), src, i * pitch, p.blockLen);
      }
    };
    EXPECT_TRUE(matches_reference({compact ? kOn950 : test::Setup{}, GM, VECOUT, copy, reference}));
  }
}

TEST(DataCopyPad, NamesTheParameterThatIsWrong) {
  struct Case {
    Arch arch;
    DataCopyExtParams params;
    uint8_t left;
    Kind kind;
    const char* text;
  };
  const Case kCases[] = {
      {Arch::k2201, {4096, 4, 0, 0, 0}, 0, Kind::kBadParameter, "blockCount = 4096"},
      {Arch::k2201, {2, 4, -4, 0, 0}, 0, Kind::kBadParameter, "srcStride = -4"},
      {Arch::k3510, {2, 4, -5, 0, 0}, 0, Kind::kBadParameter, "is -4 to"},
      {Arch::k3510, {2, 4, 0, 65536, 0}, 0, Kind::kBadParameter, "dstStride = 65536"},
      {Arch::k2201, {2, 4, 0, UINT32_MAX, 0}, 0, Kind::kOutOfBounds, "UB"},
      {Arch::k2201, {1, 4, 0, 0, 0}, 9, Kind::kBadParameter, "leftPadding = 9"},
      {Arch::k2201, {1, 7, 0, 0, 0}, 0, Kind::kMisaligned, "counts bytes"},
  };
  for (const Case& c : kCases) {
    const auto copy = [&](const TensorRef& dst, const TensorRef& src) {
      abi::copy_padded(dst, src, DType::kFloat, c.params, {nullptr, c.left, 0},
                       PaddingMode::Normal);
    };
    EXPECT_TRUE(has_error(run_copy({{.arch = c.arch}, VECIN, GM, copy}), c.kind, c.text));
  }
}

TEST(LoopMode, RepeatsACopyUntilItIsReset) {
  constexpr auto kLoads = AscendC::DataCopyMVType::OUT_TO_UB;
  const auto copy = [](const TensorRef& dst, const TensorRef& src) {
    SetLoopModePara({2, 2, 96, 128, 192, 288}, kLoads);
    abi::copy_padded(dst, src, DType::kInt8, {2, 48, 0, 0, 0}, {}, PaddingMode::Compact);
    ResetLoopModePara(kLoads);
    DataCopy(as_tensor<LocalHalves>(dst)[512], as_tensor<GlobalHalves>(src), 16);
  };
  const auto reference = [](Bytes& dst, const Bytes& src) {
    for (size_t i = 0; i < 4; ++i) copy_bytes(dst, i % 2 * 128 + i / 2 * 288, src, i * 96, 96);
    copy_bytes(dst, 1024, src, 0, 32);
  };
  EXPECT_TRUE(matches_reference({kOn950, VECIN, GM, copy, reference}));

  for (const uint32_t count : {2, 1 << 20}) {
    const auto onto_itself = [&](const TensorRef& dst, const TensorRef& src) {
      SetLoopModePara({count, count, 0, 0, 0, 0}, kLoads);
      abi::copy_count(dst, src, DType::kHalf, 16);
    };
    EXPECT_TRUE(
        has_error(run_copy({kOn950, VECIN, GM, onto_itself}), Kind::kOverlap, "loop1DstStride"));
  }
}

TEST(Copy, FollowsItsMaskInBothModes) {
  Dice dice(17);
  for (int round = 0; round < 30; ++round) {
    const bool counter = round % 2 == 0;
    const uint64_t mask = dice(1, counter ? 200 : 128);
    const auto repeats = static_cast<uint8_t>(dice(1, 4));
    const AscendC::CopyRepeatParams p(dice(1, 2), dice(0, 3), dice(26, 30), dice(0, 9));
    const auto copy = [&](const TensorRef& dst, const TensorRef& src) {
      if (counter) AscendC::SetMaskCount();
      Copy(as_tensor<LocalHalves>(dst), as_tensor<LocalHalves>(src), mask, repeats, p);
      AscendC::SetMaskNorm();
      AscendC::ResetMask();
    };
    const auto reference = [&](Bytes& dst, const Bytes& src) {
      for (size_t r = 0; r < repeats; ++r) {
        for (size_t i = 0; i < mask; ++i) {
          copy_bytes(dst, (r * p.dstRepeatSize + i / 16 * p.dstStride) * 32 + i % 16 * 2, src,
                     (r * p.srcRepeatSize + i / 16 * p.srcStride) * 32 + i % 16 * 2, 2);
        }
      }
    };
    EXPECT_TRUE(matches_reference({{}, VECOUT, VECIN, copy, reference})) << round;
  }
}

}  // namespace
}  // namespace ascsim::test
