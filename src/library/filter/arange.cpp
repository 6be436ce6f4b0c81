// Arange, in the manual's steps: one block by scalar writes, then one repeat and the rest by Adds.
#include <fmt/core.h>

#include <cstring>

#include "ascsim/abi/filter.h"
#include "library/support/library_call.h"
#include "numeric/convert.h"

namespace ascsim::library::filter {
namespace {

// start + times * step, on the bits of a `dtype`. Integers wrap.
uint64_t progression_bits(DType dtype, uint64_t start, uint64_t times, uint64_t step) {
  if (times == 0) return start;
  if (!is_floating(dtype)) return start + times * step;
  return from_double(to_double(start, dtype) + static_cast<double>(times) * to_double(step, dtype),
                     dtype);
}

// Fills `dst` from its first `known` elements. Each part comes from those, and not from the part
// before it, so that rounding errors do not add up: our choice.
void extend_progression(const Tile& dst, uint64_t known, uint64_t step) {
  for (uint64_t done = known; done < dst.count; done += known) {
    const uint64_t distance = progression_bits(dst.dtype, 0, done, step);
    abi::compute_with_scalar(
        {op::kAdds, dst.dtype, dst.dtype}, dst.slice(done, 0).ref, dst.ref, &distance,
        by_count(static_cast<int64_t>(std::min(known, dst.count - done))), nullptr);
  }
}

}  // namespace
}  // namespace ascsim::library::filter

namespace ascsim::abi {

void arange(DType dtype, const TensorRef& dst_ref, const void* first, const void* step,
            int32_t count_elements) {
  using namespace library;
  using namespace library::filter;
  LibraryCall call(op::kArange, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require({"count", "elements", {1, INT32_MAX}}, count_elements);
  const Tile dst = call.operand("dst", dst_ref, dtype, count_elements);
  uint64_t first_bits = 0;
  uint64_t step_bits = 0;
  std::memcpy(&first_bits, first, bytes_of(dtype));
  std::memcpy(&step_bits, step, bytes_of(dtype));
  if (const double difference = to_double(step_bits, dtype); difference < 0) {
    call.report(Kind::kBadParameter, Severity::kWarning, [&] {
      return fmt::format("was given diffValue = {}, but the manual allows no negative one",
                         difference);
    });
  }

  // The kernel has ordered dst for the vector pipe, so the scalar writes go between two of its
  // instructions.
  const Tile block = dst.first(std::min(dst.count, per_block(dtype)));
  duplicate(block, 0);
  for (uint64_t i = 0; i < block.count; ++i)
    set_bits(block, i, progression_bits(dtype, first_bits, i, step_bits));
  if (dst.count == block.count) return binary(op::kOr, block, block, block);
  extend_progression(dst.first(std::min(dst.count, per_repeat(dtype))), block.count, step_bits);
  extend_progression(dst, per_repeat(dtype), step_bits);
}

}  // namespace ascsim::abi
