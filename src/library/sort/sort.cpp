// Sort, TopK and the calls around them, with their host calls.
#include "isa/sort.h"

#include <fmt/core.h>

#include <cmath>

#include "library/support/library_call.h"
#include "library/support/strided.h"
#include "tiling/sort_tiling.h"

namespace ascsim {
namespace library::sorting {
namespace {

// A record is a score, then an index in its last four bytes.
constexpr DType kRecord = DType::kUint64;
constexpr Range kHighLevelMergeRepeats{"repeatTime", "repeats", {1, 255}};
constexpr Range kTopKInner{"topKInfo.inner", "elements", {32, 4096}};
constexpr Range kSmallTopKInner{"topKInfo.inner", "elements in TOPK_NSMALL mode", {32, 32}};
constexpr Range kTopKRows{"topKInfo.outter", "rows", {0, INT32_MAX}};

const Range& inner_range(AscendC::TopKMode mode) {
  return mode == AscendC::TopKMode::TOPK_NSMALL ? kSmallTopKInner : kTopKInner;
}

// Merges go back and forth between two lists of a row's records.
constexpr uint32_t top_k_bytes(uint32_t inner) { return 2 * inner * kRecordBytes; }

bool is_top_k_shape(int32_t inner, int32_t rows, AscendC::TopKMode mode) {
  const auto [min, max] = inner_range(mode).on_2201;
  return inner >= min && inner <= max && inner % kSortedRecords == 0 && rows > 0;
}

// Merges each four sorted runs of `from` into one of `to`.
void merge_runs(DType dtype, const Tile& to, const Tile& from, uint64_t run) {
  for (uint64_t first = 0; first < from.count; first += kMergedLists * run) {
    const uint64_t count = std::min(kMergedLists * run, from.count - first);
    if (count <= run) return move_elements(to.slice(first, count), from.slice(first, count), count);
    Tile lists[kMergedLists];
    uint16_t lengths[kMergedLists] = {};
    Merge merge{.lengths = lengths, .repeats = 1};
    for (size_t i = 0; i < kMergedLists; ++i) {
      merge.lists[i] = &lists[i].ref;
      if (i * run >= count) continue;
      lengths[i] = std::min(run, count - i * run);
      lists[i] = from.slice(first + i * run, lengths[i]);
      merge.valid_bits |= 1U << i;
    }
    abi::merge_sort(dtype, to.slice(first, count).ref, merge);
  }
}

// `records` holds what Sort32 made. The two swap until it is the one that is wholly sorted.
void merge_fully(DType dtype, Tile& records, Tile& spare) {
  for (uint64_t run = kSortedRecords; run < records.count; run *= kMergedLists) {
    merge_runs(dtype, spare, records, run);
    std::swap(records, spare);
  }
}

struct TopKRow {
  Tile src, indices, dst_values, dst_indices;
};

void select_from_row(const TopKRow& row, bool largest, Tile records, Tile spare) {
  const DType dtype = row.src.dtype;
  const uint64_t inner = records.count;
  const uint64_t k = row.dst_values.count;
  const double sign = largest ? 1 : -1;
  // The manual asks for padding that cannot win; we do not read it. Multiplying makes every NaN
  // positive, which puts it first in either order, as the manual says.
  const Tile scores{spare.ref, dtype, inner};
  if (row.src.count < inner) duplicate(scores, -INFINITY);
  with_scalar(op::kMuls, scores.first(row.src.count), row.src, sign);
  Tile indices = row.indices;
  if (indices.count == 0) {
    indices = spare.as(DType::kInt32).slice(inner, inner);
    const int32_t first = 0;
    abi::fill_lanes({op::kCreateVecIndex, DType::kInt32, DType::kInt32}, indices.ref, &first,
                    by_count(static_cast<int64_t>(inner)), nullptr);
  }
  abi::sort32(dtype, records.ref, scores.ref, indices.ref,
              static_cast<int32_t>(inner / kSortedRecords));
  merge_fully(dtype, records, spare);

  const Tile values{spare.ref, dtype, k};
  move_elements(values, records.as(dtype), 1, {{k, 1, kRecordBytes / bytes_of(dtype)}});
  if (!largest) with_scalar(op::kMuls, values, values, sign);
  move_elements(row.dst_values, values, k);
  move_elements(row.dst_indices, records.as(DType::kInt32).slice(1, 0), 1, {{k, 1, 2}});
}

void check_top_k(LibraryCall& call, const TopKRequest& request) {
  const auto [rows, inner, columns] = request.shape;
  call.set_dtype(request.dtype);
  call.require(kTopKRows, rows);
  call.require(inner_range(request.mode), inner);
  call.require_multiple("topKInfo.inner", inner, kSortedRecords);
  call.require({"topKInfo.n", "elements, as inner is", {1, inner}}, columns);
  call.require({"k", "elements, as n is", {1, columns}}, request.k);
  if (request.mode == AscendC::TopKMode::TOPK_NSMALL) {
    if (request.finished != nullptr)
      call.reject(Kind::kBadParameter, "takes isHasfinish = true only in TOPK_NORMAL mode");
    return;
  }
  if (request.tiled_sort_repeats == inner / kSortedRecords) return;
  call.report(Kind::kBadParameter, Severity::kWarning, [&] {
    return fmt::format(
        "was given a tiling for inner = {}, but topKInfo.inner = {}; pass what TopKTilingFunc "
        "makes for this shape",
        uint64_t{request.tiled_sort_repeats} * kSortedRecords, request.shape.inner);
  });
}

}  // namespace
}  // namespace library::sorting

void abi::check_concat(DType dtype, int32_t repeats) {
  Call call(op::kConcat, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  if (repeats >= 0 && repeats <= kSortRepeatsRange.on(call.arch()).max) return;
  call.report(Kind::kBadParameter, Severity::kWarning, [&] {
    return fmt::format(
        "was given repeatTime = {}; the range is 0 to 255, though this chip does not use it",
        repeats);
  });
}

void abi::extract_records(DType dtype, const TensorRef& values, const TensorRef& indices,
                          const TensorRef& records, int32_t repeats) {
  using namespace library;
  LibraryCall call(op::kExtract, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require(kSortRepeatsRange, repeats);
  if (repeats == 0) return;
  const uint64_t count = static_cast<uint64_t>(repeats) * kSortedRecords;
  const Tile dst_values = call.operand("dstValue", values, dtype, count);
  const Tile dst_indices = call.operand("dstIndex", indices, DType::kUint32, count);
  const Tile sorted =
      call.operand("sorted", records, dtype, count * kRecordBytes / bytes_of(dtype));
  call.require_apart(dst_values, dst_indices);
  // GatherMask's fixed patterns: the first of each two, the second, and the first of each four.
  const auto gather = [&](const Tile& dst, uint8_t pattern) {
    abi::gather_by_mask({.dtype = dst.dtype,
                         .fixed_pattern = pattern,
                         .repeats = static_cast<uint32_t>(repeats),
                         .strides = {1, kRepeatBytes / kBlockBytes}},
                        dst.ref, sorted.ref, nullptr);
  };
  gather(dst_values, dtype == DType::kHalf ? 3 : 1);
  gather(dst_indices, 2);
}

void abi::sort_records(DType dtype, const TensorRef& dst, const TensorRef& scores,
                       const TensorRef& indices, const TensorRef& tmp, int32_t repeats,
                       bool fully) {
  using namespace library;
  LibraryCall call(op::kSortRecords, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require(kSortRepeatsRange, repeats);
  if (repeats == 0) return;
  const uint64_t count = static_cast<uint64_t>(repeats) * kSortedRecords;
  const Tile result =
      call.operand("dst", dst, dtype, count * kRecordBytes / bytes_of(dtype)).as(sorting::kRecord);
  // The sources are spent before `tmp` is first written, so it may lie over them.
  const uint64_t tmp_bytes = fully && repeats > 1 ? count * kRecordBytes : 0;
  Scratch scratch(call, &tmp, tmp_bytes, tmp_bytes, "tmp");
  const Tile concat = call.operand("concat", scores, dtype, count);
  const Tile index = call.operand("index", indices, DType::kUint32, count);
  abi::sort32(dtype, result.ref, concat.ref, index.ref, repeats);
  if (tmp_bytes == 0) return;
  Tile records = result;
  Tile spare = scratch.take(sorting::kRecord, count);
  sorting::merge_fully(dtype, records, spare);
  if (records.ref.address != result.ref.address) move_elements(result, records, count);
}

void abi::merge_records(DType dtype, const TensorRef& dst, const Merge& merge, uint32_t* taken) {
  library::LibraryCall call(op::kMergeRecords, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require(library::sorting::kHighLevelMergeRepeats, static_cast<int32_t>(merge.repeats));
  if (merge.lengths == nullptr)
    call.reject(Kind::kBadParameter, "was given a null elementCountList");
  if (merge.stops_when_exhausted && taken == nullptr)
    call.reject(Kind::kBadParameter, "was given a null sortedNum");
  merge_sort(dtype, dst, merge);
  if (!merge.stops_when_exhausted) return;
  call.core().order(Pipe::kV, Pipe::kS, call.site());
  std::ranges::copy(read_merged_counts().records, taken);
}

void abi::top_k(const TopKRequest& request, const TensorRef& dst_values,
                const TensorRef& dst_indices, const TensorRef& src) {
  using namespace library;
  using AscendC::TopKOrder;
  const bool by_radix = request.config.algo == AscendC::TopKAlgo::RADIX_SELECT;
  LibraryCall call(by_radix ? op::kTopKByRadix : op::kTopK, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  sorting::check_top_k(call, request);
  const DType dtype = request.dtype;
  const uint64_t rows = request.shape.outter;
  const uint64_t inner = request.shape.inner;
  const uint64_t columns = request.shape.n;
  const uint64_t k = request.k;
  if (rows == 0) return;

  // The small mode packs its results, and takes a list of indices for each row.
  const bool small = request.mode == AscendC::TopKMode::TOPK_NSMALL;
  const auto add_grid = [&](const char* name, const TensorRef& tensor, DType type, uint64_t width,
                            uint64_t stride) {
    return Grid{call.operand(name, tensor, type, span_of_rows(rows, stride, width)), rows, width,
                stride};
  };
  const Grid values =
      add_grid("dstValueLocal", dst_values, dtype, k, small ? k : round_up(k, per_block(dtype)));
  const Grid places = add_grid("dstIndexLocal", dst_indices, DType::kInt32, k,
                               small ? k : round_up(k, per_block(DType::kInt32)));
  const Grid source = add_grid("srcLocal", src, dtype, columns, inner);
  const Grid indices =
      request.indices == nullptr
          ? Grid{}
          : add_grid("srcIndexLocal", *request.indices, DType::kInt32, inner, small ? inner : 0);
  const Tile finished = request.finished == nullptr
                            ? Tile{}
                            : call.operand("finishLocal", *request.finished, DType::kBool, rows);
  call.require_apart(values.tile, places.tile);
  for (const Tile& input : {source.tile, indices.tile, finished}) {
    call.require_apart(values.tile, input);
    call.require_apart(places.tile, input);
  }
  Scratch scratch(call, request.tmp, sorting::top_k_bytes(inner), sorting::top_k_bytes(inner),
                  "tmpLocal");
  const Tile records = scratch.take(sorting::kRecord, inner);
  const Tile spare = scratch.take(sorting::kRecord, inner);

  const TopKOrder order = request.config.order;
  const bool largest = order == TopKOrder::UNSET ? request.largest : order == TopKOrder::LARGEST;
  if (finished.count != 0) call.core().order(Pipe::kV, Pipe::kS, call.site());
  for (uint64_t row = 0; row < rows; ++row) {
    sorting::select_from_row({source.row(row), indices.row(row), values.row(row), places.row(row)},
                             largest, records, spare);
    if (finished.count != 0 && get_bits(finished, row) != 0)
      duplicate(places.row(row), request.shape.n);
  }
  // Manual: isReuseSrc has an effect only there.
  if (request.reuses_source && call.arch() == Arch::k3510 && dtype == DType::kFloat)
    call.clobber("srcLocal", source.tile);
}

}  // namespace ascsim

namespace AscendC {

// Concat needs none, but InitBuffer needs some.
uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& /*ascendcPlatform*/,
                          uint32_t /*elemCount*/, uint32_t /*dataTypeSize*/) {
  return ascsim::kBlockBytes;
}

uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& /*ascendcPlatform*/,
                        uint32_t elemCount, uint32_t /*dataTypeSize*/) {
  return ascsim::library::capped_product(
      {ascsim::library::round_up(elemCount, ascsim::kSortedRecords), ascsim::kRecordBytes});
}

// Programs also give this much to the Sort that takes no config.
void GetSortMaxMinTmpSize(const TensorShape& srcShape, TensorDataType /*valueType*/,
                          TensorDataType /*indexType*/, bool /*isReuseSource*/,
                          const SortConfig& /*config*/, uint32_t& maxValue, uint32_t& minValue) {
  const uint64_t count = std::max<int64_t>(srcShape.GetShapeSize(), 1);
  maxValue = minValue = ascsim::library::capped_product(
      {ascsim::library::round_up(count, ascsim::kSortedRecords), ascsim::kRecordBytes});
}

bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*ascendcPlatform*/,
                          int32_t inner, int32_t outter, bool isReuseSource, bool isInitIndex,
                          TopKMode mode, bool isLargest, uint32_t dataTypeSize, uint32_t& maxValue,
                          uint32_t& minValue) {
  return (dataTypeSize == 2 || dataTypeSize == 4) &&
         GetTopKMaxMinTmpSize(inner, outter, 1, isReuseSource, isInitIndex, mode, isLargest,
                              ge::DT_FLOAT, {}, maxValue, minValue);
}

bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outter, int32_t k, bool /*isReuseSource*/,
                          bool /*isInitIndex*/, TopKMode mode, bool /*isLargest*/,
                          TensorDataType /*dataType*/, const TopKConfig& /*config*/,
                          uint32_t& maxValue, uint32_t& minValue) {
  if (!ascsim::library::sorting::is_top_k_shape(inner, outter, mode) || k < 1 || k > inner)
    return false;
  maxValue = minValue = ascsim::library::sorting::top_k_bytes(inner);
  return true;
}

// The manual names the fields without saying what they hold. We fill those whose names tell.
bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& /*ascendcPlatform*/, int32_t inner,
                    int32_t outter, int32_t k, uint32_t dataTypeSize, bool /*isInitIndex*/,
                    TopKMode mode, bool /*isLargest*/, tiling::TopkTiling& topKTiling) {
  using namespace ascsim::library;
  if (!sorting::is_top_k_shape(inner, outter, mode) || k < 1 || k > inner ||
      (dataTypeSize != 2 && dataTypeSize != 4))
    return false;
  topKTiling = {};
  topKTiling.tmpLocalSize = sorting::top_k_bytes(inner) / dataTypeSize;
  topKTiling.allDataSize =
      capped_product({static_cast<uint64_t>(inner), static_cast<uint64_t>(outter)});
  topKTiling.sortRepeat = inner / ascsim::kSortedRecords;
  topKTiling.kAlignFourBytes = round_up(k, per_block(ascsim::DType::kFloat));
  topKTiling.kAlignTwoBytes = round_up(k, per_block(ascsim::DType::kHalf));
  return true;
}

}  // namespace AscendC
