// MulsCast. MulCast comes with the other calls of its shape.
#pragma once

#include "basic_api/kernel_operator_vec_vconv_intf.h"
