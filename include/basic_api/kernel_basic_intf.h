// A name by which programs include the kernel API.
#pragma once

#include "kernel_operator.h"
