// Loads of an image with preprocessing. They run on a cube core on dav-2201 and on a vector core on
// dav-3510, so they are not in abi::cube.
#pragma once

#include "basic_api/kernel_struct_aipp.h"

namespace ascsim {

namespace op {
inline constexpr Op kSetImage{544};
inline constexpr Op kLoadImageToL1{545};
inline constexpr Op kLoadImageToUb{546};
}  // namespace op

namespace abi {

// An AippParams with its type erased. Every type that it may have fits a half.
struct ImageSource {
  TensorRef pixels, chroma;
  AscendC::AippInputFormat format;
  DType result;
  AscendC::AippParams<half> params;
};

ASCSIM_EXPORT void set_image(const ImageSource& source);
ASCSIM_EXPORT void load_image(const TensorRef& dst, DType dtype,
                              const AscendC::LoadImageToLocalParams& params);

}  // namespace abi
}  // namespace ascsim
