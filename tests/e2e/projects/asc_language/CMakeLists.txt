# Each kind of target, with the architecture set as late as projects set it.
cmake_minimum_required(VERSION 3.16)

find_package(ASC REQUIRED)
project(asc_language LANGUAGES ASC CXX)
set(CMAKE_ASC_ARCHITECTURES dav-3510 CACHE STRING "")

foreach(type STATIC SHARED OBJECT)
  add_library(kernel_${type} ${type} kernel.asc)
  ascendc_compile_definitions(kernel_${type} PRIVATE -DLAUNCH=launch_${type})
endforeach()

add_executable(demo main.cpp)
target_link_libraries(demo PRIVATE kernel_STATIC kernel_SHARED kernel_OBJECT tiling_api platform)
