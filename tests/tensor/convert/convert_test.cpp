// What the sanitizers should see. tests/e2e/test_convert.py checks the layouts against NumPy.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tensor/dump_text.h"
#include "tensor/format.h"
#include "tensor/npy.h"

namespace ascsim::tensor {
namespace {

TEST(StorageShape, GivesTheKnownAnswers) {
  struct Case {
    Layout layout;
    Shape logical, stored;
  };
  const Case cases[] = {
      {{Format::kFractalZ}, {32, 32, 2, 2}, {8, 2, 16, 16}},
      {{Format::kFractalNz}, {20, 28}, {2, 2, 16, 16}},
      {{Format::kNc1hwc0}, {8, 3, 224, 224}, {8, 1, 224, 224, 16}},
      {{.format = Format::kFractalZ, .groups = 32}, {32, 1, 3, 3}, {18, 1, 16, 16}},
  };
  for (const Case& one : cases) {
    EXPECT_EQ(storage_shape(one.layout, one.logical, DType::kHalf), one.stored);
  }
}

void expect_round_trip(const Layout& layout, DType dtype, const Shape& shape,
                       std::mt19937& random) {
  SCOPED_TRACE(std::string(format_name(layout.format)) + dtype_name(dtype) + shape_text(shape));
  Tensor plain = make_tensor(dtype, shape);
  for (std::byte& byte : plain.bytes.span()) byte = static_cast<std::byte>(1 + random() % 255);
  const Layout canonical{shape.size() == 5 ? Format::kNcdhw : Format::kNchw};
  const Tensor stored = convert_format(plain.view(), {canonical, layout});
  const auto bytes = stored.bytes.span();
  EXPECT_EQ(bytes.size() - std::count(bytes.begin(), bytes.end(), std::byte{0}),
            plain.bytes.size());
  const Tensor back = convert_format(
      stored.view(), {layout, canonical, is_blocked(layout.format) ? shape : Shape{}});
  ASSERT_EQ(back.shape, shape);
  EXPECT_EQ(std::memcmp(back.bytes.data(), plain.bytes.data(), plain.bytes.size()), 0);
}

TEST(ConvertFormat, PadsWithZerosAndRoundTrips) {
  std::mt19937 random(1);
  for (const DType dtype : {DType::kInt8, DType::kHalf, DType::kFloat, DType::kInt64}) {
    for (size_t i = 0; i < kFormatCount; ++i) {
      const auto format = static_cast<Format>(i);
      Shape shape = {1 + random() % 20, 1 + random() % 40, 1 + random() % 3, 1 + random() % 20};
      if ((format >= Format::kNcdhw && format <= Format::kDhwnc) || format == Format::kNdc1hwc0 ||
          format == Format::kFractalZ3d) {
        shape.push_back(2);
      }
      expect_round_trip({format}, dtype, shape, random);
    }
    expect_round_trip({.format = Format::kFractalZ, .groups = 9}, dtype, {72, 4, 2, 3}, random);
  }
}

TEST(ParseNpy, RefusesEveryTruncation) {
  const std::string file = npy_header({DType::kInt16, {2, 3}}) + "aabbccddeeff";
  EXPECT_EQ(parse_npy(file, {}).view().bits_at(5), 0x6666U);
  for (size_t size = 0; size < file.size(); ++size) {
    EXPECT_THROW(parse_npy(file.substr(0, size), {}), BadInput) << size;
  }
}

TEST(ParseDumpText, RefusesEveryTruncation) {
  const std::string text =
      "DumpTensor: desc=1, addr=0, data_type=int8, position=UB, dump_size=4\n[[1,2],\n[3,-4]]";
  EXPECT_EQ(parse_dump_text(text, {}).view().bits_at(3), 0xFCU);
  for (size_t size = 0; size < text.size(); ++size) {
    EXPECT_THROW(parse_dump_text(text.substr(0, size), {}), BadInput) << size;
  }
}

}  // namespace
}  // namespace ascsim::tensor
