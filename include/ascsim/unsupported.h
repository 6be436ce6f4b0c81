// The programming models that ascsim lacks. Using one of their names is a compile error that says
// so; a program that only includes their headers still builds.
#pragma once

#define ASCSIM_LACKS(what) __attribute__((unavailable(what " is not implemented in ascsim")))

template <auto function, typename... Args>
ASCSIM_LACKS("asc_vf_call, with the register and SIMT APIs,")
void asc_vf_call(Args...);

namespace AscendC {

// Only the names that such code starts from; the compiler reports the rest as undeclared.
namespace Reg {
template <typename T, auto... traits>
struct RegTensor {
  ASCSIM_LACKS("the register API (AscendC::Reg, MicroAPI)") RegTensor();
};
struct ASCSIM_LACKS("the register API (AscendC::Reg, MicroAPI)") MaskReg {};
}  // namespace Reg
namespace MicroAPI = Reg;

template <typename Message>
struct ASCSIM_LACKS("CubeResGroupHandle") CubeResGroupHandle {};
struct ASCSIM_LACKS("KfcWorkspace") KfcWorkspace {};

}  // namespace AscendC
