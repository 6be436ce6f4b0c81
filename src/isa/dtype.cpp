#include "isa/dtype.h"

namespace ascsim {

const char* name_of(DType dtype) {
  constexpr const char* kNames[kDTypeCount] = {"a struct or other type",
                                               "bit",
                                               "bool",
                                               "int4b_t",
                                               "int8_t",
                                               "uint8_t",
                                               "int16_t",
                                               "uint16_t",
                                               "int32_t",
                                               "uint32_t",
                                               "int64_t",
                                               "uint64_t",
                                               "half",
                                               "bfloat16_t",
                                               "float",
                                               "double",
                                               "complex32",
                                               "complex64",
                                               "hifloat8_t",
                                               "fp8_e4m3fn_t",
                                               "fp8_e5m2_t",
                                               "fp8_e8m0_t",
                                               "fp4x2_e2m1_t",
                                               "fp4x2_e1m2_t"};
  return kNames[static_cast<size_t>(dtype)];
}

std::string names_of(DTypeSet dtypes) {
  std::string names;
  for (size_t i = 0; i < kDTypeCount; ++i) {
    const auto dtype = static_cast<DType>(i);
    if (!dtypes.contains(dtype)) continue;
    if (!names.empty()) names += ", ";
    names += name_of(dtype);
  }
  return names;
}

}  // namespace ascsim
