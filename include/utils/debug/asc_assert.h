// Assertions. In a kernel they fail the launch, and in host code they abort as usual.
#pragma once

#include <cassert>

#include "utils/debug/asc_printf.h"

namespace ascsim {

template <typename... Args>
[[noreturn]] ASCSIM_API void assertion_failed(const Assertion& assertion, const char* format = "",
                                              Args... args) {
  const PrintArgument arguments[] = {print_argument(printable(args))..., {}};
  abi::fail_assertion(assertion, {format, arguments, sizeof...(Args)});
}

}  // namespace ascsim

#define ASCSIM_CHECK(condition, text, ...)                                           \
  (static_cast<bool>(condition)                                                      \
       ? void(0)                                                                     \
       : ::ascsim::assertion_failed({text, __FILE__, __LINE__, __PRETTY_FUNCTION__}, \
                                    ##__VA_ARGS__))

// A later #include <cassert> brings back the C library's macro, which then lands here too.
#define __assert_fail ascsim_assert_fail

#undef assert
#ifdef NDEBUG
#define assert(...) void(0)
#else
#define assert(condition, ...) ASCSIM_CHECK(condition, #condition, ##__VA_ARGS__)
#endif

#define ascendc_assert(condition, ...) \
  ASCSIM_CHECK(!::ascsim::kDumpOn || static_cast<bool>(condition), #condition, ##__VA_ARGS__)

// The second argument is a block that runs first, and usually holds a KERNEL_LOG.
#define ASCENDC_ASSERT(condition, ...)                                                   \
  do {                                                                                   \
    if (!(condition)) {                                                                  \
      __VA_ARGS__;                                                                       \
      ::ascsim::assertion_failed({#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__}); \
    }                                                                                    \
  } while (false)

// The manual does not have this older name, but samples use it.
#ifndef ASSERT
#define ASSERT(condition, ...) ASCENDC_ASSERT(condition, __VA_ARGS__)
#endif

// `level` is KERNEL_DEBUG, KERNEL_INFO, KERNEL_WARN or KERNEL_ERROR.
#define KERNEL_LOG(level, format, ...) ::ascsim_printf("[" #level "] " format "\n", ##__VA_ARGS__)

[[noreturn]] ASCSIM_API void __trap() { ascsim::abi::trap(); }
