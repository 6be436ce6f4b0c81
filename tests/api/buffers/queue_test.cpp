#include "basic_api/kernel_operator_block_sync_intf.h"
#include "basic_api/kernel_operator_vec_binary_scalar_intf.h"
#include "basic_api/kernel_tensor.h"
#include "basic_api/kernel_tpipe.h"
#include "support/tensors.h"

namespace ascsim::test {
namespace {

using AscendC::DataCopy;
using AscendC::HardEvent;
using AscendC::LocalTensor;
using AscendC::TPosition;

uint32_t offset_of(const TensorData& tensor) { return tensor.address_.bufferAddr; }

// Runs `body(source, destination)` on 64 floats, which it must copy with `added` added to each.
template <typename Body>
LaunchResult run_stream(float added, Body body) {
  std::vector<float> input(64);
  for (size_t i = 0; i < input.size(); ++i) input[i] = static_cast<float>(i);
  const DeviceArray<float> source(input), destination(input.size());
  LaunchResult result = simulate([&] { body(global_of(source), global_of(destination)); });
  for (float& value : input) value += added;
  EXPECT_EQ(destination.values(), input);
  return result;
}

TEST(Queue, OrdersLoadComputeAndStore) {
  for (const bool bypass : {false, true}) {
    const LaunchResult result = run_stream(1, [&](auto source, auto destination) {
      AscendC::TPipe pipe;
      AscendC::TQue<TPosition::VECIN, 1> in;
      AscendC::TQue<TPosition::VECOUT, 0> out;
      pipe.InitBuffer(in, 2, 32);
      pipe.InitBuffer(out, 1, 32);
      LocalTensor<float> y;
      for (uint32_t at = 0; at < 64; at += 8) {
        LocalTensor<float> x = in.AllocTensor<float>();
        DataCopy(x, source[at], 8);
        in.EnQue(x);
        x = in.DeQue<float>();
        out.AllocTensor(y);
        AscendC::Adds(y, x, 1.0F, 8);
        in.FreeTensor(x);
        if (!bypass) out.EnQue(y);
        if (!bypass) out.DeQue(y);
        DataCopy(destination[at], y, 8);
        out.FreeTensor(y);
      }
    });
    EXPECT_TRUE(bypass ? has_error(result, Kind::kPipeHazard) : is_clean(result));
  }
}

TEST(Queue, BoundQueueComputesInPlace) {
  EXPECT_TRUE(is_clean(run_stream(2, [](auto source, auto destination) {
    AscendC::TPipe pipe;
    AscendC::TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 2, 32);
    for (uint32_t at = 0; at < 64; at += 8) {
      LocalTensor<float> x = queue.AllocTensor<float>();
      DataCopy(x, source[at], 8);
      queue.EnQue<TPosition::GM, TPosition::VECIN>(x);
      x = queue.DeQue<TPosition::GM, TPosition::VECIN, float>();
      AscendC::Adds(x, x, 2.0F, 8);
      queue.EnQue<TPosition::VECOUT, TPosition::GM>(x);
      x = queue.DeQue<TPosition::VECOUT, TPosition::GM, float>();
      DataCopy(destination[at], x, 8);
      queue.FreeTensor(x);
    }
  })));
}

TEST(Queue, SpmBufferKeepsDataInGlobalMemory) {
  const DeviceArray<float> spill(72);
  EXPECT_TRUE(is_clean(run_stream(0, [&](auto source, auto destination) {
    AscendC::TPipe pipe;
    pipe.InitSpmBuffer(global_of(spill), 288);
    const LocalTensor<float> a(TPosition::VECIN, 0, 64), b(TPosition::VECIN, 256, 64);
    DataCopy(a, source, 64);
    pipe.WriteSpmBuffer(a, 64, 32);
    pipe.ReadSpmBuffer(b, {1, 8, 0, 0}, 32);
    DataCopy(destination, b, 64);
  })));
  EXPECT_EQ(spill.values()[9], 1);
}

TEST(Queue, IsFirstInFirstOutAndCarriesTags) {
  EXPECT_TRUE(is_clean(simulate([] {
    AscendC::TPipe pipe;
    AscendC::TQue<TPosition::VECOUT, 2> queue;
    pipe.InitBuffer(queue, 2, 33);
    const auto first = queue.AllocTensor<int16_t>();
    EXPECT_TRUE(queue.HasIdleBuffer());
    const auto second = queue.AllocTensor<int16_t>();
    EXPECT_FALSE(queue.HasIdleBuffer() || queue.HasTensorInQue());
    second.SetUserTag(7);
    queue.EnQue(second);
    EXPECT_TRUE(queue.VacantInQue());
    queue.EnQue(first);
    EXPECT_FALSE(queue.VacantInQue());
    EXPECT_EQ(queue.GetTensorCountInQue(), 2);
    const auto out = queue.DeQue<float>();
    EXPECT_EQ(offset_of(out), 64U);
    EXPECT_EQ(out.GetSize(), 16U);
    EXPECT_EQ(out.GetUserTag(), 7);
    queue.FreeTensor(out);
    queue.FreeTensor(queue.DeQue<float>());
  })));
}

template <typename Queue>
void expect_queue_in(Memory memory) {
  Queue queue;
  GetTPipePtr()->InitBuffer(queue, 1, 512);
  queue.EnQue(queue.template AllocTensor<float>());
  const auto tensor = queue.template DeQue<float>();
  EXPECT_EQ(tensor.ref_.memory, memory);
  queue.FreeTensor(tensor);
}

TEST(Queue, BothKindsOfCoreRunEveryPosition) {
  EXPECT_TRUE(is_clean(simulate({.kind = KernelKind::kMix1To2}, [] {
    using AscendC::TQue;
    const AscendC::TPipe pipe;
    expect_queue_in<TQue<TPosition::VECCALC, 1>>(Memory::kUb);
    expect_queue_in<TQue<TPosition::A1, 1>>(Memory::kL1);
    expect_queue_in<TQue<TPosition::B2, 1>>(Memory::kL0B);
    expect_queue_in<TQue<TPosition::C2, 1>>(Memory::kBias);
    expect_queue_in<TQue<TPosition::CO1, 1>>(Memory::kL0C);
    expect_queue_in<TQue<TPosition::C2PIPE2GM, 1>>(Memory::kFixpipe);
    expect_queue_in<AscendC::TSCM<TPosition::VECIN, 1>>(Memory::kL1);
  })));
}

class BackwardsPool {
 public:
  void InitBuffer(AscendC::TBuf<>& buffer, uint32_t len) {
    buffer.InitStartBufHandle(GetBufHandle(0), 1, len);
    buffer.InitBufHandle(this, 0, GetBufHandle(0), GetCurAddr() + 128 - len, len);
  }
  EXTERN_IMPL_BUFPOOL(BackwardsPool, TPosition::VECCALC, 16)
};

TEST(Pipe, LaysOutBuffersAndPoolsInOrder) {
  EXPECT_TRUE(is_clean(simulate([] {
    AscendC::TPipe pipe;
    AscendC::TBuf<> buffer;
    AscendC::TBufPool<TPosition::VECCALC> outer, inner, twin;
    BackwardsPool own;
    pipe.InitBuffer(buffer, 1);
    pipe.InitBufPool(outer, 256);
    outer.InitBuffer(buffer, 64);
    EXPECT_EQ(offset_of(buffer.GetWithOffset<float>(8, 32)), 64U);
    outer.InitBufPool(inner, 128);
    outer.InitBufPool(twin, 64, inner);
    twin.InitBuffer(buffer, 64);
    twin.Reset();
    twin.InitBuffer(buffer, 64);
    EXPECT_EQ(offset_of(buffer.Get<float>()), 96U);
    pipe.InitBufPool(own, 128);
    own.InitBuffer(buffer, 32);
    EXPECT_EQ(offset_of(buffer.Get<float>()), 384U);
    LocalTensor<uint8_t> rest;
    EXPECT_TRUE((AscendC::PopStackBuffer<uint8_t, TPosition::LCM>(rest)));
    EXPECT_EQ(offset_of(rest), 416U);
    pipe.Reset();
    pipe.InitBuffer(buffer, 32);
    EXPECT_EQ(offset_of(buffer.Get<float>()), 0U);
  })));
}

TEST(Pipe, TensorsOutliveIt) {
  EXPECT_TRUE(is_clean(simulate([] {
    AscendC::TPipe pipe;
    AscendC::TBuf<> whole;
    pipe.InitBuffer(whole, 192 * 1024);
    pipe.Destroy();
    const auto tensor = whole.Get<int32_t>();
    tensor.SetValue(100, 5);
    EXPECT_EQ(tensor.GetValue(100), 5);
  })));
}

TEST(Pipe, FetchesTheLowestIdThatIsNotReserved) {
  EXPECT_TRUE(is_clean(simulate([] {
    AscendC::TPipe pipe;
    EXPECT_EQ(pipe.AllocEventID<HardEvent::V_S>(), 0);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::V_S), 1);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::V_S), 1);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::S_V), 0);
  })));
}

}  // namespace
}  // namespace ascsim::test
