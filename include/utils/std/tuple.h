// AscendC::Std's tuple, which is the standard one.
#pragma once

#include <tuple>

#include "utils/std/type_traits.h"

namespace AscendC::Std {

// NOLINTBEGIN(misc-unused-using-decls)
using std::forward_as_tuple, std::get, std::make_tuple, std::tie;
using std::tuple, std::tuple_element, std::tuple_element_t, std::tuple_size, std::tuple_size_v;
// NOLINTEND(misc-unused-using-decls)

template <typename T>
struct is_tuple : false_type {};
template <typename... Ts>
struct is_tuple<tuple<Ts...>> : true_type {};
template <typename T>
inline constexpr bool is_tuple_v = is_tuple<remove_cvref_t<T>>::value;

}  // namespace AscendC::Std
