#include "check/rules/rule.h"

namespace ascsim::test {
namespace {

TEST(Rules, BoundsAndAlignment) {
  const Rule rules[] = {
      {"bytes given for elements", Kind::kOutOfBounds, "size in bytes",
       [](bool bug, const Gm& gm) {
         DataCopy(tile(0), gm.in, bug ? kTile * sizeof(float) : kTile);
       }},
      {"bytes given for blocks", Kind::kOutOfBounds, "blocks are counted",
       [](bool bug, const Gm& gm) {
         DataCopy(tile(0), gm.in[kGmCount - kTile], DataCopyParams(1, bug ? 256 : 8, 0, 0));
       }},
      {"an offset given in bytes", Kind::kOutOfBounds, "divide it by 4",
       [](bool bug, const Gm& gm) {
         DataCopy(tile(0), gm.in[4 * kTile * (bug ? sizeof(float) : 1)], kTile);
       }},
      {"past the end of UB", Kind::kOutOfBounds, "of UB, which has 196608 bytes",
       [](bool bug, const Gm&) { Duplicate(tile(bug ? 767 : 766, 2), 1.0F, 2 * kTile); }},
      {"a scalar store one past the end", Kind::kOutOfBounds, "device allocation",
       [](bool bug, const Gm& gm) { gm.out.SetValue(kGmCount - (bug ? 0 : 1), 1); }},
      {"a read that rounds up to a block",
       Kind::kOutOfBounds,
       "rounds up",
       [](bool bug, const Gm& gm) { DataCopy(tile(0), gm.in[kGmCount - (bug ? 5 : 8)], 8); },
       {},
       Severity::kWarning},
      {"a write that does", Kind::kOutOfBounds, "device allocation",
       [](bool bug, const Gm& gm) { store_tile(gm.out[kGmCount - kTile + (bug ? 3 : 0)], 1); }},
      {"a wrong size for SetGlobalBuffer changes nothing",
       Kind::kOutOfBounds,
       "SetGlobalBuffer",
       [](bool bug, const Gm& gm) {
         GlobalTensor<float> part;
         part.SetGlobalBuffer(reinterpret_cast<float*>(gm.in.ref_.address), bug ? 8 : kTile);
         DataCopy(tile(0), part, kTile);
       },
       {},
       Severity::kWarning},
      {"but a store that runs over its end may hit the next tensor", Kind::kOutOfBounds,
       "of its tensor",
       [](bool bug, const Gm& gm) {
         GlobalTensor<float> part;
         part.SetGlobalBuffer(reinterpret_cast<float*>(gm.out.ref_.address),
                              bug ? kTile / 2 : kTile);
         store_tile(part, 1);
       }},
      {"a raw pointer past UB", Kind::kOutOfBounds, "raw pointer",
       [](bool bug, const Gm&) {
         reinterpret_cast<volatile float*>(tile(0).GetPhyAddr())[bug ? 1 << 17 : 0] = 1;
       }},
      {"a watched range leaves out its start block and takes in its end block", Kind::kOutOfBounds,
       "bytes 288..319, which are watched",
       [](bool bug, const Gm&) {
         const auto block = static_cast<uint32_t>(tile(1).GetPhyAddr() / 32);
         CheckLocalMemoryIA(
             {.startAddr = block, .endAddr = block + 1, .isVectorWrite = true, .isEnable = true});
         tile(1).SetValue(8, 1);
         Duplicate(tile(1), 1.0F, bug ? 9 : 8);
       }},
      {"a slice inside a block", Kind::kMisaligned, "multiples of 8 elements",
       [](bool bug, const Gm&) { Duplicate(tile(0)[bug ? 3 : 8], 1.0F, 8); }},
  };
  expect_rules(rules);
}

ASCSIM_API void use_queue(bool bug, const Gm& gm, uint32_t tiles) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
  pipe.InitBuffer(queue, 1, kTile * sizeof(float));
  for (uint32_t i = 0; i < tiles; ++i) {
    LocalTensor<float> in = queue.AllocTensor<float>();
    DataCopy(in, gm.in[i * kTile], kTile);
    queue.EnQue(in);
    in = queue.DeQue<float>();
    if (bug) queue.FreeTensor(in);
    Abs(tile(4), in, kTile);
    if (!bug) queue.FreeTensor(in);
  }
}

TEST(Rules, UseAfterFree) {
  const Rule rules[] = {
      {"the next load meets the late read", Kind::kUseAfterFree, "freed here",
       [](bool bug, const Gm& gm) { use_queue(bug, gm, 3); }},
      {"nothing uses the buffer again",
       Kind::kUseAfterFree,
       "freed here",
       [](bool bug, const Gm& gm) { use_queue(bug, gm, 1); },
       {},
       Severity::kWarning},
      {"device memory", Kind::kUseAfterFree, "has been freed",
       [](bool bug, const Gm& gm) {
         const GlobalTensor<float> freed = global_of(DeviceArray<float>(kTile));
         DataCopy(tile(0), bug ? freed : gm.in, kTile);
       }},
  };
  expect_rules(rules);
}

TEST(Rules, Overlap) {
  const Rule rules[] = {
      {"a shifted copy of the source", Kind::kOverlap, "earlier one wrote",
       [](bool bug, const Gm&) { Abs(tile(0, 4)[bug ? 8 : 0], tile(0, 4), 2 * kTile); }},
      {"narrowing in place is fine and widening is not", Kind::kOverlap, "Cast",
       [](bool bug, const Gm&) {
         const LocalTensor<half> narrow = tile(0, 2).ReinterpretCast<half>();
         bug ? Cast(tile(0, 2), narrow, RoundMode::CAST_NONE, 2 * kTile)
             : Cast(narrow, tile(0, 2), RoundMode::CAST_RINT, 2 * kTile);
       }},
      {"only some operations may accumulate over repeats", Kind::kOverlap, "Div",
       [](bool bug, const Gm&) {
         const BinaryRepeatParams into_one{1, 1, 1, 0, 8, 0};
         bug ? Div(tile(0), tile(1, 3), tile(0), kTile, 3, into_one)
             : Add(tile(0), tile(1, 3), tile(0), kTile, 3, into_one);
       }},
      {"strided operands may interleave", Kind::kOverlap, "Abs",
       [](bool bug, const Gm&) {
         Abs(tile(0, 8)[bug ? 16 : 8], tile(0, 8), kTile, 2, {2, 2, 16, 16});
       }},
  };
  expect_rules(rules);
}

}  // namespace
}  // namespace ascsim::test
