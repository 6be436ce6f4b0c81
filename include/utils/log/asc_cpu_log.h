// Logging for host code. Lines at ASCEND_GLOBAL_LOG_LEVEL or above go to standard error.
#pragma once

#include "ascsim/abi/debug.h"

#define ASCSIM_HOST_LOG(level, ...) \
  ::ascsim::abi::host_log(level, __FILE__, __LINE__, __func__, __VA_ARGS__)
#define ASC_CPU_LOG_DEBUG(...) ASCSIM_HOST_LOG(0, __VA_ARGS__)
#define ASC_CPU_LOG_INFO(...) ASCSIM_HOST_LOG(1, __VA_ARGS__)
#define ASC_CPU_LOG_WARNING(...) ASCSIM_HOST_LOG(2, __VA_ARGS__)
#define ASC_CPU_LOG_ERROR(...) ASCSIM_HOST_LOG(3, __VA_ARGS__)
