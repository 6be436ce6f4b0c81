// Compare and Select. Whole repeats with no gaps go straight to the kernels, and the rest by way of
// a buffer.
#include "isa/select.h"

#include "ascsim/number_types.h"
#include "exec/executor.h"
#include "exec/repeat_buffer.h"
#include "exec/select_kernels.h"
#include "isa/rearrange.h"

namespace ascsim {
namespace selection {
namespace {

constinit const SelectKernels* kernels = nullptr;

// How many repeats, from the first, the kernels can use where they are.
uint32_t repeats_in_place(const Instruction& instruction) {
  for (const Operand& operand : instruction.used_operands()) {
    if (operand.shape == Shape::kLanes && operand.steps[0].stride_bytes != kBlockBytes) return 0;
  }
  return instruction.lanes.count >> std::countr_zero(instruction.lanes.per_repeat);
}

Repeats repeats_of(const Operand& operand) {
  return {operand.address, operand.steps[1].stride_bytes};
}

class SideReader {
 public:
  SideReader(const Instruction& instruction, uint8_t index) : lanes_(instruction.lanes) {
    const Operand* operand = index == kScalarSide ? nullptr : &instruction.operands[index];
    if (operand != nullptr && operand->shape == Shape::kLanes) {
      tensor_ = operand;
      return;
    }
    const uint32_t bits = bits_of(instruction.dtype);
    uint64_t word = instruction.scalar;
    if (operand != nullptr) std::memcpy(&word, operand->address, bits / 8);
    for (uint32_t filled = bits; filled < 64; filled *= 2) word |= word << filled;
    fill_repeat(buffer_, word);
  }

  Repeats in_place() { return tensor_ != nullptr ? repeats_of(*tensor_) : buffered(); }
  Repeats load(uint32_t repeat) {
    if (tensor_ == nullptr) return buffered();
    fill_repeat(buffer_, 0);
    load_repeat(lanes_, *tensor_, repeat, buffer_);
    return buffered();
  }

 private:
  Repeats buffered() { return {reinterpret_cast<std::byte*>(buffer_), 0}; }

