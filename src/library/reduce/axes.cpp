// The reductions that take a pattern, AR or RA.
#include <fmt/core.h>

#include "library/reduce/sizes.h"
#include "library/support/library_call.h"
#include "library/support/strided.h"
#include "numeric/convert.h"

namespace ascsim {
namespace library::reducing {
namespace {

struct Joining {
  Op op;
  Reduction reduction;
};

// On zeros and ones, "any" is the greatest and "all" the least.
Joining joining_of(Op api) {
  if (api == op::kAxisMax || api == op::kAxisAny) return {op::kMax, Reduction::kMax};
  if (api == op::kAxisMin || api == op::kAxisAll) return {op::kMin, Reduction::kMin};
  return {api == op::kAxisProd ? op::kMul : op::kAdd, Reduction::kSum};
}

// Manual: only dav-3510 takes rows with no padding, and only in these three calls. That it still
// takes padded rows when srcInnerPad is true is our reading.
void check_inner_padding(const LibraryCall& call, const AxisReduction& how, uint64_t columns) {
  const bool may_pack =
      call.arch() == Arch::k3510 &&
      (how.op == op::kAxisSum || how.op == op::kAxisMax || how.op == op::kAxisMin);
  if (how.rows_are_padded || may_pack) return;
  const bool harmless = columns % per_block(how.dtype) == 0;
  call.report(Kind::kBadParameter, harmless ? Severity::kWarning : Severity::kError, [&] {
    return fmt::format(
        "takes only srcInnerPad = true on {}; pad each row to a multiple of 32 bytes",
        architecture(call.arch()).name);
  });
}

// Unwritten elements are left to the rule for those.
std::optional<double> first_non_boolean(const Grid& src) {
  const DType dtype = src.tile.dtype;
  const uint64_t size_bytes = bytes_of(dtype);
  const uint64_t one = from_double(1, dtype);
  const uint64_t poison = UINT64_MAX >> (64 - bits_of(dtype));
  for (uint64_t row = 0; row < src.rows; ++row) {
    const std::byte* elements = src.row(row).ref.address;
    for (uint64_t column = 0; column < src.columns; ++column) {
      uint64_t bits = 0;
      std::memcpy(&bits, elements + column * size_bytes, size_bytes);
      if (bits != 0 && bits != one && bits != poison && to_double(bits, dtype) != 0)
        return to_double(bits, dtype);
    }
  }
  return std::nullopt;
}

// The values are known only once the vector pipe gets here.
void check_booleans(const LibraryCall& call, const Grid& src) {
  Core& core = call.core();
  const auto check = [&core, src, api = call.instruction.api, site = call.site()] {
    if (const std::optional<double> value = first_non_boolean(src)) {
      core.report(
          {.kind = Kind::kBadParameter,
           .site = site,
           .message = fmt::format("{} takes only 0 and 1, but srcTensor holds {}", api, *value)});
    }
    return true;
  };
  core.in_order(Pipe::kV, {.attempt = check, .site = call.site()});
}

// `lanes` is as long as the row or shorter, and may be its start.
void fold_row(Op op, const Tile& result, const Tile& row, const Tile& lanes) {
  if (lanes.ref.address != row.ref.address) move_elements(lanes, row, lanes.count);
  for (uint64_t done = lanes.count; done < row.count; done += lanes.count)
    accumulate_elements(op, lanes, row.slice(done, std::min(lanes.count, row.count - done)));
  for (uint64_t left = lanes.count; left > 1; left -= left / 2)
    accumulate_elements(op, lanes, lanes.slice(left - left / 2, left / 2));
  move_elements(result, lanes, 1);
}

void reduce_each_row(const AxisReduction& how, const Tile& dst, const Grid& src, Scratch& scratch) {
  const Joining joining = joining_of(how.op);
  const uint64_t best_bytes = axis_best_bytes(how, src.columns);
  const bool basic = suits_basic_reduction(how, src.columns) && best_bytes <= scratch.free_bytes();
  if (basic) {
    // The first row is spent before its space is needed again.
    const Tile work = best_bytes == 0 ? src.row(0) : scratch.take(DType::kUint8, best_bytes);
    return reduce_rows(joining.reduction, dst, src, work);
  }
  const uint64_t width = std::min(src.columns, per_repeat(how.dtype));
  const Tile spare = how.reuses_source ? Tile{} : scratch.take(how.dtype, width);
  for (uint64_t row = 0; row < src.rows; ++row)
    fold_row(joining.op, dst.slice(row, 1), src.row(row),
             how.reuses_source ? src.row(row).first(width) : spare);
}

// The manual gives no order; ours is first row to last.
void reduce_each_column(Op op, const Tile& dst, const Grid& src) {
  move_elements(dst, src.row(0), src.columns);
  for (uint64_t row = 1; row < src.rows; ++row) accumulate_elements(op, dst, src.row(row));
}

}  // namespace
}  // namespace library::reducing

void abi::reduce_axis(const AxisReduction& how, const TensorRef& dst, const TensorRef& src,
                      const TensorRef* tmp, const uint32_t* shape) {
  using namespace library;
  using namespace library::reducing;
  LibraryCall call(how.op, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(how.dtype);
  if (shape == nullptr) call.reject(Kind::kBadParameter, "was given a null srcShape");
  const uint64_t rows = shape[0];
  const uint64_t columns = shape[1];
  const uint64_t kept = how.along_rows ? rows : columns;
  const uint64_t reduced = how.along_rows ? columns : rows;
  if (kept == 0) return;
  call.require({how.along_rows ? "srcShape[1]" : "srcShape[0]", "elements", {1, UINT32_MAX}},
               reduced);
  check_inner_padding(call, how, columns);

  const uint64_t stride_elements =
      how.rows_are_padded ? round_up(columns, per_block(how.dtype)) : columns;
  const Tile results = call.operand("dstTensor", dst, how.dtype, kept);
  const Tile source =
      call.operand("srcTensor", src, how.dtype, span_of_rows(rows, stride_elements, columns));
  call.require_apart(results, source);
  Scratch scratch(call, tmp, axis_min_bytes(how, columns), axis_best_bytes(how, columns));
  const Grid grid{source, rows, columns, stride_elements};
  if ((how.op == op::kAxisAny || how.op == op::kAxisAll) && call.core().checking())
    check_booleans(call, grid);

  how.along_rows ? reduce_each_row(how, results, grid, scratch)
                 : reduce_each_column(joining_of(how.op).op, results, grid);
  if (how.op == op::kAxisMean) with_scalar(op::kMuls, results, results, 1.0 / reduced);
  if (how.reuses_source) call.clobber("srcTensor", source);
}

}  // namespace ascsim
