// MatmulImpl, which a cube core calls, and the Matmul that vector cores call in a mixed kernel.
#pragma once

#include "ascsim/abi/matmul.h"
#include "kernel_operator.h"

namespace AscendC {

template <ascsim::MatmulCopyOut DataCopyOut = nullptr, ascsim::MatmulCopyIn CopyA1 = nullptr,
          ascsim::MatmulCopyIn CopyB1 = nullptr>
struct MatmulCallBackFunc {
  static constexpr ascsim::MatmulCopyOut DataCopyOutPtr = DataCopyOut;
  static constexpr ascsim::MatmulCopyIn CopyA1Ptr = CopyA1, CopyB1Ptr = CopyB1;
};

namespace Impl::Detail {
#define ASCSIM_MATMUL_POLICY(Name, kind)                                              \
  template <const auto& MM_CFG, typename...>                                          \
  struct Name {                                                                       \
    static constexpr ascsim::MatmulPolicyKind kKind = ascsim::MatmulPolicyKind::kind; \
  };
ASCSIM_MATMUL_POLICY(MatmulPolicy, kWhole)
ASCSIM_MATMUL_POLICY(TrianUpperMatmulPolicy, kUpper)
ASCSIM_MATMUL_POLICY(TrianLowerMatmulPolicy, kLower)
ASCSIM_MATMUL_POLICY(NBuffer33MatmulPolicy, kNBuffer33)
ASCSIM_MATMUL_POLICY(SplitMMatmulPolicy, kSplitM)
ASCSIM_MATMUL_POLICY(SplitNMatmulPolicy, kSplitN)
#undef ASCSIM_MATMUL_POLICY

template <const auto& MM_CFG, typename... Types>
struct MatmulWithScalePolicy {
  static_assert(sizeof(MM_CFG) == 0, "MatmulWithScalePolicy is not implemented in ascsim");
};
}  // namespace Impl::Detail

}  // namespace AscendC

#define MATMUL_POLICY_DEFAULT_OF(DEFAULT) \
  template <const auto&, typename...>     \
  class MATMUL_POLICY = AscendC::Impl::Detail::DEFAULT

namespace ascsim {

template <class Type>
inline constexpr MatrixSpec kMatrixSpec{
    memory_of(Type::pos), Type::format, kDTypeOf<typename Type::T>,
    Type::isTrans,        Type::layout, Type::ibShare};

template <class Type, typename = void>
inline constexpr bool kIsSparse = false;
template <class Type>
inline constexpr bool kIsSparse<Type, std::void_t<decltype(Type::indexPosition)>> = true;

constexpr const TCubeTiling* constant_tiling_of(const MatmulConfig& /*config*/) { return nullptr; }
constexpr const TCubeTiling* constant_tiling_of(const TCubeTiling& tiling) { return &tiling; }

constexpr MatmulWait matmul_wait(bool sync, bool later) {
  if (sync) return MatmulWait::kNow;
  return later ? MatmulWait::kLater : MatmulWait::kNever;
}

// The members that both forms have.
template <bool served, class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE,
          const auto& MM_CFG, class MM_CB, MatmulPolicyKind policy>
class MatmulObject : public MatmulHandle {
  template <typename T>
  using Global = AscendC::GlobalTensor<T>;
  template <typename T>
  using Local = AscendC::LocalTensor<T>;

 public:
  using SrcT = typename A_TYPE::T;
  using SrcAT = typename A_TYPE::T;
  using SrcBT = typename B_TYPE::T;
  using DstT = typename C_TYPE::T;
  using BiasT = typename BIAS_TYPE::T;

  static constexpr MatmulSpec kSpec{kMatrixSpec<A_TYPE>,
                                    kMatrixSpec<B_TYPE>,
                                    kMatrixSpec<C_TYPE>,
                                    kMatrixSpec<BIAS_TYPE>,
                                    &AscendC::ToMatmulConfig(MM_CFG),
                                    constant_tiling_of(MM_CFG),
                                    MM_CB::DataCopyOutPtr,
                                    MM_CB::CopyA1Ptr,
                                    MM_CB::CopyB1Ptr,
                                    policy,
                                    kIsSparse<B_TYPE>,
                                    served};

  ASCSIM_API MatmulObject() : MatmulHandle{&kSpec} {}

