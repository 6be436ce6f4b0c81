// The kernel's C interface, which lets an ordinary C++ compiler build the host.
#pragma once

#include <cstdint>

constexpr uint32_t kAddCount = 256;

// Queues z = x + y on `stream`. Each is a device address of kAddCount floats.
extern "C" void launch_add_custom(void* stream, uint8_t* x, uint8_t* y, uint8_t* z);
