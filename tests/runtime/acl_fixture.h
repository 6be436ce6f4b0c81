// A device, two streams and two buffers, with findings collected instead of printed.
#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "acl/acl.h"
#include "check/report.h"

namespace ascsim::test {

class AclTest : public testing::Test {
 protected:
  static constexpr size_t kBytes = 256;

  void SetUp() override {
    ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
    set_finding_sink([this](const Finding& finding) { findings_.push_back(finding); });
    aclrtCreateStream(&first);
    aclrtCreateStream(&second);
    aclrtCreateEvent(&event);
    aclrtMalloc(&device, kBytes);
    aclrtMalloc(&other, kBytes);
    aclrtMallocHost(&pinned, kBytes);
  }
  void TearDown() override {
    open_gate();
    aclrtResetDeviceForce(0);
    set_finding_sink(nullptr);
    EXPECT_EQ(take_findings(), "");
    aclrtDestroyEvent(event);
    aclrtFree(device);
    aclrtFree(other);
    aclrtFreeHost(pinned);
  }

  // One line for each: "error core-race: message; note; note".
  std::string take_findings() {
    std::string text;
    for (const Finding& finding : findings_) {
      text += finding.severity == Severity::kError ? "error " : "warning ";
      text += name_of(finding.kind) + (": " + finding.message);
      for (const Note& note : finding.notes) text += "; " + note.message;
      text += '\n';
    }
    findings_.clear();
    return text;
  }
  testing::AssertionResult found_only(std::string_view start, std::string_view part = "") {
    const size_t count = findings_.size();
    const std::string text = take_findings();
    return testing::AssertionResult(count == 1 && text.starts_with(start) &&
                                    text.find(part) != std::string::npos)
           << text;
  }

  // Holds the stream back until `open_gate`, without ordering anything.
  void close_gate(aclrtStream stream) {
    const auto hold = [](void* gate) {
      while (!static_cast<std::atomic<bool>*>(gate)->load()) std::this_thread::yield();
    };
    gate_ = false;
    aclrtLaunchHostFunc(stream, hold, &gate_);
  }
  void open_gate() { gate_ = true; }

  aclError fill(uint8_t* to, int value, aclrtStream stream) {
    return aclrtMemsetAsync(to, kBytes, value, kBytes, stream);
  }
  aclError copy(void* to, const void* from, aclrtStream stream) {
    return aclrtMemcpyAsync(to, kBytes, from, kBytes, ACL_MEMCPY_DEFAULT, stream);
  }
  aclError copy_now(void* to, const void* from, size_t bytes = kBytes) {
    return aclrtMemcpy(to, bytes, from, bytes, ACL_MEMCPY_DEFAULT);
  }

  aclrtStream first = nullptr;
  aclrtStream second = nullptr;
  aclrtEvent event = nullptr;
  uint8_t* device = nullptr;
  uint8_t* other = nullptr;
  uint8_t* pinned = nullptr;
  uint8_t pageable[4 * kBytes] = {};

 private:
  std::vector<Finding> findings_;
  std::atomic<bool> gate_ = true;
};

}  // namespace ascsim::test
