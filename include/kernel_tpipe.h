// A name by which programs include part of the kernel API.
#pragma once

#include "basic_api/kernel_tpipe.h"
