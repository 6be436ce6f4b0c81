// Manual: the kernel side of the high-level Matmul.
#include "ascsim/abi/matmul.h"

#include "isa/apis/scalar_row.h"

namespace ascsim::matmul_rows {
namespace {

using enum DType;

constexpr ProductSet kMost = kOnBothArchs | kOn310B | kOn310P;
constexpr ProductSet kWith310P = kOnBothArchs | kOn310P;
constexpr ProductSet kWith310B = kOnBothArchs | kOn310B;
constexpr DTypeSet kFloats{kHalf, kBfloat16, kFloat};
constexpr DTypeSet kFp8{kFloat8E4M3, kFloat8E5M2};

constexpr ApiRow member(const char* name, Op op, ProductSet products) {
  return scalar_row(name, products, "", op);
}

constexpr ApiRow typed(const char* name, Op op, const std::array<Support, 6>& support) {
  ApiRow row = scalar_row(name, {}, "", op);
  row.support = support;
  return row;
}

constexpr std::array<Support, 6> kInputs{{{kMost, {kHalf, kFloat, kInt8}},
                                          {kWith310B, {kBfloat16}},
                                          {kOn2201, {kInt4}},
                                          {kOn3510, kFp8 | DTypeSet{kHifloat8}}}};

constexpr ApiRow kRows[] = {
    member("REGIST_MATMUL_OBJ", op::kMatmulRegister, kMost),
    // From the type of A to that of C.
    typed("Matmul::Init", op::kMatmulInit,
          {{{kWith310B, kFloats, kFloats},
            {kOn310P, {kHalf}, {kHalf, kFloat}},
            {kOnBothArchs, {kHalf, kBfloat16}, {kInt8}},
            {kMost, {kInt8}, {kInt32, kHalf}},
            {kWith310P, {kInt8}, {kInt8}},
            {kOn2201, {kInt4}, {kInt32, kHalf}}}}),
    typed("Matmul::Init", op::kMatmulInit,
          {{{kOn3510, {kInt8}, {kBfloat16}},
            {kOn3510, kFp8, kFloats | DTypeSet{kFloat8E4M3}},
            {kOn3510, {kHifloat8}, kFloats | DTypeSet{kHifloat8}}}}),
    typed("Matmul::SetTensorA", op::kMatmulSetA, kInputs),
    typed("Matmul::SetTensorB", op::kMatmulSetB, kInputs),
    typed("Matmul::SetBias", op::kMatmulSetBias,
          {{{kMost, {kHalf, kFloat, kInt32}}, {kOn3510, {kBfloat16}}}}),
    member("Matmul::DisableBias", op::kMatmulDisableBias, kMost),
    member("Matmul::ClearBias", {}, kMost),
    member("Matmul::SetQuantScalar", op::kMatmulSetQuantScalar, kMost),
    member("Matmul::SetQuantVector", op::kMatmulSetQuantVector, kMost),
    member("Matmul::SetSparseIndex", op::kMatmulSetSparseIndex, kOn2201),
    member("Matmul::SetWorkspace", op::kMatmulSetWorkspace, kOnBothArchs),
    member("Matmul::SetLocalWorkspace", {}, kOn3510 | kOn310P),
    member("Matmul::SetOrgShape", op::kMatmulSetOrgShape, kMost),
    member("Matmul::SetTail", op::kMatmulSetTail, kMost),
    member("Matmul::SetSingleShape", op::kMatmulSetSingleShape, kMost),
    member("Matmul::SetBatchNum", op::kMatmulSetBatchNum, kWith310P),
    member("Matmul::SetHF32", op::kMatmulSetHf32, kOnBothArchs),
    member("Matmul::SetUserDefInfo", op::kMatmulSetUserInfo, kOnBothArchs),
    member("Matmul::SetSelfDefineData", op::kMatmulSetUserData, kOnBothArchs),
    member("Matmul::SetSubBlockIdx", op::kMatmulSetSubBlock, kOnBothArchs),
    member("Matmul::GetSubBlockIdx", op::kMatmulGetSubBlock, kOnBothArchs),
    member("Matmul::Iterate", op::kMatmulIterate, kMost),
    member("Matmul::GetTensorC", op::kMatmulGetC, kMost),
    member("Matmul::AsyncGetTensorC", {}, kOnBothArchs),
    member("Matmul::WaitGetTensorC", op::kMatmulWaitGetC, kOnBothArchs),
    member("Matmul::GetOffsetC", op::kMatmulGetOffset, kOnBothArchs),
    member("Matmul::IterateAll", op::kMatmulIterateAll, kMost),
    member("Matmul::WaitIterateAll", op::kMatmulWaitAll, kOnBothArchs),
    member("Matmul::IterateBatch", op::kMatmulIterateBatch, kWith310P),
    member("Matmul::IterateNBatch", op::kMatmulIterateNBatch, kOnBothArchs),
    member("Matmul::WaitIterateBatch", op::kMatmulWaitBatch, kOnBothArchs),
    member("Matmul::GetBatchTensorC", op::kMatmulGetBatchC, kOnBothArchs),
    member("Matmul::GetBatchC", {}, kOnBothArchs),
    member("Matmul::End", op::kMatmulEnd, kMost),
    member("GetNormalConfig", {}, kMost),
    member("GetMDLConfig", {}, kWith310P),
    member("GetSpecialMDLConfig", {}, kOnBothArchs),
    member("GetIBShareNormConfig", {}, kOnBothArchs),
    member("GetBasicConfig", {}, kOnBothArchs),
    member("GetMMConfig", {}, kWith310P),
    member("GetMatmulApiTiling", {}, kOnBothArchs),
    member("MatmulCallBackFunc", {}, kOnBothArchs),
    member("MatmulPolicy", {}, kMost),
    member("TrianUpperMatmulPolicy", {}, kOnBothArchs),
    member("TrianLowerMatmulPolicy", {}, kOnBothArchs),
    member("NBuffer33MatmulPolicy", {}, kOnBothArchs),
    member("SplitMMatmulPolicy", {}, kOn3510),
    member("SplitNMatmulPolicy", {}, kOn3510),
    missing_row("MatmulWithScalePolicy", kOn3510),
    missing_row("Matmul::SetTensorScaleA", kOn3510),
    missing_row("Matmul::SetTensorScaleB", kOn3510),
    missing_row("Matmul::SetAntiQuantScalar", kOn310P, op::kMatmulSetAntiQuant),
    missing_row("Matmul::SetAntiQuantVector", kOn310P),
};

const ApiGroup kGroup("Matmul", kRows);

}  // namespace
}  // namespace ascsim::matmul_rows
