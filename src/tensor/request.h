// A change of format and type as a user asks for it, at the command line or from Python.
#pragma once

#include <functional>
#include <optional>

#include "tensor/cast.h"
#include "tensor/format.h"

namespace ascsim::tensor {

// By the names of the options, without dashes: from, to, to-dtype, shape, round, overflow, c0 and
// groups. Returns null for one that is not given.
using OptionLookup = std::function<const char*(const char* name)>;

struct ConvertRequest {
  Conversion conversion;
  std::optional<DType> to_dtype;
  Rounding rounding = Rounding::kNearestEven;
  Overflow overflow = Overflow::kDefault;
};

// These throw BadInput.
uint32_t parse_option_number(const char* name, std::string_view text, uint32_t least);
ConvertRequest parse_convert_request(const OptionLookup& option);
// Padding is dropped before the cast and added after it, so each side has the C0 of its own type.
CastResult convert(const TensorView& input, const ConvertRequest& request);

}  // namespace ascsim::tensor
