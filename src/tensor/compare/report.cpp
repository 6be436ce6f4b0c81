// A comparison as text and as JSON.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tensor/compare/error_map.h"

namespace ascsim::tensor {
namespace {

nlohmann::ordered_json number_json(double value) {
  if (std::isfinite(value)) return value;
  return std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
}

nlohmann::ordered_json element_json(double value, const std::string& text, DType dtype) {
  return is_floating(dtype) ? number_json(value) : nlohmann::ordered_json::parse(text);
}

std::string criterion_text(const Comparison& comparison) {
  const Criterion& criterion = comparison.criterion;
  const char* name = method_name(criterion.method);
  switch (criterion.method) {
    case Method::kBinary:
      return name;
    case Method::kCosine:
      return fmt::format("{}: 1 - cosine is {:.3g}, at most {:.3g}", name, comparison.statistic,
                         criterion.rtol);
    case Method::kStatRelErr:
      return fmt::format("{}: mean relative error {:.3g}, at most {:.3g}", name,
                         comparison.statistic, criterion.rtol);
    default:
      return fmt::format("{}: rtol {:.3g}, atol {:.3g}, ptol {:.3g}{}", name, criterion.rtol,
                         criterion.atol, criterion.ptol,
                         criterion.method == Method::kMixed
                             ? fmt::format(", error limit {:.3g}", criterion.error_limit)
                             : "");
  }
}

}  // namespace

const char* cause_name(Cause cause) {
  constexpr const char* kNames[] = {"none", "layout", "dtype", "overflow", "precision",
                                    "tail", "block",  "shift", "scale",    "unknown"};
  return kNames[static_cast<size_t>(cause)];
}

std::string comparison_json(const Comparison& comparison) {
  using Json = nlohmann::ordered_json;
  Json worst = Json::array();
  for (const WrongElement& element : comparison.worst) {
    worst.push_back({{"index", element.index},
                     {"got", element_json(element.got, element.got_text, comparison.got_dtype)},
                     {"expected", element_json(element.expected, element.expected_text,
                                               comparison.expected_dtype)}});
  }
  const bool has_cause = comparison.cause != Cause::kNone;
  const Json json = {
      {"match", comparison.match},
      {"cause", has_cause ? Json(cause_name(comparison.cause)) : Json()},
      {"diagnosis", has_cause ? Json(comparison.diagnosis) : Json()},
      {"method", method_name(comparison.criterion.method)},
      {"rtol", comparison.criterion.rtol},
      {"atol", comparison.criterion.atol},
      {"ptol", comparison.criterion.ptol},
      {"got", {{"dtype", dtype_name(comparison.got_dtype)}, {"shape", comparison.got_shape}}},
      {"expected",
       {{"dtype", dtype_name(comparison.expected_dtype)}, {"shape", comparison.expected_shape}}},
      {"count", comparison.count},
      {"mismatches", comparison.mismatches},
      {"not_finite", comparison.not_finite},
      {"max_abs_error", number_json(comparison.max_abs_error)},
      {"statistic", number_json(comparison.statistic)},
      {"worst", worst},
  };
  // The name of a file need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

std::string comparison_text(const Comparison& comparison) {
  std::string text =
      fmt::format("{}: GOT is {} {}, EXPECTED is {} {}\n", comparison.match ? "match" : "mismatch",
                  dtype_name(comparison.got_dtype), shape_text(comparison.got_shape),
                  dtype_name(comparison.expected_dtype), shape_text(comparison.expected_shape));
  if (comparison.count != 0) {
    text += fmt::format("{} of {} elements out of tolerance ({})\nlargest finite error {:.6g}\n",
                        comparison.mismatches, comparison.count, criterion_text(comparison),
                        comparison.max_abs_error);
  }
  if (!comparison.worst.empty()) {
    text += fmt::format("\n  {:<22} {:>16} {:>16}\n", "worst at", "GOT", "EXPECTED");
  }
  for (const WrongElement& element : comparison.worst) {
    text += fmt::format("  {:<22} {:>16} {:>16}\n", shape_text(element.index), element.got_text,
                        element.expected_text);
  }
  if (!comparison.map.cells.empty()) text += "\n" + map_text(comparison.map);
  if (comparison.cause != Cause::kNone) {
    text += fmt::format("\ncause: {}\n{}\n", cause_name(comparison.cause), comparison.diagnosis);
  }
  return text;
}

}  // namespace ascsim::tensor
