// `ascsim convert`.

#include <fmt/core.h>

#include "cli/command.h"
#include "tensor/file.h"
#include "tensor/request.h"

namespace ascsim::cli {
namespace {

constexpr Option kConvertOptions[] = {
    {"input", "FILE", "A .npy file, raw bytes, or text with DumpTensor output"},
    {"-o", "FILE", "The result: .npy if its name ends so, else raw bytes"},
    {"--from", "FORMAT", "The input's format; ND by default"},
    {"--to", "FORMAT", "The result's format; the input's by default"},
    {"--shape", "SIZES", "The shape without padding, such as 8,3,224,224"},
    {"--dtype", "TYPE", "The input's type, if the file does not name it"},
    {"--to-dtype", "TYPE", "Cast to this type"},
    {"--round", "MODE", "rint (the default), floor, ceil, round, trunc or odd"},
    {"--overflow", "MODE", "default (integers clamp, floats become infinite), saturate or wrap"},
    {"--c0", "N", "Elements in a block; those in 32 bytes by default"},
    {"--groups", "N", "Groups of the convolution, for FRACTAL_Z"},
    {"--desc", "N", "Which DumpTensor calls to read"},
};

tensor::Tensor read_convert_input(const Arguments& arguments,
                                  const tensor::Conversion& conversion) {
  tensor::ReadOptions options;
  if (arguments.has("--desc")) {
    options.desc = tensor::parse_option_number("desc", arguments.value("--desc"), 0);
  }
  if (!arguments.has("--dtype")) return tensor::read_tensor(arguments.value("input"), options);
  const DType dtype = tensor::parse_dtype(arguments.value("--dtype"));
  options.dtype = dtype;
  if (!conversion.shape.empty()) options.shape = tensor::input_shape(conversion, dtype);
  tensor::Tensor input = tensor::read_tensor(arguments.value("input"), options);
  if (input.dtype != dtype) {
    throw tensor::BadInput(fmt::format("{} holds {}, but --dtype is {}; to cast, use --to-dtype",
                                       arguments.value("input"), tensor::dtype_name(input.dtype),
                                       tensor::dtype_name(dtype)));
  }
  return input;
}

std::string describe_stored(const tensor::Tensor& stored, const tensor::Layout& layout) {
  return fmt::format("{} {} {}", tensor::dtype_name(stored.dtype),
                     tensor::format_name(layout.format), tensor::shape_text(stored.shape));
}

int convert_file(const Arguments& arguments) {
  if (!arguments.has("input") || !arguments.has("-o")) {
    throw tensor::BadInput(
        "name an input and an output: `ascsim convert x.npy --from NCHW --to NC1HWC0 -o y.npy`");
  }
  const tensor::ConvertRequest request = tensor::parse_convert_request([&](const char* name) {
    const auto given = arguments.options.find(std::string("--") + name);
    return given == arguments.options.end() ? nullptr : given->second.c_str();
  });
  const tensor::Conversion& conversion = request.conversion;
  const tensor::Tensor input = read_convert_input(arguments, conversion);
  const auto [output, counts] = tensor::convert(input.view(), request);
  tensor::write_tensor(arguments.value("-o"), output.view());

  fmt::print("{} -> {}\n", describe_stored(input, conversion.from),
             describe_stored(output, conversion.to));
  if (tensor::is_blocked(conversion.from.format) && conversion.shape.empty()) {
    fmt::print("any padding is kept as data; give --shape to drop it\n");
  }
  if (request.to_dtype) {
    fmt::print("cast: {} overflowed, {} underflowed to zero, {} rounded, {} NaN lost\n",
               counts.overflowed, counts.underflowed, counts.rounded, counts.nan_lost);
  }
  return 0;
}

}  // namespace

const Command kConvertCommand = {
    .name = "convert",
    .summary = "Change the format or the type of a tensor in a file",
    .details =
        "  ascsim convert x.npy --from NCHW --to NC1HWC0 -o y.npy\n"
        "  ascsim convert c.bin --dtype half --from NZ --to ND --shape 20,28 -o c.npy\n\n"
        "Formats: ND, NCHW, NHWC, HWCN, CHWN, NCDHW, NDHWC, DHWCN, DHWNC, NC1HWC0, NDC1HWC0,\n"
        "FRACTAL_Z, FRACTAL_Z_3D, FRACTAL_NZ, FRACTAL_ZZ and FRACTAL_ZN.\n"
        "--shape has its axes in the order of --from or --to, whichever first names an order;\n"
        "if neither does, in the order N, C, (D,) H, W, or with rows before columns.",
    .options = kConvertOptions,
    .run = convert_file};

}  // namespace ascsim::cli
