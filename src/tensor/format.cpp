#include "tensor/format.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "tensor/blocking.h"
#include "tensor/names.h"
#include "tensor/strided_copy.h"

namespace ascsim::tensor {
namespace {

// A matrix has a batch B, rows R and columns K.
constexpr std::string_view kMatrixAxes = "BRK";

struct FormatRow {
  const char* name;
  std::string_view canonical;  // empty for ND
  std::string_view pattern;    // as Blocking has it
  size_t joined_axes = 1;      // how many of the first stored axes the shape shows as one
};

// Manual: 数据排布格式 and 关键分形格式详解. In the order of Format.
constexpr FormatRow kFormatRows[kFormatCount] = {
    {"ND", "", ""},
    {"NCHW", "NCHW", "NCHW"},
    {"NHWC", "NCHW", "NHWC"},
    {"HWCN", "NCHW", "HWCN"},
    {"CHWN", "NCHW", "CHWN"},
    {"NCDHW", "NCDHW", "NCDHW"},
    {"NDHWC", "NCDHW", "NDHWC"},
    {"DHWCN", "NCDHW", "DHWCN"},
    {"DHWNC", "NCDHW", "DHWNC"},
    {"NC1HWC0", "NCHW", "NCHWc"},
    {"FRACTAL_Z", "NCHW", "CHWNnc", 3},
    {"NDC1HWC0", "NCDHW", "NDCHWc"},
    {"FRACTAL_Z_3D", "NCDHW", "DCHWNnc", 4},
    {"FRACTAL_NZ", kMatrixAxes, "BKRrk"},
    {"FRACTAL_ZZ", kMatrixAxes, "BRKrk"},
    {"FRACTAL_ZN", kMatrixAxes, "BRKkr"},
};

struct FormatAlias {
  const char* name;
  Layout layout;
};

constexpr FormatAlias kFormatAliases[] = {
    {"5HD", {Format::kNc1hwc0}},
    {"NZ", {Format::kFractalNz}},
    {"ZZ", {Format::kFractalZz}},
    {"ZN", {Format::kFractalZn}},
    {"NC1HWC0_C04", {Format::kNc1hwc0, 4}},
    {"FRACTAL_Z_C04", {Format::kFractalZ, 4}},
    {"FRACTAL_NZ_C0_2", {Format::kFractalNz, 2}},
    {"FRACTAL_NZ_C0_4", {Format::kFractalNz, 4}},
    {"FRACTAL_NZ_C0_8", {Format::kFractalNz, 8}},
    {"FRACTAL_NZ_C0_16", {Format::kFractalNz, 16}},
    {"FRACTAL_NZ_C0_32", {Format::kFractalNz, 32}},
};

const FormatRow& row_of(Format format) { return kFormatRows[static_cast<size_t>(format)]; }
bool is_matrix_format(Format format) { return row_of(format).canonical == kMatrixAxes; }
bool names_its_axes(Format format) { return format != Format::kNd && !is_blocked(format); }

// The format whose order the unpadded shape has. ND stands for the canonical order.
Format plain_format_of(const Conversion& conversion) {
  if (names_its_axes(conversion.from.format)) return conversion.from.format;
  return names_its_axes(conversion.to.format) ? conversion.to.format : Format::kNd;
}

// The axes that a shape of too few stands for (Graph Engine guide).
std::string_view letters_for_rank(std::string_view order, size_t rank) {
  constexpr std::string_view kFewAxes[][4] = {
      {"NCHW", "C", "CH", "CHW"}, {"NHWC", "C", "HW", "HWC"}, {"HWCN", "C", "CN", "WCN"}};
  for (const auto& row : kFewAxes) {
    if (row[0] == order && rank >= 1 && rank <= 3) return row[rank];
  }
  return order;
}

// How `format`, which is not ND, sees a plain tensor of this shape.
NamedAxes axes_for(Format format, Format plain, const Shape& shape) {
  const FormatRow& row = row_of(format);
  count_of(shape);
  if (is_matrix_format(format)) {
    if (shape.size() < 2) {
      throw BadInput(fmt::format("{} needs at least 2 axes, but the shape is {}", row.name,
                                 shape_text(shape)));
    }
    const uint64_t batch = count_of({shape.begin(), shape.end() - 2});
    return {std::string(kMatrixAxes), {batch, shape[shape.size() - 2], shape.back()}};
  }
  const std::string_view order = plain == Format::kNd ? row.canonical : row_of(plain).pattern;
  if (order.size() != row.canonical.size()) {
    throw BadInput(fmt::format("{} has {} axes, but {} stores {}", format_name(plain), order.size(),
                               row.name, row.canonical.size()));
  }
  const std::string_view letters =
      plain == Format::kNd ? order : letters_for_rank(order, shape.size());
  if (letters.size() != shape.size()) {
    throw BadInput(fmt::format("{} needs the {} axes {}, but the shape is {}", row.name,
                               order.size(), order, shape_text(shape)));
  }
  return {std::string(letters), shape};
}

// The manual gives no C0 for 64-bit types; 32 bytes there too is our choice.
Blocking blocking_of(const Layout& layout, DType dtype) {
  const uint64_t usual_c0 = is_four_bit(dtype) ? 64 : 32 / element_bytes(dtype);
  if (layout.groups > 1) return {"TCHWNnc", layout.c0 != 0 ? layout.c0 : kFractalRows};
  return {row_of(layout.format).pattern, layout.c0 != 0 ? layout.c0 : usual_c0};
}

// Grouped weights are stored as T block-diagonal tiles, each of as many groups as fill its
// fractals. Returns the axes of those tiles.
NamedAxes group_tiles(const NamedAxes& weights, uint64_t groups, uint64_t c0) {
  const uint64_t inputs = weights.size_of('C');
  const uint64_t outputs = weights.size_of('N') / groups;
  if (outputs * groups != weights.size_of('N')) {
    throw BadInput(fmt::format("{} groups do not divide the {} output channels", groups,
                               weights.size_of('N')));
  }
  const uint64_t per_tile = std::min(
      groups, std::lcm(c0 / std::gcd(inputs, c0), kFractalRows / std::gcd(outputs, kFractalRows)));
  return {"TNCHW",
          {(groups + per_tile - 1) / per_tile, per_tile * outputs, per_tile * inputs,
           weights.size_of('H'), weights.size_of('W')}};
}

// The weights must not be empty.
void copy_groups(std::byte* dst, const std::byte* src, bool into_tiles, const NamedAxes& weights,
                 const NamedAxes& tiles, uint64_t groups, uint64_t size_bytes) {
  const uint64_t outputs = weights.size_of('N') / groups;
  const uint64_t per_tile = tiles.size_of('N') / outputs;
  const NamedAxes& to = into_tiles ? tiles : weights;
  const NamedAxes& from = into_tiles ? weights : tiles;
  std::vector<CopyAxis> axes;
  for (const char letter : weights.letters) {
    axes.push_back({letter == 'N' ? outputs : weights.size_of(letter),
                    to.stride_of(letter) * size_bytes, from.stride_of(letter) * size_bytes});
  }
  const uint64_t diagonal_step =
      outputs * tiles.stride_of('N') + weights.size_of('C') * tiles.stride_of('C');
  for (uint64_t group = 0; group < groups; ++group) {
    const uint64_t in_tiles =
        group / per_tile * tiles.stride_of('T') + group % per_tile * diagonal_step;
    const uint64_t in_weights = group * outputs * weights.stride_of('N');
    copy_strided(dst + (into_tiles ? in_tiles : in_weights) * size_bytes,
                 src + (into_tiles ? in_weights : in_tiles) * size_bytes, axes, size_bytes);
  }
}

Shape stored_shape(const Layout& layout, Format plain, const Shape& shape, DType dtype) {
  if (layout.groups == 0) throw BadInput("the number of groups is 0; it must be at least 1");
  if (layout.groups > 1 && layout.format != Format::kFractalZ) {
    throw BadInput(fmt::format("{} has no groups; only FRACTAL_Z has", format_name(layout.format)));
  }
  if (layout.format == Format::kNd) return shape;
  NamedAxes axes = axes_for(layout.format, plain, shape);
  if (layout.format == plain) return shape;
  const Blocking blocking = blocking_of(layout, dtype);
  if (layout.groups > 1) axes = group_tiles(axes, layout.groups, blocking.c0);
  const Shape sizes = blocked_sizes(blocking, axes);
  count_of(sizes);
  const auto rest = sizes.begin() + row_of(layout.format).joined_axes + (layout.groups > 1 ? 1 : 0);
  Shape stored = is_matrix_format(layout.format) ? Shape(shape.begin(), shape.end() - 2)
                                                 : Shape{count_of({sizes.begin(), rest})};
  std::copy(rest, sizes.end(), std::back_inserter(stored));
  return stored;
}

// The plain shape that a blocked input has if its padding counts as data.
Shape padded_shape(const Conversion& conversion, const Shape& input, DType dtype) {
  const FormatRow& row = row_of(conversion.from.format);
  const bool matrix = is_matrix_format(conversion.from.format);
  const std::string_view pattern = row.pattern.substr(matrix ? 1 : 0);
  if (row.joined_axes > 1 || input.size() < pattern.size() ||
      (!matrix && input.size() > pattern.size())) {
    throw BadInput(fmt::format("{} of shape {} does not tell its logical shape; give that too",
                               row.name, shape_text(input)));
  }
  const auto blocks = input.end() - pattern.size();
  const NamedAxes stored{std::string(pattern), {blocks, input.end()}};
  const Format plain = plain_format_of(conversion);
  std::string_view order = plain == Format::kNd ? row.canonical : row_of(plain).pattern;
  if (matrix) order = kMatrixAxes.substr(1);
  Shape shape(input.begin(), blocks);
  for (const char letter : order) {
    shape.push_back(stored.size_of(letter) * stored.size_of(static_cast<char>(letter - 'A' + 'a')));
  }
  if (stored_shape(conversion.from, plain, shape, dtype) != input) {
    throw BadInput(fmt::format("{} is not a shape of {} for {}, whose C0 is {}", shape_text(input),
                               row.name, dtype_name(dtype),
                               blocking_of(conversion.from, dtype).c0));
  }
  return shape;
}

Shape logical_shape(const Conversion& conversion, const Shape& input, DType dtype) {
  const uint64_t count = count_of(input);
  Shape shape = conversion.shape;
  if (shape.empty()) {
    shape = is_blocked(conversion.from.format) ? padded_shape(conversion, input, dtype) : input;
  }
  const Shape stored = stored_shape(conversion.from, plain_format_of(conversion), shape, dtype);
  if (count_of(stored) != count) {
    throw BadInput(fmt::format("the input has {} elements, but {} {} in {} takes {}, as {}", count,
                               dtype_name(dtype), shape_text(shape),
                               format_name(conversion.from.format), count_of(stored),
                               shape_text(stored)));
  }
  return shape;
}

void store_elements(Tensor& stored, const std::byte* plain, const Layout& layout,
                    const NamedAxes& axes) {
  const Blocking blocking = blocking_of(layout, stored.dtype);
  const uint64_t size_bytes = element_bytes(stored.dtype);
  if (layout.groups == 1) {
    return block_elements(stored.bytes.data(), plain, blocking, axes, size_bytes);
  }
  const NamedAxes tiles = group_tiles(axes, layout.groups, blocking.c0);
  Bytes tiled(count_of(tiles.sizes) * size_bytes);
  std::memset(tiled.data(), 0, tiled.size());
  copy_groups(tiled.data(), plain, true, axes, tiles, layout.groups, size_bytes);
  block_elements(stored.bytes.data(), tiled.data(), blocking, tiles, size_bytes);
}

void load_elements(Tensor& plain, const std::byte* stored, const Layout& layout,
                   const NamedAxes& axes) {
  const Blocking blocking = blocking_of(layout, plain.dtype);
  const uint64_t size_bytes = element_bytes(plain.dtype);
  if (layout.groups == 1) {
    return unblock_elements(plain.bytes.data(), stored, blocking, axes, size_bytes);
  }
  const NamedAxes tiles = group_tiles(axes, layout.groups, blocking.c0);
  Bytes tiled(count_of(tiles.sizes) * size_bytes);
  unblock_elements(tiled.data(), stored, blocking, tiles, size_bytes);
  copy_groups(plain.bytes.data(), tiled.data(), false, axes, tiles, layout.groups, size_bytes);
}

}  // namespace

Layout parse_layout(std::string_view name) {
  std::string key = lower_case(name);
  for (const std::string_view prefix : {"acl_", "format_"}) {
    if (key.starts_with(prefix)) key.erase(0, prefix.size());
  }
  std::string legal;
  for (size_t i = 0; i < kFormatCount; ++i) {
    if (key == lower_case(kFormatRows[i].name)) return {static_cast<Format>(i)};
    append_to_list(legal, kFormatRows[i].name);
  }
  for (const FormatAlias& alias : kFormatAliases) {
    if (key == lower_case(alias.name)) return alias.layout;
    append_to_list(legal, alias.name);
  }
  throw BadInput(fmt::format("unknown format '{:.40}'; the formats are {}", name, legal));
}

const char* format_name(Format format) { return row_of(format).name; }

Shape storage_shape(const Layout& layout, const Shape& canonical, DType dtype) {
  return stored_shape(layout, Format::kNd, canonical, dtype);
}

Shape input_shape(const Conversion& conversion, DType dtype) {
  return stored_shape(conversion.from, plain_format_of(conversion), conversion.shape, dtype);
}

Shape converted_shape(const Conversion& conversion, const Shape& input, DType dtype) {
  return stored_shape(conversion.to, plain_format_of(conversion),
                      logical_shape(conversion, input, dtype), dtype);
}

Tensor convert_format(const TensorView& input, const Conversion& conversion) {
  const Format plain = plain_format_of(conversion);
  const Shape shape = logical_shape(conversion, input.shape, input.dtype);
  Tensor result = make_tensor(input.dtype, stored_shape(conversion.to, plain, shape, input.dtype));
  if (input.bytes.empty()) return result;
  const Layout& from = conversion.from;
  const Layout& to = conversion.to;
  const bool result_is_plain = to.format == Format::kNd || to.format == plain;
  const std::byte* elements = input.bytes.data();
  Tensor between;
  if (is_blocked(from.format)) {
    if (!result_is_plain) between = make_tensor(input.dtype, shape);
    load_elements(result_is_plain ? result : between, elements, from,
                  axes_for(from.format, plain, shape));
    elements = between.bytes.data();
  } else if (result_is_plain) {
    std::memcpy(result.bytes.data(), elements, result.bytes.size());
  }
  if (!result_is_plain) store_elements(result, elements, to, axes_for(to.format, plain, shape));
  return result;
}

Tensor transpose(const TensorView& input, const std::vector<size_t>& order) {
  const size_t rank = input.shape.size();
  std::vector<size_t> identity(rank);
  std::iota(identity.begin(), identity.end(), 0);
  if (!std::is_permutation(order.begin(), order.end(), identity.begin(), identity.end())) {
    throw BadInput(fmt::format("{} is not an order of {} axes",
                               shape_text({order.begin(), order.end()}), rank));
  }
  Shape shape(rank);
  std::vector<CopyAxis> axes(rank);
  uint64_t dst_stride_bytes = element_bytes(input.dtype);
  uint64_t src_stride_bytes = dst_stride_bytes;
  for (size_t i = rank; i-- > 0;) {
    shape[i] = input.shape[order[i]];
    axes[i].size = input.shape[i];
    axes[i].src_stride_bytes = std::exchange(src_stride_bytes, src_stride_bytes * input.shape[i]);
    axes[order[i]].dst_stride_bytes = std::exchange(dst_stride_bytes, dst_stride_bytes * shape[i]);
  }
  Tensor result = make_tensor(input.dtype, std::move(shape));
  copy_strided(result.bytes.data(), input.bytes.data(), std::move(axes),
               element_bytes(input.dtype));
  return result;
}

}  // namespace ascsim::tensor
