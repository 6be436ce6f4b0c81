// The frame of one high-level call: its contract, and its temporary buffer.
//
//   LibraryCall call(op::kSomething, ASCSIM_CALL_SITE);
//   if (call.skipped()) return;
//   call.set_dtype(dtype);
//   const Tile dst = call.operand("dstTensor", dst_ref, dtype, count);
//   const Tile src = call.operand("srcTensor", src_ref, dtype, count);
//   call.require_apart(dst, src);
//   Scratch scratch(call, tmp_or_null, min_bytes);
//   const Tile wide = scratch.take(DType::kFloat, chunk);
#pragma once

#include "api/call.h"
#include "library/support/emit.h"

namespace ascsim::library {

// While one lives, findings name the user's line and call. The Call checks chip and dtypes against
// the API's table row, and is never issued itself.
class LibraryCall : public Call {
 public:
  LibraryCall(Op op, Site site);

  // Ends the launch unless the tensor is in UB and aligned. Reports one that is too short for
  // `count`. The call remembers the tile, to name it and to keep Scratch away from it.
  Tile operand(const char* name, const TensorRef& tensor, DType dtype, uint64_t count,
               uint32_t alignment_bytes = kBlockBytes);
  // Each takes two results of `operand`, and reports an overlap.
  void require_apart(const Tile& one, const Tile& other) const;
  void require_same_or_apart(const Tile& one, const Tile& other) const;
  // Ends the launch unless `value` is a multiple of `unit`.
  void require_multiple(const char* parameter, uint64_t value, uint64_t unit) const;

  // From here on the tile holds poison and counts as unwritten. `name` is the vendor's parameter.
  void clobber(const char* name, const Tile& tile) const;

 private:
  friend class Scratch;
  struct Named {
    const char* name;
    Tile tile;
  };
  static constexpr size_t kMaxNamed = 16;

  void require_placed(const char* name, const TensorRef& tensor, uint32_t alignment_bytes) const;
  const char* name_of_tile(const Tile& tile, const char* other_than) const;

  OuterCallScope scope_;
  // In a union so that it is not cleared at every call.
  union {
    std::array<Named, kMaxNamed> named_;
  };
  size_t named_count_ = 0;
};

// Hands out tiles of the temporary buffer, and clobbers it at the end. Make it after the operands.
class Scratch {
 public:
  // A null `given` means the space that PopStackBuffer gives. Ends the launch if there are fewer
  // than `min_bytes`, or if those overlap an operand. Bytes past `max_bytes` are left alone.
  Scratch(const LibraryCall& call, const TensorRef* given, uint64_t min_bytes,
          uint64_t max_bytes = kUnbounded, const char* name = "sharedTmpBuffer");
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  // Clobbers all of a given buffer, or what was used of the stack.
  ~Scratch();

  uint64_t free_bytes() const { return size_bytes_ - used_bytes_; }
  // Takes padded_bytes(dtype, count), and ends the launch if there is no room.
  Tile take(DType dtype, uint64_t count);
  // `rewind` gives back everything that was taken after `mark`.
  uint64_t mark() const { return used_bytes_; }
  void rewind(uint64_t mark) { used_bytes_ = mark; }

 private:
  [[noreturn]] void reject_size(uint64_t needed_bytes) const;

  const LibraryCall& call_;
  const char* name_;
  bool on_stack_;
  TensorRef buffer_;
  uint64_t size_bytes_ = 0;
  uint64_t used_bytes_ = 0;
  uint64_t clobbered_bytes_ = 0;
};

}  // namespace ascsim::library
