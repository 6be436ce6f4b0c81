#include "api/copy/move.h"

#include <fmt/core.h>

namespace ascsim {
namespace {

// A copy that overlaps itself runs on, unless it would keep the host busy for seconds.
constexpr double kLongestOverlappingCopyBytes = 1 << 26;

// True if each step clears everything inside it, as in nearly every copy.
bool steps_nest(const Operand& operand) {
  std::array<Step, kMaxSteps> steps;
  steps.fill({1, 0});
  std::copy_n(operand.steps, operand.rank, steps.begin());
  std::ranges::sort(steps, {}, [](const Step& step) { return std::abs(step.stride_bytes); });
  auto span_bytes = static_cast<double>(operand.run_bytes);
  for (const auto& [count, stride_bytes] : steps) {
    if (count <= 1) continue;
    const auto distance = static_cast<double>(std::abs(stride_bytes));
    if (distance < span_bytes) return false;
    span_bytes += static_cast<double>(count - 1) * distance;
  }
  return true;
}

double volume_bytes(const Operand& operand) {
  auto bytes = static_cast<double>(operand.run_bytes);
  for (size_t i = 0; i < operand.rank; ++i) bytes *= static_cast<double>(operand.steps[i].count);
  return bytes;
}

bool runs_overlap(const Operand& operand) {
  std::vector<const std::byte*> starts;
  for_each_step(operand, operand.address, [&](const std::byte* at) { starts.push_back(at); });
  std::ranges::sort(starts);
  return std::ranges::adjacent_find(starts, [&](const std::byte* first, const std::byte* second) {
           return static_cast<uint64_t>(second - first) < operand.run_bytes;
         }) != starts.end();
}

}  // namespace

void reject_path(CopyForm form, const TensorRef& dst, const TensorRef& src, Site site) {
  constexpr const char* kForms[kCopyFormCount] = {"",
                                                  "",
                                                  "(Compact) ",
                                                  "(ND to NZ) ",
                                                  "(small C0) ",
                                                  "(DN to NZ) ",
                                                  "(NZ to ND) ",
                                                  "(slices) ",
                                                  "(NDDMA) "};
  const char* api =
      form == CopyForm::kPad || form == CopyForm::kCompact ? "DataCopyPad" : "DataCopy";
  Core& core = current_core(api, site);
  std::string paths;
  for (const CopyPath& path : kCopyPaths) {
    if (path.form != form || !core.rules(path.op).available) continue;
    paths += fmt::format("{}{} to {}", paths.empty() ? "; it copies " : ", ", name_of(path.from),
                         name_of(path.to));
  }
  const std::string problem =
      dst.address == nullptr || src.address == nullptr
          ? fmt::format("was given a tensor with no memory as {}",
                        dst.address == nullptr ? "dst" : "src")
          : fmt::format("{}has no path from {} to {} on {}{}", kForms[static_cast<size_t>(form)],
                        name_of(src.memory), name_of(dst.memory), architecture(core.arch()).name,
                        paths);
  core.fail({.kind = Kind::kBadParameter,
             .site = core.user_site(site),
             .message = fmt::format("{} {}", core.user_api(api), problem)});
}

void check_atomic_dtype(const Call& call, DType dtype) {
  const DType mode = call.instruction.atomic_dtype;
  if (mode == dtype ||
      (!is_floating(mode) && !is_floating(dtype) && bits_of(mode) == bits_of(dtype)))
    return;
  call.report(Kind::kBadParameter, Severity::kWarning, [&] {
    return fmt::format(
        "stores {} while the atomic mode combines {}; set the mode for this type, or call "
        "DisableDmaAtomic",
        name_of(dtype), name_of(mode));
  });
}

void check_written_once(const Call& call, const Operand& dst, const char* strides) {
  if (dst.is_one_run() || steps_nest(dst)) return;
  const auto message = [&] {
    return fmt::format("writes some bytes of dst more than once, in no defined order; check {}",
                       strides);
  };
  const Extent extent = extent_of(call.instruction, dst);
  const double volume = volume_bytes(dst);
  const bool crowded = volume > static_cast<double>(extent.end - extent.begin);
  if (volume > kLongestOverlappingCopyBytes) {
    if (crowded) call.reject(Kind::kOverlap, message());
    return;
  }
  // Atomic updates of one address all take effect.
  if (dst.access == Access::kUpdate || !call.core().checking() || extent.end >= kHugeExtent) return;
  if (crowded || runs_overlap(dst)) call.report(Kind::kOverlap, Severity::kError, message);
}

void issue_strided(Call& call, const TensorRef& dst, const TensorRef& src, uint64_t run_bytes,
                   std::span<const CopyAxis> axes, const char* strides) {
  if (axes.size() > kMaxSteps) {
    const CopyAxis& outer = axes.back();
    for (uint64_t i = 0; i < outer.count; ++i) {
      issue_strided(call, advanced(dst, i * outer.dst_stride_bytes),
                    advanced(src, i * outer.src_stride_bytes), run_bytes,
                    axes.first(axes.size() - 1), strides);
    }
    return;
  }
  call.instruction.operand_count = 0;
  Operand& to = add_destination(call, dst, call.instruction.dtype).run(run_bytes);
  Operand& from = add_source(call, src, call.instruction.dtype).run(run_bytes);
  for (const CopyAxis& axis : axes) {
    to.times(axis.count, axis.dst_stride_bytes);
    from.times(axis.count, axis.src_stride_bytes);
  }
  check_written_once(call, to, strides);
  call.issue();
}

void apply_loop_mode(Call& call, Operand& dst, Operand& src) {
  const bool load = src.memory == Memory::kGm && dst.memory == Memory::kUb;
  const bool store = src.memory == Memory::kUb && dst.memory == Memory::kGm;
  const CopyModes& modes = call.core().state<CopyModes>();
  const CopyModes::Loops& loops = load ? modes.loads : modes.stores;
  if (!loops || !(load || store)) return;
  for (const CopyAxis& axis : *loops) {
    dst.times(axis.count, axis.dst_stride_bytes);
    src.times(axis.count, axis.src_stride_bytes);
  }
  check_written_once(call, dst, "loop1DstStride and loop2DstStride, or call ResetLoopModePara");
}

}  // namespace ascsim
