// What the checks on one core share.
#pragma once

#include <functional>

#include "check/allocation.h"
#include "check/finding.h"
#include "check/order.h"
#include "check/shadow.h"
#include "isa/footprint.h"

namespace ascsim {

class LaunchChecker;

// For each operand of an instruction: its allocation, or null if it is not in one.
using Allocations = const Allocation* const*;

struct CheckContext {
  Order order;
  BlockShadow* shadow = nullptr;
  LaunchChecker* launch = nullptr;
  Findings* findings = nullptr;
  std::function<void(Finding)> record;
  EnumSet<Pipe> in_order_pipes;  // those that need no barrier between their own instructions
  bool auto_sync = false;        // the compiler orders this core's scalar pipe with the others
  uint32_t seat = 0;

  // `make` returns the finding, and is called only for the first of a mistake.
  template <typename Make>
  void report(Kind kind, Severity severity, Site site, Site other_site, Make&& make) const {
    if (findings->count_repeat(kind, severity, site, other_site)) return;
    Finding finding = make();
    finding.kind = kind;
    finding.severity = severity;
    finding.site = site;
    finding.other_site = other_site;
    record(std::move(finding));
  }

  // From here on, acts as if a flag or barrier ran from one pipe to the other.
  void assume_order(Pipe from, Pipe to) {
    order.order(from, to);
    if (to == Pipe::kS) order.spread_scalar_clock();
  }
  // Two accesses conflict and nothing that the program wrote orders them. Does the compiler?
  bool auto_syncs(Pipe from, Pipe to) {
    if (!auto_sync || (from != Pipe::kS && to != Pipe::kS)) return false;
    assume_order(from, to);
    return true;
  }
};

}  // namespace ascsim
