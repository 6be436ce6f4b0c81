# The compiler is the driver in this toolkit, so there is nothing to detect.

include("${CMAKE_CURRENT_LIST_DIR}/AscsimToolkit.cmake")

set(CMAKE_ASC_COMPILER_ENV_VAR "")
if(NOT CMAKE_ASC_COMPILER)
  set(CMAKE_ASC_COMPILER "${ASCSIM_HOME}/bin/bisheng" CACHE FILEPATH "Ascend C compiler")
endif()
find_program(ASCSIM_COMPILER_PATH "${CMAKE_ASC_COMPILER}" HINTS "${ASCSIM_HOME}/bin")
if(NOT EXISTS "${ASCSIM_COMPILER_PATH}")
  message(FATAL_ERROR "CMAKE_ASC_COMPILER is ${CMAKE_ASC_COMPILER}, which is not a program. "
                      "Leave it unset to use ${ASCSIM_HOME}/bin/bisheng.")
endif()
set(CMAKE_ASC_COMPILER "${ASCSIM_COMPILER_PATH}")
unset(ASCSIM_COMPILER_PATH CACHE)

# ASC may be the project's only language, and then nothing else looks for these.
find_program(CMAKE_AR ar)
find_program(CMAKE_RANLIB ranlib)

configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake.in"
               "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake" @ONLY)
