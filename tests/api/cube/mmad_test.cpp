// Mmad against sums of whole numbers.
#include "harness.h"

namespace ascsim::test {
namespace {

using AscendC::MmadParams;

Matrix product_of(const Matrix& a, const Matrix& b) {
  Matrix c(a.rows, b.columns);
  for (size_t i = 0; i < a.rows; ++i) {
    for (size_t k = 0; k < a.columns; ++k) {
      int* sums = &c.at(i, 0);
      const int* row = &b.values[k * b.columns];
      const int factor = a.at(i, k);
      for (size_t j = 0; j < c.columns; ++j) sums[j] += factor * row[j];
    }
  }
  return c;
}

size_t sum_bytes(const Matrix& c) {
  return groups_of(c.rows, 16) * groups_of(c.columns, 16) * 1024;
}

// Starts from a bias, and then adds the product a second time.
void expect_product(Arch arch, DType dtype, const Matrix& a, const Matrix& b, const Matrix& bias) {
  const DType sum_dtype = is_floating(dtype) ? DType::kFloat : DType::kInt32;
  Matrix expected = product_of(a, b);
  for (size_t i = 0; i < expected.values.size(); ++i) {
    expected.values[i] = 2 * expected.values[i] + bias.values[i % b.columns];
  }
  // GEMV reads a plain row, which is also the first line of one very wide fractal.
  const size_t c0 = a.rows == 1 ? groups_of(a.columns, 64) * 64 : 0;
  const Bytes left = in_fractals(a, arch == Arch::k2201 ? Layout::kZz : Layout::kNz, dtype, c0);
  const Bytes right = in_fractals(b.transposed(), Layout::kNz, dtype);
  Bytes first = in_fractals(bias, Layout::kNz, sum_dtype, b.columns);
  first.resize(4 * b.columns);
  for_each_simd_target([&] {
    Bytes sums;
    EXPECT_TRUE(is_clean(simulate(cube_on(arch), [&] {
      const TensorRef fm = holding(left, TPosition::A2), filter = holding(right, TPosition::B2);
      const TensorRef table = holding(first, TPosition::C2);
      const TensorRef dst = room_for(sum_bytes(expected), TPosition::CO1);
      const MmadParams params(a.rows, b.columns, a.columns, 0, false, false);
      abi::cube::mmad({&dst, sum_dtype}, {&fm, dtype}, {&filter, dtype}, {&table, sum_dtype},
                      params);
      settle();
      abi::cube::mmad({&dst, sum_dtype}, {&fm, dtype}, {&filter, dtype}, {}, params);
      sums = bytes_in(dst);
    })));
    ASSERT_FALSE(sums.empty());
    EXPECT_TRUE(values_in(sums, expected, Layout::kNz, sum_dtype, 16) == expected.values)
        << name_of(dtype) << " " << a.rows << " x " << a.columns << " x " << b.columns;
  });
}

TEST(Mmad, MultipliesRaggedMatricesOfEveryType) {
  constexpr std::pair<Arch, DType> kTypes[] = {
      {Arch::k2201, DType::kHalf},      {Arch::k2201, DType::kBfloat16},
      {Arch::k2201, DType::kFloat},     {Arch::k2201, DType::kInt8},
      {Arch::k2201, DType::kInt4},      {Arch::k3510, DType::kHalf},
      {Arch::k3510, DType::kFloat},     {Arch::k3510, DType::kInt8},
      {Arch::k3510, DType::kFloat8E4M3}};
  Dice dice(3);
  for (const auto& [arch, dtype] : kTypes) {
    const int limit = dtype == DType::kInt8 ? 128 : 8;
    const size_t shapes[][3] = {{1, dice(1, 200), dice(1, 50)},
                                {dice(2, 50), dice(1, 70), dice(1, 70)},
                                {dice(2, 20), dice(129, 270), dice(1, 40)},
                                {dice(257, 280), dice(1, 20), dice(1, 20)}};
    for (const auto& [m, k, n] : shapes) {
      const Matrix a(m, k, dice, limit), b(k, n, dice, limit);
      expect_product(arch, dtype, a, b, Matrix(1, n, dice));
    }
  }
}

// The first sum of a 16 by 16 by 1 product.
template <typename Sum, typename T>
Sum first_sum(
    Arch arch, Sum start, T left, T right, const std::function<void()>& set_modes = [] {}) {
  Sum result{};
  EXPECT_TRUE(is_clean(simulate(cube_on(arch), [&] {
    set_modes();
    const auto sums = local_with(std::vector<Sum>(256, start), 0, TPosition::CO1);
    Mmad(sums, local_with(std::vector<T>(512, left), 0, TPosition::A2),
         local_with(std::vector<T>(512, right), 0, TPosition::B2), {16, 16, 1, 0, false, false});
    settle();
    result = values_of(sums)[0];
  })));
  return result;
}

TEST(Mmad, SaturatesIntegers) {
  EXPECT_EQ(first_sum(Arch::k2201, INT32_MAX - 5, int8_t{3}, int8_t{3}), INT32_MAX);
  EXPECT_EQ(first_sum(Arch::k2201, INT32_MIN + 5, int8_t{3}, int8_t{-3}), INT32_MIN);
}

TEST(Mmad, RoundsOnceForEachProductOnEveryTarget) {
  for_each_simd_target(
      [] { EXPECT_EQ(first_sum(Arch::k2201, -1.0F, 1 + 0x1p-20F, 1 - 0x1p-20F), -0x1p-40F); });
}

TEST(Mmad, RoundsInputsToHf32) {
  using AscendC::HF32TransMode;
  const auto rounded = [](float value, HF32TransMode mode) {
    return first_sum(Arch::k3510, 0.0F, value, 1.0F, [&] {
      SetHF32Mode(AscendC::HF32Mode::ENABLE);
      SetHF32TransMode(mode);
    });
  };
  EXPECT_EQ(rounded(1 + 0x3p-11F, HF32TransMode::NEAREST_EVEN), 1 + 0x2p-10F);
  EXPECT_EQ(rounded(1 + 0x3p-11F, HF32TransMode::NEAREST_ZERO), 1 + 0x1p-10F);
  EXPECT_EQ(rounded(1 + 0x7p-12F, HF32TransMode::NEAREST_ZERO), 1 + 0x2p-10F);
}

TEST(MmadWithSparse, PicksTwoOfEachFourRows) {
  Dice dice(5);
  const Matrix a(20, 128, dice, 128), weights(32, 64, dice, 128);
  Matrix b(128, 32);
  Bytes indices(32 * 64 / 4);
  for (size_t n = 0; n < 32; ++n) {
    for (size_t k = 0; k < 64; k += 2) {
      const size_t first = dice(0, 2), second = dice(first, 2);
      b.at(2 * k + first, n) = weights.at(n, k);
      b.at(2 * k + 1 + second, n) = weights.at(n, k + 1);
      indices[index_in(Layout::kNz, weights, 32, n, k) / 4] |= (first | second << 2) << k % 4 * 2;
    }
  }
  const Matrix expected = product_of(a, b);
  Bytes sums;
  ASSERT_TRUE(is_clean(simulate(cube_on(Arch::k2201), [&] {
    const TensorRef filter = room_for(2048, TPosition::B2), dst = room_for(4096, TPosition::CO1);
    abi::cube::load_sparse(
        filter, holding(in_fractals(weights, Layout::kNz, DType::kInt8), TPosition::B1),
        local_with(indices, 4096, TPosition::B1).ref_, {0, 4, 0, 0, 0, false, 0});
    settle();
    abi::cube::mmad_sparse(dst, holding(in_fractals(a, Layout::kZz, DType::kInt8), TPosition::A2),
                           filter, {20, 32, 128, 0, false, true});
    sums = bytes_in(dst);
  })));
  EXPECT_EQ(values_in(sums, expected, Layout::kNz, DType::kInt32, 16), expected.values);
}

TEST(Mmad, HandsOverToFixpipeByUnitFlag) {
  const DeviceArray<float> result(256);
  const auto run = [&](uint8_t mmad_flag) {
    return simulate(cube_on(Arch::k2201), [&] {
      const AscendC::LocalTensor<float> sums(TPosition::CO1, 0, 256);
      const std::vector<half> ones(256, 1);
      Mmad(sums, local_with(ones, 0, TPosition::A2), local_with(ones, 0, TPosition::B2),
           {16, 16, 16, mmad_flag, false, true});
      Fixpipe(global_of(result), sums, {16, 16, 16, 16, false, NoQuant, 0, 1, 0, 0, 3});
      settle();
    });
  };
  EXPECT_TRUE(is_clean(run(3)));
  EXPECT_EQ(result.values(), std::vector<float>(256, 16));
  EXPECT_TRUE(has_error(run(2), Kind::kDeadlock, "unitFlag = 3"));
}

}  // namespace
}  // namespace ascsim::test
