// printf, for kernels and host code alike, since one compilation holds both. No overload can
// outrank the C library's when there is only a format, so calls are renamed by a macro.
#pragma once

#include <cstdio>

#include "ascsim/abi/debug.h"
#include "ascsim/dtype_of.h"
#include "ascsim/qualifiers.h"

namespace ascsim {

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
constexpr bool kDumpOn = false;
#else
constexpr bool kDumpOn = true;
#endif

// What the C library's printf can take: number classes become numbers.
template <typename T>
ASCSIM_API auto printable(const T& value) {
  if constexpr (kDTypeOf<T> >= DType::kHalf && !std::is_floating_point_v<T>) {
    return static_cast<double>(static_cast<float>(value));
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<std::underlying_type_t<T>>(value);
  } else if constexpr (std::is_class_v<T> && std::is_constructible_v<int64_t, T>) {
    return static_cast<int64_t>(value);
  } else {
    return value;
  }
}

template <typename T>
ASCSIM_API PrintArgument print_argument(T value) {
  using Type = PrintArgument::Type;
  PrintArgument argument{Type::kPointer, sizeof(T), {0}};
  if constexpr (std::is_integral_v<T>) {
    argument.type = std::is_signed_v<T> ? Type::kSigned : Type::kUnsigned;
    argument.integer = static_cast<uint64_t>(value);  // NOLINT(bugprone-signed-char-misuse)
  } else if constexpr (std::is_floating_point_v<T>) {
    argument.type = Type::kFloating;
    argument.floating = static_cast<double>(value);
  } else if constexpr (std::is_pointer_v<T>) {
    if (std::is_convertible_v<T, const char*>) argument.type = Type::kString;
    argument.integer = reinterpret_cast<uintptr_t>(value);
  }
  return argument;
}

}  // namespace ascsim

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-security"
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
template <typename... Args>
ASCSIM_API int ascsim_printf(const char* format, Args... args) {
  if (!ascsim::abi::in_kernel()) return (std::printf)(format, ascsim::printable(args)...);
  if (!ascsim::kDumpOn) return 0;
  const ascsim::PrintArgument arguments[] = {ascsim::print_argument(ascsim::printable(args))...,
                                             {}};
  return ascsim::abi::print({format, arguments, sizeof...(Args)});
}
#pragma GCC diagnostic pop

namespace AscendC {

using ::ascsim_printf;  // NOLINT(misc-unused-using-decls)

template <typename... Args>
ASCSIM_API void PRINTF(const char* format, Args... args) {
  ascsim_printf(format, args...);
}

}  // namespace AscendC

using AscendC::PRINTF;  // NOLINT(misc-unused-using-decls)

namespace std {
using ::ascsim_printf;  // NOLINT(misc-unused-using-decls)
}

#undef printf
#define printf(...) ascsim_printf(__VA_ARGS__)