  ASCSIM_API void Init(const TCubeTiling* cubeTiling, AscendC::TPipe* /*tpipe*/ = nullptr) {
    if constexpr (served) mark_vector_work();
    abi::cube::mm::init(*this, cubeTiling);
  }
  ASCSIM_API void End() { abi::cube::mm::end(*this); }

#define ASCSIM_MATMUL_INPUT(Name, setter, T)                                \
  ASCSIM_API void Name(const Global<T>& gm, bool isTranspose = false) {     \
    abi::cube::mm::set_tensor(*this, op::setter, gm.ref_, isTranspose);     \
  }                                                                         \
  ASCSIM_API void Name(const Local<T>& matrix, bool isTranspose = false) {  \
    abi::cube::mm::set_tensor(*this, op::setter, matrix.ref_, isTranspose); \
  }                                                                         \
  ASCSIM_API void Name(T scalar, bool /*isTranspose*/ = false) {            \
    abi::cube::mm::set_scalar(*this, op::setter, &scalar);                  \
  }
  ASCSIM_MATMUL_INPUT(SetTensorA, kMatmulSetA, SrcAT)
  ASCSIM_MATMUL_INPUT(SetTensorB, kMatmulSetB, SrcBT)
#undef ASCSIM_MATMUL_INPUT

#define ASCSIM_MATMUL_TENSOR(Name, setter, Tensor)             \
  ASCSIM_API void Name(const Tensor& tensor) {                 \
    abi::cube::mm::set_tensor(*this, op::setter, tensor.ref_); \
  }
  ASCSIM_MATMUL_TENSOR(SetBias, kMatmulSetBias, Global<BiasT>)
  ASCSIM_MATMUL_TENSOR(SetBias, kMatmulSetBias, Local<BiasT>)
  ASCSIM_MATMUL_TENSOR(SetQuantVector, kMatmulSetQuantVector, Global<uint64_t>)
  ASCSIM_MATMUL_TENSOR(SetQuantVector, kMatmulSetQuantVector, Local<uint64_t>)
  ASCSIM_MATMUL_TENSOR(SetSparseIndex, kMatmulSetSparseIndex, Global<uint8_t>)
#undef ASCSIM_MATMUL_TENSOR

  template <class T>
  ASCSIM_API void SetWorkspace(const Global<T>& addr, int /*size*/ = 0) {
    abi::cube::mm::set_tensor(*this, op::kMatmulSetWorkspace, addr.ref_);
  }
  template <class T>
  ASCSIM_API void SetWorkspace(const T* addr, int /*size*/) {
    abi::cube::mm::set_tensor(
        *this, op::kMatmulSetWorkspace,
        {reinterpret_cast<std::byte*>(const_cast<T*>(addr)), kUnbounded, 0, Memory::kGm});
  }
  // Nothing is staged in UB on these chips.
  ASCSIM_API void SetLocalWorkspace(const Local<uint8_t>& /*tmpBuffer*/) {}

  ASCSIM_API void DisableBias() { abi::cube::mm::set_option(*this, op::kMatmulDisableBias); }
  ASCSIM_API void ClearBias() { DisableBias(); }
  ASCSIM_API void SetQuantScalar(uint64_t quantScalar) {
    abi::cube::mm::set_option(*this, op::kMatmulSetQuantScalar, quantScalar);
  }
  ASCSIM_API void SetAntiQuantScalar(SrcT /*offsetScalar*/, SrcT /*scaleScalar*/) {
    abi::cube::mm::set_option(*this, op::kMatmulSetAntiQuant);
  }
  ASCSIM_API void SetAntiQuantVector(const Local<SrcT>& /*offset*/, const Local<SrcT>& /*scale*/) {
    abi::cube::mm::set_option(*this, op::kMatmulSetAntiQuant);
  }
  ASCSIM_API void SetHF32(bool enableHF32 = false, int32_t transMode = 0) {
    abi::cube::mm::set_option(*this, op::kMatmulSetHf32, enableHF32, transMode);
  }
  ASCSIM_API void SetBatchNum(int32_t batchA, int32_t batchB) {
    abi::cube::mm::set_option(*this, op::kMatmulSetBatchNum, batchA, batchB);
  }
  ASCSIM_API void SetUserDefInfo(uint64_t tilingPtr) {
    abi::cube::mm::set_option(*this, op::kMatmulSetUserInfo, tilingPtr);
  }
  ASCSIM_API void SetSelfDefineData(uint64_t dataPtr) {
    abi::cube::mm::set_option(*this, op::kMatmulSetUserData, dataPtr);
  }
  template <class T, std::enable_if_t<!std::is_convertible_v<T, uint64_t>, int> = 0>
  ASCSIM_API void SetSelfDefineData(T /*data*/) {
    abi::unsupported("Matmul::SetSelfDefineData with a struct");
  }
  ASCSIM_API void SetSubBlockIdx(uint8_t subBlockIdx) {
    abi::cube::mm::set_option(*this, op::kMatmulSetSubBlock, subBlockIdx);
  }
  ASCSIM_API uint8_t GetSubBlockIdx() { return abi::cube::mm::sub_block(*this); }

