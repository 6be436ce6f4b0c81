// Fill and the loads into L0A and L0B.
#include "harness.h"

namespace ascsim::test {
namespace {

using Load = std::function<void(const TensorRef& dst, const TensorRef& src)>;

LaunchResult run_load(Arch arch, TPosition to, const Bytes& source, Bytes& result,
                      const Load& load) {
  return simulate(cube_on(arch), [&] {
    const TensorRef dst = room_for(result.size(), to);
    load(dst, holding(source, TPosition::A1));
    result = bytes_in(dst);
  });
}

Bytes loaded(Arch arch, TPosition to, const Bytes& source, size_t size_bytes, const Load& load) {
  Bytes result(size_bytes);
  EXPECT_TRUE(is_clean(run_load(arch, to, source, result, load)));
  return result;
}

TEST(LoadData, StridesOverFractalsInEitherDirection) {
  Bytes source(8 * 512);
  for (size_t i = 0; i < source.size(); ++i) source[i] = i / 512;
  const Bytes result =
      loaded(Arch::k2201, TPosition::B2, source, 5 * 512, [](const auto& dst, const auto& src) {
        abi::cube::load_2d(dst, src, DType::kInt8,
                           AscendC::LoadData2DParams{7, 3, 3, 0, 1, false, 1});
      });
  EXPECT_EQ((Bytes{result[0], result[2 * 512], result[5 * 512 - 1]}), (Bytes{7, 4, 1}));
}

TEST(LoadData, TransposesAnNzMatrixInItsSecondForm) {
  Dice dice(7);
  for (const DType dtype : {DType::kInt8, DType::kHalf, DType::kFloat}) {
    const Matrix matrix(32 * dice(1, 3), 32 * dice(1, 3), dice, 100);
    const Bytes source = in_fractals(matrix, Layout::kNz, dtype);
    const uint16_t down = matrix.rows / 16;
    const AscendC::LoadData2DParamsV2 params(0, 0, down, bytes_of(dtype, matrix.columns) / 32, down,
                                             matrix.columns / 16, true, 0);
    for_each_simd_target([&] {
      EXPECT_TRUE(loaded(Arch::k3510, TPosition::A2, source, source.size(),
                         [&](const auto& dst, const auto& src) {
                           abi::cube::load_2d(dst, src, dtype, params);
                         }) == in_fractals(matrix.transposed(), Layout::kNz, dtype))
          << name_of(dtype);
    });
  }
}

// A column of squares, or for 32 bits a row of them, becomes a row or a column.
TEST(LoadDataWithTranspose, TransposesSquaresOfEveryWidth) {
  Dice dice(9);
  for (const DType dtype : {DType::kInt4, DType::kInt8, DType::kHalf, DType::kFloat}) {
    const uint32_t side = std::max(16U, 256 / bits_of(dtype));
    const bool wide = dtype == DType::kFloat;
    const Matrix matrix(wide ? side : 3 * side, wide ? 3 * side : side, dice);
    const Bytes source = in_fractals(matrix, Layout::kNz, dtype);
    const AscendC::LoadData2dTransposeParams params(0, 3, 1, 0, 2);
    const auto load = [&](const auto& dst, const auto& src) {
      abi::cube::load_transposed(dst, src, dtype, params);
    };
    EXPECT_TRUE(loaded(Arch::k2201, TPosition::B2, source, source.size(), load) ==
                in_fractals(matrix.transposed(), wide ? Layout::kNz : Layout::kZz, dtype))
        << name_of(dtype);
  }
}

TEST(LoadDataWithTranspose, ReportsFractalsThatOverlap) {
  Bytes result(2048);
  const auto load = [](const auto& dst, const auto& src) {
    abi::cube::load_transposed(dst, src, DType::kInt8,
                               AscendC::LoadData2dTransposeParams{0, 2, 1, 0, 0});
  };
  EXPECT_TRUE(has_error(run_load(Arch::k2201, TPosition::A2, Bytes(2048), result, load),
                        Kind::kOverlap, "dstFracGap"));
}

struct Convolution {
  Load3dFields params;
  Bytes feature_map;
  Matrix columns{0, 0};
};

// The image-to-column matrix of a random feature map in C1HWC0, whose last plane may be narrow.
Convolution random_convolution(Dice& dice, DType dtype, int pad_value) {
  const uint32_t c0 = 32 / bytes_of(dtype);
  Convolution c{{.padList = {uint8_t(dice(0, 2)), uint8_t(dice(0, 2)), uint8_t(dice(0, 2)),
                             uint8_t(dice(0, 2))},
                 .l1H = dice(5, 7),
                 .l1W = dice(5, 9),
                 .channelSize = dice(1, 2) * c0 + 4 * dice(0, 1),
                 .strideW = dice(1, 2),
                 .strideH = dice(1, 2),
                 .filterW = dice(1, 3),
                 .filterH = dice(1, 3),
                 .dilationFilterW = dice(1, 2),
                 .dilationFilterH = dice(1, 2)}};
  const Load3dFields& p = c.params;
  const Matrix flat(1, size_t{p.l1H} * p.l1W * p.channelSize, dice, 100);
  c.feature_map = in_fractals(flat, Layout::kNz, dtype, flat.columns);
  c.feature_map.resize(bytes_of(dtype, flat.columns));
  const uint32_t across =
      (p.l1W + p.padList[0] + p.padList[1] - (p.filterW - 1) * p.dilationFilterW - 1) / p.strideW +
      1;
  const uint32_t down =
      (p.l1H + p.padList[2] + p.padList[3] - (p.filterH - 1) * p.dilationFilterH - 1) / p.strideH +
      1;
  c.columns = Matrix(size_t{across} * down, size_t{p.filterH} * p.filterW * p.channelSize);
  auto next = c.columns.values.begin();
  for (uint32_t row = 0; row < across * down; ++row) {
    for (uint32_t first = 0; first < p.channelSize; first += c0) {
      const uint32_t depth = std::min(c0, p.channelSize - first);
      for (uint32_t i = 0; i < p.filterH * p.filterW * depth; ++i) {
        const uint32_t h =
            row / across * p.strideH + i / depth / p.filterW * p.dilationFilterH - p.padList[2];
        const uint32_t w =
            row % across * p.strideW + i / depth % p.filterW * p.dilationFilterW - p.padList[0];
        *next++ = h < p.l1H && w < p.l1W
                      ? flat.values[first * p.l1H * p.l1W + (h * p.l1W + w) * depth + i % depth]
                      : pad_value;
      }
    }
  }
  return c;
}

TEST(LoadData, TurnsAnImageIntoColumns) {
  Dice dice(11);
  for (int round = 0; round < 48; ++round) {
    const Arch arch = round % 2 == 0 ? Arch::k2201 : Arch::k3510;
    const bool transposed = round % 4 >= 2;
    DType dtype = std::array{DType::kHalf, DType::kFloat, DType::kInt8}[round % 3];
    if (transposed && arch == Arch::k2201 && dtype == DType::kInt8) dtype = DType::kHalf;
    const uint32_t c0 = 32 / bytes_of(dtype);
    Convolution c = random_convolution(dice, dtype, 77);
    Load3dFields& p = c.params;
    p.mStartPt = dice(0, c.columns.rows / 2);
    p.kStartPt = dice(0, c.columns.columns / c0 / 2) * c0;
    p.mExtension = c.columns.rows - p.mStartPt;
    p.kExtension = c.columns.columns - p.kStartPt;
    Matrix part(p.mExtension, p.kExtension);
    for (size_t i = 0; i < part.values.size(); ++i) {
      part.values[i] = c.columns.at(p.mStartPt + i / part.columns, p.kStartPt + i % part.columns);
    }
    if (transposed) part = part.transposed();
    const uint64_t pad = from_double(77, dtype);
    const Bytes result = loaded(
        arch, transposed ? TPosition::B2 : TPosition::A2, c.feature_map, 65536,
        [&](const auto& dst, const auto& src) {
          // A transposed fractal of bytes is two fractals tall.
          if (transposed && c0 == 32) part.rows = groups_of(part.rows, 32) * 32;
          AscendC::SetLoadDataRepeat({0, 1, 0, static_cast<uint32_t>(groups_of(part.rows, 16))});
          abi::cube::load_3d(dst, src, dtype, p, true, &pad, false);
        });
    const Layout layout = arch == Arch::k2201 && !transposed ? Layout::kZz : Layout::kNz;
    EXPECT_TRUE(values_in(result, part, layout, dtype, c0) == part.values) << round;
  }
}

TEST(Fill, WritesBlocksOfTheDestinationsOwnSize) {
  for (const auto& [position, block_bytes] :
       {std::pair{TPosition::A1, 32U}, {TPosition::B2, 512U}}) {
    std::vector<int32_t> values;
    const TPosition where = position;
    const uint32_t block = block_bytes / 4;
    EXPECT_TRUE(is_clean(simulate(cube_on(Arch::k2201), [&] {
      const auto tensor = local_with(std::vector<int32_t>(5 * block, 1), 0, where);
      InitConstValue(tensor, {2, 2, 1, -9});
      settle();
      values = values_of(tensor);
    })));
    std::vector<int32_t> expected(5 * block, -9);
    std::fill_n(expected.begin() + 2 * block, block, 1);
    EXPECT_EQ(values, expected);
  }
}

TEST(DataCopy, WidensABiasOnItsWayToTheTable) {
  for (const Arch arch : {Arch::k2201, Arch::k3510}) {
    std::vector<float> values;
    EXPECT_TRUE(is_clean(simulate(cube_on(arch), [&] {
      const AscendC::LocalTensor<float> table(TPosition::C2, 0, 32);
      const uint16_t length = arch == Arch::k2201 ? 1 : 2;
      DataCopy(table, local_with(std::vector<half>(32, 1.5), 0, TPosition::C1), {1, length, 0, 0});
      settle();
      values = values_of(table);
    })));
    EXPECT_EQ(values, std::vector<float>(32, 1.5));
  }
}

}  // namespace
}  // namespace ascsim::test
