// A name by which programs include part of the kernel API.
#pragma once

#include "utils/debug/asc_assert.h"
