#include "tensor/compare/elements.h"

#include <algorithm>
#include <mutex>

#include "numeric/convert.h"

namespace ascsim::tensor {
namespace {

const float* value_table(DType dtype) {
  static std::once_flag filled[kDTypeCount];
  static std::vector<float> tables[kDTypeCount];
  const auto slot = static_cast<size_t>(dtype);
  std::call_once(filled[slot], [&] {
    const bool is_byte = dtype <= DType::kBool;
    const uint32_t mask = is_four_bit(dtype) ? 15 : 0xffff;
    tables[slot].resize(size_t{1} << (8 * element_bytes(dtype)));
    for (uint32_t bits = 0; bits < tables[slot].size(); ++bits) {
      tables[slot][bits] = static_cast<float>(is_byte ? bits : to_double(bits & mask, dtype));
    }
  });
  return tables[slot].data();
}

int least_exponent(DType dtype) {
  switch (dtype) {
    case DType::kHalf:
    case DType::kFloat8E5M2:
      return -14;
    case DType::kFloat8E4M3:
      return -6;
    case DType::kDouble:
      return -1022;
    default:
      return is_four_bit(dtype) ? 0 : -126;
  }
}

}  // namespace

Elements::Elements(TensorView view)
    : view_(std::move(view)),
      data_(view_.bytes.data()),
      count_(view_.count()),
      two_bytes_(element_bytes(view_.dtype) == 2) {
  if (element_bytes(view_.dtype) <= 2) table_ = value_table(view_.dtype);
}

void Elements::read(uint64_t first, std::span<double> values) const {
  double* out = values.data();
  const size_t count = values.size();
  if (dtype() == DType::kFloat) {
    for (size_t i = 0; i < count; ++i) out[i] = load<float>(first + i);
  } else if (dtype() == DType::kDouble) {
    std::memcpy(out, data_ + first * sizeof(double), count * sizeof(double));
  } else if (two_bytes_) {
    for (size_t i = 0; i < count; ++i) out[i] = table_[load<uint16_t>(first + i)];
  } else {
    for (size_t i = 0; i < count; ++i) out[i] = (*this)[first + i];
  }
}

int fraction_bits(DType dtype) {
  switch (dtype) {
    case DType::kDouble:
      return 52;
    case DType::kFloat:
      return 23;
    case DType::kHalf:
      return 10;
    case DType::kBfloat16:
      return 7;
    case DType::kHifloat8:
    case DType::kFloat8E4M3:
      return 3;
    case DType::kFloat8E5M2:
    case DType::kFloat4x2E1M2:
      return 2;
    case DType::kFloat4x2E2M1:
      return 1;
    case DType::kFloat8E8M0:
      return 0;
    default:
      return static_cast<int>(bits_of(dtype)) - 1;
  }
}

double ulp_at(double value, DType dtype) {
  if (!is_floating(dtype)) return 1;
  const int exponent = std::clamp(std::ilogb(value), least_exponent(dtype), 1023);
  return std::ldexp(1.0, exponent - fraction_bits(dtype));
}

}  // namespace ascsim::tensor
