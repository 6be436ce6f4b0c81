// Guesses that the values are right, but stored as another type or in another order.

#include <fmt/core.h>

#include <numeric>

#include "tensor/compare/evidence.h"
#include "tensor/compare/measure.h"

namespace ascsim::tensor {
namespace {

// Either tensor may be the one that is stored unusually.
struct Suspect {
  const Mismatch& mismatch;
  bool is_got;

  const Elements& stored() const { return is_got ? mismatch.got : mismatch.expected; }
  const Elements& plain() const { return is_got ? mismatch.expected : mismatch.got; }
  const char* role() const { return is_got ? "GOT" : "EXPECTED"; }
  const char* other_role() const { return is_got ? "EXPECTED" : "GOT"; }
  const std::string& file() const {
    return is_got ? mismatch.options.got_name : mismatch.options.expected_name;
  }

  // `value` is what the guess makes of the suspect at this index of the other tensor.
  bool add(Trial& trial, double value, uint64_t index) const {
    const double other = plain()[index];
    return trial.add(is_got ? value : other, is_got ? other : value, mismatch.is_wrong(index));
  }

  bool is_explained_by(const Elements& repaired, const Tolerance& tolerance) const {
    const uint64_t count = std::min(repaired.count(), plain().count());
    Trial trial(mismatch, tolerance, count);
    for (uint64_t i = 0; i < count; ++i) {
      if (!add(trial, repaired[i], i)) return false;
    }
    return trial.bits() >= kConvincingBits;
  }

