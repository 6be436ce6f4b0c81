// Programs include this when CMAKE_ASC_RUN_MODE is cpu. A launch needs nothing more in that mode
// than in any other, but the program may also use GmAlloc and ICPU_RUN_KF.
#pragma once

#include "tikicpulib.h"
