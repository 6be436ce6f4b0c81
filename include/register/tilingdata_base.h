// Tiling data that the host fills and a kernel reads. Manual: Utils API, tiling data registration.
//
// A class holds nothing but its fields, each at a multiple of its own size as the manual asks, so
// its bytes are those of a plain struct with the same fields. The manual is silent on nested
// structs and on trailing padding: following C++ there too is our choice.
#pragma once

#include "ascsim/tiling_struct.h"

#define BEGIN_TILING_DATA_DEF(class_name) \
  class class_name {                      \
   public:                                \
    ASCSIM_TILING_SERIALISATION(class_name)

#define TILING_DATA_FIELD_DEF(data_type, field_name)                \
 public:                                                            \
  void set_##field_name(data_type value) { field_name##_ = value; } \
  data_type get_##field_name() const { return field_name##_; }      \
                                                                    \
 private:                                                           \
  data_type field_name##_ = {};

#define TILING_DATA_FIELD_DEF_ARR(arr_type, arr_size, field_name)    \
 public:                                                             \
  void set_##field_name(const arr_type* values) {                    \
    __builtin_memmove(field_name##_, values, sizeof field_name##_);  \
  }                                                                  \
  arr_type* get_##field_name() { return field_name##_; }             \
  const arr_type* get_##field_name() const { return field_name##_; } \
                                                                     \
 private:                                                            \
  arr_type field_name##_[arr_size] = {};

#define TILING_DATA_FIELD_DEF_STRUCT(struct_type, field_name) \
 public:                                                      \
  struct_type field_name;

#define END_TILING_DATA_DEF \
  }                         \
  ;

// The bytes need no registry to be saved, so this only checks that the class is complete.
#define REGISTER_TILING_DATA_CLASS(op_type, class_name) \
  static_assert(sizeof(class_name) != 0, "define the tiling data of " #op_type " first");
