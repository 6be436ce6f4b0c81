// A dense, row-major tensor on the host.
#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "isa/dtype.h"

namespace ascsim::tensor {

// The user's input is wrong. A command exits with status 2, and Python raises ValueError.
struct BadInput : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

using Shape = std::vector<uint64_t>;

inline constexpr size_t kMaxRank = 32;
// Small enough that no size in bytes, padded or not, can wrap.
inline constexpr uint64_t kMaxElements = uint64_t{1} << 48;

// Throws BadInput beyond kMaxRank or kMaxElements. A shape of rank 0 has one element.
uint64_t count_of(const Shape& shape);
// Takes "2,3", "2x3", "(2, 3)" or "[2, 3]".
Shape parse_shape(std::string_view text);
// "[2, 3]"
std::string shape_text(const Shape& shape);

// Takes NumPy's names, a kernel's and the usual short ones: "float16", "half", "fp16".
DType parse_dtype(std::string_view name);
// As NumPy and ml_dtypes spell it.
const char* dtype_name(DType dtype);

// In memory a 4-bit element has the low half of a byte to itself, as in ml_dtypes. Only raw files
// and the device pack two to a byte.
constexpr uint32_t element_bytes(DType dtype) { return static_cast<uint32_t>(bytes_of(dtype)); }

constexpr bool is_four_bit(DType dtype) {
  return dtype == DType::kInt4 || dtype == DType::kFloat4x2E2M1 || dtype == DType::kFloat4x2E1M2;
}

constexpr bool is_complex(DType dtype) {
  return dtype == DType::kComplex32 || dtype == DType::kComplex64;
}

struct TensorView {
  DType dtype = DType::kUint8;
  Shape shape;
  std::span<const std::byte> bytes;  // count_of(shape) elements; not necessarily aligned

  uint64_t count() const { return bytes.size() / element_bytes(dtype); }
  // The bit pattern of an element, as numeric/convert.h takes it.
  uint64_t bits_at(uint64_t index) const {
    uint64_t bits = 0;
    std::memcpy(&bits, bytes.data() + index * element_bytes(dtype), element_bytes(dtype));
    return bits;
  }
};

// Memory that starts unwritten: clearing it would cost as much as a conversion.
class Bytes {
 public:
  Bytes() = default;
  // Throws BadInput if the machine has less memory than this.
  explicit Bytes(uint64_t size_bytes);

  std::byte* data() { return data_.get(); }
  const std::byte* data() const { return data_.get(); }
  uint64_t size() const { return size_bytes_; }
  std::span<std::byte> span() { return {data(), size()}; }
  std::span<const std::byte> span() const { return {data(), size()}; }

 private:
  std::unique_ptr<std::byte[]> data_;
  uint64_t size_bytes_ = 0;
};

// Move-only; copy_of makes a copy.
struct Tensor {
  DType dtype = DType::kUint8;
  Shape shape;
  Bytes bytes;

  TensorView view() const { return {dtype, shape, bytes.span()}; }
};

// Its elements are unwritten.
Tensor make_tensor(DType dtype, Shape shape);
Tensor copy_of(const TensorView& tensor);

// From and to bytes as a raw file or the device holds them, with 4-bit elements packed, the first
// in the low bits. Throws BadInput, with both numbers, if the size does not fit the shape.
Tensor from_raw(std::span<const std::byte> raw, DType dtype, Shape shape);
Bytes to_raw(const TensorView& tensor);

}  // namespace ascsim::tensor
