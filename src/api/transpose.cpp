#include <fmt/core.h>

#include "api/call.h"
#include "isa/rearrange.h"

namespace ascsim {
namespace {

constexpr uint32_t kSquareSide = 16;
constexpr const char* kListNames[2] = {"dstList", "srcList"};

void check_square(const Call& call, const Transposition& shape) {
  if (shape.height == kSquareSide && shape.width == kSquareSide) return;
  call.report(Kind::kBadParameter, Severity::kWarning, [&] {
    return fmt::format(
        "was given hSize = {} and wSize = {}, but TRANSPOSE_ND2ND_B16 is always 16 by 16",
        shape.height, shape.width);
  });
}

TransposeArgs channel_matrices(const Call& call, const Transposition& shape) {
  const bool to_last = shape.type == Transposition::Type::kChannelsLast;
  const uint32_t plane = uint32_t{shape.height} * shape.width;
  call.require(kTransposeChannelsRange, shape.channels);
  call.require(kTransposePlaneRange, plane);
  if (const uint64_t plane_bytes = bytes_of(call.instruction.dtype, plane);
      plane_bytes % kBlockBytes != 0) {
    call.reject(Kind::kBadParameter, fmt::format("was given hSize * wSize = {} elements, or {} "
                                                 "bytes; that must be a multiple of 32 bytes",
                                                 plane, plane_bytes));
  }
  return {shape.batches, to_last ? shape.channels : plane, to_last ? plane : shape.channels};
}

// Manual: Transpose's table for sharedTmpBuffer.
uint64_t transpose_work_bytes(DType dtype, const Transposition& shape) {
  const uint64_t tiles = shape.type == Transposition::Type::kChannelsLast ? shape.channels + 2
                                                                          : shape.channels * 2 + 1;
  return tiles * (bits_of(dtype) == 8 ? 32 : 16) * kBlockBytes;
}

// Adds both kListed operands at the start of UB, for list_addresses to move. False if the call has
// nothing to do.
bool add_lists(Call& call, const ListedTransposition& how) {
  if (call.skipped()) return false;
  call.set_dtype(how.dtype);
  const uint32_t run_bytes = bits_of(how.dtype) == 8 ? kBlockBytes / 2 : kBlockBytes;
  const TensorRef ub{call.core().memory_base(Memory::kUb), kUnbounded, 0, Memory::kUb};
  ListedArgs args{};
  for (const size_t which : {0, 1}) {
    const uint32_t stride_bytes =
        (which == 0 ? how.dst_stride_blocks : how.src_stride_blocks) * kBlockBytes;
    // Manual: a single repeat starts one stride in.
    if (how.repeats == 1) args.skip_bytes[which] = stride_bytes;
    if (which == 0 ? how.dst_high_half : how.src_high_half)
      args.skip_bytes[which] += kBlockBytes - run_bytes;
    Operand& operand = call.add(kListNames[which], ub, Memory::kUb, how.dtype,
                                which == 0 ? Access::kWrite : Access::kRead);
    operand.run(run_bytes).times(how.repeats, stride_bytes, true).aligned(run_bytes);
    operand.shape = Shape::kListed;
    operand.source = which * sizeof args.offsets_blocks[0];
  }
  call.instruction.set_args(args);
  return how.repeats != 0;
}

std::byte* listed_address(const Call& call, size_t which, size_t index, uint64_t held) {
  std::byte* address = ub_address_of(held, call.core().memory_base(Memory::kUb));
  const auto whole = reinterpret_cast<uintptr_t>(address);
  if (held != whole && held != static_cast<uint32_t>(whole) && held >= abi::kMemoryAlignment) {
    call.reject(
        Kind::kOutOfBounds,
        fmt::format(
            "was given an address outside UB as {}[{}]; take it from LocalTensor::GetPhyAddr",
            kListNames[which], index));
  }
  return address;
}

void list_tensors(Call& call, size_t which, const TensorRef* first, size_t step_bytes) {
  Operand& operand = call.instruction.operands[which];
  std::byte* addresses[kListedCount];
  uintptr_t end = 0;
  operand.lease = first->lease;
  for (size_t i = 0; i < kListedCount; ++i) {
    const auto& tensor = *reinterpret_cast<const TensorRef*>(
        reinterpret_cast<const std::byte*>(first) + i * step_bytes);
    if (tensor.memory != Memory::kUb)
      call.reject(Kind::kBadParameter,
                  fmt::format("needs a tensor in UB as {}[{}]", kListNames[which], i));
    const auto start = reinterpret_cast<uintptr_t>(tensor.address);
    addresses[i] = listed_address(call, which, i, start);
    end = std::max(end, start + std::min<uint64_t>(tensor.size_bytes, abi::kMemoryAlignment));
    if (tensor.lease != operand.lease) operand.lease = 0;
  }
  list_addresses(call.instruction, which, addresses);
  operand.tensor_bytes = end - std::min(end, reinterpret_cast<uintptr_t>(operand.address));
}

}  // namespace

void abi::transpose(DType dtype, const TensorRef& dst, const TensorRef& src, const TensorRef* work,
                    const Transposition& shape) {
  using Type = Transposition::Type;
  const bool square = shape.type == Type::kSquare;
  const Op square_op = work == nullptr ? op::kTranspose : op::kTransposeSquare;
  Call call(square ? square_op : op::kTransposeChannels, ASCSIM_CALL_SITE);
  if (call.skipped() || shape.type == Type::kNone) return;
  call.set_dtype(dtype);
  if (!square &&
      (work == nullptr || shape.type < Type::kSquare || shape.type > Type::kChannelsFirst)) {
    call.reject(Kind::kBadParameter,
                fmt::format("was given transposeType = {}; it takes TRANSPOSE_ND2ND_B16, "
                            "TRANSPOSE_NCHW2NHWC or TRANSPOSE_NHWC2NCHW",
                            static_cast<int>(shape.type)));
  }
  if (square) check_square(call, shape);
  const TransposeArgs args =
      square ? TransposeArgs{1, kSquareSide, kSquareSide} : channel_matrices(call, shape);
  const uint64_t size_bytes = bytes_of(dtype, uint64_t{args.batches} * args.rows * args.columns);
  if (size_bytes == 0) return;
  call.add("dst", dst, Memory::kUb, dtype, Access::kWrite).run(size_bytes);
  call.add("src", src, Memory::kUb, dtype, Access::kRead).run(size_bytes);
  if (!square) {
    call.add("sharedTmpBuffer", *work, Memory::kUb, DType::kUint8, Access::kWrite)
        .run(transpose_work_bytes(dtype, shape))
        .as(Role::kScratch);
  }
  call.instruction.set_args(args);
  call.issue();
}

void abi::transpose_addresses(const ListedTransposition& how, const uint64_t* dst,
                              const uint64_t* src) {
  Call call(op::kTransposeListed, ASCSIM_CALL_SITE);
  if (!add_lists(call, how)) return;
  for (const size_t which : {0, 1}) {
    std::byte* addresses[kListedCount];
    for (size_t i = 0; i < kListedCount; ++i)
      addresses[i] = listed_address(call, which, i, (which == 0 ? dst : src)[i]);
    list_addresses(call.instruction, which, addresses);
  }
  call.issue();
}

void abi::transpose_tensors(const ListedTransposition& how, const TensorRef* dst,
                            const TensorRef* src, size_t step_bytes) {
  Call call(op::kTransposeListed, ASCSIM_CALL_SITE);
  if (!add_lists(call, how)) return;
  list_tensors(call, 0, dst, step_bytes);
  list_tensors(call, 1, src, step_bytes);
  call.issue();
}

void abi::transpose_listed_in_ub(const ListedTransposition& how, const TensorRef& dst,
                                 const TensorRef& src) {
  Call call(op::kTransposeListedInUb, ASCSIM_CALL_SITE);
  if (!add_lists(call, how)) return;
  constexpr uint64_t kListBytes = kListedCount * sizeof(uint64_t);
  call.add("dst", dst, Memory::kUb, DType::kUint64, Access::kRead).run(kListBytes).as(Role::kIndex);
  call.add("src", src, Memory::kUb, DType::kUint64, Access::kRead).run(kListBytes).as(Role::kIndex);
  call.issue();
}

}  // namespace ascsim
