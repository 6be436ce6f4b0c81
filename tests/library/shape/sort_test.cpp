#include <numeric>

#include "library/shape/operands.h"

namespace ascsim::test {
namespace {

// The places of the values, best first, with NaNs ahead and ties in their first order.
std::vector<size_t> ranking_of(std::span<const double> values, bool largest) {
  std::vector<size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](size_t a, size_t b) {
    if (std::isnan(values[a]) || std::isnan(values[b])) return !std::isnan(values[b]);
    return largest ? values[a] > values[b] : values[a] < values[b];
  });
  return order;
}

Values numbered_from(double first, size_t count) {
  Values values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

template <typename T, bool kFully>
void check_sort(Arch arch, int32_t repeats) {
  const size_t count = repeats * 32;
  Values values = whole_numbers(count, -40, 40);
  values[3] = -INFINITY;
  values[count - 1] = INFINITY;
  Values sorted;
  Values indices;
  const size_t run = kFully ? count : 32;
  for (size_t first = 0; first < count; first += run) {
    for (const size_t at : ranking_of(std::span(values).subspan(first, run), true)) {
      sorted.push_back(values[first + at]);
      indices.push_back(7 + first + at);
    }
  }
  EXPECT_TRUE(is_clean(simulate({.arch = arch}, [&] {
    const auto tmp = slot<T>(3, AscendC::GetSortTmpSize(any_platform(), count, sizeof(T)));
    const auto records = slot<T>(2, AscendC::GetSortLen<T>(count) * sizeof(T));
    AscendC::LocalTensor<T> concat;
    AscendC::Concat(concat, slot_with<T>(0, values), tmp, std::min(repeats * 2, 255));
    AscendC::Sort<T, kFully>(records, concat, slot_with<uint32_t>(1, numbered_from(7, count)), tmp,
                             repeats);
    AscendC::Extract(slot<T>(0), slot<uint32_t>(1), records, repeats);
    expect_slot(0, kDTypeOf<T>, sorted);
    expect_slot(1, DType::kUint32, indices);
  }))) << repeats;
}

TEST(Sort, IsStableForAnyNumberOfRuns) {
  for (const Arch arch : kBothArchs) {
    for (const int32_t repeats : {1, 2, 4, 5, 11, 17, 100}) {
      check_sort<half, true>(arch, repeats);
      check_sort<float, true>(arch, repeats);
    }
    check_sort<float, false>(arch, 3);
  }
}

TEST(HighLevelMrgSort, CountsWhatEachListGave) {
  EXPECT_TRUE(is_clean(simulate([] {
    const auto records = slot<half>(2);
    AscendC::Sort<half, false>(records, slot_with<half>(0, numbered_from(0, 64)),
                               slot_with<uint32_t>(1, numbered_from(0, 64)), {}, 2);
    const AscendC::MrgSortSrcList<half> lists(records, records[AscendC::GetSortOffset<half>(32)],
                                              {}, {});
    const uint16_t lengths[] = {32, 32, 0, 0};
    uint32_t taken[] = {9, 9, 9, 9};
    AscendC::MrgSort<half, true>(slot<half>(3), lists, lengths, taken, 0b11, 1);
    EXPECT_EQ(std::vector(taken, taken + 4), (std::vector<uint32_t>{0, 32, 0, 0}));
    AscendC::MrgSort(slot<half>(3), lists, lengths, taken, 0b11, 1);
    AscendC::Extract(slot<half>(0), slot<uint32_t>(1), slot<half>(3), 2);
    Values falling = numbered_from(0, 64);
    std::ranges::reverse(falling);
    expect_slot(0, DType::kHalf, falling);
  })));
}

struct TopKCase {
  int32_t rows, n, k;
  bool small, own_indices;
};

void check_top_k(Arch arch, DType dtype, const TopKCase& test, bool largest) {
  const auto mode = test.small ? AscendC::TopKMode::TOPK_NSMALL : AscendC::TopKMode::TOPK_NORMAL;
  const auto inner = static_cast<int32_t>(padded_to(test.n, 32));
  Values values = whole_numbers(test.rows * test.n, -9, 9);
  std::ranges::replace(values, -9.0, -INFINITY);
  std::ranges::replace(values, 9.0, INFINITY);
  values[test.n / 2] = -NAN;
  values[test.n - 1] = NAN;
  Values finished(test.rows, 0);
  if (!test.small && test.rows > 1) finished[1] = 1;
  Values best;
  Values places;
  for (int32_t row = 0; row < test.rows; ++row) {
    const std::vector<size_t> order =
        ranking_of(std::span(values).subspan(row * test.n, test.n), largest);
    const double first = !test.own_indices ? 0 : test.small ? 100 + row * 32 : 100;
    for (int32_t i = 0; i < test.k; ++i) {
      best.push_back(values[row * test.n + order[i]]);
      places.push_back(finished[row] != 0 ? test.n : first + order[i]);
    }
  }
  optiling::TopkTiling tiling;
  uint32_t most = 0;
  uint32_t least = 0;
  ASSERT_TRUE(AscendC::TopKTilingFunc(any_platform(), inner, test.rows, test.k, bytes_of(dtype),
                                      test.own_indices, mode, largest, tiling));
  ASSERT_TRUE(AscendC::GetTopKMaxMinTmpSize(any_platform(), inner, test.rows, false,
                                            test.own_indices, mode, largest, bytes_of(dtype), most,
                                            least));
  EXPECT_TRUE(is_clean(simulate(
      {.arch = arch},
      [&] {
        const TensorRef indices =
            fill_slot(3, DType::kInt32, numbered_from(100, test.small ? 32 * test.rows : inner));
        const TensorRef flags = fill_slot(5, DType::kUint8, finished);
        const TensorRef tmp = slot_ref(4, least);
        abi::top_k({dtype,
                    test.own_indices ? &indices : nullptr,
                    test.small ? nullptr : &flags,
                    &tmp,
                    {test.rows, inner, test.n},
                    test.k,
                    tiling.sortRepeat,
                    mode,
                    {},
                    largest,
                    false},
                   slot_ref(0), slot_ref(1),
                   fill_slot(2, dtype, with_stride(values, test.n, inner)));
        expect_slot(0, dtype,
                    with_stride(best, test.k, test.small ? test.k : padded_row(test.k, dtype)));
        expect_slot(1, DType::kInt32,
                    with_stride(places, test.k, test.small ? test.k : padded_to(test.k, 8)));
      })))
      << name_of(dtype) << " n " << test.n << " k " << test.k << " largest " << largest;
}

TEST(TopK, MatchesAStableSort) {
  constexpr TopKCase kCases[] = {{1, 1, 1, false, false},
                                 {3, 45, 45, false, true},
                                 {2, 1000, 9, false, false},
                                 {5, 17, 3, true, true},
                                 {3, 32, 31, true, false}};
  for (const Arch arch : kBothArchs) {
    for (const DType dtype : {DType::kHalf, DType::kFloat}) {
      for (const TopKCase& test : kCases) {
        for (const bool largest : {true, false}) check_top_k(arch, dtype, test, largest);
      }
    }
  }
}

TEST(TopK, HasTheDocumentedTilingAndRefusesBadShapesOnTheHost) {
  static_assert(sizeof(TopkTiling) == 24 * 4 + 8 * 2 &&
                offsetof(TopkTiling, vreduceValMask0) == 80);
  TopkTiling tiling;
  const auto tiles = [&](int32_t inner, int32_t k, AscendC::TopKMode mode) {
    return AscendC::TopKTilingFunc(any_platform(), inner, 1, k, 4, false, mode, true, tiling);
  };
  EXPECT_TRUE(tiles(4096, 4096, AscendC::TopKMode::TOPK_NORMAL));
  EXPECT_FALSE(tiles(48, 1, AscendC::TopKMode::TOPK_NORMAL));
  EXPECT_FALSE(tiles(32, 33, AscendC::TopKMode::TOPK_NORMAL));
  EXPECT_FALSE(tiles(64, 1, AscendC::TopKMode::TOPK_NSMALL));
}

TEST(TopK, NeedsNoBarriersAndReadsFlagsThatDataCopyLoaded) {
  const DeviceArray<float> values(std::vector<float>(64, 1));
  const DeviceArray<uint8_t> flags(std::vector<uint8_t>(32, 1));
  EXPECT_TRUE(is_clean(simulate({.auto_sync = false}, [&] {
    AscendC::DataCopy(slot<float>(2), global_of(values), 64);
    AscendC::DataCopy(slot<bool>(3), global_of(flags).ReinterpretCast<bool>(), 32);
    AscendC::SetFlag<AscendC::HardEvent::MTE2_V>(0);
    AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(0);
    AscendC::TopK<float, false, true>(slot<float>(0), slot<int32_t>(1), slot<float>(2), {},
                                      slot<bool>(3), slot(4), 2, {.sortRepeat = 1}, {2, 32, 30});
    AscendC::PipeBarrier<PIPE_ALL>();
    expect_slot(1, DType::kInt32, with_stride({30, 30, 30, 30}, 2, 8));
  })));
}

constexpr AscendC::TopKConfig kRadixSelect{AscendC::TopKAlgo::RADIX_SELECT};

template <bool kFinishes = false, AscendC::TopKMode kMode = AscendC::TopKMode::TOPK_NORMAL,
          const AscendC::TopKConfig& kConfig = AscendC::defaultTopKConfig>
void call_top_k(int32_t inner, int32_t n, int32_t k, uint32_t dst_slot = 0,
                uint32_t tmp_bytes = kSlotBytes, uint32_t sort_repeats = 2) {
  AscendC::TopK<float, false, kFinishes, false, kMode, kConfig>(
      slot<float>(dst_slot), slot<int32_t>(1), slot_with<float>(2, Values(64, 1)), {}, {},
      slot(3, tmp_bytes), k, {.sortRepeat = sort_repeats}, {1, inner, n});
}

TEST(HighLevelSorts, NameEachBrokenRule) {
  using namespace AscendC;
  expect_errors({
      {Kind::kBadParameter, "inner = 48", [] { call_top_k(48, 48, 1); }},
      {Kind::kBadParameter, "inner = 4128", [] { call_top_k(4128, 48, 1); }},
      {Kind::kBadParameter, "n = 65", [] { call_top_k(64, 65, 1); }},
      {Kind::kBadParameter, "k = 41", [] { call_top_k(64, 40, 41); }},
      {Kind::kBadParameter, "TOPK_NSMALL",
       [] { call_top_k<false, TopKMode::TOPK_NSMALL>(64, 64, 1); }},
      {Kind::kBadParameter, "isHasfinish",
       [] { call_top_k<true, TopKMode::TOPK_NSMALL>(32, 32, 1); }},
      {Kind::kBadParameter, "finishLocal", [] { call_top_k<true>(64, 64, 1); }},
      {Kind::kOverlap, "srcLocal", [] { call_top_k(64, 64, 1, 2); }},
      {Kind::kBufferOverflow, "tmpLocal", [] { call_top_k(64, 64, 1, 0, 992); }},
      {Kind::kBadParameter, "does not exist",
       [] { call_top_k<false, TopKMode::TOPK_NORMAL, kRadixSelect>(64, 64, 1); }},
      {Kind::kUnsupported, "RADIX_SELECT",
       [] { call_top_k<false, TopKMode::TOPK_NORMAL, kRadixSelect>(64, 64, 1); }, Arch::k3510},
      {Kind::kBadParameter, "repeatTime = 256",
       [] {
         Sort<float, true>(slot<float>(0), slot<float>(1), slot<uint32_t>(2), slot<float>(3), 256);
       }},
      {Kind::kBufferOverflow, "512 bytes",
       [] {
         Sort<float, true>(slot<float>(0), slot<float>(1), slot<uint32_t>(2), slot<float>(3, 256),
                           2);
       }},
      {Kind::kOverlap, "tmp",
       [] {
         Sort<float, true>(slot<float>(0), slot<float>(1), slot<uint32_t>(2), slot<float>(0), 2);
       }},
      {Kind::kOutOfBounds, "dstIndex",
       [] { Extract(slot<float>(0), slot<uint32_t>(1, 128), slot<float>(2), 2); }},
      {Kind::kBadParameter, "repeatTime = 0",
       [] { MrgSort<float>(slot<float>(0), {}, nullptr, nullptr, 3, 0); }},
  });
  EXPECT_TRUE(has_warning(simulate([] { call_top_k(64, 64, 1, 0, kSlotBytes, 1); }),
                          Kind::kBadParameter, "TopKTilingFunc"));
}

}  // namespace
}  // namespace ascsim::test
