// aclrtlaunch_<kernel>, which ACLRT_LAUNCH_KERNEL calls in the older style of project.
#pragma once

#include "driver/kernel_entries.h"
#include "driver/system.h"

namespace ascsim::driver {

// One line, to follow the kernel's definition.
std::string launch_stub_definition(const KernelEntry& kernel);
std::string launch_stub_header(const KernelEntry& kernel);
// Writes the header of each kernel that is not a template, unless the file already says the same.
void write_launch_stub_headers(const std::vector<KernelEntry>& kernels, const fs::path& folder);

}  // namespace ascsim::driver
