#include "check/describe.h"

#include <fmt/core.h>

namespace ascsim {

Finding out_of_bounds(const Instruction& instruction, const Operand& operand, Extent extent,
                      int64_t offset_bytes, int64_t size_bytes, std::string_view container) {
  const int64_t begin = offset_bytes + extent.begin;
  const int64_t end = offset_bytes + extent.end;
  Finding finding{.kind = Kind::kOutOfBounds,
                  .site = instruction.site,
                  .message = fmt::format("{} {} bytes {}..{} of {}, which has {} bytes, through {}",
                                         instruction.api, verb_of(operand), begin, end - 1,
                                         container, size_bytes, operand.name)};
  if (begin < 0) return finding;

  // The usual causes make a length or an offset too large by exactly the size of a unit.
  const int64_t length = end - begin;
  const auto element_bytes = static_cast<int64_t>(bits_of(operand.dtype) / 8);
  const int64_t room =
      std::min<uint64_t>(operand.tensor_bytes, std::max<int64_t>(size_bytes - begin, 0));
  const auto explains = [&](int64_t unit) {
    return unit > 1 && length % unit == 0 && length / unit <= room && length / unit * 2 > room;
  };
  std::string hint;
  if (explains(element_bytes)) {
    hint = fmt::format(
        "it covers {} elements of {}, and there is room for {} bytes: was a size in bytes given "
        "where elements are counted, or elements where bytes are?",
        length / element_bytes, name_of(operand.dtype), room);
  } else if (explains(kBlockBytes)) {
    hint = fmt::format(
        "it covers {} blocks of 32 bytes: was a size in bytes given where blocks are counted?",
        length / kBlockBytes);
  } else if (element_bytes > 1 && explains(kBlockBytes / element_bytes)) {
    hint = fmt::format(
        "it covers {} blocks of 32 bytes: was a number of elements given where blocks are counted?",
        length / kBlockBytes);
  } else if (element_bytes > 1 && begin >= size_bytes &&
             begin / element_bytes % element_bytes == 0 &&
             begin / element_bytes + length <= size_bytes) {
    hint = fmt::format(
        "it starts at element {}: if that offset is in bytes, divide it by {}, as [] and pointers "
        "count elements",
        begin / element_bytes, element_bytes);
  }
  if (!hint.empty()) finding.notes.push_back({nullptr, std::move(hint)});
  return finding;
}

}  // namespace ascsim
