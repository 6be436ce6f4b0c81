// The two JSON files of ACL. Both functions fail the current call if they cannot do their work.
#pragma once

#include "runtime/runtime.h"

namespace ascsim::runtime {

// The "defaultDevice" of aclInit's configuration. Its dump and profiling settings are ignored.
std::optional<int32_t> read_default_device(const char* path);

// The tasks of a model, as a Chrome trace.
void write_model_trace(const Model& model, const char* path);

}  // namespace ascsim::runtime
