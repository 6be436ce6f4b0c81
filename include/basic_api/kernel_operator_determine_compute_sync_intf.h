#pragma once

#include "basic_api/kernel_operator_block_sync_intf.h"
