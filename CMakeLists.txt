cmake_minimum_required(VERSION 3.20)
project(ascsim VERSION 0.1.0 LANGUAGES C CXX)

option(ASCSIM_TESTS "Build the tests" ON)
option(ASCSIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/project/settings.cmake)
include(cmake/project/library.cmake)
# Each of these adds one part of the product: the command, the toolkit folder and so on.
file(GLOB parts CONFIGURE_DEPENDS cmake/project/parts/*.cmake)
foreach(part IN LISTS parts)
  include("${part}")
endforeach()

if(ASCSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
