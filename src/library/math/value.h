// Arithmetic on tiles, written as expressions. Each operation issues one vector instruction, and
// each Value holds a register, which is a tile of temporary space, until its last copy is gone.
#pragma once

#include <array>

#include "library/support/emit.h"

namespace ascsim::library::math {

// The registers of one chunk of a call. A frame with no lanes issues nothing and only counts, which
// is how a formula's need of space is known.
struct Frame {
  static constexpr size_t kMaxRegisters = 16;

  uint64_t lanes = 0;
  std::array<TensorRef, kMaxRegisters> registers{};
  std::array<uint8_t, kMaxRegisters> users{};
  uint32_t peak_registers = 0;
  uint32_t instructions = 0;

  bool counting() const { return lanes == 0; }
};

class Value {
 public:
  Value() = default;
  // Takes the first free register, which nothing has written yet.
  Value(Frame& frame, DType dtype);
  // Stands for lanes of a user's tensor.
  Value(Frame& frame, const Tile& tile) : frame_(&frame), tile_(tile) {}
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(Value other) noexcept;
  ~Value();

  Frame& frame() const { return *frame_; }
  const Tile& tile() const { return tile_; }
  DType dtype() const { return tile_.dtype; }
  // Gives up the register, so that a result may go there, and says where the lanes are.
  Tile release();
  friend Value as(DType dtype, Value value);

 private:
  Frame* frame_ = nullptr;
  Tile tile_;
  int register_ = -1;
};

// The same bits as another type of the same width.
Value as(DType dtype, Value value);

// Operands go by value, so that a temporary or a moved Value lends its register to the result.
Value apply(Op op, Value x);
Value apply(Op op, Value left, Value right);
Value apply(Op op, Value x, double scalar);

Value operator+(Value left, Value right);
Value operator-(Value left, Value right);
Value operator*(Value left, Value right);
Value operator/(Value left, Value right);
Value operator&(Value left, Value right);
Value operator|(Value left, Value right);
Value operator+(Value x, double scalar);
Value operator-(Value x, double scalar);
Value operator-(double scalar, Value x);
Value operator*(Value x, double scalar);
Value operator-(Value x);

Value abs(Value x);
Value exp(Value x);
Value ln(Value x);
Value sqrt(Value x);
Value reciprocal(Value x);
// A NaN stays one.
Value at_least(Value x, double low);
Value at_most(Value x, double high);
// To a whole float.
Value rounded(Value x, RoundMode mode = RoundMode::CAST_RINT);
Value cast_to(DType dtype, Value x, RoundMode mode);
// Of a 32-bit type: all but its lowest `count` bits, or only those.
Value without_low_bits(Value x, int count);
Value only_low_bits(Value x, int count);
// `magnitude` must not be negative.
Value with_sign_of(const Value& x, Value magnitude);
// The coefficients go from the highest power down, and there are at least two.
Value polynomial(const Value& x, std::initializer_list<float> coefficients);

// A tile of one value. Lanes that are unwritten in `like` stay so, or else the checker would take
// the padding of a tensor, once it had met a constant, for a mix of data and garbage.
Value constant_bits(Value like, DType dtype, uint64_t bits);
Value constant(Value like, float value);

// These give masks, which are false for a NaN.
Value is(const Value& x, Comparison how, double scalar);
Value is(const Value& left, Comparison how, const Value& right);
Value choose(const Value& mask, Value if_set, Value if_clear);
// Compares once both choices are computed, so the mask holds a register only briefly.
Value choose_if(const Value& x, Comparison how, double scalar, Value if_set, Value if_clear);

// Looks at the lanes of a float behind the checker's back. It is only for skipping work that would
// change no lane. True while counting.
bool any_at_least(const Value& x, float limit);

}  // namespace ascsim::library::math
