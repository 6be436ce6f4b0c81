// Another name for the same header.
#pragma once

#include "lib/matmul/matmul.h"
