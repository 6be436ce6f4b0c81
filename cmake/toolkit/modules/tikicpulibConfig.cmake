# find_package(tikicpulib): kernels built as plain C++, without the driver, and run by ICPU_RUN_KF.
# Each chip has a target, tikicpulib::Ascend910B1, also spelled with "ascend" or all in lower case.

include("${CMAKE_CURRENT_LIST_DIR}/AscsimToolkit.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AscsimChips.cmake")

function(ascsim_add_cpu_target name arch)
  if(TARGET tikicpulib::${name})
    return()
  endif()
  # __CCE_AICORE__ is the architecture's number in the older scheme.
  set(core_2201 220)
  set(core_3510 310)
  add_library(tikicpulib::${name} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(tikicpulib::${name} INTERFACE ascsim::runtime)
  target_compile_features(tikicpulib::${name} INTERFACE cxx_std_17)
  target_compile_definitions(tikicpulib::${name} INTERFACE ASCENDC_CPU_DEBUG=1 __CCE_KT_TEST__=1
                             __NPU_ARCH__=${arch} __CCE_AICORE__=${core_${arch}})
  # Findings name lines through debug information and the call stack. Kernels pun types freely.
  target_compile_options(tikicpulib::${name} INTERFACE
    -g $<$<CXX_COMPILER_ID:Clang>:-gdwarf-aranges> -fno-omit-frame-pointer
    -fno-optimize-sibling-calls -fno-strict-aliasing -ffp-contract=off -Wno-unknown-pragmas)
endfunction()

function(ascsim_add_cpu_targets)
  foreach(row IN LISTS ASCSIM_CHIPS)
    string(REGEX MATCH "(.+)=(.+)" row "${row}")
    set(chip ${CMAKE_MATCH_1})
    set(arch ${CMAKE_MATCH_2})
    string(REPLACE Ascend ascend uncapitalized ${chip})
    string(TOLOWER ${chip} lower)
    foreach(name ${chip} ${uncapitalized} ${lower})
      ascsim_add_cpu_target(${name} ${arch})
    endforeach()
    list(APPEND chips ${chip})
  endforeach()
  if(SOC_VERSION AND NOT TARGET tikicpulib::${SOC_VERSION})
    list(JOIN chips ", " chips)
    message(WARNING "ascsim does not run SOC_VERSION ${SOC_VERSION}; it runs ${chips}.")
  endif()
endfunction()

ascsim_add_cpu_targets()
