// Reads what DumpTensor prints, here or on a card, from among a program's other output.
#pragma once

#include <optional>

#include "tensor/tensor.h"

namespace ascsim::tensor {

inline constexpr std::string_view kDumpMarker = "DumpTensor: desc=";

// See ReadOptions::desc. Throws BadInput.
Tensor parse_dump_text(std::string_view text, std::optional<uint32_t> desc);

}  // namespace ascsim::tensor
