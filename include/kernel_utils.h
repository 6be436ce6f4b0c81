// A name by which programs include part of the kernel API.
#pragma once

#include "kernel_operator.h"
