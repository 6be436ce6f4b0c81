// Printing, dumping and failing from inside a kernel.
#pragma once

#include "ascsim/abi/tensor.h"

namespace ascsim {

// One argument of printf, which knows its own type.
struct PrintArgument {
  enum class Type : uint8_t { kSigned, kUnsigned, kFloating, kString, kPointer };
  Type type;
  uint8_t size_bytes;
  union {
    uint64_t integer;
    double floating;
    const void* pointer;
  };
};

struct PrintArguments {
  const char* format;
  const PrintArgument* arguments;
  size_t count;
};

struct Assertion {
  const char* condition;
  const char* file;
  unsigned line;
  const char* function;
};

namespace op {
inline constexpr Op kDumpTensor{464};
inline constexpr Op kDumpAccChkPoint{465};
inline constexpr Op kAscDump{466};
inline constexpr Op kMarkStamp{467};
inline constexpr Op kAscMarkStamp{468};
inline constexpr Op kCheckLocalMemory{469};
}  // namespace op

namespace abi {
ASCSIM_EXPORT int print(const PrintArguments& text);
// `shape` may be null.
ASCSIM_EXPORT void dump_tensor(Op op, const TensorRef& tensor, DType dtype, uint32_t tag,
                               uint32_t count_elements, const AscendC::ShapeInfo* shape);
// Finds the memory from the address.
ASCSIM_EXPORT void dump_memory(const void* address, DType dtype, uint32_t tag,
                               uint32_t count_elements);
ASCSIM_EXPORT void print_time_stamp(uint32_t tag);
ASCSIM_EXPORT void mark_stamp(Op op, int64_t index);
[[noreturn]] ASCSIM_EXPORT void trap();
// Fails the launch in a kernel, and aborts as the C library does anywhere else.
[[noreturn]] ASCSIM_EXPORT void fail_assertion(const Assertion& assertion,
                                               const PrintArguments& text);
// `level` counts from 0 (debug) to 3 (error), as ASCEND_GLOBAL_LOG_LEVEL does.
ASCSIM_EXPORT void host_log(int level, const char* file, int line, const char* function,
                            const char* format, ...) __attribute__((format(printf, 5, 6)));
}  // namespace abi

}  // namespace ascsim

// Takes the place of the C library's __assert_fail.
extern "C" ASCSIM_EXPORT void ascsim_assert_fail(const char* condition, const char* file,
                                                 unsigned line, const char* function) noexcept
    __attribute__((noreturn));
