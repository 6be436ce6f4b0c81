#include <array>
#include <atomic>
#include <cfenv>
#include <set>

#include "support/kernel.h"

namespace ascsim::test {
namespace {

using namespace AscendC;

TEST(Launch, NumbersTheCoresAsTheManualDoes) {
  using Seen = std::array<int64_t, 5>;  // is a vector core, block_idx, GetBlockIdx, GetSubBlockIdx,
                                        // GetSubBlockNum
  const std::pair<KernelKind, std::set<Seen>> cases[] = {
      {KernelKind::kVector, {{1, 0, 0, 0, 1}, {1, 1, 1, 0, 1}}},
      {KernelKind::kCube, {{0, 0, 0, 0, 1}, {0, 1, 1, 0, 1}}},
      {KernelKind::kMix1To1, {{0, 0, 0, 0, 1}, {0, 1, 1, 0, 1}, {1, 0, 0, 0, 1}, {1, 1, 1, 0, 1}}},
      {KernelKind::kMix1To2,
       {{0, 0, 0, 0, 1},
        {0, 1, 1, 0, 1},
        {1, 0, 0, 0, 2},
        {1, 0, 1, 1, 2},
        {1, 1, 2, 0, 2},
        {1, 1, 3, 1, 2}}},
  };
  for (const auto& [kind, expected] : cases) {
    std::set<Seen> seen;
    EXPECT_TRUE(is_clean(simulate({.kind = kind, .blocks = 2}, [&] {
      seen.insert({abi::identity().kind == CoreKind::kVector, abi::identity().block, GetBlockIdx(),
                   GetSubBlockIdx(), GetSubBlockNum()});
    })));
    EXPECT_EQ(seen, expected);
  }
}

TEST(Launch, RunsTheLargestGridOnce) {
  std::atomic<int64_t> sum = 0;
  EXPECT_TRUE(
      is_clean(simulate({.blocks = kMaxBlocks, .threads = 2}, [&] { sum += GetBlockIdx(); })));
  EXPECT_EQ(sum, kMaxBlocks * (kMaxBlocks - 1) / 2);
}

TEST(Launch, PrintsInBlockOrderWhateverTheSchedule) {
  std::set<std::string> orders;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    std::string order;
    const LaunchResult result = simulate({.blocks = 4, .schedule_seed = seed}, [&] {
      order += std::to_string(GetBlockIdx());
      running_core->print(std::to_string(GetBlockIdx()));
    });
    EXPECT_EQ(result.output, "0123");
    orders.insert(order);
  }
  EXPECT_GT(orders.size(), 1U);
}

TEST(Launch, PoisonsMemoryForEachBlock) {
  std::vector<float> first_seen;
  simulate({.blocks = 3, .check = false}, [&] {
    first_seen.push_back(tile(5).GetValue(1));
    Duplicate(tile(5), 1.0F, kTile);
  });
  EXPECT_EQ(std::ranges::count_if(first_seen, [](float value) { return std::isnan(value); }), 3);
}

TEST(Launch, AddsFloatsInBlockOrderOnAnyNumberOfThreads) {
  constexpr int kBlocks = 60;
  const auto term = [](int64_t block) {
    return block % 3 == 0 ? 1e7F / (block + 1) : 0.37F * block;
  };
  float expected = 0;
  for (int block = 0; block < kBlocks; ++block) expected = expected + term(block) + term(block);
  for (const uint32_t threads : {1, 2, 3, 7}) {
    const DeviceArray<float> total{std::vector<float>(kTile)};
    EXPECT_TRUE(is_clean(simulate({.blocks = kBlocks, .threads = threads}, [&] {
      SetAtomicAdd<float>();
      for (int i = 0; i < 2; ++i) store_tile(global_of(total), term(GetBlockIdx()));
      DisableDmaAtomic();
    })));
    EXPECT_EQ(total.values()[0], expected) << threads;
  }
}

TEST(Launch, RepeatsBarriersOnThreads) {
  constexpr int kBlocks = 8;
  constexpr int kRounds = 20;
  for (const bool check : {true, false}) {
    const DeviceArray<float> ring(counting(kBlocks * kTile, 0));
    EXPECT_TRUE(is_clean(simulate({.blocks = kBlocks, .check = check, .threads = 3}, [&] {
      for (int round = 0; round < kRounds; ++round) {
        const float next = load_first(global_of(ring)[(GetBlockIdx() + 1) % kBlocks * kTile]);
        SyncAll();
        store_tile(global_of(ring)[GetBlockIdx() * kTile], next);
        SyncAll();
      }
    })));
    EXPECT_EQ(ring.values()[0], kRounds % kBlocks * kTile);
  }
}

TEST(Launch, OrdersBlocksThroughAWorkspace) {
  const DeviceArray<int32_t> workspace(std::vector<int32_t>(1024));
  std::string order;
  const auto scratch = [] { return tile(8, 2).ReinterpretCast<int32_t>(); };
  const std::pair<std::function<void()>, const char*> cases[] = {
      {[&] {
         InitDetermineComputeWorkspace(global_of(workspace), scratch());
         WaitPreBlock(global_of(workspace), scratch());
         order += std::to_string(GetBlockIdx());
         NotifyNextBlock(global_of(workspace), scratch());
       },
       "012"},
      {[&] {
         if (GetBlockIdx() < 2) IBWait(global_of(workspace), scratch(), GetBlockIdx() + 1, 0);
         order += std::to_string(GetBlockIdx());
         if (GetBlockIdx() > 0) IBSet(global_of(workspace), scratch(), GetBlockIdx(), 0);
       },
       "210"},
      {[&] {
         order += 'a';
         SyncAll(global_of(workspace), scratch());
         order += 'b';
       },
       "aaabbb"},
      {[&] {
         GroupBarrier<PipeMode::MTE3_MODE> barrier(reinterpret_cast<uint8_t*>(workspace.data()), 2,
                                                   1);
         if (GetBlockIdx() == 0) barrier.Wait(0);
         order += GetBlockIdx() == 0 ? 'w' : 'a';
         if (GetBlockIdx() != 0) barrier.Arrive(GetBlockIdx() - 1);
       },
       "aaw"},
  };
  for (const auto& [kernel, expected] : cases) {
    for (uint64_t seed = 0; seed < 4; ++seed) {
      order.clear();
      EXPECT_TRUE(is_clean(simulate({.blocks = 3, .schedule_seed = seed}, kernel)));
      EXPECT_EQ(order, expected);
    }
  }
}

TEST(Pipes, QueuedWorkRunsWhenItsFlagArrivesWithTheMaskOfItsIssue) {
  for (const bool check : {true, false}) {
    const DeviceArray<float> in(counting(kTile));
    std::vector<float> result;
    EXPECT_TRUE(is_clean(simulate({.check = check}, [&] {
      Duplicate(tile(1), 0.0F, kTile);
      WaitFlag<HardEvent::MTE2_V>(0);
      SetVectorMask<float>(2);
      Adds<float, false>(tile(1), tile(0), 10.0F, MASK_PLACEHOLDER, 1, {});
      ResetMask();
      DataCopy(tile(0), global_of(in), kTile);
      SetFlag<HardEvent::MTE2_V>(0);
      result = {tile(1).GetValue(1), tile(1).GetValue(2)};
    })));
    EXPECT_EQ(result, (std::vector<float>{12, 0}));
  }
}

TEST(Faults, EndTheLaunchAndSpareTheHostWithChecksOff) {
  std::vector<float> host(kTile);
  const DeviceArray<float> device(kTile);
  const std::tuple<const char*, Kind, std::function<void()>> cases[] = {
      {"host pointer", Kind::kOutOfBounds,
       [&] {
         GlobalTensor<float> tensor;
         tensor.SetGlobalBuffer(host.data());
         store_tile(tensor, 1);
       }},
      {"device allocation", Kind::kOutOfBounds,
       [&] { DataCopy(global_of(device), tile(0), 64 * kTile); }},
      {"SetGlobalBuffer was not called", Kind::kOutOfBounds,
       [] { GlobalTensor<float>().GetValue(0); }},
      {"of UB", Kind::kOutOfBounds, [] { Duplicate(tile(0), 1.0F, INT32_MAX); }},
      {"count = -1", Kind::kBadParameter, [] { Duplicate(tile(0), 1.0F, -1); }},
      {"exception: boom", Kind::kTrap, [] { throw std::runtime_error("boom"); }},
  };
  for (const auto& [text, kind, kernel] : cases) {
    const LaunchResult result = simulate({.blocks = 3, .check = false, .threads = 2}, kernel);
    EXPECT_EQ(result.status, LaunchResult::Status::kFaulted) << text;
    EXPECT_TRUE(has_error(result, kind, text));
    EXPECT_EQ(result.findings.at(0).core, "block 0") << text;
  }
  EXPECT_EQ(host, std::vector<float>(kTile));
}

TEST(Launch, ReadsTheTilingStructThatTheKernelRegisters) {
  struct Tiling {
    uint32_t rows, columns;
  };
  const DeviceArray<uint32_t> bytes(std::vector<uint32_t>{3, 5});
  uint32_t area = 0;
  EXPECT_TRUE(is_clean(simulate([&] {
    REGISTER_TILING_DEFAULT(Tiling);
    REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 1", uint64_t);
    GET_TILING_DATA(tiling, bytes.data());
    area = tiling.rows * tiling.columns;
  })));
  EXPECT_EQ(area, 15U);
}

TEST(Launch, IgnoresTheHostsRoundingMode) {
  float sum = 0;
  std::fesetround(FE_UPWARD);
  simulate([&] {
    Duplicate(tile(0), 1.0F, 1);
    Adds(tile(0), tile(0), 0x1p-30F, 1);
    sum = tile(0).GetValue(0);
  });
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(sum, 1.0F);
}

}  // namespace
}  // namespace ascsim::test
