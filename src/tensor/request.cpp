#include "tensor/request.h"

#include <fmt/core.h>

#include <charconv>

namespace ascsim::tensor {
namespace {

Overflow parse_overflow_mode(std::string_view name) {
  if (name == "default") return Overflow::kDefault;
  if (name == "saturate") return Overflow::kSaturate;
  if (name == "wrap") return Overflow::kWrap;
  throw BadInput(
      fmt::format("unknown overflow mode '{:.40}'; the modes are default, saturate, wrap", name));
}

// Each goes to whichever side has a use for it.
void apply_c0_and_groups(Conversion& conversion, const char* c0, const char* groups) {
  bool took_c0 = c0 == nullptr;
  const uint32_t group_count = groups == nullptr ? 1 : parse_option_number("groups", groups, 1);
  bool took_groups = group_count == 1;
  for (Layout* layout : {&conversion.from, &conversion.to}) {
    if (c0 != nullptr && is_blocked(layout->format) && layout->c0 == 0) {
      layout->c0 = parse_option_number("c0", c0, 1);
      took_c0 = true;
    }
    if (layout->format == Format::kFractalZ) {
      layout->groups = group_count;
      took_groups = true;
    }
  }
  if (!took_c0) throw BadInput("c0 is given, but neither format has a C0 to choose");
  if (!took_groups) throw BadInput("groups is given, but neither format is FRACTAL_Z");
}

// The number of elements alone would let swapped axes or the wrong C0 pass.
void check_blocked_input(const TensorView& input, const Conversion& conversion) {
  if (!is_blocked(conversion.from.format) || conversion.shape.empty()) return;
  const Shape stored = input_shape(conversion, input.dtype);
  if (stored.size() != input.shape.size() || stored == input.shape) return;
  throw BadInput(fmt::format("the input has shape {}, but {} {} in {} has {}",
                             shape_text(input.shape), dtype_name(input.dtype),
                             shape_text(conversion.shape), format_name(conversion.from.format),
                             shape_text(stored)));
}

}  // namespace

uint32_t parse_option_number(const char* name, std::string_view text, uint32_t least) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < least) {
    throw BadInput(fmt::format("{} is '{:.40}'; it must be a whole number from {} to {}", name,
                               text, least, UINT32_MAX));
  }
  return number;
}

ConvertRequest parse_convert_request(const OptionLookup& option) {
  ConvertRequest request;
  if (const char* name = option("from")) request.conversion.from = parse_layout(name);
  request.conversion.to = request.conversion.from;
  if (const char* name = option("to")) request.conversion.to = parse_layout(name);
  if (const char* sizes = option("shape")) request.conversion.shape = parse_shape(sizes);
  apply_c0_and_groups(request.conversion, option("c0"), option("groups"));
  if (const char* name = option("to-dtype")) request.to_dtype = parse_dtype(name);
  if (const char* name = option("round")) request.rounding = parse_rounding(name);
  if (const char* name = option("overflow")) request.overflow = parse_overflow_mode(name);
  return request;
}

CastResult convert(const TensorView& input, const ConvertRequest& request) {
  const Conversion& whole = request.conversion;
  check_blocked_input(input, whole);
  if (!request.to_dtype) return {convert_format(input, whole), {}};
  // Refuses a bad request before the slow part.
  converted_shape(whole, input.shape, input.dtype);
  Layout plain = whole.from;
  if (is_blocked(plain.format)) plain = is_blocked(whole.to.format) ? Layout{} : whole.to;
  const Tensor unpadded = convert_format(input, {whole.from, plain, whole.shape});
  CastResult result = cast(unpadded.view(), *request.to_dtype, request.rounding, request.overflow);
  if (whole.to.format != plain.format) {
    result.tensor = convert_format(result.tensor.view(), {plain, whole.to});
  }
  return result;
}

}  // namespace ascsim::tensor
