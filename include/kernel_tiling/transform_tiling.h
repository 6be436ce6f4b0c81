// The tilings of Pad, UnPad and Transpose. The manual gives no fields, so these are our own.
#pragma once

#include "ascsim/tiling_struct.h"

#define ASCSIM_UNPAD_TILING_FIELDS(FIELD) FIELD(uint32_t, srcHeight) FIELD(uint32_t, srcWidth)
#define ASCSIM_PAD_TILING_FIELDS(FIELD) \
  ASCSIM_UNPAD_TILING_FIELDS(FIELD) FIELD(uint32_t, srcOriWidth)

// Programs count on 18 words here. Ours hold the shape, the type, and then nothing.
#define ASCSIM_TRANSPOSE_TILING_FIELDS(FIELD) \
  FIELD(uint32_t, dim0)                       \
  FIELD(uint32_t, dim1)                       \
  FIELD(uint32_t, dim2)                       \
  FIELD(uint32_t, dim3)                       \
  FIELD(uint32_t, transposeType)              \
  FIELD(uint32_t, spare0)                     \
  FIELD(uint32_t, spare1)                     \
  FIELD(uint32_t, spare2)                     \
  FIELD(uint32_t, spare3)                     \
  FIELD(uint32_t, spare4)                     \
  FIELD(uint32_t, spare5)                     \
  FIELD(uint32_t, spare6)                     \
  FIELD(uint32_t, spare7)                     \
  FIELD(uint32_t, spare8)                     \
  FIELD(uint32_t, spare9)                     \
  FIELD(uint32_t, spare10)                    \
  FIELD(uint32_t, spare11)                    \
  FIELD(uint32_t, spare12)

ASCSIM_TILING_STRUCT(PadTiling, ASCSIM_PAD_TILING_FIELDS)
ASCSIM_TILING_STRUCT(UnPadTiling, ASCSIM_UNPAD_TILING_FIELDS)
ASCSIM_TILING_STRUCT(ConfusionTransposeTiling, ASCSIM_TRANSPOSE_TILING_FIELDS)
