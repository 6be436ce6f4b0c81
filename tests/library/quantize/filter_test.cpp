#include <cmath>

#include "harness.h"

namespace ascsim::test {
namespace filter_tests {
namespace {

using namespace AscendC;
using enum DType;

TEST(SelectByElements, TakesSrc0WhereTheMaskIsZero) {
  for_rounds(120, [](std::mt19937& random, Arch, const TensorRef& tmp) {
    constexpr DType kMasks[] = {kBool, kInt8, kUint8, kInt16, kUint16, kInt32, kUint32};
    const DType dtype = random() % 2 == 0 ? kHalf : kFloat, mask_dtype = kMasks[random() % 7];
    const uint32_t rows = 1 + random() % 9, columns = 256 / bits_of(dtype) * (1 + random() % 20);
    const uint32_t stride = (columns + 31) / 32 * 32 + 32 * (random() % 2);
    const bool scalar_first = random() % 2 == 0;
    Numbers x = drawn(random, rows * columns, -9, 9, dtype), mask(rows * stride);
    x[1] = INFINITY;
    for (double& value : mask)
      value = random() % 2 == 0 ? 0
                                : to_double(1ULL << random() % bits_of(mask_dtype),
                                            mask_dtype == kBool ? kUint8 : mask_dtype);
    const TensorRef src = stored(x, dtype, kSrcAt), mask_ref = stored(mask, mask_dtype, kFirstAt);
    const TensorRef dst = random() % 2 == 0 ? src : unwritten(kDstAt, src.size_bytes);
    abi::select_by_bytes({dtype, &dst, &src, &mask_ref, &tmp, rows, columns, stride}, mask_dtype,
                         -INFINITY, scalar_first, false);
    for (uint32_t i = 0; i < x.size(); ++i) {
      if ((mask[i / columns * stride + i % columns] == 0) == scalar_first) x[i] = -INFINITY;
    }
    EXPECT_TRUE(holds(dst, dtype, x));
    EXPECT_TRUE(holds(mask_ref, mask_dtype == kBool ? kUint8 : mask_dtype, mask));
  });
}

TEST(DropOut, KeepsAndRescalesInEveryMode) {
  for_rounds(120, [](std::mt19937& random, Arch arch, const TensorRef& tmp) {
    constexpr DType kDTypes[] = {kHalf, kFloat, kBfloat16};
    const DType dtype = kDTypes[random() % (arch == Arch::k3510 ? 3 : 2)];
    const uint32_t mode = 1 + random() % 4, rows = 1 + random() % 9;
    const uint32_t columns = mode == 2 ? 1 + random() % 300 : 16 * (3 + random() % 12);
    const uint32_t strides[] = {0, columns / 32 * 32 + 32, columns, columns / 8, 32};
    const uint32_t stride = strides[mode];
    Numbers x = drawn(random, rows * columns, -9, 9, dtype);
    x[0] = INFINITY;
    const Numbers mask = drawn(random, rows * stride, 0, mode < 3 ? 1 : 255, kUint8);
    const TensorRef src = stored(x, dtype, kSrcAt), mask_ref = stored(mask, kUint8, kFirstAt);
    const TensorRef dst = random() % 2 == 0 ? src : unwritten(kDstAt, src.size_bytes);
    abi::drop_out({dtype, &dst, &src, &mask_ref, &tmp, rows, columns, stride}, 0.3F,
                  random() % 2 == 0 ? mode : 0);
    for (uint32_t i = 0; i < x.size(); ++i) {
      const double* row = &mask[i / columns * stride];
      const bool kept = mode < 3 ? row[i % columns] != 0
                                 : (static_cast<int>(row[i % columns / 8]) >> i % 8 & 1) != 0;
      x[i] = kept ? rounded(x[i] * rounded(1 / 0.3F, dtype), dtype) : 0;
    }
    EXPECT_TRUE(holds(dst, dtype, x));
  });
}

TEST(Arange, CountsInEveryDTypeAndWritesNoMore) {
  for_rounds(60, [](std::mt19937& random, Arch arch, const TensorRef&) {
    constexpr DType kDTypes[] = {kInt16, kInt32, kHalf, kFloat, kInt64};
    const DType dtype = kDTypes[random() % (arch == Arch::k3510 ? 5 : 4)];
    const uint32_t count = 1 + random() % (random() % 2 == 0 ? 20 : 600);
    const double first = -40, step = (random() % 4) * (is_floating(dtype) ? 0.5 : 1);
    Numbers expected(count + 1, 7);
    const TensorRef dst = stored(expected, dtype, kDstAt);
    const uint64_t first_bits = from_double(first, dtype), step_bits = from_double(step, dtype);
    abi::arange(dtype, dst, &first_bits, &step_bits, static_cast<int32_t>(count));
    for (uint32_t i = 0; i < count; ++i) expected[i] = first + i * step;
    EXPECT_TRUE(holds(dst, dtype, expected));
  });
}

TEST(Arange, IsOrderedAsAVectorCallIs) {
  const DeviceArray<float> out(8);
  EXPECT_TRUE(is_clean(simulate({.auto_sync = false}, [&] {
    for (const float first : {1.0F, 3.0F}) {
      ArithProgression(tile(0), first, 1.0F, 8);
      sync<HardEvent::V_MTE3>();
      DataCopy(global_of(out), tile(0), 8);
      PipeBarrier<PIPE_MTE3>();
      sync<HardEvent::MTE3_V>();
    }
  })));
  EXPECT_EQ(out.values(), counting(8, 3));
}

TEST(Filters, EveryOverloadPassesItsArgumentsOn) {
  EXPECT_TRUE(is_clean(simulate([] {
    TPipe pipe;
    TBuf<TPosition::VECCALC> placed;
    pipe.InitBuffer(placed, kTmpAt + 1024);
    const auto dst = filled<float>(kDstAt, 32), src = filled<float>(kSrcAt, 32, 3);
    const auto mask = filled<uint8_t>(kFirstAt, 32), tmp = filled<uint8_t>(kTmpAt, 256);
    Select(dst, src, 5.0F, mask, tmp, {1, 32, 32});
    EXPECT_TRUE(holds(dst.ref_, kFloat, Numbers(32, 5)));
    SelectWithBytesMask(dst, 5.0F, src, mask, tmp, {1, 32, 32});
    EXPECT_TRUE(holds(dst.ref_, kFloat, Numbers(32, 3)));
    DropOut(dst, src, mask, tmp, 0.5F, {1, 32, 32});
    EXPECT_TRUE(holds(dst.ref_, kFloat, Numbers(32, 6)));
    DropOut<float, true, 3>(dst, src, mask, 0.25F, {1, 32, 32});
    EXPECT_TRUE(holds(dst.ref_, kFloat, {12, 0, 0, 0, 0, 0, 0, 0, 12}));
  })));
}

template <typename Mask = uint8_t>
LocalTensor<Mask> select_rows(SelectWithBytesMaskShapeInfo info, uint32_t dst_at = kDstAt,
                              uint32_t tmp_bytes = 256) {
  const auto mask = filled<Mask>(kFirstAt, 128);
  Select(filled<float>(dst_at, 128), filled<float>(kSrcAt, 128), 0.0F, mask,
         filled<uint8_t>(kTmpAt, tmp_bytes), info);
  return mask;
}

template <uint32_t kMode = 0>
LocalTensor<uint8_t> drop(DropOutShapeInfo info, float probability = 0.5F) {
  const auto mask = filled<uint8_t>(kFirstAt, 128);
  DropOut<float, false, kMode>(filled<float>(kDstAt, 128), filled<float>(kSrcAt, 128), mask,
                               filled<uint8_t>(kTmpAt, 256), probability, info);
  return mask;
}

TEST(Filters, EachBreachOfTheContractIsNamed) {
  const BadCall calls[] = {
      {Kind::kBadParameter, "srcLastAxis = 12",
       [] {
         select_rows({2, 12, 32});
       }},
      {Kind::kBadParameter, "maskLastAxis = 16",
       [] {
         select_rows({2, 8, 16});
       }},
      {Kind::kBadParameter, "at least 64",
       [] {
         select_rows({2, 64, 32});
       }},
      {Kind::kBadParameter, "mask of float",
       [] {
         select_rows<float>({2, 32, 32});
       }},
      {Kind::kOverlap, "src0",
       [] {
         select_rows({2, 32, 32}, kSrcAt - 32);
       }},
      {Kind::kBufferOverflow, "256 bytes",
       [] {
         select_rows({2, 32, 32}, kDstAt, 128);
       }},
      {Kind::kUninitialized, "",
       [] {
         select_rows({2, 8, 32}).GetValue(0);
       }},
      {Kind::kBadParameter, "keepProb = 0",
       [] {
         drop({1, 32, 32}, 0);
       }},
      {Kind::kBadParameter, "dropOutMode",
       [] {
         drop<5>({1, 32, 32});
       }},
      {Kind::kBadParameter, "maskLastAxis",
       [] {
         drop({1, 32, 0});
       }},
      {Kind::kBadParameter, "at least 8",
       [] {
         drop({1, 64, 4});
       }},
      {Kind::kBadParameter, "srcLastAxis = 40",
       [] {
         drop({2, 40, 32});
       }},
      {Kind::kBadParameter, "maskLastAxis = 40",
       [] {
         drop({2, 32, 40});
       }},
      {Kind::kUninitialized, "",
       [] {
         drop({2, 16, 32}).GetValue(0);
       }},
      {Kind::kBadParameter, "count", [] { Arange(tile(0), 0.0F, 1.0F, 0); }},
      {Kind::kOutOfBounds, "dst", [] { Arange(tile(0), 0.0F, 1.0F, kTile + 1); }},
      {Kind::kBadParameter, "int64_t",
       [] { Arange<int64_t>(filled<int64_t>(kDstAt, 8), 0, 1, 8); }},
  };
  for (const auto& [kind, text, kernel] : calls)
    EXPECT_TRUE(has_error(simulate(kernel), kind, text)) << text;
  EXPECT_TRUE(has_warning(simulate([] { Arange(tile(0), 0.0F, -1.0F, 9); }), Kind::kBadParameter,
                          "diffValue = -1"));
  EXPECT_TRUE(has_warning(simulate([] {
                            drop({1, 32, 32}, 1);
                          }),
                          Kind::kBadParameter, "keepProb = 1"));
}

}  // namespace
}  // namespace filter_tests
}  // namespace ascsim::test
