# `ascsim compare --plot` draws with stb, which is only headers.

find_path(ASCSIM_STB_INCLUDE stb/stb_image_write.h REQUIRED)
target_include_directories(ascsim_tensor SYSTEM PRIVATE "${ASCSIM_STB_INCLUDE}")
# Its macros and static names would leak into the rest of a unity batch.
set_source_files_properties("${PROJECT_SOURCE_DIR}/src/tensor/compare/plot.cpp"
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
