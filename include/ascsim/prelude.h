// The standard headers that programs count on the vendor's headers to bring in. The driver includes
// this before an Ascend C file, precompiled.
#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "ascsim/launch.h"
