#include "library/matmul_tiling/problem.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/chip.h"

namespace ascsim::matmul_plan {
namespace {

using matmul_tiling::CubeFormat;
using matmul_tiling::DataType;
using matmul_tiling::TPosition;

struct CubeType {
  DataType dtype;
  const char* name;
  int64_t bits;
  bool is_input, is_output, needs_3510;
};

// Manual: SetAType and SetCType; the 4-bit floats are those of MxMatmul.
constexpr CubeType kCubeTypes[] = {
    {DataType::DT_FLOAT, "DT_FLOAT", 32, true, true, false},
    {DataType::DT_FLOAT16, "DT_FLOAT16", 16, true, true, false},
    {DataType::DT_BF16, "DT_BF16", 16, true, true, false},
    {DataType::DT_BFLOAT16, "DT_BFLOAT16", 16, true, true, false},
    {DataType::DT_INT8, "DT_INT8", 8, true, true, false},
    {DataType::DT_UINT8, "DT_UINT8", 8, false, true, false},
    {DataType::DT_INT4, "DT_INT4", 4, true, false, false},
    {DataType::DT_INT32, "DT_INT32", 32, false, true, false},
    {DataType::DT_HIFLOAT8, "DT_HIFLOAT8", 8, true, true, true},
    {DataType::DT_FLOAT8_E4M3FN, "DT_FLOAT8_E4M3FN", 8, true, true, true},
    {DataType::DT_FLOAT8_E5M2, "DT_FLOAT8_E5M2", 8, true, false, true},
    {DataType::DT_FLOAT4_E2M1, "DT_FLOAT4_E2M1", 4, true, false, true},
    {DataType::DT_FLOAT4_E1M2, "DT_FLOAT4_E1M2", 4, true, false, true},
};

const CubeType& cube_type(const char* setter, DataType dtype, bool CubeType::*role, Arch arch) {
  const auto allowed = [&](const CubeType& type) {
    return type.*role && (arch == Arch::k3510 || !type.needs_3510);
  };
  const CubeType* found = std::ranges::find(kCubeTypes, dtype, &CubeType::dtype);
  if (found != std::end(kCubeTypes) && allowed(*found)) return *found;
  std::string names;
  for (const CubeType& type : kCubeTypes) {
    if (allowed(type)) names += fmt::format("{}{}", names.empty() ? "" : ", ", type.name);
  }
  throw Impossible(fmt::format(
      "{} was given data type {}; on {} it takes {}", setter,
      found != std::end(kCubeTypes) ? found->name : std::to_string(static_cast<int>(dtype)),
      architecture(arch).name, names));
}

int64_t axis_size(const char* axis, int32_t shape, int32_t original, int32_t single) {
  if (original == 0 || original < -1) {
    throw Impossible(fmt::format("SetOrgShape gave {} = {}; it must be positive", axis, original));
  }
  if (single == 0 || single < -1) {
    throw Impossible(
        fmt::format("SetSingleShape gave {} = {}; it must be positive or -1", axis, single));
  }
  if (shape == 0 || shape < -1) {
    throw Impossible(fmt::format("SetShape gave {} = {}; it must be positive or -1", axis, shape));
  }
  for (const int32_t size : {shape, original, single}) {
    if (size > 0) return size;
  }
  throw Impossible(fmt::format("{} is not set; call SetShape or SetOrgShape", axis));
}

void check_fixed_base(const char* name, int32_t size) {
  constexpr int32_t kLimit = 4096;  // more rows fit no L0 buffer
  if (size == -1 || (size > 0 && size <= kLimit && size % kFractalRows == 0)) return;
  throw Impossible(
      fmt::format("SetFixSplit gave {} = {}; it must be a multiple of 16 from 16 to {}, or -1",
                  name, size, kLimit));
}

int64_t usable_bytes(const char* name, int32_t allowed_bytes, uint64_t chip_bytes) {
  if (allowed_bytes < -1) {
    throw Impossible(fmt::format("SetBufferSpace gave {} = {}; it must be a size in bytes, or -1",
                                 name, allowed_bytes));
  }
  return static_cast<int64_t>(
      std::min<uint64_t>(allowed_bytes == -1 ? INT32_MAX : allowed_bytes, chip_bytes));
}

bool is_in_l1(TPosition position) {
  return position == TPosition::TSCM || position == TPosition::A1 || position == TPosition::B1;
}

bool is_stored_transposed(const abi::MatmulRequest::Matrix& matrix) {
  return matrix.transposed != (matrix.format == CubeFormat::COLUMN_MAJOR);
}

}  // namespace

Problem check_request(const abi::MatmulRequest& request) {
  const matmul_tiling::PlatformInfo& chip = request.platform;
  const Arch arch =
      chip.socVersion == platform_ascendc::SocVersion::ASCEND950 ? Arch::k3510 : Arch::k2201;
  const CubeType& a = cube_type("SetAType", request.a.dtype, &CubeType::is_input, arch);
  const CubeType& b = cube_type("SetBType", request.b.dtype, &CubeType::is_input, arch);
  const CubeType& c = cube_type("SetCType", request.c.dtype, &CubeType::is_output, arch);
  if (a.bits != b.bits) {
    throw Impossible(fmt::format("A is {} and B is {}; the cube unit needs inputs of one width",
                                 a.name, b.name));
  }
  const bool scaled = request.mad == matmul_tiling::MatrixMadType::MXMODE;
  if (scaled && arch != Arch::k3510) throw Impossible("SetMadType(MXMODE) needs dav-3510");
  if (request.cores < 1) {
    throw Impossible(fmt::format("SetDim gave {} cores; it must be positive", request.cores));
  }
  if (request.config_type != 0 && request.config_type != 1) {
    throw Impossible(
        fmt::format("SetMatmulConfigParams gave mmConfigType = {}; it must be 0 (Norm) or 1 (MDL)",
                    request.config_type));
  }
  check_fixed_base("baseM", request.base.m);
  check_fixed_base("baseN", request.base.n);

  const int64_t c0 = std::max(kFractalRows, kBlockBytes * 8 / a.bits);
  const int64_t output_c0 = request.c.format == CubeFormat::NZ ? kBlockBytes * 8 / c.bits : 0;
  const TPosition output = request.c.position;
  return {
      .request = request,
      .shape = {axis_size("M", request.shape.m, request.original.m, request.single.m),
                axis_size("N", request.shape.n, request.original.n, request.single.n),
                axis_size("K", request.shape.k, std::min(request.original.k, request.original_kb),
                          request.single.k)},
      .unit = {is_stored_transposed(request.a) ? c0 : kFractalRows,
               std::max(is_stored_transposed(request.b) ? kFractalRows : c0, output_c0),
               scaled || request.sparse ? 64 : c0},
      .input_bits = a.bits,
      .output_bits = c.bits,
      .l1_bytes = usable_bytes("l1Size", request.space.l1_bytes, chip.l1Size),
      .l0a_bytes = usable_bytes("l0ASize", -1, chip.l0ASize),
      .l0b_bytes = usable_bytes("l0BSize", -1, chip.l0BSize),
      .l0c_bytes = usable_bytes("l0CSize", request.space.l0c_bytes, chip.l0CSize),
      .ub_bytes = usable_bytes("ubSize", request.space.ub_bytes, chip.ubSize),
      .bias_table_bytes =
          usable_bytes("btSize", request.space.bias_table_bytes,
                       architecture(arch).memory_bytes[static_cast<size_t>(Memory::kBias)]),
      .a_in_l1 = is_in_l1(request.a.position),
      .b_in_l1 = is_in_l1(request.b.position),
      .c_in_ub =
          output == TPosition::VECIN || output == TPosition::VECOUT || output == TPosition::VECCALC,
  };
}

}  // namespace ascsim::matmul_plan
