// The plain values that cross from a user's program into the library. Built programs hold these
// numbers and layouts, so entries are only ever appended.
#pragma once

#include <cstddef>
#include <cstdint>

// A wrapper in the vendor's API. It is always inlined, so that the return address of the library
// call inside it is the user's line.
#ifdef __clang__
#define ASCSIM_API __attribute__((always_inline, nodebug)) inline
#else
#define ASCSIM_API __attribute__((always_inline, artificial)) inline
#endif
#define ASCSIM_EXPORT __attribute__((visibility("default")))

namespace ascsim {

enum class Arch : uint8_t { k2201, k3510 };

enum class DType : uint8_t {
  kOpaque,  // a type that no instruction computes on, such as a struct
  kBit,     // one lane of a comparison mask
  kBool,
  kInt4,
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kHalf,
  kBfloat16,
  kFloat,
  kDouble,
  kComplex32,
  kComplex64,
  kHifloat8,
  kFloat8E4M3,
  kFloat8E5M2,
  kFloat8E8M0,
  kFloat4x2E2M1,
  kFloat4x2E1M2,
};

// Physical memories. kRegister holds results that an instruction leaves outside any buffer.
enum class Memory : uint8_t { kGm, kUb, kL1, kL0A, kL0B, kL0C, kBias, kFixpipe, kRegister };

enum class Pipe : uint8_t { kS, kV, kM, kMte1, kMte2, kMte3, kFix, kAll };

enum class CoreKind : uint8_t { kCube, kVector };

// An operation. Each family of APIs numbers its own in namespace `op`, within its range:
//   1 sync and scalar access    64 arithmetic and logic    192 casts and scalar functions
//   256 reductions and sorting  320 selection and layout   384 copies
//   448 buffers and debugging   512 cube
enum class Op : uint16_t {};

inline constexpr uint64_t kUnbounded = UINT64_MAX;

// A LocalTensor or GlobalTensor with its element type erased.
struct TensorRef {
  std::byte* address;   // a host address, for every memory
  uint64_t size_bytes;  // from `address` to the end of the tensor, or kUnbounded
  uint32_t lease;       // which use of which TPipe buffer this is (check/buffers.h), or 0
  Memory memory;
};

}  // namespace ascsim
