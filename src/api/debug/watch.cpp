#include "ascsim/abi/watch.h"

#include "api/call.h"
#include "ascsim/abi/debug.h"
#include "check/core_checker.h"

namespace ascsim {

void abi::watch_ub(const UbWatch& watch) {
  const Call call(op::kCheckLocalMemory, ASCSIM_CALL_SITE);
  call.require({"enableBit", "", {0, std::tuple_size_v<Watches> - 1}}, watch.index);
  CoreChecker* checker = call.core().checker();
  if (checker == nullptr) {
    if (watch.enabled) call.reject(Kind::kUnsupported, "needs the checks, which are off");
    return;
  }
  // Programs pass GetPhyAddr() / 32, which here is a host address.
  const auto end_of_block = [](uint32_t block) {
    return block % static_cast<uint32_t>(kMemoryAlignment / kBlockBytes) * kBlockBytes +
           kBlockBytes;
  };
  const auto pipes = [](bool scalar, bool vector, bool copy) {
    using Set = EnumSet<Pipe>;
    return (scalar ? Set{Pipe::kS} : Set{}) | (vector ? Set{Pipe::kV} : Set{}) |
           (copy ? Set{Pipe::kMte2, Pipe::kMte3} : Set{});
  };
  checker->set_watch(
      watch.index,
      {watch.enabled ? call.site() : nullptr, end_of_block(watch.after_block),
       end_of_block(watch.last_block), pipes(watch.scalar_read, watch.vector_read, watch.copy_read),
       pipes(watch.scalar_write, watch.vector_write, watch.copy_write)});
}

}  // namespace ascsim
