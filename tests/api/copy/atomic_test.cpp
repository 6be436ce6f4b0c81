// Atomic copies and scalar atomics.
#include "harness.h"
#include "numeric/convert.h"

namespace ascsim::test {
namespace {

TEST(AtomicCopy, CombinesWithWhatGmHolds) {
  struct Case {
    Op setter;
    double held, given, result;
  };
  constexpr Case kCases[] = {{op::kSetAtomicAdd, 5, -7, -2},
                             {op::kSetAtomicMax, 5, -7, 5},
                             {op::kSetAtomicMax, -7, 5, 5},
                             {op::kSetAtomicMin, 5, -7, -7}};
  for (const DType dtype : {DType::kInt8, DType::kInt16, DType::kInt32, DType::kHalf,
                            DType::kBfloat16, DType::kFloat}) {
    const auto filled = [&](double value) {
      const uint64_t bits = from_double(value, dtype);
      Bytes bytes(64);
      for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = bits >> i % bytes_of(dtype) * 8;
      return bytes;
    };
    for (const Case& c : kCases) {
      const auto copy = [&](const TensorRef& dst, const TensorRef& src) {
        abi::set_dma_atomic(c.setter, dtype);
        abi::copy_count(dst, src, dtype, 64 / bytes_of(dtype));
        AscendC::SetAtomicNone();
      };
      Bytes dst = filled(c.held);
      EXPECT_TRUE(is_clean(run_copy({{}, AscendC::TPosition::GM, AscendC::TPosition::VECOUT, copy},
                                    dst, filled(c.given))));
      EXPECT_EQ(dst, filled(c.result)) << name_of(dtype);
    }
  }
}

TEST(AtomicCopy, WarnsOfAModeForAnotherType) {
  const auto copy = [](const TensorRef& dst, const TensorRef& src) {
    AscendC::SetAtomicAdd<float>();
    abi::copy_count(dst, src, DType::kHalf, 16);
    AscendC::DisableDmaAtomic();
  };
  EXPECT_TRUE(has_warning(run_copy({{}, AscendC::TPosition::GM, AscendC::TPosition::VECOUT, copy}),
                          Kind::kBadParameter, "combines float"));
}

TEST(AtomicCopy, LosesNoUpdateBetweenThreads) {
  const DeviceArray<float> sums(std::vector<float>(3, 0));
  EXPECT_TRUE(is_clean(simulate({.blocks = 40, .threads = 4}, [&] {
    AscendC::SetAtomicAdd<float>();
    DataCopyPad(global_of(sums), local_with(std::vector<float>{1, 2, 3}, 0), {1, 12, 0, 0, 0});
    AscendC::DisableDmaAtomic();
    AscendC::PipeBarrier<PIPE_ALL>();
  })));
  EXPECT_EQ(sums.values(), (std::vector<float>{40, 80, 120}));
}

TEST(ScalarAtomic, ReturnsWhatGmHeld) {
  const DeviceArray<uint32_t> cell(std::vector<uint32_t>{10});
  std::vector<uint32_t> seen;
  const auto kernel = [&] {
    using namespace AscendC;
    seen = {AtomicAdd(cell.data(), 5U),      AtomicMax(cell.data(), 40U),
            AtomicMin(cell.data(), 30U),     AtomicCas(cell.data(), 1U, 2U),
            AtomicCas(cell.data(), 30U, 7U), AtomicExch(cell.data(), 9U)};
  };
  EXPECT_TRUE(is_clean(simulate(kOn950, kernel)));
  EXPECT_EQ(seen, (std::vector<uint32_t>{10, 15, 40, 30, 30, 7}));
  EXPECT_EQ(cell.values()[0], 9);
  EXPECT_TRUE(
      has_error(simulate(kernel), Kind::kBadParameter, "AtomicAdd does not exist on dav-2201"));
}

TEST(StoreAtomicConfig, IsReadBack) {
  uint16_t type = 0;
  uint16_t operation = 9;
  EXPECT_TRUE(is_clean(simulate([&] {
    AscendC::SetStoreAtomicConfig<AscendC::AtomicDtype::ATOMIC_F16,
                                  AscendC::AtomicOp::ATOMIC_SUM>();
    AscendC::GetStoreAtomicConfig(type, operation);
  })));
  EXPECT_EQ(type, 2);
  EXPECT_EQ(operation, 0);
}

}  // namespace
}  // namespace ascsim::test
