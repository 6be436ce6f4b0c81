// `ascsim compare`.

#include "tensor/compare/compare.h"

#include <fmt/core.h>

#include "cli/command.h"
#include "tensor/file.h"
#include "tensor/request.h"

namespace ascsim::cli {
namespace {

constexpr Option kCompareOptions[] = {
    {"got", "FILE", "The output: a .npy file, raw bytes, or text with DumpTensor output"},
    {"expected", "FILE", "What it should be"},
    {"--dtype", "TYPE", "The type of a raw file; by default that of the other file"},
    {"--expected-dtype", "TYPE", "The type of a raw EXPECTED, if it is another"},
    {"--shape", "SIZES", "The logical shape, such as 8,3,224,224"},
    {"--format", "FORMAT", "The format in which GOT is stored"},
    {"--desc", "N", "Which DumpTensor calls to read"},
    {"--method", "NAME", "mixed, stat_rel_err, close, cosine, binary, requant or quant"},
    {"--rtol", "X", "Relative tolerance"},
    {"--atol", "X", "Absolute tolerance"},
    {"--ptol", "X", "The share of elements that may be out of tolerance"},
    {"--json", nullptr, "Print JSON"},
    {"--plot", "FILE", "Write a map of the errors as a PNG"},
};

std::optional<double> tolerance_option(const Arguments& arguments, const char* name) {
  if (!arguments.has(name)) return {};
  const std::string text = arguments.value(name);
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0') {
    throw tensor::BadInput(fmt::format("{} is '{:.40}', which is not a number", name, text));
  }
  return value;
}

tensor::CompareOptions parse_compare_options(const Arguments& arguments) {
  tensor::CompareOptions options{.rtol = tolerance_option(arguments, "--rtol"),
                                 .atol = tolerance_option(arguments, "--atol"),
                                 .ptol = tolerance_option(arguments, "--ptol"),
                                 .got_name = arguments.value("got"),
                                 .expected_name = arguments.value("expected")};
  if (arguments.has("--method")) options.method = tensor::parse_method(arguments.value("--method"));
  if (arguments.has("--format")) options.format = tensor::parse_layout(arguments.value("--format"));
  if (arguments.has("--shape")) options.shape = tensor::parse_shape(arguments.value("--shape"));
  return options;
}

struct ComparedFile {
  std::string path;
  bool is_raw;
  tensor::ReadOptions options;
  tensor::Tensor contents;
};

ComparedFile describe_compared(const Arguments& arguments, const char* name, const char* dtype) {
  ComparedFile file{arguments.value(name)};
  file.is_raw = tensor::kind_of_file(file.path) == tensor::FileKind::kRaw;
  if (arguments.has(dtype)) file.options.dtype = tensor::parse_dtype(arguments.value(dtype));
  if (arguments.has("--desc")) {
    file.options.desc = tensor::parse_option_number("desc", arguments.value("--desc"), 0);
  }
  return file;
}

// A raw file of the wrong size is bad input, unless another format or type accounts for it.
void check_raw_size(const ComparedFile& file, const tensor::CompareOptions& options,
                    const tensor::Comparison& comparison) {
  if (!file.is_raw || !options.shape || options.format) return;
  if (comparison.cause == tensor::Cause::kLayout || comparison.cause == tensor::Cause::kDtype)
    return;
  const DType dtype = file.contents.dtype;
  const uint64_t has_bytes = bytes_of(dtype, file.contents.view().count());
  const uint64_t needs_bytes = bytes_of(dtype, tensor::count_of(*options.shape));
  if (has_bytes == needs_bytes) return;
  throw tensor::BadInput(fmt::format("{} has {} bytes, but {} {} takes {}", file.path, has_bytes,
                                     tensor::dtype_name(dtype), tensor::shape_text(*options.shape),
                                     needs_bytes));
}

void read_compared(ComparedFile& file, const tensor::CompareOptions& options) {
  // Only the shape tells whether the last byte of a 4-bit file holds one element or two.
  if (file.options.dtype && tensor::is_four_bit(*file.options.dtype) && !options.format) {
    file.options.shape = options.shape;
  }
  file.contents = tensor::read_tensor(file.path, file.options);
}

int compare_files(const Arguments& arguments) {
  if (!arguments.has("expected")) {
    throw tensor::BadInput("name two files: `ascsim compare out.npy golden.npy`");
  }
  const tensor::CompareOptions options = parse_compare_options(arguments);
  ComparedFile got = describe_compared(arguments, "got", "--dtype");
  ComparedFile expected = describe_compared(
      arguments, "expected", arguments.has("--expected-dtype") ? "--expected-dtype" : "--dtype");
  // A file that knows its type goes first, and lends it to one that does not.
  const bool got_borrows = got.is_raw && !got.options.dtype;
  ComparedFile& first = got_borrows ? expected : got;
  ComparedFile& second = got_borrows ? got : expected;
  read_compared(first, options);
  if (second.is_raw && !second.options.dtype) second.options.dtype = first.contents.dtype;
  read_compared(second, options);

  if (options.shape && got.contents.view().count() != tensor::count_of(*options.shape) &&
      expected.contents.view().count() != tensor::count_of(*options.shape)) {
    check_raw_size(got, options, {});
    check_raw_size(expected, options, {});
  }
  const tensor::Comparison comparison =
      tensor::compare(got.contents.view(), expected.contents.view(), options);
  check_raw_size(got, options, comparison);
  check_raw_size(expected, options, comparison);

  if (arguments.has("--plot")) {
    tensor::write_file(arguments.value("--plot"), tensor::comparison_png(comparison));
  }
  fmt::print("{}", arguments.has("--json") ? tensor::comparison_json(comparison) + "\n"
                                           : tensor::comparison_text(comparison));
  return comparison.match ? 0 : 1;
}

}  // namespace

const Command kCompareCommand = {
    .name = "compare",
    .summary = "Say whether two tensors match, and if not, where and why",
    .details =
        "  ascsim compare out.npy golden.npy --plot errors.png\n"
        "  ascsim compare out.bin golden.bin --dtype half --shape 8,2048\n\n"
        "The status is 0 for a match, 1 for a mismatch and 2 for bad input. By default floats are\n"
        "compared by `mixed` and integers by `binary`; a tolerance with no method selects `close`.",
    .options = kCompareOptions,
    .run = compare_files};

}  // namespace ascsim::cli
