// The way out of L0C that only Matmul has.
#pragma once

#include "ascsim/abi/cube.h"

namespace ascsim {

// `dst` is in a vector core's UB. dav-2201 gets there through a workspace in GM; we move the bytes
// directly. Call this inside an OuterCallScope.
void fixpipe_to_vector_core(abi::cube::TypedTensor dst, abi::cube::TypedTensor src,
                            const TensorRef& scales, bool to_nz,
                            const AscendC::FixpipeParamsV220& params);

}  // namespace ascsim