  // Reads the suspect with these strides, in elements, as far as it goes.
  bool is_explained_by(const Shape& shape, const Shape& strides) const {
    Trial trial(mismatch, mismatch.tolerance, plain().count());
    Shape index(shape.size());
    uint64_t offset = 0;
    for (uint64_t i = 0; i < plain().count() && offset < stored().count(); ++i) {
      if (!add(trial, stored()[offset], i)) return false;
      for (size_t axis = shape.size(); axis-- > 0;) {
        offset += strides[axis];
        if (++index[axis] < shape[axis]) break;
        offset -= strides[axis] * shape[axis];
        index[axis] = 0;
      }
    }
    return trial.bits() >= kConvincingBits;
  }
};

Shape dense_strides(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

Guess reinterpret_as(const Suspect& suspect, DType dtype) {
  const Elements& stored = suspect.stored();
  const uint64_t count = stored.view().bytes.size() / element_bytes(dtype);
  if (dtype == stored.dtype() || is_four_bit(stored.dtype())) return {};
  if (count != suspect.plain().count() && !suspect.mismatch.same_size()) return {};
  const DType other = suspect.plain().dtype();
  const bool other_is_coarser =
      is_floating(dtype) && is_floating(other) && fraction_bits(other) < fraction_bits(dtype);
  const DType coarser = other_is_coarser ? other : dtype;
  const Elements repaired(
      {dtype, {count}, stored.view().bytes.first(count * element_bytes(dtype))});
  if (!suspect.is_explained_by(repaired,
                               tolerance_of(choose_criterion({}, coarser, dtype), coarser))) {
    return {};
  }
  const char* extent = count == suspect.plain().count()  ? "the two agree"
                       : count < suspect.plain().count() ? "it agrees as far as it goes"
                                                         : "its first part agrees";
  return Diagnosis{
      Cause::kDtype,
      fmt::format("The bytes of {} are {}, not {}: read as {}, {}.", suspect.role(),
                  dtype_name(dtype), dtype_name(stored.dtype()), dtype_name(dtype), extent)};
}

Guess convert_back(const Suspect& suspect, const Layout& from, Format to) {
  const TensorView& stored = suspect.stored().view();
  const Conversion conversion{from, {to}, suspect.plain().view().shape};
  const TensorView flat{stored.dtype, {stored.count()}, stored.bytes};
  try {
    converted_shape(conversion, flat.shape, flat.dtype);
  } catch (const BadInput&) {
    return {};  // The format does not take this rank or this size.
  }
  const Tensor repaired = convert_format(flat, conversion);
  if (!suspect.is_explained_by(Elements(repaired.view()), suspect.mismatch.tolerance)) return {};
  std::string sizes;
  for (const uint64_t size : conversion.shape) {
    sizes += fmt::format("{}{}", sizes.empty() ? "" : ",", size);
  }
  return Diagnosis{
      Cause::kLayout,
      fmt::format("{} is stored as {}: the two agree after `ascsim convert {} --from {}{} --to {} "
                  "--shape {} -o fixed.npy`.",
                  suspect.role(), format_name(from.format), suspect.file(),
                  format_name(from.format), from.c0 == 0 ? "" : fmt::format(" --c0 {}", from.c0),
                  format_name(to), sizes)};
}

Guess guess_blocked(const Suspect& suspect) {
  struct Route {
    Format from;
    Format to;
    size_t rank;  // 0 for any from 2 up
  };
  constexpr Route kRoutes[] = {
      {Format::kNc1hwc0, Format::kNchw, 4},   {Format::kFractalZ, Format::kNchw, 4},
      {Format::kNdc1hwc0, Format::kNcdhw, 5}, {Format::kFractalZ3d, Format::kNcdhw, 5},
      {Format::kFractalNz, Format::kNd, 0},   {Format::kFractalZz, Format::kNd, 0},
      {Format::kFractalZn, Format::kNd, 0},   {Format::kNc1hwc0, Format::kNhwc, 4},
      {Format::kFractalZ, Format::kHwcn, 4},  {Format::kFractalZ, Format::kNhwc, 4},
      {Format::kNdc1hwc0, Format::kNdhwc, 5}, {Format::kFractalZ3d, Format::kDhwcn, 5},
  };
  const size_t rank = suspect.plain().view().shape.size();
  // L0C has 16 whatever the type, and the first layer of a network may have 4.
  for (const uint32_t c0 : {0U, 16U, 4U}) {
    if (c0 * bits_of(suspect.stored().dtype()) == 256) continue;
    for (const Route& route : kRoutes) {
      if (route.rank == 0 ? rank < 2 || c0 == 4 : rank != route.rank) continue;
      if (Guess guess = convert_back(suspect, {route.from, c0}, route.to)) return guess;
    }
  }
  return {};
}

// The suspect is `stored_shape`, and axis i of the other tensor is its axis `back[i]`.
Diagnosis describe_transpose(const Suspect& suspect, const Shape& stored_shape, const Shape& back) {
  struct Route {
    const char* from;
    const char* to;
  };
  constexpr Route kRoutes[] = {{"NHWC", "NCHW"}, {"NCHW", "NHWC"},   {"HWCN", "NCHW"},
                               {"NCHW", "HWCN"}, {"NDHWC", "NCDHW"}, {"NCDHW", "NDHWC"}};
  for (const Route& route : kRoutes) {
    const std::string_view from = route.from;
    if (from.size() != back.size()) continue;
    std::string to;
    std::string sizes;
    for (size_t axis = 0; axis < back.size(); ++axis) {
      to += from[back[axis]];
      sizes += fmt::format("{}{}", axis == 0 ? "" : ",", stored_shape[axis]);
    }
    if (to != route.to) continue;
    return {Cause::kLayout,
            fmt::format("{} is stored as {}: the two agree after `ascsim convert {} --from {} --to "
                        "{} --shape {} -o fixed.npy`.",
                        suspect.role(), from, suspect.file(), from, to, sizes)};
  }
  return {Cause::kLayout,
          fmt::format("{0} is transposed: `{0}.reshape({1}).transpose({2})` agrees with {3}.",
                      suspect.role(), shape_text(stored_shape), shape_text(back),
                      suspect.other_role())};
}

Guess guess_transposed(const Suspect& suspect) {
  const Shape& shape = suspect.plain().view().shape;
  if (!suspect.mismatch.same_size() || shape.size() > 6) return {};
  Shape back(shape.size());
  std::iota(back.begin(), back.end(), 0);
  std::vector<Shape> tried;
  do {
    Shape stored_shape(shape.size());
    for (size_t axis = 0; axis < shape.size(); ++axis) stored_shape[back[axis]] = shape[axis];
    const Shape stored_strides = dense_strides(stored_shape);
    Shape strides(shape.size());
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      strides[axis] = shape[axis] == 1 ? 0 : stored_strides[back[axis]];
    }
    // Moving an axis of size 1 changes nothing, and nor does the first order.
    if (std::find(tried.begin(), tried.end(), strides) != tried.end()) continue;
    tried.push_back(strides);
    if (tried.size() > 1 && suspect.is_explained_by(shape, strides)) {
      return describe_transpose(suspect, stored_shape, back);
    }
  } while (std::next_permutation(back.begin(), back.end()));
  return {};
}

Guess guess_padded(const Suspect& suspect) {
  const Shape& shape = suspect.plain().view().shape;
  const Shape& padded = suspect.stored().view().shape;
  if (shape.size() < 2 || shape.back() == suspect.plain().count()) return {};
  if (padded.size() == shape.size() && padded != shape &&
      std::equal(shape.begin(), shape.end(), padded.begin(), std::less_equal()) &&
      !std::equal(shape.begin() + 1, shape.end(), padded.begin() + 1) &&
      suspect.is_explained_by(shape, dense_strides(padded))) {
    return Diagnosis{Cause::kLayout,
                     fmt::format("{} is padded to {}: the two agree once it is cropped to {}.",
                                 suspect.role(), shape_text(padded), shape_text(shape))};
  }
  // In a buffer of the right size, rows padded to a 32-byte block push the last ones out.
  const uint64_t row = shape.back();
  const uint64_t rows = suspect.plain().count() / row;
  const uint64_t block = 256 / bits_of(suspect.stored().dtype());
  const uint64_t pitch = suspect.mismatch.same_size() ? (row + block - 1) / block * block
                                                      : suspect.stored().count() / rows;
  if (pitch <= row || !suspect.is_explained_by({rows, row}, {pitch, 1})) return {};
  return Diagnosis{Cause::kLayout,
                   fmt::format("The rows of {} start {} elements apart, not {}: the two agree once "
                               "the padding after each row is dropped.",
                               suspect.role(), pitch, row)};
}

}  // namespace

Guess guess_dtype(const Mismatch& mismatch) {
  for (const bool is_got : {true, false}) {
    const Suspect suspect{mismatch, is_got};
    // The type of the other tensor is the likeliest.
    for (const DType dtype :
         {suspect.plain().dtype(), DType::kFloat, DType::kHalf, DType::kBfloat16, DType::kInt32,
          DType::kUint32, DType::kInt16, DType::kUint16, DType::kInt8, DType::kUint8, DType::kInt64,
          DType::kUint64, DType::kDouble, DType::kFloat8E4M3, DType::kFloat8E5M2}) {
      if (Guess guess = reinterpret_as(suspect, dtype)) return guess;
    }
  }
  return {};
}

Guess guess_layout(const Mismatch& mismatch) {
  // Every layout starts with the same element, so this spares most tensors the conversions.
  const double got = mismatch.got[0];
  const double expected = mismatch.expected[0];
  if (!mismatch.tolerance.agrees(got, expected) && !mismatch.tolerance.is_near(got, expected)) {
    return {};
  }
  for (const bool is_got : {true, false}) {
    const Suspect suspect{mismatch, is_got};
    if (suspect.stored().count() < suspect.plain().count()) continue;
    for (const auto try_guess : {guess_blocked, guess_transposed, guess_padded}) {
      if (Guess guess = try_guess(suspect)) return guess;
    }
  }
  return {};
}

Guess guess_length(const Mismatch& mismatch) {
  const uint64_t got = mismatch.got.count();
  const uint64_t expected = mismatch.expected.count();
  if (got == expected ||
      !Suspect{mismatch, true}.is_explained_by(mismatch.got, mismatch.tolerance)) {
    return {};
  }
  return Diagnosis{Cause::kTail,
                   fmt::format("GOT has {} elements and EXPECTED has {}: the two agree without the "
                               "last {} of {}.",
                               got, expected, std::max(got, expected) - std::min(got, expected),
                               got > expected ? "GOT" : "EXPECTED")};
}

}  // namespace ascsim::tensor
