# The older kernel launch projects include this file, after project(), for ascendc_library.

include("${CMAKE_CURRENT_LIST_DIR}/ASCConfig.cmake")

if(NOT TARGET host_intf_pub)
  foreach(ascsim_target host_intf_pub device_intf_pub)
    add_library(${ascsim_target} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(${ascsim_target} INTERFACE ascsim::runtime)
  endforeach()
  # Host code that links it relies on getting the dialect of the vendor's headers.
  target_compile_features(host_intf_pub INTERFACE cxx_std_17)
endif()
