#include <numeric>

#include "harness.h"

namespace ascsim::test::rearrangements {
namespace {

using namespace AscendC;
using Form = Coverage::Form;
using enum DType;

DType any_size(Draw& draw) { return draw.among({kUint8, kHalf, kFloat, kInt64}); }

TEST(GatherAndScatter, AgreeWithTheReference) {
  for_each_seed(100, [](Draw& draw) {
    const DType dtype = any_size(draw);
    const Coverage lanes = Coverage::draw(
        draw, dtype, dtype == kUint8 ? Form::kCount : static_cast<Form>(draw.from(0, 3)), 8);
    const bool scatters = draw.one_in(2);
    const uint32_t size = lanes.size_bytes;
    const uint32_t base = draw.from(0, 9) * size;
    const VectorStrides strides{1, lanes.form == Form::kCount ? 8 : draw.from(8, 10)};
    Image before = Image::noise();
    const uint32_t total = lanes.repeats * lanes.per_repeat;
    // Inactive lanes keep their noise, which is far out of bounds. The others are all different.
    const uint32_t multiplier = 2 * draw.from(0, 1000) + 1;
    for (uint32_t i = 0; i < total; ++i) {
      if (lanes.active(i / lanes.per_repeat, i % lanes.per_repeat))
        before.set(kSrc1 + 4 * i, 4, i * multiplier % 2048 * size);
    }
    Image after = before;
    for (uint32_t i = 0; i < total; ++i) {
      if (!lanes.active(i / lanes.per_repeat, i % lanes.per_repeat)) continue;
      const uint32_t packed = lanes.offset(strides, i / lanes.per_repeat, i % lanes.per_repeat);
      const uint32_t indexed = base + before.get(kSrc1 + 4 * i, 4);
      after.set(kDst + (scatters ? indexed : packed), size,
                before.get(kSrc0 + (scatters ? packed : indexed), size));
    }
    EXPECT_TRUE(turns(Arch::k3510, before, after, [&] {
      (scatters ? abi::scatter : abi::gather)(dtype, ub_at(kDst), ub_at(kSrc0), ub_at(kSrc1), base,
                                              lanes.extent(), strides.repeat);
    }));
  });
}

TEST(GatherbAndBrcb, FillStridedBlocks) {
  for_each_seed(60, [](Draw& draw) {
    const DType dtype = any_size(draw);
    const uint32_t size = bytes_of(dtype);
    const bool broadcasts = draw.one_in(2);
    const uint32_t repeats = draw.from(0, 6);
    const VectorStrides strides = draw.among<VectorStrides>({{1, 8}, {1, 11}, {2, 16}, {6, 1}});
    Image before = Image::noise();
    for (uint32_t i = 0; i < 8 * repeats; ++i) before.set(kSrc1 + 4 * i, 4, draw.from(0, 99) * 32);
    Image after = before;
    for (uint32_t i = 0; i < 8 * repeats; ++i) {
      for (uint32_t at = 0; at < 32; at += size) {
        const uint32_t from = broadcasts ? i * size : before.get(kSrc1 + 4 * i, 4) + at;
        after.set(kDst + (i / 8 * strides.repeat + i % 8 * strides.block) * 32 + at, size,
                  before.get(kSrc0 + from, size));
      }
    }
    EXPECT_TRUE(turns(Arch::k3510, before, after, [&] {
      if (broadcasts)
        return abi::broadcast_blocks(dtype, ub_at(kDst), ub_at(kSrc0), repeats, strides);
      abi::gather_blocks(dtype, ub_at(kDst), ub_at(kSrc0), ub_at(kSrc1), repeats, strides);
    }));
  });
}

TEST(InterleaveAndDeInterleave, AgreeWithTheReference) {
  for_each_seed(40, [](Draw& draw) {
    const DType dtype = any_size(draw);
    const uint32_t size = bytes_of(dtype);
    const uint32_t count = 2 * draw.from(1, 150);
    const Op op = draw.among({op::kInterleave, op::kDeinterleave});
    const bool one_source = op == op::kDeinterleave && draw.one_in(2);
    const Image before = Image::noise();
    Image after = before;
    constexpr uint32_t kResults[] = {kDst, kExtra};
    constexpr uint32_t kSources[] = {kSrc0, kSrc1};
    for (uint32_t i = 0; i < (one_source ? count : 2 * count); ++i) {
      const auto woven = [&](const uint32_t* starts) {
        return starts[i / count] + i % count * size;
      };
      const auto apart = [&](const uint32_t* starts) { return starts[i % 2] + i / 2 * size; };
      const bool weaves = op == op::kInterleave;
      after.set(weaves ? woven(kResults) : apart(kResults), size,
                before.get(weaves ? apart(kSources) : woven(kSources), size));
    }
    EXPECT_TRUE(turns(Arch::k3510, before, after, [&] {
      const TensorRef second = ub_at(kSrc1);
      abi::interleave(op, dtype, ub_at(kDst), ub_at(kExtra), ub_at(kSrc0),
                      one_source ? nullptr : &second, count);
    }));
  });
}

TEST(Transpose, MovesChannelsFirstAndLast) {
  for_each_seed(30, [](Draw& draw) {
    const DType dtype = draw.among({kInt8, kHalf, kFloat});
    const uint32_t size = bytes_of(dtype);
    const bool to_last = draw.one_in(2);
    const auto side = [&](uint32_t most) { return static_cast<uint16_t>(draw.from(1, most)); };
    const Transposition shape{
        side(3), side(9), side(4), static_cast<uint16_t>(32 / size),
        to_last ? Transposition::Type::kChannelsLast : Transposition::Type::kChannelsFirst};
    const uint32_t plane = shape.height * shape.width;
    const Image before = Image::noise();
    Image after = before;
    for (uint32_t nchw = 0; nchw < plane * shape.batches * shape.channels; ++nchw) {
      const uint32_t batch = nchw / plane / shape.channels;
      const uint32_t nhwc =
          (batch * plane + nchw % plane) * shape.channels + nchw / plane % shape.channels;
      after.set(kDst + (to_last ? nhwc : nchw) * size, size,
                before.get(kSrc0 + (to_last ? nchw : nhwc) * size, size));
    }
    EXPECT_TRUE(turns(Arch::k2201, before, after, [&] {
      const TensorRef work = ub_at(kExtra);
      abi::transpose(dtype, ub_at(kDst), ub_at(kSrc0), &work, shape);
    }));
  });
}

// The three forms of list, and addresses as pointers or as offsets.
void transpose_listed(const ListedTransposition& how, const uint32_t (&starts)[2][16],
                      uint32_t form) {
  TensorRef tensors[2][16];
  std::vector<uint64_t> addresses[2];
  for (size_t i = 0; i < 32; ++i) {
    const TensorRef& tensor = tensors[i / 16][i % 16] = ub_at(starts[i / 16][i % 16]);
    addresses[i / 16].push_back(i % 2 == 0 ? reinterpret_cast<uintptr_t>(tensor.address)
                                           : starts[i / 16][i % 16]);
  }
  if (form == 0) return abi::transpose_tensors(how, tensors[0], tensors[1], sizeof(TensorRef));
  if (form == 1) return abi::transpose_addresses(how, addresses[0].data(), addresses[1].data());
  abi::transpose_listed_in_ub(how, local_with(addresses[0], kImageBytes).ref_,
                              local_with(addresses[1], kImageBytes + 128).ref_);
}

TEST(TransDataTo5HD, AgreesWithTheReference) {
  for_each_seed(60, [](Draw& draw) {
    const ListedTransposition how{draw.among({kInt8, kHalf, kFloat}),
                                  draw.one_in(2),
                                  draw.one_in(2),
                                  static_cast<uint8_t>(draw.from(0, 4)),
                                  draw.among<uint16_t>({1, 80}),
                                  draw.among<uint16_t>({0, 1, 16})};
    const uint32_t size = bytes_of(how.dtype);
    uint32_t starts[2][16];
    for (uint32_t i = 0; i < 16; ++i) {
      starts[0][i] = kDst + (i * 7 + 3) % 16 * 160;
      starts[1][i] = kSrc0 + draw.from(0, 200) * 32;
    }
    const uint32_t per_row = size == 4 ? 8 : 16;
    const Image before = Image::noise();
    Image after = before;
    for (uint32_t repeat = 0; repeat < how.repeats; ++repeat) {
      const uint32_t steps = how.repeats == 1 ? 1 : repeat;
      const uint32_t dst_skip =
          steps * how.dst_stride_blocks * 32 + (size == 1 && how.dst_high_half ? 16 : 0);
      const uint32_t src_skip =
          steps * how.src_stride_blocks * 32 + (size == 1 && how.src_high_half ? 16 : 0);
      for (uint32_t i = 0; i < 16 * per_row; ++i)
        after.set(starts[0][i / per_row] + dst_skip + i % per_row * size, size,
                  before.get(starts[1][i % 16] + src_skip + i / 16 * size, size));
    }
    EXPECT_TRUE(
        turns(Arch::k2201, before, after, [&] { transpose_listed(how, starts, draw.from(0, 2)); }));
  });
}

TEST(Rearrangements, FollowTheManualsExamples) {
  std::vector<uint16_t> ramp(256);
  std::iota(ramp.begin(), ramp.end(), 0);
  EXPECT_TRUE(is_clean(simulate({.arch = Arch::k3510}, [&] {
    const auto src = local_with(ramp, kSrc0);
    const auto dst = tensor_at<uint16_t>(kDst);
    const auto other = tensor_at<uint16_t>(kExtra);
    const auto offsets = local_with<uint32_t>({224, 192, 160, 128, 96, 64, 32, 0}, kSrc1);
    const uint64_t second_lane[] = {2, 0};
    Gatherb(dst, src, offsets, 1, {1, 8});
    EXPECT_EQ(dst.GetValue(17), 97);
    Gather(dst, src, offsets, 2, 8);
    EXPECT_EQ(dst.GetValue(0), 113);
    Gather(dst, src, offsets, 4, second_lane, 1, 8);
    EXPECT_EQ(dst.GetValue(1), 98);
    Scatter(dst, src, offsets, 0, 8, 1, 8);
    EXPECT_EQ(dst.GetValue(16), 6);
    Brcb(dst, src, 2, {1, 8});
    EXPECT_EQ(dst.GetValue(255), 15);
    Interleave(dst, other, src, src[128], 128);
    EXPECT_EQ(other.GetValue(1), 192);
    DeInterleave(dst, other, src, 256);
    EXPECT_EQ(other.GetValue(127), 255);

    LocalTensor<uint16_t> rows[2][NCHW_CONV_ADDR_LIST_SIZE];
    for (uint32_t i = 0; i < 32; ++i) rows[i / 16][i % 16] = (i < 16 ? dst : src)[i % 16 * 16];
    TransDataTo5HD(rows[0], rows[1], {false, false, 1, 0, 0});
    EXPECT_EQ(dst.GetValue(18), 33);
    Transpose(dst, dst);
    EXPECT_EQ(dst.GetValue(18), 18);
    Transpose(dst, src, tensor_at<uint8_t>(kExtra),
              {1, 2, 8, 16, TransposeType::TRANSPOSE_NCHW2NHWC});
    EXPECT_EQ(dst.GetValue(3), 129);
  })));
}

TEST(Rearrangements, RefuseWhatTheManualForbids) {
  static constexpr auto halves = tensor_at<half>;
  static constexpr auto offsets = [](uint32_t second) {
    return local_with<uint32_t>({0, second}, kSrc1);
  };
  static constexpr auto with_list = [](uint64_t address) {
    const uint64_t list[16] = {0, address};
    TransDataTo5HD<half>(list, list, {});
  };
  expect_refusals({
      {"srcOffset holds 3", Kind::kMisaligned,
       [] { Gather(halves(kDst), halves(kSrc0), offsets(3), 0, 2); }},
      {"srcBaseAddr = 1", Kind::kMisaligned,
       [] { Gather(halves(kDst), halves(kSrc0), offsets(2), 1, 2); }},
      {"src", Kind::kOutOfBounds, [] { Gather(halves(kDst), halves(kSrc0), offsets(-2), 0, 2); }},
      {"0 to 65535", Kind::kBadParameter,
       [] { Gather(tensor_at<int8_t>(kExtra), tensor_at<int8_t>(0), offsets(65536), 0, 2); },
       Arch::k3510},
      {"does not exist", Kind::kBadParameter,
       [] { Scatter(halves(kDst), halves(kSrc0), offsets(2), 0, 2); }},
      {"holds 0 twice", Kind::kBadParameter,
       [] { Scatter(halves(kDst), halves(kSrc0), offsets(0), 0, 2); }, Arch::k3510},
      {"dstBlkStride = 0", Kind::kBadParameter,
       [] {
         Brcb(halves(kDst), halves(kSrc0), 1, {0, 8});
       }},
      {"must be even", Kind::kBadParameter,
       [] { DeInterleave(halves(kDst), halves(kExtra), halves(kSrc0), 3); }, Arch::k3510},
      {"must not overlap", Kind::kOverlap, [] { Transpose(halves(32), halves(0)); }},
      {"hSize * wSize = 9", Kind::kBadParameter,
       [] {
         Transpose(halves(kDst), halves(kSrc0), tensor_at<uint8_t>(kExtra),
                   {1, 2, 3, 3, TransposeType::TRANSPOSE_NHWC2NCHW});
       }},
      {"outside UB as dstList[1]", Kind::kOutOfBounds, [] { with_list(UINT64_MAX); }},
      {"dstList", Kind::kMisaligned, [] { with_list(48); }},
  });
}

}  // namespace
}  // namespace ascsim::test::rearrangements
