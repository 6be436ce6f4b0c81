# gdb looks for this name beside the library. The toolkit folder is installed whole.
configure_file("${PROJECT_SOURCE_DIR}/share/gdb/ascsim-gdb.py"
               "${ASCSIM_TOOLKIT}/lib64/libascsim.so-gdb.py" COPYONLY)
