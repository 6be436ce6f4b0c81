#include "library/math/value.h"

#include <bit>
#include <utility>

#include "machine/core.h"

namespace ascsim::library::math {
namespace {

// Takes a register for the result, and has `emit` fill it unless the frame is only counting.
template <typename Emit>
Value emitted(Frame& frame, DType dtype, Emit&& emit) {
  Value result(frame, dtype);
  ++frame.instructions;
  if (!frame.counting()) emit(result.tile());
  return result;
}

}  // namespace

Value::Value(Frame& frame, DType dtype) : frame_(&frame), register_(0) {
  while (frame.users.at(register_) != 0) ++register_;
  frame.users[register_] = 1;
  frame.peak_registers = std::max<uint32_t>(frame.peak_registers, register_ + 1);
  tile_ = {frame.registers[register_], dtype, frame.lanes};
}

Value::Value(const Value& other)
    : frame_(other.frame_), tile_(other.tile_), register_(other.register_) {
  if (register_ >= 0) ++frame_->users[register_];
}

Value::Value(Value&& other) noexcept
    : frame_(other.frame_), tile_(other.tile_), register_(std::exchange(other.register_, -1)) {}

Value& Value::operator=(Value other) noexcept {
  release();
  frame_ = other.frame_;
  tile_ = other.tile_;
  register_ = std::exchange(other.register_, -1);
  return *this;
}

Value::~Value() { release(); }

Tile Value::release() {
  if (register_ >= 0) --frame_->users[std::exchange(register_, -1)];
  return tile_;
}

Value as(DType dtype, Value value) {
  value.tile_.dtype = dtype;
  return value;
}

Value apply(Op op, Value x) {
  const Tile src = x.release();
  return emitted(x.frame(), src.dtype, [&](const Tile& dst) { unary(op, dst, src); });
}

Value apply(Op op, Value left, Value right) {
  const Tile src0 = left.release();
  const Tile src1 = right.release();
  return emitted(left.frame(), src0.dtype, [&](const Tile& dst) { binary(op, dst, src0, src1); });
}

Value apply(Op op, Value x, double scalar) {
  const Tile src = x.release();
  return emitted(x.frame(), src.dtype, [&](const Tile& dst) { with_scalar(op, dst, src, scalar); });
}

Value operator+(Value left, Value right) {
  return apply(op::kAdd, std::move(left), std::move(right));
}
Value operator-(Value left, Value right) {
  return apply(op::kSub, std::move(left), std::move(right));
}
Value operator*(Value left, Value right) {
  return apply(op::kMul, std::move(left), std::move(right));
}
Value operator/(Value left, Value right) {
  return apply(op::kDiv, std::move(left), std::move(right));
}
Value operator&(Value left, Value right) {
  return apply(op::kAnd, std::move(left), std::move(right));
}
Value operator|(Value left, Value right) {
  return apply(op::kOr, std::move(left), std::move(right));
}
Value operator+(Value x, double scalar) { return apply(op::kAdds, std::move(x), scalar); }
Value operator-(Value x, double scalar) { return std::move(x) + -scalar; }
Value operator-(double scalar, Value x) { return -std::move(x) + scalar; }
Value operator*(Value x, double scalar) { return apply(op::kMuls, std::move(x), scalar); }
Value operator-(Value x) { return std::move(x) * -1; }

Value abs(Value x) { return apply(op::kAbs, std::move(x)); }
Value exp(Value x) { return apply(op::kExp, std::move(x)); }
Value ln(Value x) { return apply(op::kLn, std::move(x)); }
Value sqrt(Value x) { return apply(op::kSqrt, std::move(x)); }
Value reciprocal(Value x) { return apply(op::kReciprocal, std::move(x)); }
Value at_least(Value x, double low) { return apply(op::kMaxs, std::move(x), low); }
Value at_most(Value x, double high) { return apply(op::kMins, std::move(x), high); }
Value rounded(Value x, RoundMode mode) { return cast_to(DType::kFloat, std::move(x), mode); }

Value cast_to(DType dtype, Value x, RoundMode mode) {
  const Tile src = bits_of(dtype) == bits_of(x.dtype()) ? x.release() : x.tile();
  Value result = emitted(x.frame(), dtype, [&](const Tile& dst) { cast(dst, src, mode); });
  x.release();
  return result;
}

Value without_low_bits(Value x, int count) {
  const DType dtype = x.dtype();
  Value high = apply(op::kShiftRight, as(DType::kUint32, std::move(x)), count);
  return as(dtype, apply(op::kShiftLeft, std::move(high), count));
}

Value only_low_bits(Value x, int count) {
  const DType dtype = x.dtype();
  Value low = apply(op::kShiftLeft, as(DType::kUint32, std::move(x)), 32 - count);
  return as(dtype, apply(op::kShiftRight, std::move(low), 32 - count));
}

Value with_sign_of(const Value& x, Value magnitude) {
  return std::move(magnitude) | without_low_bits(x, 31);
}

Value polynomial(const Value& x, std::initializer_list<float> coefficients) {
  const float* next = coefficients.begin();
  Value sum = x * next[0] + next[1];
  for (next += 2; next != coefficients.end(); ++next) sum = std::move(sum) * x + *next;
  return sum;
}

Value constant_bits(Value like, DType dtype, uint64_t bits) {
  if (bits_of(dtype) == 32 && bits_of(like.dtype()) == 32)
    return as(dtype, as(DType::kInt32, std::move(like)) * 0 + static_cast<int32_t>(bits));
  like.release();
  return emitted(like.frame(), dtype, [&](const Tile& dst) {
    abi::fill_lanes({op::kDuplicate, dtype, dtype}, dst.ref, &bits,
                    by_count(static_cast<int64_t>(dst.count)), nullptr);
  });
}

Value constant(Value like, float value) {
  return constant_bits(std::move(like), DType::kFloat, std::bit_cast<uint32_t>(value));
}

Value is(const Value& x, Comparison how, double scalar) {
  return emitted(x.frame(), DType::kBit,
                 [&](const Tile& mask) { compare(mask, x.tile(), how, scalar); });
}

Value is(const Value& left, Comparison how, const Value& right) {
  return emitted(left.frame(), DType::kBit,
                 [&](const Tile& mask) { compare(mask, left.tile(), how, right.tile()); });
}

Value choose(const Value& mask, Value if_set, Value if_clear) {
  const Tile src0 = if_set.release();
  const Tile src1 = if_clear.release();
  return emitted(mask.frame(), src0.dtype,
                 [&](const Tile& dst) { select(dst, mask.tile(), src0, src1); });
}

Value choose_if(const Value& x, Comparison how, double scalar, Value if_set, Value if_clear) {
  return choose(is(x, how, scalar), std::move(if_set), std::move(if_clear));
}

bool any_at_least(const Value& x, float limit) {
  if (x.frame().counting()) return true;
  running_core->drain(Pipe::kV);
  const auto* lanes = reinterpret_cast<const float*>(x.tile().ref.address);
  return std::any_of(lanes, lanes + x.tile().count, [&](float lane) { return lane >= limit; });
}

}  // namespace ascsim::library::math
