#include "tensor/tensor.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "tensor/names.h"

namespace ascsim::tensor {
namespace {

struct DTypeNames {
  DType dtype;
  const char* name;
  std::string_view aliases;  // each between spaces
};

constexpr DTypeNames kDTypeNames[] = {
    {DType::kBool, "bool", ""},
    {DType::kInt4, "int4", " int4b "},
    {DType::kInt8, "int8", ""},
    {DType::kUint8, "uint8", ""},
    {DType::kInt16, "int16", ""},
    {DType::kUint16, "uint16", ""},
    {DType::kInt32, "int32", ""},
    {DType::kUint32, "uint32", ""},
    {DType::kInt64, "int64", ""},
    {DType::kUint64, "uint64", ""},
    {DType::kHalf, "float16", " half fp16 "},
    {DType::kBfloat16, "bfloat16", " bf16 "},
    {DType::kFloat, "float32", " float fp32 "},
    {DType::kDouble, "float64", " double fp64 "},
    {DType::kComplex32, "complex32", ""},
    {DType::kComplex64, "complex64", ""},
    {DType::kHifloat8, "hifloat8", ""},
    {DType::kFloat8E4M3, "float8_e4m3fn", " fp8_e4m3fn "},
    {DType::kFloat8E5M2, "float8_e5m2", " fp8_e5m2 "},
    {DType::kFloat8E8M0, "float8_e8m0fnu", " fp8_e8m0 float8_e8m0 "},
    {DType::kFloat4x2E2M1, "float4_e2m1fn", " fp4x2_e2m1 float4_e2m1 "},
    {DType::kFloat4x2E1M2, "float4_e1m2", " fp4x2_e1m2 "},
};

// Faulting in small pages takes longer than filling them. This is only a hint, so it may fail.
void prefer_huge_pages(std::byte* data, uint64_t size_bytes) {
  constexpr uint64_t kHugePageBytes = 2 << 20;
  if (size_bytes < 2 * kHugePageBytes) return;
  const uint64_t skip_bytes = -reinterpret_cast<uintptr_t>(data) % kHugePageBytes;
  madvise(data + skip_bytes, (size_bytes - skip_bytes) / kHugePageBytes * kHugePageBytes,
          MADV_HUGEPAGE);
}

}  // namespace

uint64_t count_of(const Shape& shape) {
  if (shape.size() > kMaxRank) {
    throw BadInput(fmt::format("a shape has {} axes; the most is {}", shape.size(), kMaxRank));
  }
  // An empty axis does not excuse the others, whose product still becomes a stride.
  uint64_t count = 1;
  for (const uint64_t size : shape) {
    if (__builtin_mul_overflow(count, std::max<uint64_t>(size, 1), &count) ||
        count > kMaxElements) {
      throw BadInput(
          fmt::format("shape {} has more than {} elements", shape_text(shape), kMaxElements));
    }
  }
  return std::find(shape.begin(), shape.end(), 0) == shape.end() ? count : 0;
}

Shape parse_shape(std::string_view text) {
  const auto refusal = [text] {
    return BadInput(fmt::format("'{:.80}' is not a shape; write sizes such as 8,3,224,224", text));
  };
  std::string_view rest = trim(text);
  if ((rest.starts_with('(') && rest.ends_with(')')) ||
      (rest.starts_with('[') && rest.ends_with(']'))) {
    rest = trim(rest.substr(1, rest.size() - 2));
  } else if (rest.empty()) {
    throw refusal();
  }
  Shape shape;
  while (!rest.empty()) {
    const auto [end, error] =
        std::from_chars(rest.data(), rest.data() + rest.size(), shape.emplace_back());
    if (error != std::errc()) throw refusal();
    rest = trim(rest.substr(end - rest.data()));
    if (rest.empty()) break;
    if (rest[0] != ',' && rest[0] != 'x') throw refusal();
    rest = trim(rest.substr(1));
  }
  count_of(shape);
  return shape;
}

std::string shape_text(const Shape& shape) {
  std::string text;
  for (const uint64_t size : shape) append_to_list(text, std::to_string(size));
  return "[" + text + "]";
}

DType parse_dtype(std::string_view name) {
  std::string key = lower_case(name);
  if (key.starts_with("dt_")) key.erase(0, 3);
  if (key.ends_with("_t")) key.resize(key.size() - 2);
  const std::string alias = " " + key + " ";
  std::string legal;
  for (const DTypeNames& row : kDTypeNames) {
    if (key == row.name || row.aliases.find(alias) != std::string_view::npos) return row.dtype;
    append_to_list(legal, row.name);
  }
  throw BadInput(fmt::format("unknown dtype '{:.40}'; the dtypes are {}", name, legal));
}

const char* dtype_name(DType dtype) {
  for (const DTypeNames& row : kDTypeNames) {
    if (row.dtype == dtype) return row.name;
  }
  return "uint8";
}

Bytes::Bytes(uint64_t size_bytes) : size_bytes_(size_bytes) {
  static const uint64_t memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (size_bytes <= memory_bytes) data_.reset(new (std::nothrow) std::byte[size_bytes]);
  if (data_ == nullptr) {
    throw BadInput(fmt::format("no memory for a tensor of {} bytes; this machine has {} in all",
                               size_bytes, memory_bytes));
  }
  prefer_huge_pages(data(), size_bytes);
}

Tensor make_tensor(DType dtype, Shape shape) {
  const uint64_t size_bytes = count_of(shape) * element_bytes(dtype);
  return {dtype, std::move(shape), Bytes(size_bytes)};
}

Tensor copy_of(const TensorView& tensor) {
  Tensor copy{tensor.dtype, tensor.shape, Bytes(tensor.bytes.size())};
  std::copy(tensor.bytes.begin(), tensor.bytes.end(), copy.bytes.data());
  return copy;
}

Tensor from_raw(std::span<const std::byte> raw, DType dtype, Shape shape) {
  const uint64_t count = count_of(shape);
  const uint64_t size_bytes = is_four_bit(dtype) ? (count + 1) / 2 : count * element_bytes(dtype);
  if (raw.size() != size_bytes) {
    throw BadInput(fmt::format("there are {} bytes, but {} {} takes {}", raw.size(),
                               dtype_name(dtype), shape_text(shape), size_bytes));
  }
  if (!is_four_bit(dtype)) return copy_of({dtype, std::move(shape), raw});
  Tensor tensor = make_tensor(dtype, std::move(shape));
  for (uint64_t i = 0; i < count; ++i) {
    tensor.bytes.data()[i] = (raw[i / 2] >> (i % 2 * 4)) & std::byte{15};
  }
  return tensor;
}

Bytes to_raw(const TensorView& tensor) {
  if (!is_four_bit(tensor.dtype)) return copy_of(tensor).bytes;
  Bytes raw((tensor.count() + 1) / 2);
  std::fill_n(raw.data(), raw.size(), std::byte{0});
  for (uint64_t i = 0; i < tensor.count(); ++i) {
    raw.data()[i / 2] |= (tensor.bytes[i] & std::byte{15}) << (i % 2 * 4);
  }
  return raw;
}

}  // namespace ascsim::tensor
