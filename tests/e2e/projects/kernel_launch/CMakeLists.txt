# The older style: one kernel file, built by the driver as `npu` and by plain C++ as `cpu`.
cmake_minimum_required(VERSION 3.16)
project(kernel_launch LANGUAGES CXX)

include(${ASCEND_CANN_PACKAGE_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
ascendc_library(kernels SHARED scale.cpp)
ascendc_compile_definitions(kernels PRIVATE FACTOR=3)
ascendc_compile_options(kernels PRIVATE --cce-auto-sync=off -forward-options-to-host-compiler -Wall)
ascendc_include_directories(kernels params)
add_executable(npu main.cpp)
target_link_libraries(npu PRIVATE host_intf_pub kernels)

find_package(tikicpulib REQUIRED PATHS ${ASCEND_CANN_PACKAGE_PATH}/tools/tikicpulib/lib/cmake
             NO_DEFAULT_PATH)
add_executable(cpu main.cpp scale.cpp)
target_compile_definitions(cpu PRIVATE FACTOR=5 _GLIBCXX_USE_CXX11_ABI=0)
target_compile_options(cpu PRIVATE -std=c++17 -Wall -Wextra -Werror)
target_include_directories(cpu PRIVATE params)
target_link_libraries(cpu PRIVATE tikicpulib::${SOC_VERSION} ascendcl c_sec)
