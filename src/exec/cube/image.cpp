// LoadImageToLocal: crops, pads and converts an image, one channel of one pixel at a time.
#include "isa/image.h"

#include <algorithm>

#include "exec/executor.h"
#include "numeric/convert.h"

namespace ascsim {
namespace {

float colour_at(const Instruction& instruction, const ImageArgs& args, int64_t row, int64_t column,
                size_t colour) {
  const bool is_chroma = instruction.operand_count == 3 && colour != 0;
  const Operand& plane = instruction.operands[is_chroma ? 2 : 1];
  const int64_t offset_bytes = is_chroma
                                   ? row / 2 * plane.steps[0].stride_bytes + column / 2 * 2
                                   : row * plane.steps[0].stride_bytes + column * args.pixel_bytes;
  const int value = plane.data<uint8_t>()[offset_bytes + args.colour_bytes[colour]];
  if (instruction.dtype == DType::kUint8) return static_cast<float>(value);
  const auto centred = static_cast<float>(value - args.mean[colour]);
  if (instruction.dtype == DType::kInt8) return centred;
  // The manual does not say where this rounds. We round once, at the end.
  return (centred - args.least[colour]) * args.factor[colour];
}

void load_pixels(const Instruction& instruction) {
  const auto args = instruction.args<ImageArgs>();
  const size_t element_bytes = bytes_of(instruction.dtype);
  std::byte* to = instruction.operands[0].address;
  for (int row = -args.top; row < args.height + args.bottom; ++row) {
    for (int column = -args.left; column < args.width + args.right; ++column) {
      const int nearest_column = std::clamp(column, 0, args.width - 1);
      const bool is_border = column != nearest_column && !args.repeats_edges;
      for (size_t channel = 0; channel < args.channels; ++channel, to += element_bytes) {
        float value = args.extra_channel;
        if (is_border && channel < std::size(args.border)) {
          value = args.border[channel];
        } else if (channel < args.colours) {
          value = colour_at(instruction, args, std::clamp(row, 0, args.height - 1), nearest_column,
                            channel);
        }
        const uint64_t bits = from_double(value, instruction.dtype);
        std::memcpy(to, &bits, element_bytes);
      }
    }
  }
}

const ExecutorFamily kImageExecutors([](Executors& executors) {
  for (const Op op : {op::kLoadImageToL1, op::kLoadImageToUb}) executors.set(op, load_pixels);
});

}  // namespace
}  // namespace ascsim
