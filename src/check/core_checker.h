// Everything that is checked on one core.
#pragma once

#include "check/order.h"

namespace ascsim {

class CoreChecker {
 public:
  Order order;
};

}  // namespace ascsim
