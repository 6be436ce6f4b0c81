// Reads the list that ListTensorDesc describes, through checked scalar reads.
#include <fmt/core.h>

#include "api/buffers/state.h"
#include "ascsim/abi/system.h"

namespace ascsim {
namespace {

constexpr uint64_t kListWordBytes = 8;

uint64_t list_word(const BufferCall& call, const TensorList& list, uint64_t offset_bytes) {
  uint64_t word = 0;
  std::memcpy(&word,
              call.core.scalar_access({list.start, kUnbounded, 0, Memory::kGm}, offset_bytes,
                                      kListWordBytes, abi::ScalarAccess::kRead, "ListTensorDesc",
                                      call.site),
              kListWordBytes);
  return word;
}

// The manual's figure was not available. We take a scalar to keep one word for its shape.
uint64_t list_entry_bytes(uint32_t rank) {
  return (1 + std::max<uint64_t>(rank, 1)) * kListWordBytes;
}

uint64_t list_entry_offset(const BufferCall& call, const TensorList& list, uint32_t index) {
  uint64_t offset_bytes = kListWordBytes;
  for (uint32_t i = 0; i < index; ++i)
    offset_bytes += list_entry_bytes(list_word(call, list, offset_bytes));
  return offset_bytes;
}

void* list_pointer(const BufferCall& call, const TensorList& list, uint32_t index) {
  if (index >= list.count) {
    call.fail(Kind::kOutOfBounds,
              fmt::format("was given index {} in a list of {} tensors", index, list.count));
  }
  return reinterpret_cast<void*>(
      list_word(call, list, list.pointers_offset_bytes + index * kListWordBytes));
}

}  // namespace

namespace abi {

TensorList open_tensor_list(void* data, uint32_t size_bytes, uint32_t count) {
  const BufferCall call("ListTensorDesc", ASCSIM_CALL_SITE);
  TensorList list{static_cast<std::byte*>(data), 0, 0};
  list.pointers_offset_bytes = list_word(call, list, 0);
  for (uint64_t at = kListWordBytes; at < list.pointers_offset_bytes; ++list.count)
    at += list_entry_bytes(list_word(call, list, at));
  const uint64_t needed_bytes = list.pointers_offset_bytes + list.count * kListWordBytes;
  if (size_bytes != UINT32_MAX && size_bytes < needed_bytes) {
    call.fail(Kind::kBadParameter, fmt::format("was given length = {}, but the list has {} bytes",
                                               size_bytes, needed_bytes));
  }
  if (count != UINT32_MAX && count != list.count) {
    call.fail(
        Kind::kBadParameter,
        fmt::format("was given shapeSize = {}, but the list has {} tensors", count, list.count));
  }
  return list;
}

void* listed_data(const TensorList& list, uint32_t index) {
  return list_pointer(BufferCall("GetDataPtr", ASCSIM_CALL_SITE), list, index);
}

void read_listed_tensor(const TensorList& list, uint32_t index, ListedTensor& entry) {
  const BufferCall call("GetDesc", ASCSIM_CALL_SITE);
  entry.data = list_pointer(call, list, index);
  const uint64_t offset_bytes = list_entry_offset(call, list, index);
  const uint64_t head = list_word(call, list, offset_bytes);
  entry.rank = static_cast<uint32_t>(head);
  entry.index = static_cast<uint32_t>(head >> 32);
  if (entry.shape == nullptr)
    call.fail(Kind::kBadParameter, "has nowhere to put the shape; call SetShapeAddr first");
  for (uint32_t i = 0; i < entry.rank; ++i)
    entry.shape[i] = list_word(call, list, offset_bytes + (i + 1) * kListWordBytes);
}

uint64_t listed_extent(const ListedTensor& entry, uint32_t dimension) {
  const BufferCall call("GetShape", ASCSIM_CALL_SITE);
  if (entry.shape == nullptr || dimension >= entry.rank) {
    call.fail(Kind::kOutOfBounds, fmt::format("was given offset {} in a shape of {} dimensions",
                                              dimension, entry.rank));
  }
  return entry.shape[dimension];
}

}  // namespace abi
}  // namespace ascsim
