// Rules that several normalisations share.
#pragma once

#include <fmt/core.h>

#include "ascsim/abi/normalization.h"
#include "library/norm/rows.h"

namespace ascsim::library::norm {

[[noreturn]] inline void reject_empty_tiling(const LibraryCall& call) {
  call.reject(Kind::kBadParameter,
              "was given a tiling with no shape in it; fill it with the API's host call");
}

// The rows of a [B, S, H] input. A tiling with no shape falls back on the input's ShapeInfo.
template <typename Tiling>
Layout start_bsh(LibraryCall& call, const NormSetup& setup, const Tiling& tiling) {
  call.set_dtype(setup.dtype);
  Layout layout{uint64_t{tiling.bLength} * tiling.sLength,
                tiling.originalHLength != 0 ? tiling.originalHLength : tiling.hLength,
                tiling.hLength};
  if (layout.stride == 0) layout = layout_of_shape(setup.source_shape, false);
  if (layout.stride == 0) reject_empty_tiling(call);
  check_layout(call, layout, setup.dtype, "hLength", "originalHLength");
  if (setup.basic_block) check_basic_block(call, layout);
  return layout;
}

// With isReuseSource, the vendor's version works in `source`, unless a result ends up there.
inline void spoil_reused_source(const LibraryCall& call, const NormSetup& setup, const char* name,
                                const Tile& source, std::initializer_list<Tile> results) {
  if (!setup.reuse_source) return;
  if (setup.dtype != DType::kFloat) {
    call.report(Kind::kBadParameter, Severity::kError, [&] {
      return fmt::format("can reuse its source only for float, not {}; pass false",
                         name_of(setup.dtype));
    });
  }
  const auto is_in_source = [&](const Tile& result) {
    return result.ref.address < source.ref.address + source.size_bytes() &&
           source.ref.address < result.ref.address + result.size_bytes();
  };
  if (std::ranges::none_of(results, is_in_source)) call.clobber(name, source);
}

}  // namespace ascsim::library::norm
