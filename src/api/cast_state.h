// The registers that steer conversions, and the arguments that they give an instruction.
#pragma once

#include "api/call.h"
#include "isa/cast.h"
#include "isa/control_register.h"

namespace ascsim {

// The CTRL register. Its atomic and float saturation fields live in Modes, whose values win.
struct ControlState {
  uint64_t bits = control::kResetValue;
};

// The DEQSCALE register, whose meaning depends on the overload of SetDeqScale that set it last.
struct DeqScaleState {
  enum class Form : uint8_t { kHalfScale, kOneSetting, kTable };
  Form form = Form::kHalfScale;
  float scale = 1;
  Requantization setting{};
  TensorRef table{};
  bool any_signed = false, any_unsigned = false;
};

// Ends the launch if SetDeqScale was last called in a form that this call would misread.
const DeqScaleState& deq_scale(const Call& call, DeqScaleState::Form needed);

CastArgs cast_args(const Call& call, DType from, DType to, Rounding rounding);

// Adds the operands of a call that converts lane by lane, and sets its lanes.
void add_cast_operands(Call& call, const CastOperand& dst, const CastOperand& src,
                       const VectorExtent& extent, const char* src_name = "src");

}  // namespace ascsim
