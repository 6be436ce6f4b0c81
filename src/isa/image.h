// The limits of image loads, and what their instructions carry.
#pragma once

#include "ascsim/abi/image.h"
#include "isa/api_table.h"

namespace ascsim {

namespace image_range {
inline constexpr Range kWidth{"horizSize", "pixels", {2, 4095}};
inline constexpr Range kHeight{"vertSize", "pixels", {2, 4095}};
inline constexpr Range kLeft{"horizStartPos", "pixels", {0, 4095}};
inline constexpr Range kTop{"vertStartPos", "pixels", {0, 4095}};
inline constexpr Range kSourceWidth{"srcHorizSize", "pixels", {2, 4095}};
inline constexpr Range kPadding{"a pad size", "pixels", {0, 32}};
inline constexpr Range kPaddingMode{"paddingMode", "", {0, 3}};
inline constexpr Range kChannelMode{"cPaddingMode", "", {0, 1}};
}  // namespace image_range

// Operands: dst, the pixels, and for YUV420SP the chroma. The one step of each source is its rows.
struct ImageArgs {
  static constexpr size_t kColours = 3;

  uint16_t width, height;
  uint8_t top, bottom, left, right;
  uint8_t pixel_bytes;
  uint8_t colours;                 // how many channels come from the image
  uint8_t colour_bytes[kColours];  // where each is in a pixel, or in a pair of chroma bytes
  uint8_t channels;                // of the result
  bool repeats_edges;
  uint8_t mean[kColours];
  half least[kColours], factor[kColours];
  half border[kColours + 1], extra_channel;
};

}  // namespace ascsim