  ASCSIM_API void SetOrgShape(int orgM, int orgN, int orgK) { SetOrgShape(orgM, orgN, orgK, orgK); }
  ASCSIM_API void SetOrgShape(int orgM, int orgN, int orgKa, int orgKb, int orgKc = 0) {
    abi::cube::mm::set_whole_shape(*this, orgM, orgN, orgKa, orgKb, orgKc);
  }
  ASCSIM_API void SetSingleShape(int singleM, int singleN, int singleK) {
    abi::cube::mm::set_own_shape(*this, op::kMatmulSetSingleShape, singleM, singleN, singleK);
  }
  ASCSIM_API void SetTail(int tailM = -1, int tailN = -1, int tailK = -1) {
    abi::cube::mm::set_own_shape(*this, op::kMatmulSetTail, tailM, tailN, tailK);
  }

  template <bool sync = true>
  ASCSIM_API bool Iterate(bool enPartialSum = false) {
    return abi::cube::mm::iterate(*this, sync, enPartialSum, nullptr);
  }
  template <bool sync = true, typename T>
  ASCSIM_API bool Iterate(bool enPartialSum, const Local<T>& localCmatrix) {
    static_assert(std::is_same_v<AscendC::PrimT<T>, typename AscendC::GetMmDstType<SrcAT>::Type>,
                  "Iterate sums integers in int32_t and everything else in float");
    return abi::cube::mm::iterate(*this, sync, enPartialSum, &localCmatrix.ref_);
  }

  // Manual: doPad and the four sizes are to be dropped, and keep their defaults.
  template <bool sync = true, bool doPad = false>
  ASCSIM_API void GetTensorC(const Local<DstT>& c, uint8_t enAtomic = 0,
                             bool enSequentialWrite = false, uint32_t /*height*/ = 0,
                             uint32_t /*width*/ = 0, uint32_t /*srcGap*/ = 0,
                             uint32_t /*dstGap*/ = 0) {
    static_assert(!doPad, "GetTensorC with doPad is not implemented in ascsim");
    abi::cube::mm::get_result(*this, nullptr, &c.ref_,
                              {enAtomic, enSequentialWrite, matmul_wait(sync, true)});
  }
  template <bool sync = true>
  ASCSIM_API void GetTensorC(const Global<DstT>& gm, uint8_t enAtomic = 0,
                             bool enSequentialWrite = false) {
    abi::cube::mm::get_result(*this, &gm.ref_, nullptr,
                              {enAtomic, enSequentialWrite, matmul_wait(sync, true)});
  }
  template <bool sync = true>
  ASCSIM_API void GetTensorC(const Global<DstT>& gm, const Local<DstT>& c, uint8_t enAtomic = 0,
                             bool enSequentialWrite = false) {
    abi::cube::mm::get_result(*this, &gm.ref_, &c.ref_,
                              {enAtomic, enSequentialWrite, matmul_wait(sync, true)});
  }
  template <bool sync = true>
  ASCSIM_API Global<DstT> GetTensorC(uint8_t enAtomic = 0, bool enSequentialWrite = false) {
    Global<DstT> result;
    result.ref_ = abi::cube::mm::get_result(*this, nullptr, nullptr,
                                            {enAtomic, enSequentialWrite, matmul_wait(sync, true)});
    return result;
  }
  ASCSIM_API void AsyncGetTensorC(const Local<DstT>& c) { GetTensorC<false>(c, 0, true); }
  ASCSIM_API void WaitGetTensorC() { abi::cube::mm::wait_for_result(*this, op::kMatmulWaitGetC); }
  ASCSIM_API AscendC::MatrixOffset GetOffsetC() { return abi::cube::mm::result_offset(*this); }

