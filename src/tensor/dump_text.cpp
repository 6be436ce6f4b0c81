#include "tensor/dump_text.h"

#include <fmt/core.h>

#include <charconv>
#include <set>

#include "numeric/convert.h"
#include "tensor/names.h"

namespace ascsim::tensor {
namespace {

struct DumpedCall {
  DType dtype = DType::kUint8;
  Shape shape;
  std::vector<uint64_t> values;
};

// Empty if the header line lacks it.
std::string_view dump_field(std::string_view line, std::string_view key) {
  const size_t start = line.find(key);
  if (start == std::string_view::npos) return {};
  line.remove_prefix(start + key.size());
  return trim(line.substr(0, line.find(',')));
}

template <typename Number, typename... Base>
Number dump_number(std::string_view word, Base... base) {
  Number number{};
  const auto [end, error] =
      std::from_chars(word.data(), word.data() + word.size(), number, base...);
  if (error != std::errc() || end != word.data() + word.size()) {
    throw BadInput(fmt::format("DumpTensor text has '{:.40}' in place of a number", word));
  }
  return number;
}

uint64_t dump_value_bits(std::string_view word, DType dtype) {
  if (word.starts_with("0x")) return dump_number<uint64_t>(word.substr(2), 16);
  if (is_complex(dtype)) throw BadInput("complex values in DumpTensor text must be hexadecimal");
  if (is_floating(dtype)) return from_double(dump_number<double>(word), dtype);
  if (word.starts_with('-')) return convert_bits(dump_number<int64_t>(word), DType::kInt64, dtype);
  return convert_bits(dump_number<uint64_t>(word), DType::kUint64, dtype);
}

// `text` starts at the first bracket. The first list to close at each depth gives that axis.
void parse_dump_list(std::string_view text, DumpedCall& call) {
  constexpr std::string_view kSeparators = "[], \t\r\n";
  Shape open_lists;
  for (size_t i = 0; i < text.size();) {
    const char next = text[i];
    if (kSeparators.find(next) == std::string_view::npos) {
      const std::string_view word = text.substr(i, text.find_first_of(kSeparators, i) - i);
      // A dash is a cell of the shape that lies beyond the dumped elements.
      if (word != "-") call.values.push_back(dump_value_bits(word, call.dtype));
      ++open_lists.back();
      i += word.size();
      continue;
    }
    ++i;
    if (next == '[') {
      if (!open_lists.empty()) ++open_lists.back();
      open_lists.push_back(0);
      if (open_lists.size() > call.shape.size()) call.shape.push_back(0);
      if (open_lists.size() > kMaxRank) throw BadInput("DumpTensor text nests too deeply");
    } else if (next == ']') {
      uint64_t& size = call.shape[open_lists.size() - 1];
      if (size == 0) size = open_lists.back();
      open_lists.pop_back();
      if (open_lists.empty()) return;
    }
  }
  throw BadInput(fmt::format("DumpTensor text is truncated after {} values", call.values.size()));
}

DumpedCall parse_dumped_call(std::string_view text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  DumpedCall call{parse_dtype(dump_field(line, "data_type="))};
  text = trim(text.substr(line.size()));
  const bool resized = text.starts_with("shape is");
  if (resized) text = trim(text.substr(std::min(text.find('\n'), text.size())));
  if (!text.starts_with('[')) throw BadInput("a DumpTensor line has no list of values after it");
  parse_dump_list(text, call);
  if (count_of(call.shape) != call.values.size()) call.shape = {call.values.size()};
  const std::string_view size = dump_field(line, "dump_size=");
  if (!resized && !size.empty() && dump_number<uint64_t>(size) != call.values.size()) {
    throw BadInput(fmt::format("DumpTensor text has {} values, but dump_size is {}",
                               call.values.size(), size));
  }
  return call;
}

std::vector<std::string_view> chosen_dumps(std::string_view text, std::optional<uint32_t> desc) {
  std::vector<std::string_view> chosen;
  std::set<uint32_t> tags;
  for (size_t start = text.find(kDumpMarker); start != std::string_view::npos;) {
    const size_t end = text.find(kDumpMarker, start + 1);
    const std::string_view call = text.substr(start, end - start);
    const auto tag = static_cast<uint32_t>(dump_number<int64_t>(dump_field(call, "desc=")));
    tags.insert(tag);
    if (!desc || tag == *desc) chosen.push_back(call);
    start = end;
  }
  const std::string listed = shape_text({tags.begin(), tags.end()});
  if (chosen.empty()) {
    throw BadInput(
        fmt::format("no DumpTensor call has desc={}; there are {}", desc.value_or(0), listed));
  }
  if (!desc && tags.size() > 1) {
    throw BadInput(
        fmt::format("it has DumpTensor calls with desc {}; choose one with --desc", listed));
  }
  return chosen;
}

}  // namespace

Tensor parse_dump_text(std::string_view text, std::optional<uint32_t> desc) {
  const std::vector<std::string_view> calls = chosen_dumps(text, desc);
  DumpedCall all = parse_dumped_call(calls[0]);
  bool same_shape = true;
  for (size_t i = 1; i < calls.size(); ++i) {
    const DumpedCall call = parse_dumped_call(calls[i]);
    if (call.dtype != all.dtype) {
      throw BadInput(fmt::format("DumpTensor calls with one desc have both {} and {}",
                                 dtype_name(all.dtype), dtype_name(call.dtype)));
    }
    same_shape = same_shape && call.shape == all.shape;
    all.values.insert(all.values.end(), call.values.begin(), call.values.end());
  }
  if (calls.size() > 1) all.shape.insert(all.shape.begin(), calls.size());
  Tensor tensor = make_tensor(all.dtype, same_shape ? all.shape : Shape{all.values.size()});
  const uint32_t size_bytes = element_bytes(all.dtype);
  for (size_t i = 0; i < all.values.size(); ++i) {
    std::memcpy(tensor.bytes.data() + i * size_bytes, &all.values[i], size_bytes);
  }
  return tensor;
}

}  // namespace ascsim::tensor
