# The ascsim program. It holds the library's objects, so that a command can use any room.

find_package(CLI11 REQUIRED CONFIG)

file(GLOB cli_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/cli/*.cpp")
add_executable(ascsim_cli ${cli_sources})
target_link_libraries(ascsim_cli PRIVATE ascsim_objects CLI11::CLI11)
# Nothing here is hot, and optimising CLI11 would take longer than building most rooms.
target_compile_options(ascsim_cli PRIVATE -O0)
set_target_properties(ascsim_cli PROPERTIES OUTPUT_NAME ascsim
                                            RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(ascsim_cli ascsim)
install(TARGETS ascsim_cli RUNTIME DESTINATION bin)
