// Reading a kernel's tiling argument and its tiling key.
#pragma once

#include "ascsim/abi/system.h"

#define TILING_KEY_VAR (::ascsim::abi::identity().tiling_key)
#define TILING_KEY_IS(key) (TILING_KEY_VAR == static_cast<uint64_t>(key))
#define TILING_KEY_LIST(key1, key2) (TILING_KEY_IS(key1) || TILING_KEY_IS(key2))

#define __tiling_data_ptr__ const

#define GET_TILING_DATA_WITH_STRUCT(Struct, name, tiling) \
  Struct name;                                            \
  __builtin_memcpy(static_cast<void*>(&name),             \
                   ::ascsim::abi::tiling_bytes(tiling, 0, sizeof(Struct)), sizeof name)

#define GET_TILING_DATA_MEMBER(Struct, member, name, tiling)                                   \
  decltype(Struct::member) name;                                                               \
  __builtin_memcpy(static_cast<void*>(&name),                                                  \
                   ::ascsim::abi::tiling_bytes(tiling, offsetof(Struct, member), sizeof name), \
                   sizeof name)

#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, pointer, tiling) \
  const Struct* pointer =                                        \
      static_cast<const Struct*>(::ascsim::abi::tiling_bytes(tiling, 0, sizeof(Struct)))

#define COPY_TILING_WITH_STRUCT(Struct, source, pointer) \
  const Struct pointer##_copy = source;                  \
  const Struct* pointer = &pointer##_copy

#define COPY_TILING_WITH_ARRAY(Element, count, source, pointer)                        \
  Element pointer##_copy[count];                                                       \
  __builtin_memcpy(static_cast<void*>(pointer##_copy), source, sizeof pointer##_copy); \
  const Element(*pointer)[count] = &pointer##_copy

// GET_TILING_DATA reads the struct that REGISTER_TILING_DEFAULT has named in its scope.
#define REGISTER_TILING_DEFAULT(Struct) \
  using StructOfRegisterTilingDefault [[maybe_unused]] = Struct
#define GET_TILING_DATA(name, tiling) \
  GET_TILING_DATA_WITH_STRUCT(StructOfRegisterTilingDefault, name, tiling)

// These tell the vendor's framework how large a tiling can be. A launch here passes its own bytes.
#define REGISTER_TILING_FOR_TILINGKEY(expression, Struct) static_assert(alignof(Struct) != 0)
#define REGISTER_NONE_TILING static_assert(true)
