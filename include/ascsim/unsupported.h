// The programming models that ascsim lacks. Using one of their names is a compile error that says
// so; a program that only includes their headers still builds.
#pragma once

#define ASCSIM_LACKS(what) __attribute__((unavailable(what " is not implemented in ascsim")))

template <auto function, typename... Args>
ASCSIM_LACKS("asc_vf_call, with the register and SIMT APIs,")
void asc_vf_call(Args...);

namespace AscendC {

// The common names are declared, so that a register function that a program never calls does not
// stop its build. The compiler reports the rest as undeclared.
namespace Reg {

template <typename... Args>
constexpr void refuse() {
  static_assert(sizeof...(Args) == ~0U,
                "the register API (AscendC::Reg, MicroAPI) is not implemented in ascsim");
}

template <typename T, auto... traits>
struct RegTensor {
  RegTensor() { refuse<T>(); }
};
struct MaskReg {};
enum class MaskPattern {
  ALL,
  ALLF,
  H,
  Q,
  M3,
  M4,
  VL1,
  VL2,
  VL3,
  VL4,
  VL8,
  VL16,
  VL32,
  VL64,
  VL128
};

#define ASCSIM_REFUSE(name)                                       \
  template <typename T = void, auto... options, typename... Args> \
  MaskReg name(Args&&...) {                                       \
    refuse<T, Args...>();                                         \
    return {};                                                    \
  }
// clang-format off
ASCSIM_REFUSE(CreateMask) ASCSIM_REFUSE(UpdateMask) ASCSIM_REFUSE(LoadAlign) ASCSIM_REFUSE(StoreAlign)
ASCSIM_REFUSE(Add) ASCSIM_REFUSE(Sub) ASCSIM_REFUSE(Mul) ASCSIM_REFUSE(Div) ASCSIM_REFUSE(Max)
ASCSIM_REFUSE(Min) ASCSIM_REFUSE(Adds) ASCSIM_REFUSE(Muls) ASCSIM_REFUSE(Exp) ASCSIM_REFUSE(Duplicate)
// clang-format on
#undef ASCSIM_REFUSE

}  // namespace Reg
namespace MicroAPI = Reg;

template <typename Message>
struct ASCSIM_LACKS("CubeResGroupHandle") CubeResGroupHandle {};
struct ASCSIM_LACKS("KfcWorkspace") KfcWorkspace {};

}  // namespace AscendC
