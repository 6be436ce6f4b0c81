// The high-level element-wise functions, and CumSum.
#pragma once

#include "ascsim/abi/types.h"

// Functions of half and float that both chips have, with the usual overloads and host calls. Their
// ops, wrappers, host calls and table rows all come from this list.
#define ASCSIM_PLAIN_FUNCTIONS(X) \
  X(Acos, 721)                    \
  X(Acosh, 722)                   \
  X(Asin, 723)                    \
  X(Asinh, 724)                   \
  X(Atanh, 725)                   \
  X(Ceil, 726)                    \
  X(Cosh, 727)                    \
  X(Digamma, 728)                 \
  X(Erfc, 729)                    \
  X(Frac, 730)                    \
  X(Lgamma, 731)                  \
  X(Log, 732)                     \
  X(Log10, 733)                   \
  X(Log2, 734)                    \
  X(Sinh, 735)                    \
  X(Tan, 736)                     \
  X(Trunc, 737)

namespace ascsim {

// Apart from `op`, since some share a name with a basic call.
namespace math_op {
#define ASCSIM_MATH_OP(Name, number) inline constexpr Op k##Name{number};
ASCSIM_PLAIN_FUNCTIONS(ASCSIM_MATH_OP)
#undef ASCSIM_MATH_OP

inline constexpr Op kAtan{760};
inline constexpr Op kAxpy{761};
inline constexpr Op kClampMax{762};
inline constexpr Op kClampMin{763};
inline constexpr Op kCos{764};
inline constexpr Op kCumSum{765};
inline constexpr Op kErf{766};
inline constexpr Op kExp{767};
inline constexpr Op kFloor{768};
inline constexpr Op kFmod{769};
inline constexpr Op kPower{770};
inline constexpr Op kRound{771};
inline constexpr Op kSign{772};
inline constexpr Op kSin{773};
inline constexpr Op kTanh{774};
inline constexpr Op kXor{775};

inline constexpr Op kFasterGelu{780};
inline constexpr Op kFasterGeluV2{781};
inline constexpr Op kGeGLU{782};
inline constexpr Op kGelu{783};
inline constexpr Op kReGlu{784};
inline constexpr Op kSigmoid{785};
inline constexpr Op kSilu{786};
inline constexpr Op kSwiGLU{787};
inline constexpr Op kSwish{788};

inline constexpr Op kBitwiseAnd{800};
inline constexpr Op kBitwiseNot{801};
inline constexpr Op kBitwiseOr{802};
inline constexpr Op kBitwiseXor{803};
inline constexpr Op kClamp{804};
inline constexpr Op kFma{805};
inline constexpr Op kHypot{806};
inline constexpr Op kIsFinite{807};
inline constexpr Op kIsInf{808};
inline constexpr Op kIsNan{809};
inline constexpr Op kLogicalAnd{810};
inline constexpr Op kLogicalAnds{811};
inline constexpr Op kLogicalNot{812};
inline constexpr Op kLogicalOr{813};
inline constexpr Op kLogicalOrs{814};
inline constexpr Op kLogicalXor{815};
inline constexpr Op kRint{816};
inline constexpr Op kSinCos{817};
inline constexpr Op kWhere{818};
}  // namespace math_op

// What a call's template parameters and scalar say.
struct FunctionChoice {
  Op op;
  bool reuses_source = false;
  uint8_t algorithm = 0;  // the config's `algo`
  float parameter = 0;    // a scalar operand, Exp's number of terms, or Fmod's of iterations
};

struct FunctionOperand {
  enum class Form : uint8_t {
    kAbsent,
    kTensor,
    kScalar,   // `bits`, in every lane
    kElement,  // the first element of `tensor`, in every lane
    kResult,   // a second destination
  };
  const TensorRef* tensor = nullptr;
  uint64_t bits = 0;
  DType dtype = DType::kOpaque;
  Form form = Form::kAbsent;
};

// As a count: all of the first source tensor.
inline constexpr uint64_t kWholeTensor = UINT64_MAX;

struct CumSumShape {
  uint32_t rows;
  uint32_t columns;
  bool along_rows;
  bool outputs_last_row;
  uint8_t algorithm;
};

struct TemporarySize {
  uint32_t min_bytes;
  uint32_t max_bytes;
  uint32_t factor;  // max_bytes over the size of a source, rounded up
};

// A null `tmp` is the space that PopStackBuffer gives.
namespace abi {

ASCSIM_EXPORT void apply_function(const FunctionChoice& choice, const TensorRef* tmp,
                                  uint64_t count, const FunctionOperand& dst,
                                  const FunctionOperand& first, const FunctionOperand& second = {},
                                  const FunctionOperand& third = {});
ASCSIM_EXPORT void cumulative_sum(DType dtype, const TensorRef& dst, const TensorRef& last_row,
                                  const TensorRef& src, const TensorRef* tmp,
                                  const CumSumShape& shape);

// These two are for host code.
ASCSIM_EXPORT TemporarySize function_temporary_size(Op op, uint32_t element_bytes, int64_t count,
                                                    bool integers = false);
ASCSIM_EXPORT TemporarySize cumulative_sum_temporary_size(int64_t rows, int64_t columns);

}  // namespace abi
}  // namespace ascsim
