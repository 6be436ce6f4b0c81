#include <pthread.h>

#include "ascsim/abi/core.h"
#include "ascsim/abi/launch.h"
#include "runtime/acl_fixture.h"

namespace ascsim::test {
namespace {

using AclStreams = AclTest;

TEST_F(AclStreams, WorkIsAsynchronous) {
  close_gate(first);
  fill(pinned, 7, first);
  aclrtRecordEvent(event, first);
  aclrtStreamStatus status{};
  float ms = 0;
  aclrtStreamQuery(first, &status);
  EXPECT_EQ(status, ACL_STREAM_STATUS_NOT_READY);
  EXPECT_EQ(aclrtSynchronizeStream(first, 1), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
  EXPECT_EQ(aclrtEventElapsedTime(&ms, event, event), ACL_ERROR_RT_EVENT_NOT_COMPLETE);
  EXPECT_EQ(aclrtSynchronizeStream(second), ACL_SUCCESS) << "streams do not wait for each other";
  EXPECT_EQ(pinned[0], 0);

  open_gate();
  while (status != ACL_STREAM_STATUS_COMPLETE) aclrtStreamQuery(first, &status);
  EXPECT_EQ(pinned[0], 7) << "it runs although nobody waits";
}

TEST_F(AclStreams, StaleHandlesGiveErrors) {
  aclrtContext context = nullptr;
  aclrtStream stream = nullptr;
  aclrtCreateContext(&context, 1);
  aclrtCreateStream(&stream);
  ASSERT_EQ(aclrtDestroyContext(context), ACL_SUCCESS);
  EXPECT_EQ(aclrtSetCurrentContext(context), ACL_ERROR_RT_CONTEXT_NULL);
  EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_ERROR_RT_STREAM_CONTEXT);
  EXPECT_EQ(aclrtRecordEvent(first, first), ACL_ERROR_RT_INVALID_HANDLE);
  EXPECT_EQ(aclmdlRIDestroy(&stream), ACL_ERROR_RT_INVALID_HANDLE);
}

TEST_F(AclStreams, ARaceIsTheSameWhicheverSideRunsFirst) {
  for (aclrtStream held : {first, second}) {
    close_gate(held);
    fill(device, 1, first);
    copy(other, device, second);
    aclrtSynchronizeStream(held == first ? second : first);
    open_gate();
    aclrtSynchronizeDevice();
    EXPECT_TRUE(found_only("error core-race: aclrtMemcpyAsync on stream",
                           "reads bytes 0..255 of a device buffer while aclrtMemsetAsync"));
  }
}

TEST_F(AclStreams, ACopyBackNeedsASynchronise) {
  for (const bool held : {false, true}) {
    if (held) close_gate(first);
    fill(device, 1, first);
    aclrtSynchronizeStream(nullptr);
    copy_now(pageable, device + 8, 8);
    open_gate();
    aclrtSynchronizeStream(first);
    EXPECT_TRUE(found_only("error core-race: aclrtMemcpy reads bytes 8..15",
                           "call aclrtSynchronizeStream"));
  }
}

TEST_F(AclStreams, EveryWayOfOrderingIsAccepted) {
  aclrtNotify notify = nullptr;
  uint64_t* word = nullptr;
  aclrtCreateNotify(&notify, ACL_NOTIFY_DEFAULT);
  aclrtMalloc(&word, sizeof *word);
  aclrtEventRecordedStatus status{};
  std::atomic<bool> called = false;
  const std::function<void()> ways[] = {
      [&] { aclrtSynchronizeStream(first); },
      [&] { aclrtSynchronizeDevice(); },
      [&] { aclrtRecordEvent(event, first), aclrtStreamWaitEvent(second, event); },
      [&] { aclrtRecordEvent(event, first), aclrtSynchronizeEvent(event); },
      [&] { aclrtWaitAndResetNotify(notify, second, 0), aclrtRecordNotify(notify, first); },
      [&] {
        aclrtValueWait(word, 3, ACL_STREAM_WAIT_VALUE_EQ, second),
            aclrtValueWrite(word, 3, 0, first);
      },
      [&] { copy(pageable, other, first); },
      [&] { std::thread([&] { aclrtSynchronizeStream(first); }).join(); },
      [&] {
        aclrtRecordEvent(event, first);
        while (status != ACL_EVENT_RECORDED_STATUS_COMPLETE) aclrtQueryEventStatus(event, &status);
      },
      [&] {
        aclrtLaunchHostFunc(
            first, [](void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; }, &called);
        while (!called) std::this_thread::yield();
      },
  };
  for (int way = 0; way < std::ssize(ways); ++way) {
    fill(device, way + 1, first);
    ways[way]();
    copy(pinned, device, second);
    EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
    EXPECT_EQ(pinned[0], way + 1);
    EXPECT_EQ(take_findings(), "") << "way " << way;
  }
  aclrtDestroyNotify(notify);
  aclrtFree(word);
}

TEST_F(AclStreams, SharedReadsAndInterleavedRowsDoNotRace) {
  aclrtMemcpy2dAsync(other, 16, device, 8, 8, 16, ACL_MEMCPY_DEFAULT, first);
  aclrtMemcpy2dAsync(other + 8, 16, device, 8, 8, 16, ACL_MEMCPY_DEFAULT, second);
  copy_now(pageable, device);
  aclrtSynchronizeDevice();
  EXPECT_EQ(take_findings(), "");
}

TEST_F(AclStreams, ASubscribedThreadRunsCallbacks) {
  int calls = 0;
  const auto count = [](void* total) { ++*static_cast<int*>(total); };
  EXPECT_EQ(aclrtLaunchCallback(count, &calls, ACL_CALLBACK_BLOCK, first),
            ACL_ERROR_RT_STREAM_NO_CB_REG);
  aclrtSubscribeReport(pthread_self(), first);
  aclrtLaunchCallback(count, &calls, ACL_CALLBACK_BLOCK, first);
  EXPECT_EQ(aclrtSynchronizeStream(first, 5), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
  EXPECT_EQ(aclrtProcessReport(-1), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(first), ACL_SUCCESS);
  EXPECT_EQ(calls, 1);
}

TEST_F(AclStreams, AModelReplaysAcrossStreams) {
  aclmdlRI model = nullptr;
  ASSERT_EQ(aclmdlRICaptureBegin(first, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL), ACL_SUCCESS);
  copy(device, pinned, first);
  aclrtRecordEvent(event, first);
  aclrtStreamWaitEvent(second, event);
  copy(other, device, second);
  aclrtRecordEvent(event, second);
  aclrtStreamWaitEvent(first, event);
  EXPECT_EQ(copy_now(pageable, device), ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT);
  EXPECT_TRUE(found_only("warning bad-parameter"));
  ASSERT_EQ(aclmdlRICaptureEnd(first, &model), ACL_SUCCESS);
  for (const uint8_t value : {3, 4}) {
    pinned[0] = value;
    aclmdlRIExecuteAsync(model, first);
    aclmdlRIExecuteAsync(model, second);
    aclrtSynchronizeStream(second);
    copy_now(pageable, other);
    EXPECT_EQ(pageable[0], value);
  }
  EXPECT_EQ(aclmdlRIDestroy(model), ACL_SUCCESS);
}

TEST_F(AclStreams, ACaptureRefusesWhatCannotBeReplayed) {
  aclmdlRI model = nullptr;
  aclmdlRICaptureBegin(first, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL);
  aclrtRecordEvent(event, first);
  aclrtStreamWaitEvent(second, event);
  fill(device, 1, second);
  EXPECT_EQ(aclmdlRICaptureEnd(first, &model), ACL_ERROR_RT_STREAM_UNJOINED);
  EXPECT_TRUE(found_only("warning bad-parameter"));

  aclmdlRICaptureBegin(first, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL);
  EXPECT_EQ(aclrtSynchronizeStream(first), ACL_ERROR_RT_STREAM_CAPTURED);
  EXPECT_EQ(aclmdlRICaptureEnd(first, &model), ACL_ERROR_RT_STREAM_CAPTURE_INVALIDATED);
  EXPECT_TRUE(found_only("warning bad-parameter"));
}

TEST_F(AclStreams, ALaunchRunsEveryBlockAndReleasesItsArguments) {
  struct Counts {
    mutable std::atomic<int> runs;
    int releases;
  } counts{};
  KernelLaunch kernel{
      .name = "count",
      .blocks = 5,
      .stream = first,
      .vector_entry = [](const void* all) { ++static_cast<const Counts*>(all)->runs; },
      .arguments = &counts,
      .release = [](void* all) { ++static_cast<Counts*>(all)->releases; }};
  EXPECT_EQ(abi::launch(kernel), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(first), ACL_SUCCESS);
  for (const int64_t blocks : {0, 65536}) {
    kernel.blocks = blocks;
    EXPECT_EQ(abi::launch(kernel), ACL_ERROR_RT_PARAM_INVALID);
    EXPECT_TRUE(found_only("error bad-parameter", "1 to 65535"));
  }
  EXPECT_EQ(counts.runs, 5);
  EXPECT_EQ(counts.releases, 3);
}

TEST_F(AclStreams, AFaultComesFromTheSynchronise) {
  const KernelLaunch kernel{.name = "faulty", .stream = first, .vector_entry = [](const void*) {
                              abi::unsupported("this");
                            }};
  for (const uint64_t mode : {ACL_CONTINUE_ON_FAILURE, ACL_STOP_ON_FAILURE}) {
    const bool stops = mode == ACL_STOP_ON_FAILURE;
    pinned[0] = 0;
    aclrtSetStreamFailureMode(first, mode);
    EXPECT_EQ(abi::launch(kernel), ACL_SUCCESS);
    fill(pinned, 1, first);
    EXPECT_EQ(aclrtSynchronizeStream(first), ACL_ERROR_RT_AICORE_EXCEPTION);
    EXPECT_NE(std::strstr(aclGetRecentErrMsg(), "kernel faulty"), nullptr);
    EXPECT_TRUE(found_only("error unsupported"));
    EXPECT_EQ(pinned[0], stops ? 0 : 1);
    EXPECT_EQ(aclrtSynchronizeStream(first), stops ? ACL_ERROR_RT_AICORE_EXCEPTION : ACL_SUCCESS);
  }
}

}  // namespace
}  // namespace ascsim::test
