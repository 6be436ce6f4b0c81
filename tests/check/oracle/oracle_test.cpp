// The checker against the oracle, on random streams of copies, vector calls, scalar accesses, flags
// and barriers.
#include "check/oracle/oracle.h"

#include <fmt/core.h>

#include "support/kernel.h"

namespace ascsim::test::oracle {
namespace {

int below(std::mt19937& random, int limit) { return static_cast<int>(random() % limit); }

Step random_move(std::mt19937& random) {
  const auto pipe = static_cast<Pipe>(below(random, kEveryPipe));
  const int32_t addend = 1 + below(random, 1'000'000);
  if (pipe == kScalar) {
    const Words word{kUb, below(random, kWords), 1};
    return below(random, 2) == 0
               ? Step{.kind = Step::kMove, .pipe = pipe, .to = word, .addend = addend}
               : Step{.kind = Step::kMove, .pipe = pipe, .from = word};
  }
  // Vector operands are the same or apart, and may end inside a block.
  const int count = pipe == kVector ? 1 + below(random, 2 * kWordsPerBlock)
                                    : (1 + below(random, 2)) * kWordsPerBlock;
  const int spacing = (pipe == kVector ? 2 : 1) * kWordsPerBlock;
  const auto place = [&](Space space) {
    return Words{space, below(random, (kWords - count) / spacing + 1) * spacing, count};
  };
  return {.kind = Step::kMove,
          .pipe = pipe,
          .to = place(pipe == kStore ? kGm : kUb),
          .from = place(pipe == kLoad ? kGm : kUb),
          .addend = pipe == kVector ? addend : 0};
}

// Mostly right, as real kernels are: each move is usually synced with the pipes that worked before
// it.
Stream random_stream(std::mt19937& random) {
  Stream stream;
  const int care_percent = 55 + below(random, 45);
  Stream late_waits;
  for (int moves = 3 + below(random, 8); moves > 0; --moves) {
    const Step move = random_move(random);
    for (int i = 0; i < kEveryPipe; ++i) {
      const auto from = static_cast<Pipe>(i);
      if (below(random, 100) >= care_percent || (from == kScalar && move.pipe == kScalar)) continue;
      // Now and then the flag goes to another pipe, which may or may not pass it on.
      const Pipe to =
          below(random, 10) == 0 ? static_cast<Pipe>(below(random, kEveryPipe)) : move.pipe;
      if (from == to) {
        stream.push_back({Step::kBarrier, from == kScalar ? kEveryPipe : from});
        continue;
      }
      const int style = below(random, 12);
      const int id =
          style == 0 && late_waits.size() < 6 ? 1 + static_cast<int>(late_waits.size()) : 0;
      const Step set{Step::kSet, from, to, id};
      const Step wait{Step::kWait, to, from, id};
      if (style == 1 && to != kScalar) {
        stream.insert(stream.end(), {wait, set});
      } else {
        stream.push_back(set);
        (id == 0 ? stream : late_waits).push_back(wait);
      }
    }
    stream.push_back(move);
    if (below(random, 2) == 0 || moves == 1) {
      stream.insert(stream.end(), late_waits.begin(), late_waits.end());
      late_waits.clear();
    }
  }
  return stream;
}

std::string listing(const Stream& stream) {
  constexpr const char* kKinds[] = {"move", "set", "wait", "barrier"};
  std::string text;
  for (const auto& [kind, pipe, other, id, to, from, addend] : stream) {
    text += fmt::format("\n{} on pipe {}: ", kKinds[kind], int{pipe});
    text += kind == Step::kMove
                ? fmt::format("{}+{} from {}+{}", to.first, to.count, from.first, from.count)
                : fmt::format("pipe {} id {}", int{other}, id);
  }
  return text;
}

// Each step gets a call site of its own, as if it were a line of a kernel.
LaunchResult run_on_ascsim(const Stream& stream, Outcome& outcome) {
  constexpr pipe_t kPipes[] = {PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3, PIPE_ALL};
  const DeviceArray<int32_t> memory(initial_words(kGm));
  Outcome scalars;
  LaunchResult result = simulate({.auto_sync = false}, [&] {
    const AscendC::LocalTensor<int32_t> ub = local_with(initial_words(kUb), 0);
    const AscendC::GlobalTensor<int32_t> gm = global_of(memory);
    for (const Step& step : stream) {
      running_core->outer = {.site = &step};
      const auto [kind, pipe, other, id, to, from, addend] = step;
      if (kind == Step::kSet) set_flag(kPipes[pipe], kPipes[other], id);
      if (kind == Step::kWait) wait_flag(kPipes[other], kPipes[pipe], id);
      if (kind == Step::kBarrier) pipe_barrier(kPipes[pipe]);
      if (kind != Step::kMove) continue;
      if (pipe == kLoad) AscendC::DataCopy(ub[to.first], gm[from.first], to.count);
      if (pipe == kStore) AscendC::DataCopy(gm[to.first], ub[from.first], to.count);
      if (pipe == kVector) AscendC::Adds(ub[to.first], ub[from.first], addend, to.count);
      if (pipe == kScalar && to.count != 0) ub.SetValue(to.first, addend);
      if (pipe == kScalar && to.count == 0) scalars.push_back(ub.GetValue(from.first));
    }
  });
  outcome = memory.values();
  outcome.insert(outcome.end(), scalars.begin(), scalars.end());
  return result;
}

TEST(Oracle, AgreesWithTheCheckerOnRandomStreams) {
  constexpr int kStreams = 1500;
  constexpr int kInterleavings = 24;
  int ordered = 0;
  int disagreeing = 0;
  for (int seed = 0; seed < kStreams; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Stream stream = random_stream(random);
    const Graph graph(stream);
    Outcome ours;
    const LaunchResult result = run_on_ascsim(stream, ours);
    ASSERT_EQ(result.status, LaunchResult::Status::kCompleted);
    const Outcome first = graph.run(random);
    if (graph.is_fully_ordered()) {
      ++ordered;
      ASSERT_TRUE(is_clean(result)) << listing(stream);
      ASSERT_EQ(ours, first);
      continue;
    }
    ASSERT_FALSE(result.findings.empty()) << listing(stream);
    bool disagree = false;
    for (int i = 0; i < kInterleavings && !disagree; ++i) disagree = graph.run(random) != first;
    disagreeing += static_cast<int>(disagree);
    ASSERT_FALSE(disagree && has_no_error(result)) << listing(stream);
  }
  RecordProperty("ordered", ordered);
  RecordProperty("disagreeing", disagreeing);
  EXPECT_GT(ordered, kStreams / 5);
  EXPECT_GT(disagreeing, kStreams / 5);
}

}  // namespace
}  // namespace ascsim::test::oracle
