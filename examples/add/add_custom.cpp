// One block adds two arrays in plain buffers, ordering the three pipes by hand.
#include "add_custom.h"

#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void add_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z) {
  GlobalTensor<float> xGm, yGm, zGm;
  xGm.SetGlobalBuffer((__gm__ float*)x, kAddCount);
  yGm.SetGlobalBuffer((__gm__ float*)y, kAddCount);
  zGm.SetGlobalBuffer((__gm__ float*)z, kAddCount);

  // InitBuffer counts bytes; every other length here counts elements.
  TPipe pipe;
  TBuf<TPosition::VECCALC> xBuffer, yBuffer, zBuffer;
  pipe.InitBuffer(xBuffer, kAddCount * sizeof(float));
  pipe.InitBuffer(yBuffer, kAddCount * sizeof(float));
  pipe.InitBuffer(zBuffer, kAddCount * sizeof(float));
  LocalTensor<float> xLocal = xBuffer.Get<float>();
  LocalTensor<float> yLocal = yBuffer.Get<float>();
  LocalTensor<float> zLocal = zBuffer.Get<float>();

  DataCopy(xLocal, xGm, kAddCount);
  DataCopy(yLocal, yGm, kAddCount);

  const auto loaded = pipe.FetchEventID(HardEvent::MTE2_V);
  SetFlag<HardEvent::MTE2_V>(loaded);
  WaitFlag<HardEvent::MTE2_V>(loaded);
  Add(zLocal, xLocal, yLocal, kAddCount);

  const auto added = pipe.FetchEventID(HardEvent::V_MTE3);
  SetFlag<HardEvent::V_MTE3>(added);
  WaitFlag<HardEvent::V_MTE3>(added);
  DataCopy(zGm, zLocal, kAddCount);
}

extern "C" void launch_add_custom(void* stream, uint8_t* x, uint8_t* y, uint8_t* z) {
  add_custom<<<1, nullptr, stream>>>(x, y, z);
}
