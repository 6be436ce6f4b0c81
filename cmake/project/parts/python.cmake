# The Python package, in the folder that `ascsim env` puts on PYTHONPATH. It calls the library
# through ctypes, so building it needs no Python.

file(GLOB_RECURSE python_files RELATIVE "${PROJECT_SOURCE_DIR}/python" CONFIGURE_DEPENDS
     "${PROJECT_SOURCE_DIR}/python/*.py" "${PROJECT_SOURCE_DIR}/python/py.typed")
foreach(file IN LISTS python_files)
  configure_file("${PROJECT_SOURCE_DIR}/python/${file}" "${ASCSIM_TOOLKIT}/python/${file}" COPYONLY)
endforeach()

# A wheel also puts it where Python looks by itself.
if(SKBUILD)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/python/ascsim" DESTINATION "${SKBUILD_PLATLIB_DIR}"
          PATTERN __pycache__ EXCLUDE)
endif()
