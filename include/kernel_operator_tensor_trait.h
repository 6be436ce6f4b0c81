// A tensor's element type, position and layout as one type.
#pragma once

#include "ascsim/position.h"
#include "kernel_operator_layout.h"

namespace AscendC {

template <typename T, TPosition pos = TPosition::GM,
          typename LayoutType = Layout<Shape<>, Stride<>>>
struct TensorTrait {
  using LiteType = T;
  using LiteLayoutType = LayoutType;
  static constexpr TPosition tPos = pos;

  constexpr TensorTrait(const LayoutType& t = {}) : layout_(t) {}

  constexpr LayoutType& GetLayout() { return layout_; }
  constexpr const LayoutType& GetLayout() const { return layout_; }
  constexpr void SetLayout(const LayoutType& t) { layout_ = t; }
  constexpr const auto& GetShape() const { return layout_.GetShape(); }
  constexpr const auto& GetStride() const { return layout_.GetStride(); }

  static constexpr uint32_t element_count() {
    using ShapeType = Std::remove_cvref_t<decltype(LayoutType().GetShape())>;
    static_assert(ascsim::kIsStatic<ShapeType>,
                  "a tensor made from a TensorTrait needs a shape of integral constants");
    return ascsim::product_of(ShapeType{});
  }

 private:
  LayoutType layout_;
};

template <typename T, TPosition pos, typename LayoutType>
constexpr auto MakeTensorTrait(const LayoutType& t) {
  return TensorTrait<T, pos, LayoutType>(t);
}

template <typename T>
struct is_tensorTrait : Std::false_type {};
template <typename T>
struct is_tensorTrait<const T> : is_tensorTrait<T> {};
template <typename T, TPosition pos, typename LayoutType>
struct is_tensorTrait<TensorTrait<T, pos, LayoutType>> : Std::true_type {};
template <typename T>
inline constexpr bool is_tensorTrait_v = is_tensorTrait<T>::value;

}  // namespace AscendC
