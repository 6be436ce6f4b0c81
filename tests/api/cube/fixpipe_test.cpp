// The layouts and the quantisation of Fixpipe.
#include <bit>

#include "harness.h"

namespace ascsim::test {
namespace {

using AscendC::CO2Layout;

using Drain = std::function<void(abi::cube::TypedTensor dst, abi::cube::TypedTensor src)>;

LaunchResult run_drain(Arch arch, const Bytes& sums, DType from, DType to, Bytes& result,
                       const Drain& drain) {
  const DeviceArray<uint8_t> gm(result);
  LaunchResult launch = simulate(cube_on(arch), [&] {
    const TensorRef dst = global_of(gm).ref_, src = holding(sums, TPosition::CO1);
    drain({&dst, to}, {&src, from});
    settle();
  });
  result = gm.values();
  return launch;
}

TEST(Fixpipe, WritesEachLayout) {
  struct Case {
    CO2Layout layout;
    DType dtype;
    QuantMode_t quant;
    uint32_t line;  // the columns of a fractal of the result
  };
  constexpr Case kCases[] = {{CO2Layout::ROW_MAJOR, DType::kFloat, NoQuant, 0},
                             {CO2Layout::ROW_MAJOR, DType::kBfloat16, F322BF16, 0},
                             {CO2Layout::COLUMN_MAJOR, DType::kHalf, F322F16, 1},
                             {CO2Layout::NZ, DType::kHalf, F322F16, 16},
                             {CO2Layout::NZ, DType::kFloat, NoQuant, 8},
                             {CO2Layout::NZ, DType::kInt8, QF322B8_PRE, 32}};
  Dice dice(13);
  for (int round = 0; round < 24; ++round) {
    const Case& c = kCases[round % std::size(kCases)];
    const Matrix matrix(dice(1, 40), c.line > 1 ? 16 * dice(1, 5) : dice(1, 70), dice, 100);
    Fixpipe3510Fields params;
    params.mSize = matrix.rows;
    params.nSize = matrix.columns;
    params.srcStride = groups_of(matrix.rows, 16) * 16;
    params.dstStride = c.line == 0 ? 75 : 48 * c.line;
    params.quantPre = c.quant;
    params.deqScalar = std::bit_cast<uint32_t>(1.0F) | uint64_t{1} << 46;
    params.reluEn = round >= 12;
    params.isChannelSplit = c.line == 8;
    Bytes expected(16384, 0x55);
    for (size_t i = 0; i < matrix.values.size(); ++i) {
      const size_t row = i / matrix.columns, column = i % matrix.columns;
      size_t at = row * params.dstStride + column;
      if (c.line != 0) {
        const size_t width = std::min<size_t>(c.line, matrix.columns - column / c.line * c.line);
        at = column / c.line * params.dstStride + row * width + column % c.line;
      }
      const uint64_t bits =
          from_double(params.reluEn ? std::max(matrix.values[i], 0) : matrix.values[i], c.dtype);
      std::memcpy(&expected.at(bytes_of(c.dtype, at)), &bits, bytes_of(c.dtype));
    }
    const Bytes sums = in_fractals(matrix, Layout::kNz, DType::kFloat, 16);
    const AscendC::Nz2DnParams one_matrix{1, 0, 0, 1};
    for_each_simd_target([&] {
      Bytes result(expected.size(), 0x55);
      EXPECT_TRUE(is_clean(
          run_drain(Arch::k3510, sums, DType::kFloat, c.dtype, result, [&](auto dst, auto src) {
            abi::cube::fixpipe(dst, src, nullptr, {c.layout}, params, &one_matrix);
          })));
      EXPECT_TRUE(result == expected) << round;
    });
  }
}

TEST(Fixpipe, CountsTheStrideBetweenMatricesInEachChipsUnit) {
  Dice dice(15);
  const Matrix two(32, 16, dice);
  const Bytes sums = in_fractals(two, Layout::kNz, DType::kInt32, 16);
  for (const Arch arch : {Arch::k2201, Arch::k3510}) {
    const uint32_t stride = arch == Arch::k2201 ? 1 : 16;
    Bytes result(sums.size());
    EXPECT_TRUE(is_clean(
        run_drain(arch, sums, DType::kInt32, DType::kInt32, result, [&](auto dst, auto src) {
          abi::cube::fixpipe(dst, src, nullptr, AscendC::CFG_ROW_MAJOR,
                             {16, 16, 16, 16, false, NoQuant, 0, 2, stride, 256, 0});
        })));
    EXPECT_TRUE(result == sums);
  }
}

TEST(Fixpipe, QuantisesAsTheBitsOfTheScaleSay) {
  const auto scale = [](float factor, int offset = 0, bool is_signed = false, uint64_t shift = 0) {
    return std::bit_cast<uint32_t>(factor) | (shift == 0 ? 0 : (shift - 1 + 16) << 32) |
           static_cast<uint64_t>(offset & 0x1FF) << 37 | uint64_t{is_signed} << 46;
  };
  struct Case {
    const char* why;
    int sum;
    uint64_t scale;
    DType dtype;
    double result;
  };
  const Case kCases[] = {
      {"a tie goes to even", 5, scale(0.5F, 0, true), DType::kInt8, 2},
      {"the offset is signed", 10, scale(1, -128, true), DType::kInt8, -118},
      {"nine bits are kept before the offset", 1000, scale(1, -200, true), DType::kInt8, 55},
      {"a signed byte clamps", -1000, scale(1, 0, true), DType::kInt8, -128},
      {"an unsigned byte clamps", -3, scale(1), DType::kUint8, 0},
      {"the sum is shifted first", 803, scale(1, 0, false, 2), DType::kUint8, 200},
      {"the scale keeps ten bits", 1024, scale(1 + 0x3p-11F), DType::kHalf, 1025},
  };
  for (const Case& c : kCases) {
    Matrix matrix(1, 1);
    matrix.values = {c.sum};
    const Bytes sums = in_fractals(matrix, Layout::kNz, DType::kInt32, 16);
    for (const bool per_column : {false, true}) {
      const auto quant =
          static_cast<QuantMode_t>((c.dtype == DType::kHalf ? DEQF16 : REQ8) + per_column);
      for_each_simd_target([&] {
        Bytes result(32);
        EXPECT_TRUE(is_clean(
            run_drain(Arch::k2201, sums, DType::kInt32, c.dtype, result, [&](auto dst, auto src) {
              const TensorRef scales = local_with(std::vector{c.scale}, 0, TPosition::C1).ref_;
              abi::cube::fixpipe(dst, src, &scales, AscendC::CFG_ROW_MAJOR,
                                 {1, 1, 16, 1, false, quant, per_column ? 0 : c.scale, 1, 0, 0, 0});
            })));
        EXPECT_EQ(element_in(result, 0, c.dtype), c.result) << c.why;
      });
    }
  }
}

TEST(DataCopy, TakesScalesFromTheFixpipeBufferWithNoBarrier) {
  const DeviceArray<half> result(16);
  EXPECT_TRUE(is_clean(simulate(cube_on(Arch::k2201), [&] {
    const AscendC::LocalTensor<uint64_t> scales(TPosition::C2PIPE2GM, 0, 16);
    const std::vector<uint64_t> halves(16, std::bit_cast<uint32_t>(0.5F));
    DataCopy(scales, local_with(halves, 0, TPosition::C1), {1, 1, 0, 0});
    SetFixPipeConfig(scales);
    DataCopy(global_of(result), local_with(std::vector<int32_t>(16, 7), 0, TPosition::CO1),
             {16, 1, 1, 16, VDEQF16, 0, false, false});
    settle();
  })));
  EXPECT_EQ(static_cast<float>(result.values()[15]), 3.5F);
}

TEST(Fixpipe, NamesTheParameterThatIsWrong) {
  struct Case {
    DType dtype;
    AscendC::FixpipeParamsV220 params;
    Kind kind;
    const char* text;
  };
  const Case kCases[] = {
      {DType::kHalf, {16, 16, 16, 16, false}, Kind::kBadParameter, "must be F322F16"},
      {DType::kFloat, {16, 16, 16, 8, false}, Kind::kOverlap, "dstStride"},
      {DType::kFloat,
       {16, 16, 16, 16, false, NoQuant, 0, 1, 0, 0, 1},
       Kind::kBadParameter,
       "unitFlag = 1"},
      {DType::kInt8,
       {16, 16, 16, 16, false, VQF322B8_PRE, 0, 1, 0, 0, 0},
       Kind::kBadParameter,
       "cbufWorkspace"},
  };
  for (const Case& c : kCases) {
    Bytes result(1024);
    const auto drain = [&](auto dst, auto src) {
      abi::cube::fixpipe(dst, src, nullptr, AscendC::CFG_ROW_MAJOR, c.params);
    };
    EXPECT_TRUE(
        has_error(run_drain(Arch::k2201, Bytes(1024), DType::kFloat, c.dtype, result, drain),
                  c.kind, c.text));
  }
}

}  // namespace
}  // namespace ascsim::test
