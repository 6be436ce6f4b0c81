// The whole kernel API. One include to a line, in alphabetical order.
#pragma once

#include "ascsim/legacy/copy.h"
#include "ascsim/legacy/reduce.h"
#include "ascsim/number_types.h"
#include "basic_api/kernel_operator_atomic_intf.h"
#include "basic_api/kernel_operator_data_copy_intf.h"
#include "basic_api/kernel_operator_set_atomic_intf.h"
#include "basic_api/kernel_operator_vec_reduce_intf.h"
#include "basic_api/kernel_struct_repeat.h"
#include "kernel_tensor.h"
