// The high-level Matmul. An object in a kernel holds only what its template arguments say; the core
// keeps the rest, by the object's address.
#pragma once

#include "ascsim/abi/types.h"
#include "lib/matmul/tiling.h"

namespace AscendC {

template <typename T>
class LocalTensor;

struct MatrixOffset {
  int32_t offset, row, col, height, width;
};

// What a callback that replaces the copy out of L0C is given.
struct DataCopyOutParams {
  uint16_t cBurstNum = 0, burstLen = 0, srcStride = 0;
  uint32_t dstStride = 0;
  uint16_t oriNSize = 0;
  bool enUnitFlag = false;
  uint64_t quantScalar = 0, cbufWorkspaceAddr = 0;
};

}  // namespace AscendC

namespace ascsim {

namespace op {
inline constexpr Op kMatmulRegister{640};
inline constexpr Op kMatmulInit{641};
inline constexpr Op kMatmulSetA{642};
inline constexpr Op kMatmulSetB{643};
inline constexpr Op kMatmulSetBias{644};
inline constexpr Op kMatmulDisableBias{645};
inline constexpr Op kMatmulSetQuantScalar{646};
inline constexpr Op kMatmulSetQuantVector{647};
inline constexpr Op kMatmulSetSparseIndex{648};
inline constexpr Op kMatmulSetWorkspace{649};
inline constexpr Op kMatmulSetOrgShape{650};
inline constexpr Op kMatmulSetTail{651};
inline constexpr Op kMatmulSetSingleShape{652};
inline constexpr Op kMatmulSetBatchNum{653};
inline constexpr Op kMatmulSetHf32{654};
inline constexpr Op kMatmulSetUserInfo{655};
inline constexpr Op kMatmulSetUserData{656};
inline constexpr Op kMatmulSetSubBlock{657};
inline constexpr Op kMatmulSetAntiQuant{658};
inline constexpr Op kMatmulIterate{659};
inline constexpr Op kMatmulGetC{660};
inline constexpr Op kMatmulWaitGetC{661};
inline constexpr Op kMatmulIterateAll{662};
inline constexpr Op kMatmulWaitAll{663};
inline constexpr Op kMatmulIterateBatch{664};
inline constexpr Op kMatmulIterateNBatch{665};
inline constexpr Op kMatmulWaitBatch{666};
inline constexpr Op kMatmulGetBatchC{667};
inline constexpr Op kMatmulGetOffset{668};
inline constexpr Op kMatmulGetSubBlock{669};
inline constexpr Op kMatmulEnd{670};
}  // namespace op

struct MatrixSpec {
  Memory memory;
  CubeFormat format;
  DType dtype;
  bool may_transpose;
  LayoutMode layout;
  bool shared;
};

enum class MatmulPolicyKind : uint8_t { kWhole, kUpper, kLower, kNBuffer33, kSplitM, kSplitN };

using MatmulCopyOut = void (*)(const void* gm, const AscendC::LocalTensor<int8_t>& sums,
                               const void* params, uint64_t info, uint64_t data);
using MatmulCopyIn = void (*)(const AscendC::LocalTensor<int8_t>& block, const void* gm, int row,
                              int column, int height, int width, uint64_t info, uint64_t data);

struct MatmulSpec {
  MatrixSpec a, b, c, bias;
  const MatmulConfig* config;
  const TCubeTiling* constant_tiling;  // or null
  MatmulCopyOut copy_out;
  MatmulCopyIn copy_a, copy_b;
  MatmulPolicyKind policy;
  bool sparse;
  bool served;  // vector cores make the calls, and their cube core does the work
};

struct MatmulHandle {
  const MatmulSpec* spec_;
};

enum class MatmulWait : uint8_t { kNow, kLater, kNever };

struct MatmulStore {
  uint8_t atomic;
  bool sequential;
  MatmulWait wait;
};

struct MatmulBatches {
  uint32_t a, b;  // 0 takes what SetBatchNum gave
  uint32_t a_stride_elements, b_stride_elements;
  bool accumulate;
};

namespace abi::cube::mm {

// On a cube core this serves the vector cores until each has closed its session, and returns true.
ASCSIM_EXPORT bool open_session();
ASCSIM_EXPORT void close_session();

ASCSIM_EXPORT void init(const MatmulHandle& handle, const TCubeTiling* tiling);
ASCSIM_EXPORT void set_tensor(const MatmulHandle& handle, Op setter, const TensorRef& tensor,
                              bool transposed = false);
ASCSIM_EXPORT void set_scalar(const MatmulHandle& handle, Op setter, const void* value);
ASCSIM_EXPORT void set_option(const MatmulHandle& handle, Op setter, uint64_t first = 0,
                              uint64_t second = 0);
ASCSIM_EXPORT void set_whole_shape(const MatmulHandle& handle, int m, int n, int ka, int kb,
                                   int kc);
ASCSIM_EXPORT void set_own_shape(const MatmulHandle& handle, Op setter, int m, int n, int k);
ASCSIM_EXPORT uint8_t sub_block(const MatmulHandle& handle);

// `sums` is the program's own place in L0C, or null.
ASCSIM_EXPORT bool iterate(const MatmulHandle& handle, bool sync, bool accumulate,
                           const TensorRef* sums);
// Given neither tensor, this returns the result's place in the workspace.
ASCSIM_EXPORT TensorRef get_result(const MatmulHandle& handle, const TensorRef* global,
                                   const TensorRef* local, MatmulStore store);
ASCSIM_EXPORT AscendC::MatrixOffset result_offset(const MatmulHandle& handle);
ASCSIM_EXPORT void iterate_all(const MatmulHandle& handle, const TensorRef& result,
                               MatmulStore store, bool pretend);
ASCSIM_EXPORT void iterate_batch(const MatmulHandle& handle, const TensorRef& result,
                                 MatmulBatches batches, MatmulStore store);
ASCSIM_EXPORT void iterate_batches(const MatmulHandle& handle, uint32_t rounds,
                                   MatmulBatches batches, MatmulStore store);
ASCSIM_EXPORT TensorRef get_batch_result(const MatmulHandle& handle, const TensorRef* local,
                                         bool sync);
ASCSIM_EXPORT void wait_for_result(const MatmulHandle& handle, Op waiter);
ASCSIM_EXPORT void end(const MatmulHandle& handle);

}  // namespace abi::cube::mm
}  // namespace ascsim
