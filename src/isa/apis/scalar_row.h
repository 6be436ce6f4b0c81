// Rows for APIs that both kinds of core have and that issue no instruction.
#pragma once

#include "isa/api_table.h"

namespace ascsim {

inline constexpr DTypeSet kPlainNumberDTypes{
    DType::kBool,   DType::kInt8,  DType::kUint8,  DType::kInt16, DType::kUint16,   DType::kInt32,
    DType::kUint32, DType::kInt64, DType::kUint64, DType::kHalf,  DType::kBfloat16, DType::kFloat};

constexpr ApiRow scalar_row(const char* name, ProductSet products, const char* variant = "",
                            Op op = {}) {
  return {.name = name,
          .variant = variant,
          .op = op,
          .pipe = Pipe::kS,
          .runs_on = RunsOn::kBoth,
          .support = {{{products}}}};
}

constexpr ApiRow missing_row(const char* name, ProductSet products, Op op = {}) {
  ApiRow row = scalar_row(name, products, "", op);
  row.implemented = false;
  return row;
}

}  // namespace ascsim
