# What every entry into the toolkit needs: its paths, and a target for the library.

get_filename_component(ASCSIM_HOME "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)

# The run path is spelled out because CMake leaves out any folder that is on LIBRARY_PATH, and a
# built program should also start outside the environment.
set(ASCSIM_LINK_ITEMS "${ASCSIM_HOME}/lib64/libascsim.so" "-Wl,-rpath,${ASCSIM_HOME}/lib64")

if(NOT TARGET ascsim::runtime)
  add_library(ascsim::runtime INTERFACE IMPORTED GLOBAL)
  set_target_properties(ascsim::runtime PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "$<$<NOT:$<COMPILE_LANGUAGE:ASC>>:${ASCSIM_HOME}/include>"
    INTERFACE_LINK_DIRECTORIES "${ASCSIM_HOME}/lib64"
    INTERFACE_LINK_LIBRARIES "${ASCSIM_LINK_ITEMS}")
endif()
