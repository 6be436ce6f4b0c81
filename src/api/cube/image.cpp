// SetAippFunctions and LoadImageToLocal.
#include "isa/image.h"

#include <fmt/core.h>

#include "api/copy/move.h"

namespace ascsim {
namespace {

using AscendC::AippInputFormat;

void set_colours(const Call& call, const abi::ImageSource& source, ImageArgs& args) {
  const AscendC::AippSwapParams& swap = source.params.swapParams;
  args.pixel_bytes = 1;
  args.colours = ImageArgs::kColours;
  switch (source.format) {
    case AippInputFormat::YUV400_U8:
      args.colours = 1;
      return;
    case AippInputFormat::YUV420SP_U8:
      args.colour_bytes[swap.isSwapUV ? 1 : 2] = 1;
      return;
    case AippInputFormat::RGB888_U8:
    case AippInputFormat::XRGB8888_U8:
      args.pixel_bytes = source.format == AippInputFormat::RGB888_U8 ? 3 : 4;
      for (size_t i = 0; i < ImageArgs::kColours; ++i) {
        args.colour_bytes[i] =
            (swap.isSwapRB ? 2 - i : i) + (args.pixel_bytes == 4 && swap.isSwapAX ? 1 : 0);
      }
      return;
  }
  call.reject(Kind::kBadParameter, "was set up with a format that is not an AippInputFormat");
}

void require_window(const Call& call, const AscendC::LoadImageToLocalParams& window, bool one_row,
                    bool has_chroma) {
  call.require(image_range::kWidth, window.horizSize);
  if (!one_row) call.require(image_range::kHeight, window.vertSize);
  call.require(image_range::kLeft, window.horizStartPos);
  call.require(image_range::kTop, window.vertStartPos);
  call.require(image_range::kSourceWidth, window.srcHorizSize);
  for (const uint16_t size :
       {window.topPadSize, window.botPadSize, window.leftPadSize, window.rightPadSize}) {
    call.require(image_range::kPadding, size);
  }
  if (window.horizStartPos % 2 != 0 ||
      (has_chroma && (window.vertStartPos | window.srcHorizSize) % 2 != 0)) {
    call.reject(
        Kind::kMisaligned,
        "needs an even horizStartPos, and for YUV420SP an even vertStartPos and srcHorizSize");
  }
}

}  // namespace

void abi::set_image(const ImageSource& source) {
  Call call(op::kSetImage, ASCSIM_CALL_SITE);
  call.set_dtype(source.result);
  const AscendC::AippParams<half>& params = source.params;
  call.require(image_range::kPaddingMode, params.paddingParams.paddingMode);
  call.require(image_range::kChannelMode, params.cPaddingParams.cPaddingMode);
  // The manual defines these only in figures.
  if (params.cscParams.isEnableCsc || params.paddingParams.paddingMode > 1) {
    call.reject(Kind::kUnsupported,
                "with isEnableCsc, or paddingMode 2 or 3, is not implemented in ascsim");
  }
  call.core().state<std::optional<ImageSource>>() = source;
}

void abi::load_image(const TensorRef& dst, DType dtype,
                     const AscendC::LoadImageToLocalParams& params) {
  const bool to_ub = dst.memory == Memory::kUb;
  Call call(to_ub ? op::kLoadImageToUb : op::kLoadImageToL1, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  const auto& source = call.core().state<std::optional<ImageSource>>();
  if (!source || source->result != dtype) {
    call.reject(Kind::kBadParameter,
                fmt::format("needs SetAippFunctions to be called first, with an AippParams<{}>",
                            name_of(dtype)));
  }
  const auto& [border, swap, line, conversion, channels, colour_space] = source->params;
  const bool has_chroma = source->format == AippInputFormat::YUV420SP_U8;
  require_window(call, params, line.isSingleLineCopy, has_chroma);
  if (border.paddingMode == 0 && params.topPadSize + params.botPadSize != 0) {
    call.reject(Kind::kBadParameter, "pads only left and right with a constant; use paddingMode 1");
  }
  ImageArgs args{.width = params.horizSize,
                 .height = line.isSingleLineCopy ? uint16_t{1} : params.vertSize,
                 .top = static_cast<uint8_t>(params.topPadSize),
                 .bottom = static_cast<uint8_t>(params.botPadSize),
                 .left = static_cast<uint8_t>(params.leftPadSize),
                 .right = static_cast<uint8_t>(params.rightPadSize),
                 .channels = static_cast<uint8_t>(
                     channels.cPaddingMode == 0 ? kBlockBytes / bytes_of(dtype) : 4),
                 .repeats_edges = border.paddingMode == 1,
                 .mean = {conversion.dtcMeanCh0, conversion.dtcMeanCh1, conversion.dtcMeanCh2},
                 .least = {conversion.dtcMinCh0, conversion.dtcMinCh1, conversion.dtcMinCh2},
                 .factor = {conversion.dtcVarCh0, conversion.dtcVarCh1, conversion.dtcVarCh2},
                 .border = {border.paddingValueCh0, border.paddingValueCh1, border.paddingValueCh2,
                            border.paddingValueCh3},
                 .extra_channel = channels.cPaddingValue};
  set_colours(call, *source, args);

  const uint64_t pixels = static_cast<uint64_t>(args.top + args.height + args.bottom) *
                          (args.left + args.width + args.right);
  call.add("dst", dst, to_ub ? Memory::kUb : Memory::kL1, dtype, Access::kWrite)
      .run(bytes_of(dtype, pixels * args.channels));
  const int64_t pitch_bytes = int64_t{params.srcHorizSize} * args.pixel_bytes;
  const uint64_t left_bytes = uint64_t{params.horizStartPos} * args.pixel_bytes;
  call.add("src0", advanced(source->pixels, params.vertStartPos * pitch_bytes + left_bytes),
           Memory::kGm, DType::kUint8, Access::kRead)
      .run(uint64_t{args.width} * args.pixel_bytes)
      .times(args.height, pitch_bytes, true)
      .aligned(has_chroma              ? 2
               : args.pixel_bytes == 4 ? 4
                                       : 1);
  if (has_chroma) {
    call.add("src1", advanced(source->chroma, params.vertStartPos / 2 * pitch_bytes + left_bytes),
             Memory::kGm, DType::kUint8, Access::kRead)
        .run(args.width + args.width % 2)
        .times((args.height + 1) / 2, pitch_bytes, true)
        .aligned(2);
  }
  call.instruction.set_args(args);
  call.issue();
}

}  // namespace ascsim
