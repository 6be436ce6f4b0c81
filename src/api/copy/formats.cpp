// Copies that convert between the ND, DN and NZ layouts.
#include <fmt/core.h>

#include "api/copy/move.h"
#include "api/copy/relay.h"
#include "isa/cube.h"
#include "machine/global_memory.h"

namespace ascsim {
namespace {

constexpr uint32_t kSmallC0Elements = 4;
constexpr int64_t kNzLineElements = 16;

// Kernels, the vendor's among them, round a matrix up to whole fractals of rows and so read past
// its allocation. Returns how many such rows end the last matrix of `src`, or 0 if it errs by more.
uint32_t padding_rows_past_allocation(const Call& call, const Operand& src, uint32_t rows) {
  const Extent extent = extent_of(call.instruction, src);
  const bool in_tensor =
      src.tensor_bytes != kUnbounded && static_cast<uint64_t>(extent.end) <= src.tensor_bytes;
  if (src.memory != Memory::kGm || rows % kFractalLines != 0 || in_tensor) return 0;
  const auto allocation = global_memory().find(src.address);
  if (allocation == nullptr) return 0;
  const int64_t excess_bytes =
      src.address + extent.end - (allocation->address + allocation->size_bytes);
  const int64_t pitch_bytes = src.steps[0].stride_bytes;
  if (excess_bytes <= 0 || excess_bytes > (kFractalLines - 1) * pitch_bytes) return 0;
  return (excess_bytes + pitch_bytes - 1) / pitch_bytes;
}

// Manual: 4-bit types are copied as bytes, and their parameters count bytes.
void issue_to_nz(Call& call, const TensorRef& dst, const TensorRef& src,
                 const AscendC::Nd2NzParams& params, bool small_c0, bool transposed) {
  const copy_range::ToNz& ranges = transposed ? copy_range::kDn2Nz : copy_range::kNd2Nz;
  call.require(ranges.matrices, params.ndNum);
  call.require(ranges.n, params.nValue);
  call.require(ranges.d, params.dValue);
  if (params.ndNum == 0 || params.nValue == 0 || params.dValue == 0) return;

  const DType dtype = call.instruction.dtype;
  const uint32_t element_bytes = bytes_of(dtype);
  const uint32_t lines = transposed ? params.dValue : params.nValue;
  const bool packs = small_c0 && params.dValue <= kSmallC0Elements;
  ToNzArgs args{.rows = params.nValue,
                .row_bytes = params.dValue * element_bytes,
                .c0_bytes = packs ? kSmallC0Elements * element_bytes : kBlockBytes,
                .tail_bytes = 0,
                .c0_stride_bytes = int64_t{params.dstNzC0Stride} * kBlockBytes,
                .row_stride_bytes = int64_t{params.dstNzNStride} * kBlockBytes,
                .matrix_stride_bytes = int64_t{params.dstNzMatrixStride} * element_bytes,
                .transposed = transposed};
  const uint32_t groups = (args.row_bytes + args.c0_bytes - 1) / args.c0_bytes;
  // A stride that is never taken may hold anything.
  if (lines > 1) call.require(ranges.src_line_stride, static_cast<int64_t>(params.srcDValue));
  if (groups > 1) call.require(copy_range::kDstNzC0Stride, params.dstNzC0Stride);
  if (args.rows > 1 && !packs) call.require(copy_range::kDstNzNStride, params.dstNzNStride);
  if (params.ndNum > 1) {
    call.require(ranges.src_matrix_stride, static_cast<int64_t>(params.srcNdMatrixStride));
    call.require(copy_range::kDstNzMatrixStride, params.dstNzMatrixStride);
    if (args.matrix_stride_bytes % kBlockBytes != 0) {
      call.reject(Kind::kMisaligned,
                  fmt::format("was given dstNzMatrixStride = {} elements, which is not a multiple "
                              "of 32 bytes",
                              params.dstNzMatrixStride));
    }
  }

  call.instruction.operand_count = 0;
  Operand& to = add_destination(call, dst, dtype);
  if (packs) {
    args.row_stride_bytes = args.c0_bytes;
    to.run(round_up_to_blocks(uint64_t{args.rows} * args.c0_bytes));
    args.tail_bytes = to.run_bytes - uint64_t{args.rows} * args.c0_bytes;
  } else {
    to.run(kBlockBytes).times(args.rows, args.row_stride_bytes).times(groups, args.c0_stride_bytes);
  }
  to.times(params.ndNum, args.matrix_stride_bytes);
  const Operand& from =
      add_source(call, src, dtype)
          .run(uint64_t{transposed ? params.nValue : params.dValue} * element_bytes)
          .times(lines, lines > 1 ? params.srcDValue * element_bytes : 0, true)
          .times(params.ndNum, params.ndNum > 1 ? params.srcNdMatrixStride * element_bytes : 0,
                 true);
  check_written_once(call, to, "dstNzC0Stride, dstNzNStride and dstNzMatrixStride");
  call.instruction.set_args(args);
  const uint32_t missing_rows =
      transposed || packs ? 0 : padding_rows_past_allocation(call, from, lines);
  if (missing_rows == 0) return call.issue();

  call.report(Kind::kOutOfBounds, Severity::kWarning, [&] {
    return fmt::format(
        "reads {} rows past the end of a device allocation; they only pad a fractal, and are not "
        "copied",
        missing_rows);
  });
  AscendC::Nd2NzParams part = params;
  const uint64_t whole = --part.ndNum;
  issue_to_nz(call, dst, src, part, false, false);
  part.ndNum = 1;
  part.nValue -= missing_rows;
  issue_to_nz(call, advanced(dst, whole * args.matrix_stride_bytes),
              advanced(src, whole * params.srcNdMatrixStride * element_bytes), part, false, false);
}

}  // namespace

void abi::copy_nd_to_nz(const TensorRef& dst, const TensorRef& src, DType dtype,
                        const AscendC::Nd2NzParams& params, bool small_c0) {
  Call call(copy_op(small_c0 ? CopyForm::kSmallC0 : CopyForm::kNd2Nz, dst, src, ASCSIM_CALL_SITE),
            ASCSIM_CALL_SITE);
  if (call.skipped()) [[unlikely]]
    return relay_to_cube(
        call, dst, [=](const TensorRef& to) { copy_nd_to_nz(to, src, dtype, params, small_c0); });
  call.set_dtype(dtype);
  if (src.memory == Memory::kUb) call.require(copy_range::kOneMatrix, params.ndNum);
  issue_to_nz(call, dst, src, params, small_c0, false);
}

void abi::copy_dn_to_nz(const TensorRef& dst, const TensorRef& src, DType dtype,
                        const AscendC::Dn2NzParams& params, bool small_c0) {
  Call call(copy_op(CopyForm::kDn2Nz, dst, src, ASCSIM_CALL_SITE), ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  issue_to_nz(
      call, dst, src,
      {params.dnNum, params.nValue, params.dValue, params.srcDnMatrixStride, params.srcDValue,
       params.dstNzC0Stride, params.dstNzNStride, params.dstNzMatrixStride},
      small_c0, true);
}

// The chip stores `rows` in a workspace and converts from there. We read the matrix where it is.
void abi::copy_padded_to_nz(const TensorRef& dst, const TensorRef& src, DType dtype,
                            const AscendC::DataCopyExtParams& rows,
                            const AscendC::Nd2NzParams& params) {
  if (src.memory != Memory::kUb || dst.memory != Memory::kL1) {
    reject_path(CopyForm::kPad, dst, src, ASCSIM_CALL_SITE);
  }
  Call call(op::kPadUbToL1, ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require(copy_range::kOneMatrix, params.ndNum);
  call.require(copy_range::kBlockCount, rows.blockCount);
  call.require(copy_range::kPadBlockLen, rows.blockLen);
  call.require(copy_range::kPadSrcGapOnChip, rows.srcStride);
  call.require(copy_range::kPadDstGapOnChip, rows.dstStride);
  if (rows.blockCount == 0 || rows.blockLen == 0 || params.nValue == 0) return;

  const uint64_t ub_pitch_bytes = round_up_to_blocks(rows.blockLen) + rows.srcStride * kBlockBytes;
  const uint64_t staged_pitch_bytes = rows.blockLen + rows.dstStride;
  const uint64_t read_pitch_bytes = bytes_of(dtype, params.srcDValue);
  const uint64_t row_bytes = bytes_of(dtype, params.dValue);
  AscendC::Nd2NzParams direct = params;
  const bool unbroken =
      rows.blockCount == 1 || (ub_pitch_bytes == rows.blockLen && rows.dstStride == 0);
  const bool staged = unbroken ? (params.nValue - 1) * read_pitch_bytes + row_bytes <=
                                     uint64_t{rows.blockCount} * rows.blockLen
                               : params.nValue <= rows.blockCount && row_bytes <= rows.blockLen;
  if (!staged) {
    call.reject(Kind::kBadParameter,
                "converts more than it copies; make nValue and dValue fit blockCount and blockLen");
  }
  if (!unbroken) {
    if (params.nValue > 1 && read_pitch_bytes != staged_pitch_bytes) {
      call.reject(Kind::kUnsupported,
                  "with a srcDValue that is not blockLen plus dstStride is not implemented in "
                  "ascsim");
    }
    direct.srcDValue = ub_pitch_bytes / bytes_of(dtype);
  }
  issue_to_nz(call, dst, src, direct, false, false);
}

void abi::copy_nz_to_nd(const TensorRef& dst, const TensorRef& src, DType dtype,
                        const AscendC::Nz2NdParamsFull& params) {
  Call call(copy_op(CopyForm::kNz2Nd, dst, src, ASCSIM_CALL_SITE), ASCSIM_CALL_SITE);
  if (call.skipped()) return;
  call.set_dtype(dtype);
  call.require(copy_range::kNd2Nz.matrices, params.ndNum);
  if (params.ndNum == 0) return;
  call.require(copy_range::kNzRows, params.nValue);
  call.require(copy_range::kNzColumns, params.dValue);
  call.require(copy_range::kNzColumnStride, params.srcNStride);
  if (params.nValue > 1) call.require(copy_range::kNdRowStride, params.dstDStride);
  if (params.ndNum > 1) {
    call.require(copy_range::kNzMatrixStride, params.srcNdMatrixStride);
    call.require(copy_range::kNdMatrixStride, params.dstNdMatrixStride);
  }
  if (params.dValue % kNzLineElements != 0) {
    call.reject(Kind::kMisaligned,
                fmt::format("was given dValue = {}; it must be a multiple of 16", params.dValue));
  }
  const auto element_bytes = static_cast<int64_t>(bytes_of(dtype));
  const int64_t line_bytes = kNzLineElements * element_bytes;
  const CopyAxis axes[] = {
      {params.dValue / uint64_t{kNzLineElements}, line_bytes, params.srcNStride * line_bytes},
      {params.nValue, params.dstDStride * element_bytes, line_bytes},
      {params.ndNum, params.dstNdMatrixStride * element_bytes,
       params.srcNdMatrixStride * kNzLineElements * line_bytes}};
  issue_strided(call, dst, src, line_bytes, axes, "dstDStride and dstNdMatrixStride");
}

}  // namespace ascsim