  const Lanes& lanes_;
  const Operand* tensor_ = nullptr;
  alignas(64) uint64_t buffer_[kRepeatBytes / sizeof(uint64_t)];
};

// For the types that only dav-3510 has.
template <typename T>
void compare_plainly(Relation relation, Repeats left, Repeats right, uint32_t repeats,
                     std::byte* bits) {
  const bool if_less = relation != Relation::kEqual;
  const bool if_equal = relation == Relation::kEqual || relation == Relation::kAtMost;
  const bool if_greater = relation == Relation::kLessOrGreater;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    const auto* a = reinterpret_cast<const T*>(left.first + repeat * left.step_bytes);
    const auto* b = reinterpret_cast<const T*>(right.first + repeat * right.step_bytes);
    for (size_t first = 0; first < kRepeatBytes / sizeof(T); first += 8) {
      uint32_t byte = 0;
      for (size_t i = first; i < first + 8; ++i) {
        const bool holds =
            (if_less && a[i] < b[i]) || (if_equal && a[i] == b[i]) || (if_greater && a[i] > b[i]);
        byte |= (holds ? 1U : 0U) << (i - first);
      }
      *bits++ = static_cast<std::byte>(byte);
    }
  }
}

void compare_repeats(DType dtype, Relation relation, Repeats left, Repeats right, uint32_t repeats,
                     std::byte* bits) {
  const auto index = static_cast<size_t>(relation);
  const auto plainly = [&]<typename T>(T) {
    compare_plainly<T>(relation, left, right, repeats, bits);
  };
  switch (dtype) {
    case DType::kHalf:
      return kernels->halves[index](left, right, repeats, bits);
    case DType::kFloat:
      return kernels->floats[index](left, right, repeats, bits);
    case DType::kInt32:
      return kernels->ints[index](left, right, repeats, bits);
    case DType::kInt8:
      return plainly(int8_t{});
    case DType::kUint8:
      return plainly(uint8_t{});
    case DType::kInt16:
      return plainly(int16_t{});
    case DType::kUint16:
      return plainly(uint16_t{});
    case DType::kUint32:
      return plainly(uint32_t{});
    case DType::kInt64:
      return plainly(int64_t{});
    case DType::kUint64:
      return plainly(uint64_t{});
    case DType::kBfloat16:
      return plainly(bfloat16_t{});
    default:
      return plainly(double{});
  }
}

void compare(const Instruction& instruction) {
  const auto args = instruction.args<CompareArgs>();
  const Lanes& lanes = instruction.lanes;
  const Operand& dst = instruction.operands[0];
  constexpr Relation kRelations[] = {Relation::kLess,   Relation::kLess,
                                     Relation::kEqual,  Relation::kAtMost,
                                     Relation::kAtMost, Relation::kLessOrGreater};
  const bool swapped =
      args.comparison == Comparison::kGreater || args.comparison == Comparison::kAtLeast;
  const bool inverted = args.comparison == Comparison::kUnequal && args.nan_is_unequal;
  const Relation relation =
      inverted ? Relation::kEqual : kRelations[static_cast<size_t>(args.comparison)];
  SideReader left(instruction, args.sides[swapped ? 1 : 0]);
  SideReader right(instruction, args.sides[swapped ? 0 : 1]);
  const size_t repeat_bytes = lanes.per_repeat / 8;
  if (dst.memory == Memory::kRegister) std::memset(dst.address, 0, dst.run_bytes);

  const uint32_t in_place = repeats_in_place(instruction);
  compare_repeats(instruction.dtype, relation, left.in_place(), right.in_place(), in_place,
                  dst.address);
  for (size_t i = 0; inverted && i < in_place * repeat_bytes; ++i) dst.address[i] = ~dst.address[i];

  // Only types of 16 and 32 bits take a mask, so a repeat has at most 128 lanes.
  using Bits = unsigned __int128;
  for (uint32_t repeat = in_place; repeat < lanes.repeats; ++repeat) {
    Bits bits = 0;
    Bits active = 0;
    compare_repeats(instruction.dtype, relation, left.load(repeat), right.load(repeat), 1,
                    reinterpret_cast<std::byte*>(&bits));
    for_each_active_run(lanes, repeat, [&](uint32_t first, uint32_t count) {
      active |= ~Bits{0} >> (128 - count) << first;
    });
    bits = (inverted ? ~bits : bits) & active;
    const size_t at = repeat * repeat_bytes;
    std::memcpy(dst.address + at, &bits, std::min(repeat_bytes, dst.run_bytes - at));
  }
}

template <typename Bits>
void select_plainly(Repeats dst, Repeats bits, Repeats if_set, Repeats if_clear, uint32_t repeats) {
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    const auto* mask = reinterpret_cast<const uint8_t*>(bits.first + repeat * bits.step_bytes);
    const auto* a = reinterpret_cast<const Bits*>(if_set.first + repeat * if_set.step_bytes);
    const auto* b = reinterpret_cast<const Bits*>(if_clear.first + repeat * if_clear.step_bytes);
    auto* to = reinterpret_cast<Bits*>(dst.first + repeat * dst.step_bytes);
    for (size_t i = 0; i < kRepeatBytes / sizeof(Bits); ++i)
      to[i] = (mask[i / 8] >> i % 8 & 1) != 0 ? a[i] : b[i];
  }
}

void select(const Instruction& instruction) {
  const auto args = instruction.args<SelectArgs>();
  const Lanes& lanes = instruction.lanes;
  const Operand& dst = instruction.operands[0];
  std::byte* mask = instruction.operands[1].address;
  const SelectKernel by_log_bytes[] = {select_plainly<uint8_t>, kernels->select16,
                                       kernels->select32, select_plainly<uint64_t>};
  const SelectKernel kernel = by_log_bytes[std::countr_zero(bytes_of(instruction.dtype))];
  SideReader if_set(instruction, args.sides[0]);
  SideReader if_clear(instruction, args.sides[1]);

  const uint32_t in_place = repeats_in_place(instruction);
  kernel(repeats_of(dst), {mask, args.mask_repeat_bytes}, if_set.in_place(), if_clear.in_place(),
         in_place);
  for (uint32_t repeat = in_place; repeat < lanes.repeats; ++repeat) {
    std::byte bits[kRepeatBytes / 8] = {};
    for_each_active_run(lanes, repeat, [&](uint32_t first, uint32_t count) {
      const std::byte* from = mask + size_t{repeat} * args.mask_repeat_bytes;
      std::copy(from + first / 8, from + (first + count + 7) / 8, bits + first / 8);
    });
    alignas(64) std::byte chosen[kRepeatBytes];
    kernel({chosen, 0}, {bits, 0}, if_set.load(repeat), if_clear.load(repeat), 1);
    store_repeat(lanes, dst, repeat, chosen);
  }
}

void find_select_mask(Instruction& instruction) {
  Operand& mask = instruction.operands[1];
  mask.address = ub_address_of(*instruction.used_operands().back().data<uint32_t>(), mask.address);
}

void move_compare_mask(const Instruction& instruction) {
  std::memcpy(instruction.operands[0].address, instruction.operands[1].address,
              kCompareRegisterBytes);
}

const ExecutorFamily kFamily([](Executors& table) {
  kernels = &choose_select_kernels();
  for (const Op op : {op::kCompare, op::kCompareByMask, op::kCompares, op::kComparesByMask,
                      op::kComparesFlexible, op::kComparesFlexibleByMask, op::kCompareToRegister}) {
    table.set(op, compare);
  }
  for (const Op op : {op::kSelect, op::kSelectByMask, op::kSelectFlexible,
                      op::kSelectFlexibleByMask, op::kSelectByRegister, op::kSelectByAddress}) {
    table.set(op, select);
  }
  table.set_resolve(op::kSelectByAddress, find_select_mask);
  table.set(op::kGetCmpMask, move_compare_mask);
  table.set(op::kSetCmpMask, move_compare_mask);
});

}  // namespace
}  // namespace selection
}  // namespace ascsim
