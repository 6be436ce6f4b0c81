#pragma once

constexpr int kShare = 8;  // elements for each block
