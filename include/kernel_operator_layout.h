// Shapes, strides and coordinates as tuples, and the layout that maps a coordinate to an index.
#pragma once

#include "utils/std/tuple.h"

namespace ascsim {

// The product of every number in a nested tuple.
template <typename Shape>
constexpr auto product_of(const Shape& shape) {
  if constexpr (AscendC::Std::is_tuple_v<Shape>) {
    return std::apply([](const auto&... parts) { return (1 * ... * product_of(parts)); }, shape);
  } else {
    return +shape;
  }
}

// A single number against several dimensions is split among them, first dimension fastest; the last
// takes all that is left.
template <size_t kFirst = 0, typename Coord, typename Shape, typename Stride>
constexpr auto index_of(const Coord& coord, const Shape& shape, const Stride& stride) {
  if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
    return coord * stride;
  } else if constexpr (kFirst == std::tuple_size_v<Shape>) {
    return 0;
  } else {
    const auto& extent = std::get<kFirst>(shape);
    const auto& step = std::get<kFirst>(stride);
    if constexpr (AscendC::Std::is_tuple_v<Coord>) {
      return index_of(std::get<kFirst>(coord), extent, step) +
             index_of<kFirst + 1>(coord, shape, stride);
    } else if constexpr (kFirst + 1 == std::tuple_size_v<Shape>) {
      return index_of(coord, extent, step);
    } else {
      return index_of(coord % product_of(extent), extent, step) +
             index_of<kFirst + 1>(coord / product_of(extent), shape, stride);
    }
  }
}

// True if the type alone gives every number.
template <typename T>
inline constexpr bool kIsStatic = false;
template <typename T, T kValue>
inline constexpr bool kIsStatic<std::integral_constant<T, kValue>> = true;
template <typename... Ts>
inline constexpr bool kIsStatic<std::tuple<Ts...>> = (kIsStatic<Ts> && ...);

}  // namespace ascsim

namespace AscendC {

template <typename... Shapes>
using Shape = Std::tuple<Shapes...>;
template <typename... Strides>
using Stride = Std::tuple<Strides...>;
template <typename... Coords>
using Coord = Std::tuple<Coords...>;

template <typename... Ts>
constexpr Shape<Ts...> MakeShape(const Ts&... t) {
  return Shape<Ts...>(t...);
}
template <typename... Ts>
constexpr Stride<Ts...> MakeStride(const Ts&... t) {
  return Stride<Ts...>(t...);
}
template <typename... Ts>
constexpr Coord<Ts...> MakeCoord(const Ts&... t) {
  return Coord<Ts...>(t...);
}

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx([[maybe_unused]] const CoordType& coord,
                       [[maybe_unused]] const ShapeType& shape,
                       [[maybe_unused]] const StrideType& stride) {
  if constexpr (ascsim::kIsStatic<std::tuple<CoordType, ShapeType, StrideType>>) {
    return Std::Int<ascsim::index_of(CoordType{}, ShapeType{}, StrideType{})>{};
  } else {
    return ascsim::index_of(coord, shape, stride);
  }
}

template <typename ShapeType, typename StrideType>
class Layout {
 public:
  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {})
      : shape_(shape), stride_(stride) {}

  constexpr Layout& layout() { return *this; }
  constexpr const Layout& layout() const { return *this; }
  constexpr ShapeType& GetShape() { return shape_; }
  constexpr const ShapeType& GetShape() const { return shape_; }
  constexpr StrideType& GetStride() { return stride_; }
  constexpr const StrideType& GetStride() const { return stride_; }
  template <typename CoordType>
  constexpr auto operator()(const CoordType& coord) const {
    return Crd2Idx(coord, shape_, stride_);
  }

 private:
  ShapeType shape_;
  StrideType stride_;
};

template <typename ShapeType, typename StrideType>
constexpr auto MakeLayout(const ShapeType& shape, const StrideType& stride) {
  return Layout<ShapeType, StrideType>(shape, stride);
}

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
  return layout(coord);
}

template <typename T>
struct is_layout : Std::false_type {};
template <typename T>
struct is_layout<const T> : is_layout<T> {};
template <typename ShapeType, typename StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : Std::true_type {};
template <typename T>
inline constexpr bool is_layout_v = is_layout<T>::value;

}  // namespace AscendC
