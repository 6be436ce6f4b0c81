#include "check/watch.h"

#include <fmt/core.h>

#include "check/describe.h"

namespace ascsim {

void check_watches(const CheckContext& context, const Watches& watches,
                   const Instruction& instruction) {
  for (const Watch& watch : watches) {
    for (const Operand& operand : instruction.used_operands()) {
      const bool watched = (reads(operand.access) && watch.readers.contains(instruction.pipe)) ||
                           (writes(operand.access) && watch.writers.contains(instruction.pipe));
      if (watch.site == nullptr || operand.memory != Memory::kUb || !watched) continue;
      bool touches = false;
      for_each_run(instruction, operand, [&](const std::byte* address, uint64_t size_bytes) {
        const uint64_t begin = reinterpret_cast<uintptr_t>(address) % abi::kMemoryAlignment;
        touches |= begin < watch.end_bytes && begin + size_bytes > watch.begin_bytes;
      });
      if (!touches) continue;
      context.report(Kind::kOutOfBounds, Severity::kError, instruction.site, watch.site, [&] {
        return Finding{.message = fmt::format("{} {} {} within UB bytes {}..{}, which are watched",
                                              instruction.api, verb_of(operand), operand.name,
                                              watch.begin_bytes, watch.end_bytes - 1),
                       .notes = {{watch.site, "CheckLocalMemoryIA set the watch here"}}};
      });
    }
  }
}

}  // namespace ascsim
