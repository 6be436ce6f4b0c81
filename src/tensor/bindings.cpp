// The C functions behind the Python package. python/ascsim/_library.py mirrors these layouts.
#include <fmt/core.h>

#include <charconv>

#include "tensor/request.h"

namespace ascsim::tensor {

struct ForeignTensor {
  const char* dtype;
  const uint64_t* shape;
  uint64_t rank;
  const std::byte* data;
};

// What a call gives back. It points into itself, and lives until ascsim_free_answer.
struct ForeignAnswer {
  enum Status : uint64_t { kDone, kBadInput, kFailed };

  Status status = kDone;
  const char* text = nullptr;  // the error, or a comparison as JSON
  const char* report = nullptr;
  ForeignTensor tensor = {};
  CastCounts counts;

  // Python sees only what is above.
  std::string held_text;
  std::string held_report;
  Tensor held_tensor;
};

namespace {

TensorView view_of_foreign(const ForeignTensor& tensor) {
  TensorView view{parse_dtype(tensor.dtype), {tensor.shape, tensor.shape + tensor.rank}};
  view.bytes = {tensor.data, count_of(view.shape) * element_bytes(view.dtype)};
  return view;
}

// `options` has names and values in turn, and ends with null.
OptionLookup foreign_options(const char* const* options) {
  return [options](const char* name) -> const char* {
    for (const char* const* option = options; *option != nullptr; option += 2) {
      if (std::strcmp(*option, name) == 0) return option[1];
    }
    return nullptr;
  };
}

ForeignAnswer* answer_with(const std::function<void(ForeignAnswer&)>& work) {
  auto* answer = new ForeignAnswer;
  try {
    work(*answer);
  } catch (const BadInput& error) {
    answer->status = ForeignAnswer::kBadInput;
    answer->held_text = error.what();
  } catch (const std::exception& error) {
    answer->status = ForeignAnswer::kFailed;
    answer->held_text = error.what();
  }
  answer->text = answer->held_text.c_str();
  answer->report = answer->held_report.c_str();
  const Tensor& held = answer->held_tensor;
  answer->tensor = {dtype_name(held.dtype), held.shape.data(), held.shape.size(),
                    held.bytes.data()};
  return answer;
}

}  // namespace

extern "C" {

ASCSIM_EXPORT ForeignAnswer* ascsim_convert(const ForeignTensor* input,
                                            const char* const* options) {
  return answer_with([&](ForeignAnswer& answer) {
    CastResult result =
        convert(view_of_foreign(*input), parse_convert_request(foreign_options(options)));
    answer.held_tensor = std::move(result.tensor);
    answer.counts = result.counts;
  });
}

ASCSIM_EXPORT void ascsim_free_answer(ForeignAnswer* answer) { delete answer; }

}  // extern "C"

}  // namespace ascsim::tensor
