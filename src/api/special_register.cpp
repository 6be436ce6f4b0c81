#include "ascsim/abi/special_register.h"

#include <fmt/core.h>

#include "api/cast_state.h"

namespace ascsim {
namespace {

constexpr Atomic kAtomicsByField[] = {Atomic::kAdd, Atomic::kMax, Atomic::kMin};

uint64_t read_control(Core& core) {
  const Modes& modes = core.modes;
  uint64_t bits =
      core.state<ControlState>().bits & ~(control::kAtomicType | control::kFloatsOverflow);
  if (!modes.saturate) bits |= control::kFloatsOverflow;
  if (modes.atomic == Atomic::kNone) return bits;
  const uint64_t type =
      std::ranges::find(control::kAtomicTypes, modes.atomic_dtype) - control::kAtomicTypes + 1;
  const uint64_t atomic = std::ranges::find(kAtomicsByField, modes.atomic) - kAtomicsByField;
  return (bits & ~control::kAtomicOp) | type << control::kAtomicTypeShift |
         atomic << control::kAtomicOpShift;
}

void write_atomic_fields(const Call& call, uint64_t bits) {
  constexpr Range kType{"CTRL[8:6]", "", {0, std::size(control::kAtomicTypes)}};
  constexpr Range kOperation{"CTRL[10:9]", "", {0, std::size(kAtomicsByField) - 1}};
  const uint64_t type = (bits & control::kAtomicType) >> control::kAtomicTypeShift;
  const uint64_t atomic = (bits & control::kAtomicOp) >> control::kAtomicOpShift;
  call.require(kType, type);
  call.require(kOperation, atomic);
  Modes& modes = call.core().modes;
  modes.atomic = type == 0 ? Atomic::kNone : kAtomicsByField[atomic];
  if (type != 0) modes.atomic_dtype = control::kAtomicTypes[type - 1];
}

void write_control(const Call& call, uint64_t mask, uint64_t value) {
  Core& core = call.core();
  const uint64_t bits = (read_control(core) & ~mask) | (value & mask);
  if (const uint64_t lacking = bits & (control::kMmadAsHifloat8 | control::kIntegersSaturate)) {
    call.reject(Kind::kUnsupported, fmt::format("with CTRL[{}] = 1 is not implemented in ascsim",
                                                std::countr_zero(lacking)));
  }
  if ((mask & (control::kAtomicType | control::kAtomicOp)) != 0) write_atomic_fields(call, bits);
  core.modes.saturate = (bits & control::kFloatsOverflow) == 0;
  core.state<ControlState>().bits = bits;
}

uint64_t control_mask(const Call& call, int first, int last) {
  call.require({"startBit", "", {0, 63}}, first);
  call.require({"endBit", "", {first, 63}}, last);
  return (UINT64_MAX >> (63 - last)) & (UINT64_MAX << first);
}

uint64_t writable_control_mask(const Call& call, int first, int last,
                               const control::WritableBits& writable) {
  const uint64_t mask = control_mask(call, first, last);
  if ((mask & ~writable.mask) == 0) return mask;
  call.reject(Kind::kBadParameter,
              fmt::format("was given bits {} to {}; on {} it can change only {}", first, last,
                          architecture(call.arch()).name, writable.list));
}

// Each of these bits is set to turn saturation off.
uint64_t saturation_bit(abi::Saturation which) {
  return which == abi::Saturation::kFloatResults ? control::kFloatsOverflow
                                                 : control::kIntegerCastsWrap;
}

}  // namespace

void abi::set_control_bits(int first, int last, int64_t value) {
  const Call call(op::kSetCtrlSpr, ASCSIM_CALL_SITE);
  const uint64_t mask = writable_control_mask(call, first, last,
                                              control::kSettable[static_cast<size_t>(call.arch())]);
  call.require({"value", "", {0, static_cast<int64_t>(mask >> first)}}, value);
  write_control(call, mask, static_cast<uint64_t>(value) << first);
}

int64_t abi::control_bits(int first, int last) {
  const Call call(op::kGetCtrlSpr, ASCSIM_CALL_SITE);
  const uint64_t mask = control_mask(call, first, last);
  return static_cast<int64_t>((read_control(call.core()) & mask) >> first);
}

void abi::reset_control_bits(int first, int last) {
  const Call call(op::kResetCtrlSpr, ASCSIM_CALL_SITE);
  write_control(call, writable_control_mask(call, first, last, control::kResettable),
                control::kResetValue);
}

void abi::set_saturation(Saturation which, bool enabled) {
  const Call call(op::kSetSaturationFlag, ASCSIM_CALL_SITE);
  write_control(call, saturation_bit(which), enabled ? 0 : UINT64_MAX);
}

bool abi::saturation(Saturation which) {
  const Call call(op::kGetSaturationFlag, ASCSIM_CALL_SITE);
  return (read_control(call.core()) & saturation_bit(which)) == 0;
}

void abi::require_api(Op op) { const Call call(op, ASCSIM_CALL_SITE); }

}  // namespace ascsim
