#include "tensor/npy.h"

#include <fmt/core.h>

#include <algorithm>

#include "tensor/format.h"
#include "tensor/names.h"

namespace ascsim::tensor {
namespace {

constexpr std::pair<std::string_view, DType> kNpyCodes[] = {
    {"b1", DType::kBool},     {"i1", DType::kInt8},  {"u1", DType::kUint8},  {"i2", DType::kInt16},
    {"u2", DType::kUint16},   {"i4", DType::kInt32}, {"u4", DType::kUint32}, {"i8", DType::kInt64},
    {"u8", DType::kUint64},   {"f2", DType::kHalf},  {"f4", DType::kFloat},  {"f8", DType::kDouble},
    {"c8", DType::kComplex64}};

// What follows `key` in the header, which is a Python dictionary.
std::string_view npy_field(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) {
    throw BadInput(fmt::format("its header has no '{}'", key));
  }
  return trim(header.substr(colon + 1));
}

DType npy_dtype(std::string_view code, std::optional<DType> unnamed) {
  std::string legal;
  for (const auto& [known, dtype] : kNpyCodes) {
    if (code == known) return dtype;
    append_to_list(legal, known);
  }
  if (code == "f1") return DType::kFloat8E5M2;
  if (code != "V1" && code != "V2" && code != "V4" && code != "V8") {
    throw BadInput(
        fmt::format("its elements are '{:.20}'; the types that can be read are {}, and "
                    "those of ml_dtypes",
                    code, legal));
  }
  const uint32_t size_bytes = code[1] - '0';
  if (!unnamed) {
    if (size_bytes == 2) return DType::kBfloat16;
    throw BadInput(fmt::format("it does not name its {}-byte type; give --dtype", size_bytes));
  }
  if (element_bytes(*unnamed) != size_bytes) {
    throw BadInput(fmt::format("its elements have {} bytes, but {} has {}", size_bytes,
                               dtype_name(*unnamed), element_bytes(*unnamed)));
  }
  return *unnamed;
}

void swap_byte_order(Tensor& tensor) {
  const uint32_t size_bytes = element_bytes(tensor.dtype) / (is_complex(tensor.dtype) ? 2 : 1);
  for (uint64_t offset = 0; offset < tensor.bytes.size(); offset += size_bytes) {
    std::reverse(tensor.bytes.data() + offset, tensor.bytes.data() + offset + size_bytes);
  }
}

// Splits off the header, and leaves the elements in `file`.
std::string_view take_npy_header(std::string_view& file) {
  const auto require_bytes = [&file](uint64_t size_bytes) {
    if (file.size() >= size_bytes) return;
    throw BadInput(fmt::format("it is truncated: it has {} bytes, but its header takes {}",
                               file.size(), size_bytes));
  };
  constexpr size_t kLengthOffset = 8;
  require_bytes(kLengthOffset + 2);
  if (!file.starts_with(kNpyMagic)) throw BadInput("it does not start as a .npy file does");
  const int version = static_cast<uint8_t>(file[kNpyMagic.size()]);
  if (version < 1 || version > 3) {
    throw BadInput(fmt::format("it has .npy version {}; 1 to 3 can be read", version));
  }
  const size_t start = kLengthOffset + (version == 1 ? 2 : 4);
  require_bytes(start);
  uint64_t length = 0;
  std::memcpy(&length, file.data() + kLengthOffset, start - kLengthOffset);
  require_bytes(start + length);
  const std::string_view header = file.substr(start, length);
  file.remove_prefix(start + length);
  return header;
}

}  // namespace

Tensor parse_npy(std::string_view file, std::optional<DType> unnamed) {
  const std::string_view header = take_npy_header(file);
  std::string_view code = npy_field(header, "descr");
  if (!code.starts_with('\'') && !code.starts_with('"')) {
    throw BadInput("its elements are records, not numbers");
  }
  code = code.substr(1, code.find(code[0], 1) - 1);
  const bool big_endian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  const DType dtype = npy_dtype(code, unnamed);
  const std::string_view sizes = npy_field(header, "shape");
  TensorView stored{dtype, parse_shape(sizes.substr(0, sizes.find(')') + 1)),
                    std::as_bytes(std::span(file))};
  const uint64_t size_bytes = count_of(stored.shape) * element_bytes(dtype);
  if (file.size() != size_bytes) {
    throw BadInput(fmt::format("it is {}: it has {} bytes of data, but {} {} takes {}",
                               file.size() < size_bytes ? "truncated" : "too long", file.size(),
                               dtype_name(dtype), shape_text(stored.shape), size_bytes));
  }

  std::vector<size_t> order(stored.shape.size());
  const bool fortran = npy_field(header, "fortran_order").starts_with("True");
  if (fortran) std::reverse(stored.shape.begin(), stored.shape.end());
  for (size_t i = 0; i < order.size(); ++i) order[i] = fortran ? order.size() - 1 - i : i;
  Tensor tensor = transpose(stored, order);
  if (big_endian) swap_byte_order(tensor);
  return tensor;
}

std::string npy_header(const TensorView& tensor) {
  std::string code = fmt::format("|V{}", element_bytes(tensor.dtype));
  for (const auto& [known, dtype] : kNpyCodes) {
    if (dtype == tensor.dtype) code = fmt::format("{}{}", known[1] == '1' ? '|' : '<', known);
  }
  const std::string sizes = shape_text(tensor.shape);
  std::string text =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", code,
                  sizes.substr(1, sizes.size() - 2), tensor.shape.size() == 1 ? "," : "");
  constexpr size_t kPreambleBytes = 10;
  constexpr size_t kAlignmentBytes = 64;
  text.append(kAlignmentBytes - 1 - (kPreambleBytes + text.size()) % kAlignmentBytes, ' ');
  text += '\n';
  const std::string version_and_length = {1, 0, static_cast<char>(text.size() & 0xFF),
                                          static_cast<char>(text.size() >> 8)};
  return std::string(kNpyMagic) + version_and_length + text;
}

}  // namespace ascsim::tensor