  template <bool sync = true>
  ASCSIM_API void IterateAll(const Global<DstT>& gm, uint8_t enAtomic = 0,
                             bool enSequentialWrite = false, bool waitIterateAll = false,
                             bool fakeMsg = false) {
    abi::cube::mm::iterate_all(
        *this, gm.ref_, {enAtomic, enSequentialWrite, matmul_wait(sync, waitIterateAll)}, fakeMsg);
  }
  template <bool sync = true>
  ASCSIM_API void IterateAll(const Local<DstT>& ubCmatrix, uint8_t enAtomic = 0) {
    abi::cube::mm::iterate_all(*this, ubCmatrix.ref_, {enAtomic, false, MatmulWait::kNow}, false);
  }
  ASCSIM_API void WaitIterateAll() { abi::cube::mm::wait_for_result(*this, op::kMatmulWaitAll); }
  ASCSIM_API void WaitIterateBatch() {
    abi::cube::mm::wait_for_result(*this, op::kMatmulWaitBatch);
  }
};

}  // namespace ascsim

#define ASCSIM_MATMUL_TEMPLATE                                                  \
  template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, \
            const auto& MM_CFG = CFG_NORM, class MM_CB = MatmulCallBackFunc<>,  \
            MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
#define ASCSIM_MATMUL_OBJECT(served)                                             \
  ascsim::MatmulObject<served, A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, \
                       MATMUL_POLICY<MM_CFG, void, A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE>::kKind>

namespace AscendC {

ASCSIM_MATMUL_TEMPLATE
class MatmulImpl : public ASCSIM_MATMUL_OBJECT(false) {
 public:
  template <template <typename> class Tensor>
  ASCSIM_API void IterateBatch(const Tensor<typename C_TYPE::T>& c, bool enPartialSum,
                               uint8_t enAtomic, bool enSequentialWrite, uint32_t matrixStrideA = 0,
                               uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0) {
    ascsim::abi::cube::mm::iterate_batch(*this, c.ref_,
                                         {0, 0, matrixStrideA, matrixStrideB, enPartialSum},
                                         {enAtomic, enSequentialWrite, ascsim::MatmulWait::kNow});
  }
};

ASCSIM_MATMUL_TEMPLATE
class MatmulClient : public ASCSIM_MATMUL_OBJECT(true) {
 public:
  using DstT = typename C_TYPE::T;

  template <bool sync = true, bool waitIterateBatch = false, template <typename> class Tensor>
  ASCSIM_API void IterateBatch(const Tensor<DstT>& c, uint32_t batchA, uint32_t batchB,
                               bool enSequentialWrite, uint32_t matrixStrideA = 0,
                               uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0,
                               bool enPartialSum = false, uint8_t enAtomic = 0) {
    ascsim::abi::cube::mm::iterate_batch(
        *this, c.ref_, {batchA, batchB, matrixStrideA, matrixStrideB, enPartialSum},
        {enAtomic, enSequentialWrite, ascsim::matmul_wait(sync, waitIterateBatch)});
  }
  template <bool sync = true, bool waitIterateBatch = false>
  ASCSIM_API void IterateNBatch(uint32_t batchLoop, uint32_t batchA, uint32_t batchB,
                                bool enSequentialWrite, uint32_t matrixStrideA = 0,
                                uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0) {
    ascsim::abi::cube::mm::iterate_batches(
        *this, batchLoop, {batchA, batchB, matrixStrideA, matrixStrideB, false},
        {0, enSequentialWrite, ascsim::matmul_wait(sync, waitIterateBatch)});
  }

  // The batches are those that IterateNBatch was given.
#define ASCSIM_MATMUL_BATCH_RESULT(Name)                                                       \
  template <bool sync = true>                                                                  \
  ASCSIM_API GlobalTensor<DstT> Name(uint32_t, uint32_t, bool = false) {                       \
    GlobalTensor<DstT> result;                                                                 \
    result.ref_ = ascsim::abi::cube::mm::get_batch_result(*this, nullptr, sync);               \
    return result;                                                                             \
  }                                                                                            \
  template <bool sync = true>                                                                  \
  ASCSIM_API void Name(const LocalTensor<DstT>& c, uint32_t = 0, uint32_t = 0, bool = false) { \
    ascsim::abi::cube::mm::get_batch_result(*this, &c.ref_, sync);                             \
  }
  ASCSIM_MATMUL_BATCH_RESULT(GetBatchTensorC)
  ASCSIM_MATMUL_BATCH_RESULT(GetBatchC)
#undef ASCSIM_MATMUL_BATCH_RESULT
};

ASCSIM_API int64_t GetSubBlockIdxImpl() { return GetSubBlockIdx(); }

}  // namespace AscendC

#undef ASCSIM_MATMUL_OBJECT
