# Each folder with *_test.cpp files is one program: tests/api/copy becomes test_api_copy.

find_package(GTest REQUIRED)
find_library(ASCSIM_MPFR mpfr REQUIRED)

# Tests take far longer to compile than to run, and the work that they test is in the library.
string(REPLACE "-O2 -DNDEBUG" "-O0" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC ascsim_dependencies GTest::gtest GTest::gtest_main "${ASCSIM_MPFR}")

file(GLOB_RECURSE test_sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *_test.cpp)
list(TRANSFORM test_sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  string(REPLACE "/" "_" name "test_${folder}")
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE test_support ascsim_objects)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endforeach()
