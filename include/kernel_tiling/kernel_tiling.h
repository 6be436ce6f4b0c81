// The tiling structs that the host fills for the high-level APIs.
#pragma once

#include "kernel_tiling/cube_tiling.h"
#include "kernel_tiling/normalization_tiling.h"
#include "kernel_tiling/softmax_tiling.h"
#include "kernel_tiling/topk_tiling.h"
#include "kernel_tiling/transform_tiling.h"
