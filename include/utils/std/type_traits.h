// AscendC::Std's type traits: the standard ones, except that half and its kin are floating point.
#pragma once

#include <utility>

#include "ascsim/dtype_of.h"

namespace AscendC::Std {

// NOLINTBEGIN(misc-unused-using-decls)
#define ASCSIM_TRANSFORM(name) using std::name, std::name##_t
#define ASCSIM_PREDICATE(name) using std::name, std::name##_v
ASCSIM_TRANSFORM(add_const);
ASCSIM_TRANSFORM(add_cv);
ASCSIM_TRANSFORM(add_lvalue_reference);
ASCSIM_TRANSFORM(add_pointer);
ASCSIM_TRANSFORM(add_rvalue_reference);
ASCSIM_TRANSFORM(add_volatile);
ASCSIM_TRANSFORM(conditional);
ASCSIM_TRANSFORM(decay);
ASCSIM_TRANSFORM(enable_if);
ASCSIM_TRANSFORM(remove_const);
ASCSIM_TRANSFORM(remove_cv);
ASCSIM_TRANSFORM(remove_pointer);
ASCSIM_TRANSFORM(remove_reference);
ASCSIM_TRANSFORM(remove_volatile);
ASCSIM_PREDICATE(is_array);
ASCSIM_PREDICATE(is_base_of);
ASCSIM_PREDICATE(is_class);
ASCSIM_PREDICATE(is_const);
ASCSIM_PREDICATE(is_convertible);
ASCSIM_PREDICATE(is_integral);
ASCSIM_PREDICATE(is_pointer);
ASCSIM_PREDICATE(is_reference);
ASCSIM_PREDICATE(is_same);
ASCSIM_PREDICATE(is_void);
#undef ASCSIM_TRANSFORM
#undef ASCSIM_PREDICATE
using std::bool_constant, std::false_type, std::integral_constant, std::true_type, std::void_t;
using std::declval, std::forward, std::move;
using std::index_sequence, std::integer_sequence, std::make_index_sequence;
// NOLINTEND(misc-unused-using-decls)

template <size_t v>
using Int = integral_constant<size_t, v>;

template <typename T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;

template <typename T>
struct is_floating_point
    : bool_constant<std::is_floating_point_v<T> || ascsim::kDTypeOf<T> == ascsim::DType::kHalf ||
                    ascsim::kDTypeOf<T> == ascsim::DType::kBfloat16> {};
template <typename T>
inline constexpr bool is_floating_point_v = is_floating_point<T>::value;

}  // namespace AscendC::Std

namespace AscendC {

// The older name of Std::conditional.
template <bool condition, typename T, typename U>
using Conditional = std::conditional<condition, T, U>;
template <typename T, typename U>
using IsSameType = std::is_same<T, U>;

}  // namespace AscendC
