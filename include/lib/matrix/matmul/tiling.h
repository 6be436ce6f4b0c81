// Another name for the same header.
#pragma once

#include "lib/matmul/tiling.h"
