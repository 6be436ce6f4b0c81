#include "tensor/compare/compare.h"

#include <fmt/core.h>

#include "tensor/compare/error_map.h"
#include "tensor/compare/evidence.h"
#include "tensor/compare/measure.h"

namespace ascsim::tensor {
namespace {

Shape without_unit_axes(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

// A raw file or a dump is flat, and takes the shape that is given or that the other tensor has.
void settle_shapes(TensorView& got, TensorView& expected, const std::optional<Shape>& given) {
  if (given) {
    const uint64_t count = count_of(*given);
    if (count != got.count() && count != expected.count()) {
      throw BadInput(fmt::format("shape {} has {} elements, but GOT has {} and EXPECTED has {}",
                                 shape_text(*given), count, got.count(), expected.count()));
    }
    if (got.count() == count) got.shape = *given;
    if (expected.count() == count) expected.shape = *given;
  }
  if (got.count() != expected.count()) return;
  if (got.shape.size() <= 1 || without_unit_axes(got.shape) == without_unit_axes(expected.shape)) {
    if (expected.shape.size() > 1 || got.shape.size() <= 1) got.shape = expected.shape;
  }
  if (expected.shape.size() <= 1) expected.shape = got.shape;
}

TensorView as_real(TensorView tensor) {
  if (!is_complex(tensor.dtype)) return tensor;
  tensor.dtype = tensor.dtype == DType::kComplex32 ? DType::kHalf : DType::kFloat;
  tensor.shape.push_back(2);
  return tensor;
}

std::string element_text(const Elements& elements, uint64_t index) {
  const uint64_t bits = elements.view().bits_at(index);
  const double value = elements[index];
  if (elements.dtype() == DType::kUint64) return std::to_string(bits);
  if (elements.dtype() == DType::kInt64) return std::to_string(static_cast<int64_t>(bits));
  if (!is_floating(elements.dtype())) return std::to_string(static_cast<int64_t>(value));
  if (std::isnan(value)) return "nan";
  if (elements.dtype() == DType::kDouble) return fmt::format("{}", value);
  return fmt::format("{}", static_cast<float>(value));
}

// By absolute error, with NaN and infinities first, and then by index.
std::vector<WrongElement> worst_elements(const Elements& got, const Elements& expected,
                                         const std::vector<uint8_t>& wrong, size_t limit) {
  std::vector<std::pair<double, uint64_t>> heap;  // minus the error, and the index
  for (uint64_t i = 0; i < wrong.size() && limit != 0; ++i) {
    if (wrong[i] == 0) continue;
    const double error = std::abs(got[i] - expected[i]);
    const std::pair entry(std::isnan(error) ? -kNoLimit : -error, i);
    if (heap.size() == limit) {
      if (entry > heap.front()) continue;
      std::pop_heap(heap.begin(), heap.end());
      heap.pop_back();
    }
    heap.push_back(entry);
    std::push_heap(heap.begin(), heap.end());
  }
  std::sort_heap(heap.begin(), heap.end());
  std::vector<WrongElement> worst;
  for (const auto& [error, i] : heap) {
    Shape index = expected.view().shape;
    uint64_t rest = i;
    for (auto place = index.rbegin(); place != index.rend(); ++place) {
      const uint64_t size = *place;
      *place = rest % size;
      rest /= size;
    }
    worst.push_back({index, got[i], expected[i], element_text(got, i), element_text(expected, i)});
  }
  return worst;
}

// What can still be said when no guess holds.
Diagnosis unexplained(const Mismatch& mismatch) {
  const auto say = [](const std::string& what) {
    return Diagnosis{Cause::kUnknown, "No known cause fits: " + what + "."};
  };
  if (!mismatch.same_size()) {
    return say(fmt::format("GOT has {} elements and EXPECTED has {}", mismatch.got.count(),
                           mismatch.expected.count()));
  }
  if (mismatch.wrong.count == 0) return say("the errors are small, but too many for this method");
  const auto all_wrong_are = [&](auto holds) {
    return mismatch.holds_everywhere([&](uint64_t i) {
      return !mismatch.is_wrong(i) || holds(mismatch.got[i], mismatch.expected[i]);
    });
  };
  if (mismatch.holds_everywhere([&](uint64_t i) { return mismatch.got[i] == 0; })) {
    return say("GOT is all zeros, so check that the kernel ran and that its output was copied");
  }
  if (all_wrong_are([](double got, double) { return !std::isfinite(got); })) {
    return say("every wrong element of GOT is NaN or infinite");
  }
  if (all_wrong_are([](double got, double expected) { return got == 0 && expected == 0; })) {
    return say("the two differ only in the sign of zero");
  }
  return say("no layout, type, shift, factor or region explains the errors better than chance");
}

// Where two guesses hold, the one that explains the wrong values wins over one that only says
// where they are; and overflow, which loses a value, wins over the rounding that comes with it.
Diagnosis diagnose(const Mismatch& mismatch) {
  if (mismatch.got.count() == 0 || mismatch.expected.count() == 0) return unexplained(mismatch);
  if (mismatch.same_size() && mismatch.wrong.count == 0) return unexplained(mismatch);
  for (const auto try_guess : {guess_dtype, guess_layout, guess_length}) {
    if (const Guess guess = try_guess(mismatch)) return *guess;
  }
  if (!mismatch.same_size()) return unexplained(mismatch);
  for (const auto try_guess :
       {guess_overflow, guess_precision, guess_scale, guess_shift, guess_region}) {
    if (const Guess guess = try_guess(mismatch)) return *guess;
  }
  return unexplained(mismatch);
}

Comparison compare_logical(TensorView got, TensorView expected, const CompareOptions& options) {
  settle_shapes(got, expected, options.shape);
  Comparison result{.got_dtype = got.dtype,
                    .expected_dtype = expected.dtype,
                    .got_shape = got.shape,
                    .expected_shape = expected.shape};
  got = as_real(got);
  expected = as_real(expected);
  result.criterion = choose_criterion(options, got.dtype, expected.dtype);
  if (result.criterion.method == Method::kRequant) got.dtype = expected.dtype = DType::kInt8;
  const Elements got_elements(got);
  const Elements expected_elements(expected);

  std::vector<uint8_t> wrong;
  if (got.count() == expected.count()) wrong = measure(got_elements, expected_elements, result);
  const bool values_match = result.match;
  result.match = values_match && got.shape == expected.shape;
  if (!wrong.empty()) {
    result.worst = worst_elements(got_elements, expected_elements, wrong, options.worst_count);
    result.map = map_errors(got_elements, expected.shape, wrong);
  }
  if (result.match || !options.diagnose) return result;

  Diagnosis diagnosis{};
  if (values_match) {
    diagnosis = {Cause::kLayout,
                 fmt::format("Only the shapes differ: the two agree once GOT is reshaped to {}.",
                             shape_text(result.expected_shape))};
  } else if (result.criterion.method == Method::kBinary && got.count() == expected.count() &&
             wrong.empty()) {
    diagnosis = {Cause::kDtype,
                 fmt::format("Only the types differ: the two agree once EXPECTED is cast to {}.",
                             dtype_name(got.dtype))};
  } else {
    diagnosis = diagnose({got_elements, expected_elements,
                          tolerance_of(result.criterion, got.dtype), std::move(wrong), options});
  }
  result.cause = diagnosis.cause;
  result.diagnosis = std::move(diagnosis.sentence);
  return result;
}

// The format whose axes are in canonical order.
Format logical_format(Format stored) {
  if (stored == Format::kNd || stored >= Format::kFractalNz) return Format::kNd;
  const bool has_depth = (stored >= Format::kNcdhw && stored <= Format::kDhwnc) ||
                         stored == Format::kNdc1hwc0 || stored == Format::kFractalZ3d;
  return has_depth ? Format::kNcdhw : Format::kNchw;
}

Comparison compare_stored(const TensorView& got, const TensorView& expected, const Layout& format,
                          const CompareOptions& options) {
  if (!is_blocked(format.format)) {
    // A conversion would take the shape in stored order.
    const Shape logical = options.shape.value_or(expected.shape);
    const Shape stored = storage_shape(format, logical, got.dtype);
    const Conversion conversion{format, {logical_format(format.format)}, stored};
    if (options.shape && expected.shape == stored && stored != logical) {
      return compare_logical(convert_format(got, conversion).view(),
                             convert_format(expected, conversion).view(), options);
    }
    return compare_logical(convert_format(got, conversion).view(), expected, options);
  }

  const auto is_storage_of = [&](const Shape& logical) {
    try {
      return count_of(storage_shape(format, logical, got.dtype)) == got.count();
    } catch (const BadInput&) {
      return false;
    }
  };
  const bool both_stored =
      options.shape
          ? expected.count() != count_of(*options.shape) ||
                expected.shape == storage_shape(format, *options.shape, expected.dtype)
          : got.shape.size() >= 4 && got.shape == expected.shape && !is_storage_of(expected.shape);
  const Conversion conversion{format,
                              {logical_format(format.format)},
                              options.shape.value_or(both_stored ? Shape{} : expected.shape)};
  const Tensor logical = convert_format(got, conversion);
  if (!both_stored) return compare_logical(logical.view(), expected, options);
  return compare_logical(logical.view(), convert_format(expected, conversion).view(), options);
}

}  // namespace

Comparison compare(const TensorView& got, const TensorView& expected,
                   const CompareOptions& options) {
  if (!options.format) return compare_logical(got, expected, options);
  Comparison result = compare_stored(got, expected, *options.format, options);
  if (result.cause != Cause::kUnknown && result.cause != Cause::kLayout) return result;

  // The format that was given may itself be the mistake.
  if (options.shape && count_of(*options.shape) != expected.count()) return result;
  const Comparison as_stored = compare_logical(got, expected, options);
  if (as_stored.match) {
    result.cause = Cause::kLayout;
    result.diagnosis = fmt::format("GOT is not stored as {}: the two agree with no conversion.",
                                   format_name(options.format->format));
  } else if (as_stored.cause == Cause::kLayout) {
    result.cause = Cause::kLayout;
    result.diagnosis = as_stored.diagnosis;
  }
  return result;
}

}  // namespace ascsim::tensor
