// System variables, tiling, debugging aids, and the programming models that ascsim lacks.
#include "ascsim/abi/system.h"

#include "ascsim/abi/debug.h"
#include "isa/apis/scalar_row.h"

namespace ascsim {
namespace {

constexpr ProductSet kWhereTilingIs = kOnBothArchs | kOn310B | kOn310P | kOn310PVector;
constexpr ProductSet kWhereAssertIs = kOnBothArchs | kOn310B | kOn310P;

constexpr ApiRow dump_row(const char* name, Op op, ProductSet products) {
  ApiRow row = scalar_row(name, products, "", op);
  row.support = {
      {{products, kPlainNumberDTypes},
       {kOn3510, {DType::kHifloat8, DType::kFloat8E8M0, DType::kFloat8E5M2, DType::kFloat8E4M3}}}};
  return row;
}

constexpr ApiRow kSystemRows[] = {
    scalar_row("GetBlockIdx", kOnEveryAiCore),
    scalar_row("GetBlockNum", kOnEveryAiCore),
    scalar_row("GetSubBlockIdx", kOnBothArchs),
    scalar_row("GetSubBlockNum", kOnBothArchs),
    scalar_row("GetSystemCycle", kOnBothArchs),
    scalar_row("Async", kOnBothArchs),
    scalar_row("GetTaskRatio", kOnBothArchs | kOn310P),
    scalar_row("GetArchVersion", kOnBothArchs | kOn310P),
    scalar_row("GetProgramCounter", kOnBothArchs | kOn310P),
    scalar_row("GetDataBlockSizeInBytes", kOnBothArchs | kOn310P | kOn910),
    scalar_row("InitSocState", kOnBothArchs | kOn310P | kOn310PVector),
    scalar_row("GetUBSizeInBytes", kOn3510),
    scalar_row("GetVecLen", kOn3510),
    scalar_row("GetRuntimeUBSize", kOn3510, "", op::kRuntimeUbSize),
    missing_row("GetSsbufBaseAddr", kOn3510, op::kSsbufBase),
    scalar_row("TILING_KEY_IS", kWhereTilingIs | kOn910),
    scalar_row("TILING_KEY_LIST", kOnBothArchs),
    scalar_row("GET_TILING_DATA_WITH_STRUCT", kWhereTilingIs),
    scalar_row("GET_TILING_DATA_MEMBER", kWhereTilingIs),
    scalar_row("GET_TILING_DATA_PTR_WITH_STRUCT", kWhereTilingIs),
    scalar_row("COPY_TILING_WITH_STRUCT", kWhereTilingIs),
    scalar_row("COPY_TILING_WITH_ARRAY", kWhereTilingIs),
    scalar_row("GET_TILING_DATA", kWhereTilingIs),
    scalar_row("REGISTER_TILING_DEFAULT", kWhereTilingIs),
    scalar_row("REGISTER_TILING_FOR_TILINGKEY", kWhereTilingIs),
    scalar_row("REGISTER_NONE_TILING", kOnBothArchs),
    scalar_row("KERNEL_TASK_TYPE_DEFAULT", kOnBothArchs | kOn310P),
    scalar_row("KERNEL_TASK_TYPE", kOnBothArchs | kOn310P),
};

constexpr ApiRow kDebugRows[] = {
    scalar_row("printf", kOnBothArchs),
    scalar_row("clock", kOnBothArchs),
    scalar_row("asc_time_stamp", kOnBothArchs),
    scalar_row("asc_prof_start", kOnBothArchs),
    scalar_row("asc_prof_stop", kOnBothArchs),
    scalar_row("MetricsProfStart", kOnBothArchs),
    scalar_row("MetricsProfStop", kOnBothArchs),
    scalar_row("PrintTimeStamp", kOnBothArchs | kOn310B),
    scalar_row("assert", kWhereAssertIs),
    scalar_row("ascendc_assert", kWhereAssertIs),
    scalar_row("Trap", kOnBothArchs | kOn310P),
    scalar_row("__trap", kOn3510),
    scalar_row("TRACE_START", kOnEveryAiCore),
    scalar_row("TRACE_STOP", kOnEveryAiCore),
    scalar_row("ASC_CPU_LOG", kOnEveryAiCore),
    dump_row("DumpTensor", op::kDumpTensor, kWhereAssertIs),
    dump_row("DumpAccChkPoint", op::kDumpAccChkPoint, kOnBothArchs | kOn310P),
    dump_row("asc_dump", op::kAscDump, kOnBothArchs),
    scalar_row("MarkStamp", kOn3510, "", op::kMarkStamp),
    scalar_row("asc_mark_stamp", kOn3510, "", op::kAscMarkStamp),
    scalar_row("CheckLocalMemoryIA", kOn2201 | kOn310B | kOn310P, "", op::kCheckLocalMemory),
};

constexpr ApiRow kOtherModelRows[] = {
    missing_row("Register API (AscendC::Reg, asc_vf_call)", kOn3510),
    missing_row("SIMT API (simt_api/asc_simt.h)", kOn3510),
    missing_row("C API (c_api/asc_simd.h)", kOnBothArchs),
    missing_row("Tensor API (tensor_api/tensor.h)", kOn3510),
};

constexpr ProductSet kWhereCubeGroupsAre{Product::k950, Product::kA2};

constexpr ApiRow kCubeGroupRows[] = {
    missing_row("CreateCubeResGroup", kWhereCubeGroupsAre),
    missing_row("CubeResGroupHandle", kWhereCubeGroupsAre),
    missing_row("CubeResGroupHandle::AllocMessage", kWhereCubeGroupsAre),
    missing_row("CubeResGroupHandle::AssignQueue", kWhereCubeGroupsAre),
    missing_row("CubeResGroupHandle::FreeMessage", kWhereCubeGroupsAre),
    missing_row("CubeResGroupHandle::PostFakeMsg", kWhereCubeGroupsAre),
    missing_row("CubeResGroupHandle::PostMessage", kWhereCubeGroupsAre),
    missing_row("CubeResGroupHandle::SetQuit", kWhereCubeGroupsAre),
    missing_row("CubeResGroupHandle::SetSkipMsg", kWhereCubeGroupsAre),
    missing_row("CubeResGroupHandle::Wait", kWhereCubeGroupsAre),
    missing_row("KfcWorkspace", kWhereCubeGroupsAre),
    missing_row("KfcWorkspace::GetKfcWorkspace", kWhereCubeGroupsAre),
    missing_row("KfcWorkspace::UpdateKfcWorkspace", kWhereCubeGroupsAre),
};

constexpr ApiRow kStdRows[] = {
    scalar_row("Std::abs", kOn3510),
    scalar_row("Std::add_const", kOnBothArchs),
    scalar_row("Std::add_cv", kOnBothArchs),
    scalar_row("Std::add_lvalue_reference", kOnBothArchs),
    scalar_row("Std::add_pointer", kOnBothArchs),
    scalar_row("Std::add_rvalue_reference", kOnBothArchs),
    scalar_row("Std::add_volatile", kOnBothArchs),
    scalar_row("Std::conditional", kOnBothArchs),
    scalar_row("Std::enable_if", kOnBothArchs),
    scalar_row("Std::get", kOnBothArchs),
    scalar_row("Std::integer_sequence", kOnBothArchs | kOn310P),
    scalar_row("Std::integral_constant", kOnBothArchs),
    scalar_row("Std::is_array", kOnBothArchs),
    scalar_row("Std::is_base_of", kOnBothArchs),
    scalar_row("Std::is_const", kOnBothArchs),
    scalar_row("Std::is_convertible", kOnBothArchs),
    scalar_row("Std::is_floating_point", kOnBothArchs),
    scalar_row("Std::is_integral", kOnBothArchs),
    scalar_row("Std::is_pointer", kOnBothArchs),
    scalar_row("Std::is_reference", kOnBothArchs),
    scalar_row("Std::is_same", kOnBothArchs),
    scalar_row("Std::is_void", kOnBothArchs),
    scalar_row("Std::make_tuple", kOnBothArchs),
    scalar_row("Std::max", kOnBothArchs | kOn310P),
    scalar_row("Std::min", kOnBothArchs | kOn310P),
    scalar_row("Std::remove_const", kOnBothArchs),
    scalar_row("Std::remove_cv", kOnBothArchs),
    scalar_row("Std::remove_pointer", kOnBothArchs),
    scalar_row("Std::remove_reference", kOnBothArchs),
    scalar_row("Std::remove_volatile", kOnBothArchs),
    scalar_row("Std::sqrt", kOn3510),
    scalar_row("Std::tuple", kOnBothArchs),
};

const ApiGroup kStdGroup("AscendC::Std", kStdRows);
const ApiGroup kCubeGroupGroup("Groups of cube cores", kCubeGroupRows);
const ApiGroup kSystemGroup("System variables and tiling", kSystemRows);
const ApiGroup kDebugGroup("Debugging", kDebugRows);
const ApiGroup kOtherModelGroup("Other programming models", kOtherModelRows);

}  // namespace
}  // namespace ascsim
