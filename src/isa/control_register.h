// The fields of the CTRL register (manual: SetCtrlSpr, tables 3 to 5).
#pragma once

#include "isa/chip.h"

namespace ascsim::control {

inline constexpr int kAtomicTypeShift = 6;
inline constexpr int kAtomicOpShift = 9;
inline constexpr uint64_t kAtomicType = uint64_t{7} << kAtomicTypeShift;
inline constexpr uint64_t kAtomicOp = uint64_t{3} << kAtomicOpShift;
inline constexpr uint64_t kMmadAsHifloat8 = uint64_t{1} << 45;
inline constexpr uint64_t kFloatsOverflow = uint64_t{1} << 48;
inline constexpr uint64_t kFloat8KeepsNan = uint64_t{1} << 50;
inline constexpr uint64_t kIntegersSaturate = uint64_t{1} << 53;
inline constexpr uint64_t kIntegerCastsWrap = uint64_t{1} << 59;
inline constexpr uint64_t kSaturationIsGlobal = uint64_t{1} << 60;

inline constexpr uint64_t kResetValue = kSaturationIsGlobal;

struct WritableBits {
  uint64_t mask;
  const char* list;
};

inline constexpr WritableBits kSettable[kArchCount] = {
    {kFloatsOverflow, "48"},
    {kAtomicType | kAtomicOp | kMmadAsHifloat8 | kFloatsOverflow | kFloat8KeepsNan |
         kIntegersSaturate | kIntegerCastsWrap | kSaturationIsGlobal,
     "6 to 10, 45, 48, 50, 53, 59 and 60"},
};

inline constexpr WritableBits kResettable = {kSettable[1].mask & ~kMmadAsHifloat8,
                                             "6 to 10, 48, 50, 53, 59 and 60"};

// By the value of the field, from 1; 0 turns atomics off.
inline constexpr DType kAtomicTypes[] = {DType::kFloat, DType::kHalf, DType::kInt16,
                                         DType::kInt32, DType::kInt8, DType::kBfloat16};

}  // namespace ascsim::control
