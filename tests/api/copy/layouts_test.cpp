// Copies that convert a layout or take part of a tensor.
#include "harness.h"

namespace ascsim::test {
namespace {

using AscendC::TPosition;

TEST(DataCopy, ConvertsNdAndDnToNz) {
  Dice dice(19);
  for (int round = 0; round < 60; ++round) {
    const DType dtype = std::array{DType::kInt8, DType::kHalf, DType::kFloat}[round % 3];
    const uint32_t size = bytes_of(dtype);
    const bool columns_first = round % 2 == 0;
    const bool small = round % 5 == 0;
    const uint32_t c0 = small ? 4 : 32 / size;
    const uint32_t n = dice(1, 20);
    const uint32_t d = dice(1, small ? 4 : 40);
    const uint32_t row_stride = dice(1, 2);
    const AscendC::Nd2NzParams p(dice(1, 2), n, d, dice(0, 999), dice(40, 50),
                                 n * row_stride + dice(0, 3), row_stride, 8192 / size);
    const auto copy = [&](const TensorRef& dst, const TensorRef& src) {
      if (!columns_first) return abi::copy_nd_to_nz(dst, src, dtype, p, small);
      abi::copy_dn_to_nz(dst, src, dtype, std::bit_cast<AscendC::Dn2NzParams>(p), small);
    };
    const auto reference = [&](Bytes& dst, const Bytes& src) {
      for (size_t matrix = 0; matrix < p.ndNum; ++matrix) {
        if (small) std::fill_n(&dst[matrix * 8192], (n * c0 * size + 31) / 32 * 32, 0);
        for (size_t row = 0; row < n; ++row) {
          for (size_t i = 0; i < d || i % c0 != 0; ++i) {
            const size_t line =
                small ? row * c0 * size : (i / c0 * p.dstNzC0Stride + row * row_stride) * 32;
            const size_t to = matrix * 8192 + line + i % c0 * size;
            const size_t from = columns_first ? i * p.srcDValue + row : row * p.srcDValue + i;
            std::fill_n(&dst[to], size, 0);
            if (i < d) copy_bytes(dst, to, src, (matrix * p.srcNdMatrixStride + from) * size, size);
          }
        }
      }
    };
    const test::Setup setup{.arch = Arch::k3510, .kind = KernelKind::kCube};
    EXPECT_TRUE(matches_reference({setup, TPosition::A1, TPosition::GM, copy, reference})) << round;
  }
}

TEST(DataCopy, ReportsNzFractalsThatOverlap) {
  const auto copy = [](const TensorRef& dst, const TensorRef& src) {
    DataCopy(as_tensor<AscendC::LocalTensor<half>>(dst),
             as_tensor<AscendC::GlobalTensor<half>>(src), {1, 32, 32, 0, 32, 16, 1, 0});
  };
  EXPECT_TRUE(has_error(run_copy({{}, TPosition::VECIN, TPosition::GM, copy}), Kind::kOverlap,
                        "dstNzC0Stride"));
}

TEST(DataCopy, OnlyWarnsOfRowsPastAnAllocationThatPadAFractal) {
  const auto rows_from = [](size_t first_row) {
    return run_copy(
        {{.kind = KernelKind::kCube},
         TPosition::A1,
         TPosition::GM,
         [&](const TensorRef& dst, TensorRef src) {
           src.address += first_row * 512;
           src.size_bytes = kUnbounded;
           abi::copy_nd_to_nz(dst, src, DType::kInt8, {2, 16, 512, 8192, 512, 16, 1, 8192}, false);
         }});
  };
  EXPECT_TRUE(is_clean(rows_from(32)));
  EXPECT_TRUE(has_warning(rows_from(47), Kind::kOutOfBounds, "15 rows"));
  EXPECT_TRUE(has_error(rows_from(48), Kind::kOutOfBounds));
}

// The manual's float example: a line of NZ is 16 elements whatever their size.
TEST(DataCopy, ConvertsNzToNd) {
  const auto copy = [](const TensorRef& dst, const TensorRef& src) {
    abi::copy_nz_to_nd(dst, src, DType::kFloat, {2, 4, 32, 1, 4, 144, 40});
  };
  const auto reference = [](Bytes& dst, const Bytes& src) {
    for (size_t i = 0; i < 16; ++i) {
      const size_t matrix = i / 8, column = i / 4 % 2, row = i % 4;
      copy_bytes(dst, 4 * (matrix * 40 + row * 144 + column * 16), src,
                 4 * (matrix * 256 + column * 64 + row * 16), 64);
    }
  };
  EXPECT_TRUE(matches_reference({{}, TPosition::GM, TPosition::VECOUT, copy, reference}));
}

TEST(DataCopy, TakesTheManualsSlices) {
  AscendC::SliceInfo from[] = {{16, 70, 7, 3, 87}, {0, 2, 1, 1, 3}};
  const AscendC::SliceInfo to[] = {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}};
  const auto copy = [&](const TensorRef& dst, const TensorRef& src) {
    abi::copy_slices(dst, src, DType::kFloat, to, from, 2);
  };
  const auto reference = [](Bytes& dst, const Bytes& src) {
    for (size_t i = 0; i < 4; ++i)
      copy_bytes(dst, i * 96, src, 4 * (i / 2 * 174 + 16 + i % 2 * 31), 96);
  };
  const CopyCase slices{{}, TPosition::VECIN, TPosition::GM, copy, reference};
  EXPECT_TRUE(matches_reference(slices));
  from[0].endIndex = 69;
  EXPECT_TRUE(has_error(run_copy(slices), Kind::kBadParameter, "srcSliceInfo[0]"));
}

TEST(DataCopy, PadsAndPermutesWithNdDma) {
  Dice dice(23);
  for (int round = 0; round < 40; ++round) {
    const auto rank = static_cast<uint8_t>(dice(1, 5));
    AscendC::NdDmaLoopInfo<5> info;
    uint32_t padded[5];
    uint32_t total = 1;
    const uint32_t innermost = dice(0, rank - 1);
    for (uint32_t i = 0; i < rank; ++i) {
      const uint32_t axis = (innermost + i) % rank;
      info.loopSize[axis] = dice(1, 3);
      info.loopLpSize[axis] = dice(0, 1);
      info.loopRpSize[axis] = dice(0, 1);
      info.loopSrcStride[axis] = axis == 0 ? 1 : dice(0, 99);
      info.loopDstStride[axis] = total;
      total *= padded[axis] = info.loopLpSize[axis] + info.loopSize[axis] + info.loopRpSize[axis];
    }
    const bool nearest = round % 2 == 0;
    const uint16_t value = 0x0909;
    const auto copy = [&](const TensorRef& dst, const TensorRef& src) {
      abi::copy_nddma(dst, src, DType::kHalf,
                      {info.loopSrcStride, info.loopDstStride, info.loopSize, info.loopLpSize,
                       info.loopRpSize, rank},
                      {nearest}, &value);
    };
    const auto reference = [&](Bytes& dst, const Bytes& src) {
      for (size_t to = 0; to < total; ++to) {
        size_t from = 0;
        bool inside = true;
        for (size_t axis = 0; axis < rank; ++axis) {
          const int index = static_cast<int>(to / info.loopDstStride[axis] % padded[axis]) -
                            info.loopLpSize[axis];
          const int closest = std::clamp<int>(index, 0, info.loopSize[axis] - 1);
          inside = inside && closest == index;
          from += closest * info.loopSrcStride[axis];
        }
        dst[2 * to] = dst[2 * to + 1] = 9;
        if (inside || nearest) copy_bytes(dst, 2 * to, src, 2 * from, 2);
      }
    };
    EXPECT_TRUE(matches_reference({kOn950, TPosition::VECIN, TPosition::GM, copy, reference}))
        << round;
  }
}

}  // namespace
}  // namespace ascsim::test
