#include "check/rules/rule.h"

namespace ascsim::test {
namespace {

TEST(Rules, PipeHazard) {
  const Rule rules[] = {
      {"a missing flag is one finding, however many buffers and tiles it exposes",
       Kind::kPipeHazard, "HardEvent::MTE2_V",
       [](bool bug, const Gm& gm) {
         for (uint32_t i = 0; i < 4; ++i) {
           DataCopy(tile(0), gm.in[i * kTile], kTile);
           DataCopy(tile(1), gm.in[i * kTile], kTile);
           if (!bug) sync<Event::MTE2_V>();
           Add(tile(2), tile(0), tile(1), kTile);
           sync<Event::V_MTE2>();
         }
       }},
      {"a flag covers only what came before it", Kind::kPipeHazard, "before DataCopy has filled",
       [](bool bug, const Gm& gm) {
         if (bug) SetFlag<Event::MTE2_V>(0);
         DataCopy(tile(0), gm.in, kTile);
         if (!bug) SetFlag<Event::MTE2_V>(0);
         WaitFlag<Event::MTE2_V>(0);
         Abs(tile(1), tile(0), kTile);
       }},
      {"order passes through a pipe that does no work", Kind::kPipeHazard, "HardEvent::MTE3_MTE2",
       [](bool bug, const Gm& gm) {
         DataCopy(tile(0), gm.in, kTile);
         sync<Event::MTE2_MTE3>();
         DataCopy(gm.out, tile(0), kTile);
         sync<Event::MTE3_V>();
         if (!bug) sync<Event::V_MTE2>();
         DataCopy(tile(0), gm.in[kTile], kTile);
       }},
      {"a wait on the scalar pipe holds every later instruction", Kind::kPipeHazard,
       "HardEvent::MTE2_V",
       [](bool bug, const Gm& gm) {
         DataCopy(tile(0), gm.in, kTile);
         bug ? sync<Event::MTE2_MTE3>() : sync<Event::MTE2_S>();
         Abs(tile(1), tile(0), kTile);
       },
       kManual},
      {"masked-off lanes are not touched, even in a shared block", Kind::kPipeHazard,
       "bytes 12..15",
       [](bool bug, const Gm&) {
         Duplicate(tile(0), 1.0F, bug ? 4 : 3);
         tile(0).SetValue(3, 2.0F);
         PipeBarrier<PIPE_ALL>();
         tile(0).GetValue(3);
       },
       kManual},
      {"without auto-sync, dav-2201 needs a vector barrier", Kind::kPipeHazard,
       "PipeBarrier<PIPE_V>",
       [](bool bug, const Gm&) {
         Duplicate(tile(0), 1.0F, kTile);
         if (!bug) PipeBarrier<PIPE_V>();
         Abs(tile(0), tile(0), kTile);
       },
       kManual},
      {"dav-3510 orders its vector pipe, but not the scalar one",
       Kind::kPipeHazard,
       "HardEvent::V_S",
       [](bool bug, const Gm&) {
         Duplicate(tile(0), 1.0F, kTile);
         Abs(tile(0), tile(0), kTile);
         if (!bug) sync<Event::V_S>();
         tile(0).GetValue(0);
       },
       {.arch = Arch::k3510, .auto_sync = false}},
      {"two loads of one buffer, and then a read", Kind::kPipeHazard, "PipeBarrier<PIPE_MTE2>",
       [](bool bug, const Gm& gm) {
         DataCopy(tile(0), gm.in, kTile);
         if (!bug) PipeBarrier<PIPE_MTE2>();
         DataCopy(tile(0), gm.in[kTile], kTile);
         sync<Event::MTE2_V>();
         Abs(tile(1), tile(0), kTile);
       }},
      {"an overwrite that nobody reads",
       Kind::kPipeHazard,
       "no harm",
       [](bool bug, const Gm& gm) {
         DataCopy(tile(0), gm.in, kTile);
         if (!bug) PipeBarrier<PIPE_MTE2>();
         DataCopy(tile(0), gm.in[kTile], kTile);
       },
       {},
       Severity::kWarning},
      {"a buffer that is reused only after waiting for the cube core", Kind::kPipeHazard,
       "cube core is the slower",
       [](bool bug, const Gm& gm) {
         for (int i = 0; i < 3; ++i) {
           if (abi::identity().kind == CoreKind::kCube) {
             CrossCoreSetFlag<2, PIPE_FIX>(0);
             continue;
           }
           CrossCoreWaitFlag(0);
           DataCopy(tile(0), gm.in, kTile);
           sync<Event::MTE2_V>();
           Abs(tile(1), tile(0), kTile);
           if (!bug) sync<Event::V_MTE2>();
         }
       },
       kMixed, Severity::kWarning},
      {"reading back what was stored to GM", Kind::kPipeHazard, "GM bytes 0..255",
       [](bool bug, const Gm& gm) {
         Duplicate(tile(0), 1.0F, kTile);
         sync<Event::V_MTE3>();
         DataCopy(gm.out, tile(0), kTile);
         if (!bug) sync<Event::MTE3_MTE2>();
         DataCopy(tile(1), gm.out, kTile);
       }},
      {"an atomic add needs the clearing store to have landed", Kind::kPipeHazard,
       "PipeBarrier<PIPE_MTE3>",
       [](bool bug, const Gm& gm) {
         Duplicate(tile(0), 0.0F, kTile);
         sync<Event::V_MTE3>();
         DataCopy(gm.out, tile(0), kTile);
         if (!bug) PipeBarrier<PIPE_MTE3>();
         SetAtomicAdd<float>();
         for (int i = 0; i < 2; ++i) DataCopy(gm.out, tile(0), kTile);
         DisableDmaAtomic();
       }},
  };
  expect_rules(rules);
}

TEST(Rules, AnInputThatTheHostFilledInPart) {
  const auto sum = [](size_t filled_bytes) {
    const DeviceArray<float> in(kTile);
    global_memory().note_host_write(in.data(), filled_bytes);
    return simulate([&] {
      DataCopy(tile(0), global_of(in), kTile);
      sync<Event::MTE2_V>();
      WholeReduceSum(tile(1), tile(0), kTile, 1, 1, 1, 8);
      tile(1).GetValue(0);
    });
  };
  EXPECT_TRUE(is_clean(sum(kTile * sizeof(float))));
  EXPECT_TRUE(has_warning(sum(40 * sizeof(float)), Kind::kUninitialized, "only the start"));
  EXPECT_TRUE(has_error(sum(kTile), Kind::kUninitialized, "given elements"));
}

TEST(Rules, UnwrittenData) {
  const Rule rules[] = {
      {"a scalar read, after a copy within UB", Kind::kUninitialized, "UB byte 32",
       [](bool bug, const Gm&) {
         Duplicate(tile(0), 1.0F, 8);
         DataCopy(tile(1), tile(0), kTile);
         tile(1).GetValue(bug ? 8 : 7);
       }},
      {"a scalar read of fresh GM", Kind::kUninitialized, "GM byte 8",
       [](bool bug, const Gm& gm) { (bug ? gm.out : gm.in).GetValue(2); }},
      {"an accumulator that was never cleared", Kind::kUninitialized, "partly from unwritten",
       [](bool bug, const Gm& gm) {
         if (!bug) Duplicate(tile(1), 0.0F, kTile);
         DataCopy(tile(0), gm.in, kTile);
         sync<Event::MTE2_V>();
         Add(tile(1), tile(1), tile(0), kTile);
         sync<Event::V_MTE3>();
         DataCopy(gm.out, tile(1), kTile);
       }},
      {"padding lanes may be stored, but a reduction must not take them in", Kind::kUninitialized,
       "filler",
       [](bool bug, const Gm& gm) {
         DataCopyPad(tile(0), gm.in, DataCopyExtParams{1, 20, 0, 0, 0},
                     DataCopyPadExtParams<float>{false, 0, 0, 0});
         sync<Event::MTE2_V>();
         Exp(tile(0), tile(0), 8);
         ReduceSum(tile(1), tile(0), tile(2), bug ? 8 : 5);
         sync<Event::V_MTE3>();
         DataCopy(gm.out, tile(0), 8);
         DataCopy(gm.out[8], tile(1), 8);
       }},
      {"each repeat of a reduction stands alone", Kind::kUninitialized, "GetValue",
       [](bool bug, const Gm&) {
         Duplicate(tile(0, 2), 1.0F, kTile + 5);
         WholeReduceSum(tile(2), tile(0, 2), kTile, 2, 1, 1, 8);
         tile(2).GetValue(bug ? 1 : 0);
       }},
      {"a cast carries the state of each lane to its new width", Kind::kUninitialized, "GetValue",
       [](bool bug, const Gm&) {
         Duplicate(tile(0), 1.0F, 21);
         Cast(tile(1).ReinterpretCast<half>(), tile(0), RoundMode::CAST_RINT, kTile);
         tile(1).ReinterpretCast<half>().GetValue(bug ? 21 : 20);
       }},
      {"an index", Kind::kUninitialized, "as an offset",
       [](bool bug, const Gm&) {
         const LocalTensor<int32_t> offsets = tile(0).ReinterpretCast<int32_t>();
         Duplicate(offsets, 0, bug ? 4 : 8);
         ShiftRight(offsets.ReinterpretCast<uint32_t>(), offsets.ReinterpretCast<uint32_t>(), 31U,
                    8);
         Muls(offsets, offsets, 4, 8);
         Duplicate(tile(1), 1.0F, 8);
         Gather(tile(2), tile(1), offsets.ReinterpretCast<uint32_t>(), 0, 8);
       }},
      {"an atomic add does not clear its target", Kind::kUninitialized, "does not clear",
       [](bool bug, const Gm& gm) {
         SetAtomicAdd<float>();
         store_tile(bug ? gm.out : gm.in, 1);
         DisableDmaAtomic();
       }},
      {"a store of nothing but unwritten lanes",
       Kind::kUninitialized,
       "nothing but",
       [](bool bug, const Gm& gm) {
         Duplicate(tile(0), 1.0F, 1);
         sync<Event::V_MTE3>();
         DataCopy(gm.out, tile(bug ? 1 : 0), kTile);
       },
       {},
       Severity::kWarning},
      {"a raw pointer may have written its own tensor, but no other", Kind::kUninitialized,
       "GetValue",
       [](bool bug, const Gm& gm) {
         reinterpret_cast<float*>(tile(0).GetPhyAddr())[1] = 2;
         reinterpret_cast<float*>(gm.out.ref_.address)[1] = 2;
         gm.out.GetValue(1);
         tile(bug ? 1 : 0).GetValue(1);
       }},
  };
  expect_rules(rules);
}

}  // namespace
}  // namespace ascsim::test
