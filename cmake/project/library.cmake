# libascsim.so: every room of src/ but the command line. Tests link the same objects, so that they
# reach what the library does not export.

file(GLOB rooms RELATIVE "${PROJECT_SOURCE_DIR}/src" CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/*")
list(REMOVE_ITEM rooms cli)

add_library(ascsim_objects INTERFACE)
target_link_libraries(ascsim_objects INTERFACE ascsim_dependencies)
foreach(room IN LISTS rooms)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${room}/*.cpp")
  if(NOT sources)
    continue()
  endif()
  add_library(ascsim_${room} OBJECT ${sources})
  target_link_libraries(ascsim_${room} PRIVATE ascsim_dependencies)
  target_sources(ascsim_objects INTERFACE $<TARGET_OBJECTS:ascsim_${room}>)
  # Highway includes such a file once for each target, so it cannot share a unity batch.
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endforeach()

add_library(ascsim SHARED)
target_link_libraries(ascsim PRIVATE ascsim_objects)
# Streams own threads, so the library must outlive a dlclose of whatever loaded it.
target_link_options(ascsim PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete LINKER:--exclude-libs,ALL)
set_target_properties(ascsim PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${ASCSIM_TOOLKIT}/lib64" LINKER_LANGUAGE CXX)
install(TARGETS ascsim LIBRARY DESTINATION "${ASCSIM_TOOLKIT_DIR}/lib64")
