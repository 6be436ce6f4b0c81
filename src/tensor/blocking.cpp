#include "tensor/blocking.h"

#include <algorithm>

#include "tensor/strided_copy.h"

namespace ascsim::tensor {
namespace {

constexpr char kToSmallLetter = 'a' - 'A';

// 1 if the axis is not split.
uint64_t block_size_of(const Blocking& blocking, char capital) {
  const size_t place = blocking.pattern.find(static_cast<char>(capital + kToSmallLetter));
  if (place == std::string_view::npos) return 1;
  return place + 1 == blocking.pattern.size() ? blocking.c0 : kFractalRows;
}

// Elements that one strided copy can move. The blocked side is the destination of its axes.
struct BlockedPart {
  uint64_t blocked_offset_bytes = 0;
  uint64_t plain_offset_bytes = 0;
  std::vector<CopyAxis> axes;
};

// Each split axis divides the tensor into its whole blocks and its last, partial one.
std::vector<BlockedPart> blocked_parts(const Blocking& blocking, const NamedAxes& plain,
                                       uint64_t element_bytes) {
  const NamedAxes stored{std::string(blocking.pattern), blocked_sizes(blocking, plain)};
  std::vector<BlockedPart> parts(1);
  for (const char letter : plain.letters) {
    const uint64_t size = plain.size_of(letter);
    const uint64_t block = block_size_of(blocking, letter);
    const uint64_t step_bytes = plain.stride_of(letter) * element_bytes;
    const CopyAxis blocks{size / block, stored.stride_of(letter) * element_bytes,
                          block * step_bytes};
    const uint64_t within_bytes =
        stored.stride_of(static_cast<char>(letter + kToSmallLetter)) * element_bytes;
    std::vector<BlockedPart> divided;
    for (BlockedPart& part : parts) {
      if (size % block != 0) {
        BlockedPart& last = divided.emplace_back(part);
        last.blocked_offset_bytes += blocks.size * blocks.dst_stride_bytes;
        last.plain_offset_bytes += blocks.size * blocks.src_stride_bytes;
        last.axes.push_back({size % block, within_bytes, step_bytes});
      }
      part.axes.push_back(blocks);
      part.axes.push_back({block, within_bytes, step_bytes});
      divided.push_back(std::move(part));
    }
    parts = std::move(divided);
  }
  return parts;
}

void clear_partial_blocks(std::byte* blocked, const Blocking& blocking, const NamedAxes& plain,
                          uint64_t element_bytes) {
  const NamedAxes stored{std::string(blocking.pattern), blocked_sizes(blocking, plain)};
  const uint64_t size_bytes = count_of(stored.sizes) * element_bytes;
  for (const char letter : plain.letters) {
    if (plain.size_of(letter) % block_size_of(blocking, letter) == 0) continue;
    const uint64_t block_bytes = stored.stride_of(letter) * element_bytes;
    const uint64_t period_bytes = stored.size_of(letter) * block_bytes;
    for (uint64_t end = period_bytes; end <= size_bytes; end += period_bytes) {
      std::memset(blocked + end - block_bytes, 0, block_bytes);
    }
  }
}

}  // namespace

uint64_t NamedAxes::size_of(char letter) const {
  const size_t place = letters.find(letter);
  return place == std::string::npos ? 1 : sizes[place];
}

uint64_t NamedAxes::stride_of(char letter) const {
  uint64_t stride = 1;
  for (size_t i = letters.size(); i > 0 && letters[i - 1] != letter; --i) stride *= sizes[i - 1];
  return stride;
}

Shape blocked_sizes(const Blocking& blocking, const NamedAxes& plain) {
  Shape sizes;
  for (const char letter : blocking.pattern) {
    const bool within = letter >= 'a';
    const uint64_t block =
        block_size_of(blocking, static_cast<char>(within ? letter - kToSmallLetter : letter));
    sizes.push_back(within ? block : (plain.size_of(letter) + block - 1) / block);
  }
  return sizes;
}

void block_elements(std::byte* blocked, const std::byte* plain, const Blocking& blocking,
                    const NamedAxes& axes, uint64_t element_bytes) {
  if (count_of(axes.sizes) == 0) return;
  clear_partial_blocks(blocked, blocking, axes, element_bytes);
  for (BlockedPart& part : blocked_parts(blocking, axes, element_bytes)) {
    copy_strided(blocked + part.blocked_offset_bytes, plain + part.plain_offset_bytes,
                 std::move(part.axes), element_bytes);
  }
}

void unblock_elements(std::byte* plain, const std::byte* blocked, const Blocking& blocking,
                      const NamedAxes& axes, uint64_t element_bytes) {
  if (count_of(axes.sizes) == 0) return;
  for (BlockedPart& part : blocked_parts(blocking, axes, element_bytes)) {
    for (CopyAxis& axis : part.axes) std::swap(axis.dst_stride_bytes, axis.src_stride_bytes);
    copy_strided(plain + part.plain_offset_bytes, blocked + part.blocked_offset_bytes,
                 std::move(part.axes), element_bytes);
  }
}

}  // namespace ascsim::tensor
