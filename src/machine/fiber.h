// A stack of its own for each core, so that a kernel can wait in the middle of a call.
#pragma once

#include <cstddef>

namespace ascsim {

class Fiber {
 public:
  Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  // The next resume calls body(context). Whatever was on the stack is dropped without unwinding.
  void start(void (*body)(void*), void* context);
  // Runs the fiber until it suspends or leaves.
  void resume();
  // From inside the fiber.
  void suspend();
  [[noreturn]] void leave();

  // Call it between the last resume and the next start.
  void discard();

  bool stack_holds(const void* address) const;
  bool guard_holds(const void* address) const;

 private:
  friend struct FiberEntry;
  void arrive(void* caller, void* fake_stack);

  std::byte* mapping_;
  void* context_ = nullptr;
  void* caller_ = nullptr;
  const void* caller_stack_ = nullptr;
  size_t caller_stack_bytes_ = 0;
  void (*body_)(void*) = nullptr;
  void* body_context_ = nullptr;
  bool returned_ = false;  // from the body
};

}  // namespace ascsim
