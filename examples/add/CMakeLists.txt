cmake_minimum_required(VERSION 3.16)

find_package(ASC REQUIRED)
project(add LANGUAGES ASC CXX)

set_source_files_properties(add_custom.cpp PROPERTIES LANGUAGE ASC)
add_executable(add add_custom.cpp main.cpp)
target_compile_features(add PRIVATE cxx_std_17)
