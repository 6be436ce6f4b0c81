#include "kernel_operator.h"
#include "share.h"

using namespace AscendC;

// Block b fills its share with FACTOR * (b + 1).
extern "C" __global__ __aicore__ void scale(GM_ADDR out) {
  GlobalTensor<int32_t> outGm;
  outGm.SetGlobalBuffer((__gm__ int32_t*)out, 2 * kShare);
  LocalTensor<int32_t> local(TPosition::VECOUT, 0, kShare);
  Duplicate(local, static_cast<int32_t>(FACTOR * (GetBlockIdx() + 1)), kShare);
  SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
  WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
  DataCopy(outGm[GetBlockIdx() * kShare], local, kShare);
  PipeBarrier<PIPE_ALL>();
}
