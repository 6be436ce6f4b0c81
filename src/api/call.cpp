#include "api/call.h"

#include <fmt/core.h>

#include "api/mask.h"

namespace ascsim {
namespace {

constexpr Range kElementCountRange{"count", "elements", {0, INT32_MAX}};
constexpr Range kRepeatTimeRange{"repeatTime", "repeats", {0, INT32_MAX}};

std::string variant_of(const ApiRow& row) {
  return *row.variant == '\0' ? "" : fmt::format("({}) ", row.variant);
}

}  // namespace

Finding Call::finding(Kind kind, Severity severity, std::string message) const {
  return {.kind = kind,
          .severity = severity,
          .site = site(),
          .message = std::move(message.insert(0, " ").insert(0, instruction.api))};
}

void Call::reject(Kind kind, std::string message) const {
  core_.fail(finding(kind, Severity::kError, std::move(message)));
}

void Call::check_availability() const {
  const ApiRow& row = *rules_.row;
  if (skipped_) {
    if (core_.is_mixed_kernel()) return;
    const bool cube = row.runs_on == RunsOn::kCube;
    reject(
        Kind::kBadParameter,
        fmt::format("{}runs on a {} core, and this kernel starts none; declare it {} or __mix__",
                    variant_of(row), cube ? "cube" : "vector", cube ? "__cube__" : "__vector__"));
  }
  const Product product = core_.chip().product;
  const bool in_manual = std::ranges::any_of(
      row.support, [&](const Support& s) { return s.products.contains(product); });
  if (in_manual) reject(Kind::kUnsupported, variant_of(row) + "is not implemented in ascsim");
  reject(Kind::kBadParameter,
         fmt::format("{}does not exist on {}", variant_of(row), architecture(arch()).name));
}

void Call::reject_dtype(DType dtype) const {
  reject(Kind::kBadParameter,
         fmt::format("{}does not take {} on {}; it takes {}", variant_of(*rules_.row),
                     name_of(dtype), architecture(arch()).name, names_of(rules_.dtypes)));
}

void Call::reject_dtypes(DType source, DType result) const {
  const DTypeSet results = rules_.result_dtypes[static_cast<size_t>(source)];
  if (results.empty()) reject_dtype(source);
  reject(Kind::kBadParameter, fmt::format("{}cannot make {} from {} on {}; it can make {}",
                                          variant_of(*rules_.row), name_of(result), name_of(source),
                                          architecture(arch()).name, names_of(results)));
}

void Call::reject_value(const Range& range, int64_t value) const {
  const auto [min, max] = range.on(arch());
  reject(Kind::kBadParameter, fmt::format("was given {} = {}; the range on {} is {} to {}{}{}",
                                          range.parameter, value, architecture(arch()).name, min,
                                          max, *range.unit == '\0' ? "" : " ", range.unit));
}

void Call::reject_memory(const char* name, const TensorRef& tensor, Memory memory) const {
  if (tensor.address == nullptr) {
    reject(Kind::kBadParameter, fmt::format("was given a tensor with no memory as {}", name));
  }
  reject(Kind::kBadParameter, fmt::format("needs {} in {}, but it is in {}", name, name_of(memory),
                                          name_of(tensor.memory)));
}

void Call::set_masked_lanes(const VectorExtent& extent) {
  using Form = VectorExtent::Form;
  Modes& modes = core_.modes;
  Lanes& lanes = instruction.lanes;
  if (extent.form == Form::kCount) require(kElementCountRange, static_cast<int64_t>(extent.low));
  if (extent.form == Form::kLeadingMask && !modes.counter_mask) {
    set_leading_mask(modes, extent.low);
    if (extent.low > lanes.per_repeat && extent.low != UINT64_MAX) {
      report(Kind::kBadParameter, Severity::kWarning, [&] {
        return fmt::format(
            "was given mask = {}, but a repeat holds {} elements; the rest is ignored", extent.low,
            lanes.per_repeat);
      });
    }
  } else if (extent.form != Form::kCurrentMask) {
    modes.mask[0] = extent.low;
    modes.mask[1] = extent.high;
  }
  if (modes.counter_mask) {
    require(kElementCountRange, static_cast<int64_t>(modes.mask[0]));
    return set_counted_lanes(modes.mask[0]);
  }

  require(kRepeatTimeRange, extent.repeats);
  Modes all;
  set_leading_mask(all, lanes.per_repeat);
  const uint64_t low = modes.mask[0] & all.mask[0];
  const uint64_t high = modes.mask[1] & all.mask[1];
  if (lanes.per_repeat > kMaskBits && extent.form == Form::kLeadingMask && extent.low > kMaskBits &&
      extent.low < lanes.per_repeat) {
    if (extent.repeats > 1)
      reject(Kind::kUnsupported,
             "with a partial mask of over 128 lanes is not implemented in ascsim");
    return set_counted_lanes(extent.repeats * extent.low);
  }
  const bool full = low == all.mask[0] && high == all.mask[1] &&
                    (extent.form != Form::kLeadingMask || extent.low >= lanes.per_repeat);
  if (full) return set_counted_lanes(uint64_t{lanes.per_repeat} * extent.repeats);
  if (extent.form == Form::kLeadingMask && extent.repeats == 1)
    return set_counted_lanes(extent.low);
  lanes = {0, {low, high}, static_cast<uint32_t>(extent.repeats), lanes.per_repeat, false};
}

}  // namespace ascsim
