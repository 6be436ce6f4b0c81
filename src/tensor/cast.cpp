#include "tensor/cast.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "tensor/names.h"

namespace ascsim::tensor {
namespace {

enum CastLoss : uint8_t { kNoLoss, kOverflowed, kUnderflowed, kRounded, kNanLost, kCastLossCount };

struct CastElement {
  uint64_t bits;
  CastLoss loss;
};

bool is_wide_integer(DType dtype) { return dtype == DType::kInt64 || dtype == DType::kUint64; }

// `Real` is double, or for 64-bit integers the far slower long double.
template <typename Real>
Real exact_value(uint64_t bits, DType dtype) {
  if (dtype == DType::kFloat) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (dtype == DType::kDouble) return std::bit_cast<double>(bits);
  if (dtype == DType::kInt64) return static_cast<int64_t>(bits);
  if (dtype == DType::kUint64) return bits;
  return to_double(bits, dtype);
}

template <typename Real>
Real whole_value(Real value, Rounding rounding) {
  const Real truncated = std::trunc(value);
  switch (rounding) {
    case Rounding::kNearestEven:
      return std::nearbyint(value);
    case Rounding::kFloor:
      return std::floor(value);
    case Rounding::kCeil:
      return std::ceil(value);
    case Rounding::kNearestAway:
      return std::round(value);
    case Rounding::kOdd:
      if (truncated == value || std::fmod(truncated, 2) != 0) return truncated;
      return truncated + (value < 0 ? -1 : 1);
    case Rounding::kTruncate:
      break;
  }
  return truncated;
}

class ElementCaster {
 public:
  ElementCaster(DType from, DType to, Rounding rounding, Overflow overflow)
      : from_(from), to_(to), rounding_(rounding), overflow_(overflow) {
    // e8m0 has no saturating form.
    largest_ = to == DType::kFloat8E8M0
                   ? 0x1p127
                   : to_double(from_double(INFINITY, to, rounding, Overflow::kSaturate), to);
  }

  CastElement operator()(uint64_t bits) const {
    const uint64_t result = convert_bits(bits, from_, to_, rounding_, overflow_);
    const bool wide = is_wide_integer(from_) || is_wide_integer(to_);
    return {result, wide ? loss_of<long double>(bits, result) : loss_of<double>(bits, result)};
  }

 private:
  template <typename Real>
  CastLoss loss_of(uint64_t bits, uint64_t result) const {
    const Real before = exact_value<Real>(bits, from_);
    const Real after = exact_value<Real>(result, to_);
    if (before == after) return kNoLoss;
    if (std::isnan(before)) return std::isnan(after) ? kNoLoss : kNanLost;
    if (is_floating(to_)) {
      if (!std::isfinite(after) || std::fabs(before) > largest_) return kOverflowed;
    } else if (to_ != DType::kBool && whole_value(before, rounding_) != after) {
      return kOverflowed;
    }
    return after == 0 ? kUnderflowed : kRounded;
  }

  DType from_;
  DType to_;
  Rounding rounding_;
  Overflow overflow_;
  double largest_;
};

}  // namespace

Rounding parse_rounding(std::string_view name) {
  constexpr std::pair<const char*, Rounding> kModes[] = {{"none", Rounding::kNearestEven},
                                                         {"rint", Rounding::kNearestEven},
                                                         {"floor", Rounding::kFloor},
                                                         {"ceil", Rounding::kCeil},
                                                         {"round", Rounding::kNearestAway},
                                                         {"trunc", Rounding::kTruncate},
                                                         {"odd", Rounding::kOdd}};
  std::string key = lower_case(name);
  if (key.starts_with("cast_")) key.erase(0, 5);
  std::string legal;
  for (const auto& [mode, rounding] : kModes) {
    if (key == mode) return rounding;
    append_to_list(legal, mode);
  }
  throw BadInput(fmt::format("unknown rounding mode '{:.40}'; the modes are {}", name, legal));
}

CastResult cast(const TensorView& input, DType to, Rounding rounding, Overflow overflow) {
  if (input.dtype == to && overflow != Overflow::kSaturate) return {copy_of(input), {}};
  if (is_complex(input.dtype) || is_complex(to)) {
    throw BadInput(fmt::format("cannot cast {} to {}; both must be real", dtype_name(input.dtype),
                               dtype_name(to)));
  }
  const ElementCaster caster(input.dtype, to, rounding, overflow);
  const uint64_t count = input.count();
  // A narrow type may have fewer values than the tensor has elements.
  std::vector<CastElement> table;
  if (const uint32_t width_bits = 8 * element_bytes(input.dtype);
      width_bits <= 16 && count > 1U << width_bits) {
    table.resize(1U << width_bits);
    for (uint64_t bits = 0; bits < table.size(); ++bits) table[bits] = caster(bits);
  }
  Tensor result = make_tensor(to, input.shape);
  const uint32_t size_bytes = element_bytes(to);
  uint64_t losses[kCastLossCount] = {};
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t bits = input.bits_at(i);
    const CastElement element = table.empty() ? caster(bits) : table[bits];
    std::memcpy(result.bytes.data() + i * size_bytes, &element.bits, size_bytes);
    ++losses[element.loss];
  }
  return {std::move(result),
          {losses[kOverflowed], losses[kUnderflowed], losses[kRounded], losses[kNanLost]}};
}

}  // namespace ascsim::tensor
