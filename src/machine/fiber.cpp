#include "machine/fiber.h"

#include <boost/context/detail/fcontext.hpp>
#include <cstdlib>
#include <mutex>
#include <new>
#include <vector>

#include "machine/pages.h"

// Weak, because it is the user's program that may be built with AddressSanitizer.
extern "C" {
__attribute__((weak)) void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom,
                                                          size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void* fake_stack, const void** bottom,
                                                           size_t* size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void* address, size_t size);
}

namespace ascsim {
namespace {

// Boost's fiber class unwinds a stack that is dropped, which would run a failed kernel's
// destructors. The layer under it does not.
namespace fcontext = boost::context::detail;

constexpr size_t kStackBytes = 8U << 20;
constexpr size_t kStackGuardBytes = 1U << 20;

void start_switch(void** fake_stack, const void* bottom, size_t size_bytes) {
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(fake_stack, bottom, size_bytes);
}

void finish_switch(void* fake_stack, const void** bottom, size_t* size_bytes) {
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(fake_stack, bottom, size_bytes);
}

}  // namespace

struct FiberEntry {
  static void run(fcontext::transfer_t from) {
    Fiber& fiber = *static_cast<Fiber*>(from.data);
    fiber.arrive(from.fctx, nullptr);
    fiber.body_(fiber.body_context_);
    fiber.returned_ = true;
    fiber.leave();
  }
};

Fiber::Fiber() : mapping_(reserve_pages(kStackGuardBytes + kStackBytes, 1)) {
  if (mapping_ == nullptr || !open_pages(mapping_ + kStackGuardBytes, kStackBytes))
    throw std::bad_alloc();
}

Fiber::~Fiber() { release_pages(mapping_, kStackGuardBytes + kStackBytes); }

void Fiber::start(void (*body)(void*), void* context) {
  std::byte* bottom = mapping_ + kStackGuardBytes;
  body_ = body;
  body_context_ = context;
  returned_ = false;
  context_ = fcontext::make_fcontext(bottom + kStackBytes, kStackBytes, FiberEntry::run);
}

// AddressSanitizer would trip over the marks of the dropped frames, and call what they own a leak.
void Fiber::discard() {
  if (__asan_unpoison_memory_region == nullptr) return;
  constexpr size_t kFramesBeforeSignalBytes = 256U << 10;
  const std::byte* top = mapping_ + kStackGuardBytes + kStackBytes;
  const std::byte* lowest =
      stack_holds(context_) ? static_cast<std::byte*>(context_) : top - kFramesBeforeSignalBytes;
  __asan_unpoison_memory_region(lowest, top - lowest);
  if (returned_) return;
  static auto& dropped = *new std::vector<std::vector<std::byte>>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  dropped.emplace_back(lowest, top);
}

void Fiber::resume() {
  void* fake_stack = nullptr;
  start_switch(&fake_stack, mapping_ + kStackGuardBytes, kStackBytes);
  context_ = fcontext::jump_fcontext(context_, this).fctx;
  finish_switch(fake_stack, nullptr, nullptr);
}

void Fiber::arrive(void* caller, void* fake_stack) {
  caller_ = caller;
  finish_switch(fake_stack, &caller_stack_, &caller_stack_bytes_);
}

void Fiber::suspend() {
  void* fake_stack = nullptr;
  start_switch(&fake_stack, caller_stack_, caller_stack_bytes_);
  void* caller = fcontext::jump_fcontext(caller_, nullptr).fctx;
  arrive(caller, fake_stack);
}

void Fiber::leave() {
  start_switch(nullptr, caller_stack_, caller_stack_bytes_);
  fcontext::jump_fcontext(caller_, nullptr);
  std::abort();
}

bool Fiber::stack_holds(const void* address) const {
  return address >= mapping_ + kStackGuardBytes &&
         address < mapping_ + kStackGuardBytes + kStackBytes;
}

bool Fiber::guard_holds(const void* address) const {
  return address >= mapping_ && address < mapping_ + kStackGuardBytes;
}

}  // namespace ascsim
