#include <cmath>

#include "harness.h"
#include "tiling/tiling_api.h"

namespace ascsim::test {
namespace quantize_tests {
namespace {

using namespace AscendC;
using enum DType;

TEST(AscendQuant, RoundsEachStepToHalfAndSaturates) {
  for_rounds(80, [](std::mt19937& random, Arch, const TensorRef& tmp) {
    const DType dtype = random() % 2 == 0 ? kHalf : kFloat;
    const uint32_t tensors = random() % 3;
    const uint32_t columns = tensors == 0 ? 1 + random() % 900 : 32 * (1 + random() % 9);
    const uint32_t count = columns * (1 + random() % 7);
    Numbers x = drawn(random, count, -80, 80, dtype);
    x[0] = random() % 2 == 0 ? INFINITY : 0;
    const Numbers scales = drawn(random, columns, 0.1, 3, dtype),
                  offsets = drawn(random, columns, -9, 9, dtype);
    const TensorRef src = stored(x, dtype, kSrcAt), scale = stored(scales, dtype, kFirstAt),
                    offset = stored(offsets, dtype, kSecondAt);
    const TensorRef dst = random() % 3 == 0 ? src : unwritten(kDstAt, count);
    abi::ascend_quant(dtype, dst, src, &tmp,
                      {tensors > 0 ? &scale : nullptr, static_cast<float>(scales[0]), columns},
                      {tensors > 1 ? &offset : nullptr, static_cast<float>(offsets[0]), columns},
                      count);
    for (uint32_t i = 0; i < count; ++i) {
      const double product = rounded(
          rounded(x[i], kHalf) * rounded(scales[tensors > 0 ? i % columns : 0], kHalf), kHalf);
      x[i] =
          std::clamp(std::nearbyint(rounded(
                         product + rounded(offsets[tensors > 1 ? i % columns : 0], kHalf), kHalf)),
                     -128.0, 127.0);
    }
    EXPECT_TRUE(holds(dst, kInt8, x));
  });
}

TEST(AscendDequant, ScalesTheUsedColumnsInSinglePrecision) {
  for_rounds(100, [](std::mt19937& random, Arch, const TensorRef& tmp) {
    constexpr std::pair<DType, DType> kPairs[] = {{kHalf, kUint64},
                                                  {kFloat, kFloat},
                                                  {kFloat, kBfloat16},
                                                  {kBfloat16, kFloat},
                                                  {kBfloat16, kBfloat16}};
    const auto [dtype, scale_dtype] = kPairs[random() % 5];
    const bool by_tensor = scale_dtype == kUint64 || random() % 2 == 0;
    const uint32_t m = 1 + random() % 12, n = 8 * (1 + random() % 30),
                   used = random() % 2 == 0 ? n : 1 + random() % n;
    const uint32_t stride = dtype == kFloat ? n : (n + 15) / 16 * 16;
    Numbers x = drawn(random, m * n, -9000, 9000, kInt32);
    if (dtype != kHalf) x[0] = INT32_MAX;
    const Numbers scales =
        drawn(random, used, -2, 2, scale_dtype == kUint64 ? kFloat : scale_dtype);
    const TensorRef dst = unwritten(kDstAt, bytes_of(dtype, m * stride)),
                    scale = stored(scales, scale_dtype, kFirstAt);
    abi::ascend_dequant(dtype, scale_dtype, dst, stored(x, kInt32, kSrcAt), &tmp,
                        {by_tensor ? &scale : nullptr, static_cast<float>(scales[0])},
                        {m, n, used, false});
    for (uint32_t row = 0; row < m; ++row) {
      Numbers expected(used);
      for (uint32_t i = 0; i < used; ++i)
        expected[i] = rounded(
            rounded(rounded(x[row * n + i], kFloat) * scales[by_tensor ? i : 0], kFloat), dtype);
      EXPECT_TRUE(
          holds(unwritten(bytes_of(dtype, row * stride), bytes_of(dtype, used)), dtype, expected));
    }
  });
}

TEST(AscendAntiQuant, ShiftsThenScalesEachGroup) {
  for_rounds(160, [](std::mt19937& random, Arch arch, const TensorRef& tmp) {
    constexpr DType kOn3510[] = {kInt8, kHifloat8, kFloat8E4M3, kFloat8E5M2};
    const DType input = arch == Arch::k3510 ? kOn3510[random() % 4]
                        : random() % 2 == 0 ? kInt8
                                            : kInt4;
    const DType dtype = random() % 2 == 0 ? kHalf : kBfloat16;
    const bool transposed = random() % 2 == 0, per_channel = random() % 4 != 0,
               shifts = random() % 3 != 0;
    const uint32_t groups = 1 + random() % 3;
    const uint32_t k = groups * (transposed ? 32 * (1 + random() % 3) : 1 + random() % 5);
    const uint32_t n = transposed ? 1 + random() % 50 : 32 * (1 + random() % 9);
    Numbers x = drawn(random, k * n, -128, 127, input);
    const Numbers scales = drawn(random, groups * n, -2, 2, dtype);
    const Numbers offsets = shifts ? drawn(random, groups * n, -9, 9, dtype) : Numbers(groups * n);
    const TensorRef dst = unwritten(kDstAt, 2 * k * n), scale = stored(scales, dtype, kFirstAt),
                    offset = stored(offsets, dtype, kSecondAt);
    abi::ascend_anti_quant(
        dtype, input, dst, stored(x, input, kSrcAt), &tmp,
        {per_channel && shifts ? &offset : nullptr, static_cast<float>(offsets[0])},
        {per_channel ? &scale : nullptr, static_cast<float>(scales[0])},
        {k, transposed, 0, 0, transposed ? n : groups, transposed ? groups : n});
    const DType work = dtype == kHalf ? kHalf : kFloat;
    for (uint32_t i = 0; i < k * n; ++i) {
      const uint32_t group_size = k / groups;
      const uint32_t at = !per_channel ? 0
                          : transposed ? i / k * groups + i % k / group_size
                                       : i / n / group_size * n + i % n;
      x[i] = rounded(rounded(rounded(x[i] + offsets[at], work) * scales[at], work), dtype);
    }
    EXPECT_TRUE(holds(dst, dtype, x));
  });
}

constexpr AscendQuantConfig kFirstHalf = {32, 0, 0, 256};

TEST(Quantisation, EveryOverloadPassesItsArgumentsOn) {
  EXPECT_TRUE(is_clean(simulate([] {
    TPipe pipe;
    TBuf<TPosition::VECCALC> placed;
    pipe.InitBuffer(placed, kTmpAt + 1024);
    const auto tmp = filled<uint8_t>(kTmpAt, 256);
    const auto bytes = filled<int8_t>(kDstAt, 64);
    const auto x = filled<half>(kSrcAt, 64, 5), two = filled<half>(kFirstAt, 32, 2),
               three = filled<half>(kSecondAt, 32, 3);
    const auto check = [](const auto& tensor, DType dtype, double value, double last,
                          const std::function<void()>& call) {
      stored(Numbers(64), dtype, tensor.ref_.address - unwritten(0, 0).address);
      call();
      Numbers expected(64, value);
      std::fill(expected.begin() + 32, expected.end(), last);
      EXPECT_TRUE(holds(tensor.ref_, dtype, expected)) << value << " " << last;
    };
    const auto both_ways = [&](const auto&... buffer) {
      check(bytes, kInt8, 13, 13, [&] { AscendQuant(bytes, x, buffer..., 2.0F, 3.0F); });
      check(bytes, kInt8, 13, 0, [&] { AscendQuant(bytes, x, buffer..., 2.0F, 3.0F, 32); });
      check(bytes, kInt8, 11, 11, [&] { AscendQuant(bytes, x, buffer..., two, half(1)); });
      check(bytes, kInt8, 11, 0, [&] { AscendQuant(bytes, x, buffer..., two, half(1), 32, 32); });
      check(bytes, kInt8, 17, 17, [&] { AscendQuant(bytes, x, buffer..., three, two); });
      check(bytes, kInt8, 17, 0, [&] { AscendQuant(bytes, x, buffer..., three, two, 32, 32, 32); });

      const auto sums = filled<int32_t>(kSrcAt + 1024, 64, 7);
      const auto y = filled<float>(kDstAt + 1024, 64),
                 scales = filled<float>(kFirstAt + 1024, 32, 2);
      check(y, kFloat, 14, 14, [&] { AscendDequant(y, sums, scales, buffer..., {2, 32, 32}); });
      check(y, kFloat, 21, 21, [&] { AscendDequant(y, sums, 3.0F, buffer..., {1, 64, 16}); });
      check(y, kFloat, 14, 14, [&] { AscendDequant(y, sums, scales, buffer..., 16); });
      check(y, kFloat, 14, 14, [&] { AscendDequant(y, sums, scales, buffer...); });

      const auto packed = filled<int8_t>(kSrcAt + 2048, 64, 4);
      const auto z = filled<half>(kDstAt + 2048, 64);
      check(z, kHalf, 18, 18, [&] {
        AscendAntiQuant<int8_t, half, false>(z, packed, two, three, buffer..., 2, {1, 32, 1, 32});
      });
      check(z, kHalf, 18, 18, [&] {
        AscendAntiQuant<int8_t, half, true>(z, packed, half(2), half(3), buffer..., 32);
      });
      check(z, kHalf, 12, 12,
            [&] { AscendAntiQuant<int8_t, half, false>(z, packed, three, tmp, 2); });
      check(z, kHalf, 12, 12,
            [&] { AscendAntiQuant<int8_t, half, false>(z, packed, half(3), tmp, 2); });
    };
    both_ways(tmp);
    both_ways();
    check(bytes, kInt8, 13, 0,
          [&] { AscendQuant<half, false, kFirstHalf>(bytes, x, tmp, 2.0F, 3.0F); });
  })));
}

void quant(uint32_t scales, uint32_t offsets, uint32_t count, uint32_t dst_at = kDstAt,
           uint32_t tmp_bytes = 256) {
  AscendQuant(filled<int8_t>(dst_at, 128), filled<half>(kSrcAt, 128),
              filled<uint8_t>(kTmpAt, tmp_bytes), filled<half>(kFirstAt, 64),
              filled<half>(kSecondAt, 64), scales, offsets, count);
}

LocalTensor<float> dequant(DequantParams params, uint32_t dst_at = kDstAt) {
  const auto dst = filled<float>(dst_at, 64);
  AscendDequant(dst, filled<int32_t>(kSrcAt, 64), filled<float>(kFirstAt, 16),
                filled<uint8_t>(kTmpAt, 256), params);
  return dst;
}

template <bool kTransposed>
void anti_quant(uint32_t k, AntiQuantShapeInfo shape, uint32_t dst_at = kDstAt) {
  AscendAntiQuant<int8_t, half, kTransposed>(filled<half>(dst_at, 128), filled<int8_t>(kSrcAt, 128),
                                             filled<half>(kFirstAt, 64),
                                             filled<uint8_t>(kTmpAt, 256), k, shape);
}

TEST(Quantisation, EachBreachOfTheContractIsNamed) {
  const BadCall calls[] = {
      {Kind::kBadParameter, "scaleCount = 16", [] { quant(16, 16, 64); }},
      {Kind::kBadParameter, "offsetCount = 64", [] { quant(32, 64, 64); }},
      {Kind::kBadParameter, "calCount = 96", [] { quant(64, 64, 96); }},
      {Kind::kBadParameter, "calCount = 32", [] { quant(0, 0, 32); }},
      {Kind::kMisaligned, "dstTensor", [] { quant(32, 32, 32, 8); }},
      {Kind::kOverlap, "srcTensor", [] { quant(32, 32, 128, kSrcAt + 32); }},
      {Kind::kBufferOverflow, "256 bytes", [] { quant(32, 32, 32, kDstAt, 224); }},
      {Kind::kBadParameter, "scale = 100000",
       [] {
         AscendQuant(filled<int8_t>(kDstAt, 32), filled<half>(kSrcAt, 32),
                     filled<uint8_t>(kTmpAt, 256), 1e5F, 0.0F);
       }},
      {Kind::kUninitialized, "",
       [] {
         quant(32, 32, 32), PipeBarrier<PIPE_ALL>(), loaded(unwritten(kTmpAt, 256), kUint8, 0);
       }},
      {Kind::kBadParameter, "n = 12",
       [] {
         dequant({2, 12, 8});
       }},
      {Kind::kBadParameter, "calCount",
       [] {
         dequant({2, 8, 9});
       }},
      {Kind::kOutOfBounds, "deqScale",
       [] {
         dequant({2, 32, 17});
       }},
      {Kind::kOverlap, "srcTensor",
       [] {
         dequant({2, 8, 8}, kSrcAt);
       }},
      {Kind::kUninitialized, "",
       [] {
         dequant({2, 8, 6}).GetValue(6);
       }},
      {Kind::kBadParameter, "half",
       [] {
         AscendDequant(filled<half>(kDstAt, 16), filled<int32_t>(kSrcAt, 16), 1.0F, {1, 16, 16});
       }},
      {Kind::kBadParameter, "k", [] { anti_quant<false>(0, {}); }},
      {Kind::kBadParameter, "k = 16", [] { anti_quant<true>(16, {}); }},
      {Kind::kBadParameter, "G divides K",
       [] {
         anti_quant<false>(4, {0, 0, 3, 32});
       }},
      {Kind::kBadParameter, "N = 8",
       [] {
         anti_quant<false>(16, {0, 0, 1, 8});
       }},
      {Kind::kBadParameter, "group size",
       [] {
         anti_quant<true>(32, {0, 0, 4, 4});
       }},
      {Kind::kOverlap, "src", [] { anti_quant<false>(2, {}, kSrcAt - 224); }},
  };
  for (const auto& [kind, text, kernel] : calls)
    EXPECT_TRUE(has_error(simulate(kernel), kind, text)) << text;
}

TEST(Quantisation, HostCallsGiveSizesThatTheKernelAccepts) {
  const TensorShape shape({64, 64});
  uint32_t most = 0, least = 0;
  GetAscendQuantMaxMinTmpSize(shape, 2, most, least);
  EXPECT_LE(least, most);
  EXPECT_TRUE(is_clean(simulate([&] { quant(32, 32, 128, kDstAt, least); })));
  GetAscendAntiQuantMaxMinTmpSize(shape, TensorShape({1, 64}), false, ge::DT_INT8, ge::DT_FLOAT16,
                                  most, least);
  EXPECT_EQ(most, 0U);
  EXPECT_TRUE(is_clean(simulate([] {
    const auto dst = filled<half>(kDstAt, 64);
    AscendAntiQuant<int8_t, half, true>(dst, filled<int8_t>(kSrcAt, 64, 3),
                                        filled<half>(kFirstAt, 2, 2), LocalTensor<uint8_t>(), 32);
    EXPECT_TRUE(holds(dst.ref_, kHalf, Numbers(64, 6)));
  })));
}

}  // namespace
}  // namespace quantize_tests
}  // namespace ascsim::test
