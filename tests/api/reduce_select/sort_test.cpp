#include <cmath>

#include "harness.h"

namespace ascsim::test::sorts {
namespace {

using namespace AscendC;

struct Record {
  double score;
  uint64_t bits;
  size_t list;
};

std::vector<Record> random_records(Draw& draw, DType dtype, uint32_t count, size_t list) {
  std::vector<Record> records(count);
  for (Record& record : records) {
    const double score =
        (draw.one_in(20) ? HUGE_VAL : draw.from(0, 12) / 4.0) * draw.among({-1, 1});
    record = {score, draw.bits() << 32 | from_double(score, dtype), list};
  }
  return records;
}

void sort_falling(std::vector<Record>& records) {
  std::stable_sort(records.begin(), records.end(),
                   [](const Record& a, const Record& b) { return a.score > b.score; });
}

uint32_t put(Image& image, uint32_t at, const std::vector<Record>& records) {
  for (size_t i = 0; i < records.size(); ++i) image.set(at + 8 * i, 8, records[i].bits);
  return at + 8 * records.size();
}

TEST(Sort32, IsAStableSortOfEachRepeat) {
  for_each_seed(30, [](Draw& draw) {
    const DType dtype = draw.among({DType::kHalf, DType::kFloat});
    const uint32_t size = bytes_of(dtype);
    const uint32_t repeats = draw.from(0, 5);
    Image before = Image::noise();
    std::vector<Record> sorted;
    for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
      std::vector<Record> records = random_records(draw, dtype, 32, 0);
      for (uint32_t i = 0; i < 32; ++i) {
        before.set(kSrc0 + (32 * repeat + i) * size, size, records[i].bits);
        before.set(kSrc1 + (32 * repeat + i) * 4, 4, records[i].bits >> 32);
      }
      sort_falling(records);
      sorted.insert(sorted.end(), records.begin(), records.end());
    }
    Image after = before;
    put(after, kDst, sorted);
    EXPECT_TRUE(turns(Arch::k2201, before, after, [&] {
      abi::sort32(dtype, ub_at(kDst), ub_at(kSrc0), ub_at(kSrc1), repeats);
    }));
  });
}

TEST(MrgSort, MergesStablyAndStopsWhenAListRunsOut) {
  for_each_seed(80, [](Draw& draw) {
    const DType dtype = draw.among({DType::kHalf, DType::kFloat});
    const uint32_t repeats = draw.among({1, 1, 3});
    const bool stops = repeats == 1 && draw.one_in(2);
    const uint32_t lists = repeats == 1 ? draw.from(2, 4) : 4;
    uint16_t lengths[4];
    for (uint16_t& length : lengths) length = repeats == 1 ? draw.from(0, 30) : 9;
    Image before = Image::noise();
    std::vector<Record> merged;
    uint16_t taken[4] = {};
    for (uint32_t repeat = 0, at = kSrc0; repeat < repeats; ++repeat) {
      std::vector<Record> all;
      for (size_t list = 0; list < lists; ++list) {
        std::vector<Record> records = random_records(draw, dtype, lengths[list], list);
        sort_falling(records);
        at = put(before, at, records);
        all.insert(all.end(), records.begin(), records.end());
      }
      sort_falling(all);
      for (const Record& record : all) {
        merged.push_back(record);
        if (++taken[record.list] == lengths[record.list] && stops) break;
      }
    }
    Image after = before;
    put(after, kDst, merged);
    EXPECT_TRUE(turns(Arch::k2201, before, after, [&] {
      TensorRef src[4] = {ub_at(kSrc0)};
      for (uint32_t i = 1, at = kSrc0; i < lists; ++i) src[i] = ub_at(at += 8 * lengths[i - 1]);
      abi::merge_sort(
          dtype, ub_at(kDst),
          {{src, src + 1, src + 2, src + 3}, lengths, (1U << lists) - 1, repeats, stops});
      uint16_t got[4];
      GetMrgSortResult(got[0], got[1], got[2], got[3]);
      EXPECT_TRUE(!stops || std::ranges::equal(got, taken));
    }));
  });
}

TEST(Sorts, RefuseWhatTheManualForbids) {
  static constexpr auto floats = tensor_at<float>;
  static constexpr auto merge = [](uint16_t length, uint16_t valid_bits, uint16_t repeats,
                                   uint32_t second) {
    const uint16_t lengths[] = {length, length, length, length};
    MrgSort<float>(floats(kDst), {floats(kSrc0), floats(second), floats(kSrc1), floats(kExtra)},
                   {lengths, false, valid_bits, repeats});
  };
  expect_refusals({
      {"repeatTime = 256", Kind::kBadParameter,
       [] { Sort32(floats(kDst), floats(kSrc0), tensor_at<uint32_t>(kSrc1), 256); }},
      {"validBit = 5", Kind::kBadParameter, [] { merge(4, 5, 1, kSrc1); }},
      {"elementLengths = 4096", Kind::kBadParameter, [] { merge(4096, 3, 1, kSrc1); }},
      {"follow one another", Kind::kBadParameter, [] { merge(4, 15, 2, kSrc1); }},
      {"multiple of 8", Kind::kMisaligned, [] { merge(4, 3, 1, kSrc1 + 4); }},
  });
}

}  // namespace
}  // namespace ascsim::test::sorts
