#include "library/support/strided.h"

#include "api/call.h"
#include "ascsim/abi/copy.h"
#include "isa/arithmetic.h"

namespace ascsim::library {

void move_elements(const Tile& dst, const Tile& src, uint64_t run,
                   std::initializer_list<MoveAxis> axes) {
  if (run == 0) return;
  const DType dtype = src.dtype;
  Call call(op::kCopyUbToUb, ASCSIM_CALL_SITE);
  call.instruction.dtype = dtype;
  Operand& to = call.add("dst", dst.ref, Memory::kUb, dtype, Access::kWrite)
                    .run(bytes_of(dtype, run))
                    .aligned(1);
  Operand& from = call.add("src", src.ref, Memory::kUb, dtype, Access::kRead)
                      .run(bytes_of(dtype, run))
                      .aligned(1);
  for (const MoveAxis& axis : axes) {
    if (axis.count == 0) return;
    to.times(axis.count, bytes_of(dtype, axis.dst_step));
    from.times(axis.count, bytes_of(dtype, axis.src_step));
  }
  call.issue();
}

void accumulate_elements(Op op, const Tile& total, const Tile& part) {
  const DType dtype = part.dtype;
  Call call(op, ASCSIM_CALL_SITE);
  call.instruction.dtype = dtype;
  call.instruction.saturate &= arithmetic_rules(call.arch()).saturating.contains(dtype);
  call.instruction.set_args(ArithmeticArgs{});
  call.set_lanes(by_count(static_cast<int64_t>(part.count)), dtype);
  call.add_lanes("dst", total.ref, dtype, Access::kWrite).aligned(1);
  call.add_lanes("src", total.ref, dtype, Access::kRead).aligned(1);
  call.add_lanes("src", part.ref, dtype, Access::kRead).aligned(1);
  call.issue();
}

}  // namespace ascsim::library
