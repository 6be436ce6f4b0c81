// The checker's compact structures against plain arrays of bytes.
#include <gtest/gtest.h>

#include <random>

#include "check/global_log.h"
#include "check/written_bits.h"

namespace ascsim {
namespace {

constexpr size_t kSpaceBytes = 2048;

std::vector<bool> bytes_covered(const StridedRange& range) {
  std::vector<bool> covered(kSpaceBytes);
  for (uint64_t run = 0; run < range.count; ++run) {
    std::fill_n(covered.begin() + range.begin + run * range.stride_bytes, range.run_bytes, true);
  }
  return covered;
}

TEST(StridedRange, FindsTheFirstSharedByte) {
  std::mt19937 random(1);
  const auto any_range = [&] {
    const uint64_t run_bytes = 1 + random() % 6;
    return StridedRange{random() % 200, run_bytes,
                        random() % 2 == 0 ? 24 : run_bytes + 1 + random() % 30, 1 + random() % 20};
  };
  for (int i = 0; i < 3000; ++i) {
    const StridedRange a = any_range();
    const StridedRange b = any_range();
    const std::vector<bool> in_a = bytes_covered(a);
    const std::vector<bool> in_b = bytes_covered(b);
    size_t first = 0;
    while (first < kSpaceBytes && !(in_a[first] && in_b[first])) ++first;
    ASSERT_EQ(first_overlap(a, b).value_or(StridedRange{kSpaceBytes}).begin, first) << i;
  }
}

TEST(GlobalLog, KeepsTheEpochOfEveryByte) {
  std::mt19937 random(2);
  for (int i = 0; i < 300; ++i) {
    AllocationLog::Stream stream{Pipe::kMte2, false};
    std::vector<Epoch> last_access(kSpaceBytes);
    uintptr_t address = 8;
    Epoch epoch = 1;
    const uint64_t step_bytes = 4 * (random() % 4);
    const Epoch epoch_step = random() % 3;
    for (int access = 0; access < 40; ++access) {
      address = random() % 8 == 0 ? 8 + 4 * (random() % 4) : address + step_bytes;
      epoch += random() % 8 == 0 ? 5 : epoch_step;
      stream.add({.range = {address, 4}, .runs_per_access = 1, .first_epoch = epoch});
      std::fill_n(last_access.begin() + address, 4, epoch);
    }
    const Epoch known = random() % (epoch + 1);
    std::vector<bool> unknown(kSpaceBytes);
    for (const LoggedAccess& entry : stream.entries) {
      const StridedRange rest = entry.after(known).value_or(StridedRange{0, 0});
      for (uint64_t run = 0; run < rest.count; ++run)
        std::fill_n(unknown.begin() + rest.begin + run * rest.stride_bytes, rest.run_bytes, true);
    }
    for (size_t byte = 0; byte < 600; ++byte)
      ASSERT_EQ(unknown[byte], last_access[byte] > known) << i;
  }
}

TEST(WrittenBits, AgreesWithAnArrayOfFlags) {
  std::mt19937 random(3);
  WrittenBits bits(kSpaceBytes - 3);
  std::vector<char> flags(kSpaceBytes - 3);
  for (int i = 0; i < 4000; ++i) {
    const size_t first = random() % flags.size();
    const size_t count = random() % (i % 2 == 0 ? 9 : 900) % (flags.size() - first + 1);
    const auto written =
        static_cast<size_t>(std::count(&flags[first], flags.data() + first + count, 1));
    size_t unwritten = 0;
    bits.for_each_unwritten(first, count, [&](uint64_t, uint64_t run) { unwritten += run; });
    ASSERT_EQ(unwritten, count - written);
    ASSERT_EQ(bits.all_written(first, count), written == count);
    ASSERT_EQ(bits.any_written(first, count), written != 0);
    const bool value = random() % 2 == 0;
    value ? bits.mark_written(first, count) : bits.mark_unwritten(first, count);
    std::fill_n(&flags[first], count, value);
    bits.summarise();
  }
}

}  // namespace
}  // namespace ascsim
